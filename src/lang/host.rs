//! Everything outside a scene that reading and running it can reach.

use std::time::Duration;

use crate::engine::cover::Solution;
use crate::engine::grid::WORK_LIMIT;
use crate::lang::diagnostic::Span;
use crate::lang::import::Importer;
use crate::lang::load::Files;

#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub files: &'a dyn Files,
    pub importer: &'a dyn Importer,
    pub monitor: &'a dyn Monitor,
    /// Values that replace those of the scene's first `let` for each of these variables.
    pub settings: &'a [(String, i64)],
    /// `None` lifts the limits on work and memory.
    pub work_limit: Option<u64>,
}

impl<'a> Host<'a> {
    /// A host with the usual limits, no settings and no monitor.
    pub fn new(files: &'a dyn Files, importer: &'a dyn Importer) -> Self {
        Self {
            files,
            importer,
            monitor: &(),
            settings: &[],
            work_limit: Some(WORK_LIMIT),
        }
    }
}

/// Lets the outside follow a long run.
pub trait Monitor: Sync {
    /// A statement outside all loops begins.
    fn reached(&self, _statement: Span) {}

    /// Called many times a second while work goes on, from any thread.
    fn tick(&self) {}

    /// The same as `tick`, from a statement that knows how far it has come.
    fn advanced(&self, _done: u64, _total: u64) {}

    /// A `cover` begins, which is to stop after `_limit`. Dropping the result ends the search.
    /// A monitor without a clock gives `None`.
    fn search(&self, _limit: Option<Duration>) -> Option<Box<dyn SearchMonitor + '_>> {
        None
    }
}

/// Lets the outside follow and end one search of `cover`.
pub trait SearchMonitor {
    fn should_stop(&self) -> bool;

    /// `standing` tells the best layout and the bound so far.
    fn show(&self, standing: &dyn Fn() -> String);

    /// What an earlier run of the same scene has found for this search, which is then not made.
    /// The board still checks it.
    fn known_solution(&self) -> Option<Solution> {
        None
    }

    /// The search has ended with this layout.
    fn found(&self, _solution: &Solution) {}
}

/// Follows nothing.
impl Monitor for () {}
