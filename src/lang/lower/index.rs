//! What an editor needs to know about the names of a scene. The index is filled only on request.

use std::path::PathBuf;

use crate::lang::diagnostic::{SourceId, Span};
use crate::lang::import::Pack;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Kind,
    Zone,
    Shape,
    Field,
    Way,
    Rule,
    /// A region parameter.
    Parameter,
    Variable,
}

impl Sort {
    pub fn word(self) -> &'static str {
        match self {
            Self::Kind => "kind",
            Self::Zone => "zone",
            Self::Shape => "shape",
            Self::Field => "field",
            Self::Way => "way",
            Self::Rule => "rule",
            Self::Parameter => "parameter",
            Self::Variable => "variable",
        }
    }
}

#[derive(Debug)]
pub enum Target {
    /// A name, with the span of its declaration.
    Declared(Sort, Span),
    File(PathBuf),
    Pack(&'static Pack),
}

#[derive(Debug, Default)]
pub struct Index {
    /// Each name in the scene's own text, with what it stands for.
    pub mentions: Vec<(Span, Target)>,
    /// Each pack and file that was used, with the place in the scene's own text that led to it.
    pub entered: Vec<(SourceId, Span)>,
    /// The names in scope at the end of the text, inside any open blocks. It may hold duplicates.
    pub visible: Vec<(Sort, Span)>,
    pub ends_within_kind: bool,
}
