//! What is wrong with a file, and where in it.

use std::ops::Range;
use std::sync::Arc;

use crate::lang::diagnostic::{Cause, Source};
use crate::lang::load::DecodeError;

/// A place in a text file. Binary files name their places in the message.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Location {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        let snap = |offset| source.text.floor_char_boundary(offset);
        Self {
            source: Arc::clone(source),
            range: snap(range.start)..snap(range.end.max(range.start)),
        }
    }
}

/// An error or a warning about a file. The message is a clause that follows the file's name, and
/// calls that file "it".
#[derive(Clone, Debug)]
pub struct Fault {
    pub message: String,
    pub help: Option<String>,
    pub location: Option<Location>,
    pub cause: Option<Cause>,
    /// Whether a limit was passed, so that no reader may skip the part and go on.
    pub is_limit: bool,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            location: None,
            cause: None,
            is_limit: false,
        }
    }

    /// A warning that something in the file was left out or guessed. It fails its case under
    /// `scene check`, so its help must say what settles it.
    pub fn omission(message: impl Into<String>) -> Self {
        Self {
            cause: Some(Cause::Omission),
            ..Self::new(message)
        }
    }

    pub fn is_omission(&self) -> bool {
        self.cause == Some(Cause::Omission)
    }

    pub fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::new(format!("it is damaged: {cause}"))
    }

    pub fn cut_off(cause: impl std::fmt::Display) -> Self {
        Self::new(format!("it is cut off: {cause}")).help("copy or save the file again")
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// Gives the fault a place, unless it has a closer one already.
    pub fn at(self, location: Location) -> Self {
        Self {
            location: self.location.or(Some(location)),
            ..self
        }
    }

    /// Names the part of a binary file that holds the fault.
    pub fn in_part(self, part: impl std::fmt::Display) -> Self {
        Self {
            message: format!("{} (in {part})", self.message),
            ..self
        }
    }

    pub fn not_text(subject: &str, error: &DecodeError) -> Self {
        Self::new(format!("{subject} {error}")).help(error.help())
    }
}
