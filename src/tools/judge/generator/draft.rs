//! An input as one run has made it.

use crate::lang::eval::Outcome;
use crate::tools::judge::case::Size;
use crate::tools::judge::steps::Step;

/// What it costs to start a run, in the units of the work limit.
const RUN_WORK: u64 = 100_000;

/// A loop that reads.
#[derive(Clone, Copy)]
pub struct Progress {
    /// Where it begins among the steps.
    pub start: usize,
    pub iterations: u64,
    pub done: u64,
    pub reads_sizes: bool,
}

/// An input that may be invalid, or end where the scene failed.
#[derive(Default)]
pub struct Draft {
    pub text: String,
    pub steps: Vec<Step>,
    /// Each size that was chosen, with its place among the steps.
    pub(super) sizes: Vec<(usize, Size)>,
    /// Where the last `read` begins among the steps.
    pub last_read: usize,
    /// The loop in which no draw was valid.
    pub stuck: Option<Progress>,
    pub is_too_large: bool,
    /// The work of drawing the values.
    pub(super) work: u64,
    pub outcome: Outcome,
}

impl Draft {
    /// One for each name.
    pub fn sizes(&self) -> Vec<Size> {
        let mut sizes = Vec::new();
        for (_, size) in &self.sizes {
            size.add_to(&mut sizes);
        }
        sizes
    }

    pub fn total_work(&self) -> u64 {
        self.outcome.work.saturating_add(self.work + RUN_WORK)
    }
}
