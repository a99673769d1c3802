//! The limits on a text, and the errors for braces. Items are flat, so the code that nests them
//! reports these errors.

use crate::lang::diagnostic::{Diagnostic, Span};

/// How deep blocks, parentheses and `use` may each nest.
pub const MAX_NESTING: usize = 64;
/// After this many errors the rest of a text is not looked at.
pub const MAX_ERRORS: usize = 1000;
/// How deep an expression may be, zones included.
pub const MAX_DEPTH: usize = 1000;

pub fn never_closed(opener: Span) -> Diagnostic {
    Diagnostic::error("this block is never closed")
        .label(opener, "its `{` has no `}`")
        .help("add a `}` where it ends")
}

pub fn closes_nothing(brace: Span) -> Diagnostic {
    Diagnostic::error("this `}` closes nothing").label(brace, "no block is open here")
}

pub fn too_deep(opener: Span) -> Diagnostic {
    Diagnostic::error(format!("blocks pass the nesting limit of {MAX_NESTING}"))
        .label(opener, "this one is too deep")
}
