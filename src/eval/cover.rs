//! The `cover` statement.

use super::{Flow, Machine};
use crate::diagnostic::{Diagnostic, Span};
use crate::lower::program::Cover;

impl Machine<'_> {
    pub(super) fn cover(&mut self, _: &Cover, span: Span) -> Flow {
        Err(Diagnostic::error("`cover` is not available in this version").label(span, "here").into())
    }
}
