//! The `import` statement.

use super::{Flow, Machine};
use crate::diagnostic::{Diagnostic, Span};
use crate::lower::program::Import;

impl Machine<'_> {
    pub(super) fn import(&mut self, _: &Import, span: Span) -> Flow {
        Err(Diagnostic::error("`import` is not available in this version").label(span, "here").into())
    }
}
