//! A generated input, with all that is known about it.

use super::steps::Step;
use crate::lang::diagnostic::{Diagnostic, Sources, Span};

/// A valid input, and what the scene prints for it.
pub struct Case {
    pub input: String,
    pub output: String,
    /// Whether every `cover` and `pack` of the run was proven optimal, so that the output is right.
    pub is_proven: bool,
    /// The scene's own warnings for this input, and any about what was left out on the way to it.
    pub remarks: Vec<Remark>,
    /// The work of running the scene on this input, and that of finding the input.
    pub(super) work: u64,
    pub search_work: u64,
    pub(super) steps: Vec<Step>,
    pub(super) sizes: Vec<Size>,
    pub(super) setback: Option<Setback>,
}

impl Case {
    /// How many numbers, kinds and map cells the input holds.
    pub fn values(&self) -> u64 {
        self.steps.iter().filter_map(Step::choice).count() as u64
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SizeName {
    Variable(Span),
    /// Those of a `repeat until`.
    Iterations,
    /// The sides of a `read grid`.
    Rows,
    Columns,
}

/// The values that one size has had, and the ends of its range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub name: SizeName,
    pub least: i64,
    pub most: i64,
    pub low: i64,
    pub limit: i64,
}

impl Size {
    /// Joins it with the size of its name in a list.
    pub fn add_to(&self, sizes: &mut Vec<Size>) {
        let Some(known) = sizes.iter_mut().find(|known| known.name == self.name) else {
            return sizes.push(*self);
        };
        known.least = known.least.min(self.least);
        known.most = known.most.max(self.most);
        known.low = known.low.min(self.low);
        known.limit = known.limit.max(self.limit);
    }
}

/// The sizes that a seed chose first, and what they failed at.
#[derive(Clone)]
pub struct Setback {
    pub sizes: Vec<Size>,
    /// A phrase such as "`$n < 50` at line 3".
    pub obstacle: String,
}

pub struct Remark {
    pub warning: Diagnostic,
    pub sources: Sources,
}

/// Why a scene gives no input.
pub struct Refusal {
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
}

impl From<Diagnostic> for Refusal {
    /// For an error that points into no source.
    fn from(error: Diagnostic) -> Self {
        Self {
            diagnostics: vec![error],
            sources: Sources::default(),
        }
    }
}
