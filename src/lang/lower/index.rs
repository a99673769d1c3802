//! What an editor needs to know about the names of a scene. It is recorded only if `lower_with` is given one.

use std::path::PathBuf;

use crate::lang::diagnostic::{SourceId, Span};
use crate::lang::load::Pack;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Kind,
    Zone,
    Variable,
}

#[derive(Debug)]
pub enum Target {
    /// With the span of its name where it is declared.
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
    /// What could be named at the end of the text, if its open blocks went on. A name may come more than once.
    pub visible: Vec<(Sort, Span)>,
    pub ends_within_kind: bool,
}
