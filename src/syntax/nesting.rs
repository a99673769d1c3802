//! The errors of braces that do not pair up. Items are flat, so whoever nests them finds these.

use super::MAX_NESTING;
use crate::diagnostic::{Diagnostic, Span};

pub fn never_closed(opener: Span) -> Diagnostic {
    Diagnostic::error("this block is never closed").label(opener, "its `{` has no `}`").help("add a `}` where it ends")
}

pub fn closes_nothing(brace: Span) -> Diagnostic {
    Diagnostic::error("this `}` closes nothing").label(brace, "no block is open here")
}

pub fn too_deep(opener: Span) -> Diagnostic {
    Diagnostic::error(format!("blocks pass the nesting limit of {MAX_NESTING}")).label(opener, "this one is too deep")
}
