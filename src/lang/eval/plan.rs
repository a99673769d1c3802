//! What a caller wants of a run. The default is what `scene run` does.

use super::turns::Turn;
use crate::lang::diagnostic::Span;

#[derive(Clone, Copy, Default)]
pub struct Plan<'a> {
    /// The turns of `import each` to run, if not all. The caller then reports what they left
    /// unused.
    pub turns: Option<&'a [Turn]>,
    pub board: BoardChoice<'a>,
    /// Picks the scenario of `BoardChoice::Only` by its extent, since names may repeat.
    pub scenario: Option<Span>,
    /// Whether all scenarios and turns share one limit on work. Otherwise each has its own.
    pub shares_work_limit: bool,
}

/// Which board a run hands back.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum BoardChoice<'a> {
    #[default]
    None,
    /// Everything runs. The board is the one that the file or its last turn leaves, or the one that
    /// is there when the sink ends the run.
    Last,
    /// Only what this board depends on runs, and it is an error if there is no such board.
    Only {
        /// The scenario that leaves the board, or `None` for the file.
        scenario: Option<&'a str>,
        /// What the board is wanted for, as a verb for that error.
        purpose: &'static str,
    },
}
