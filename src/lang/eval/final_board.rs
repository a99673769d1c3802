//! A board that outlives its run.

use super::state::State;
use super::turns::Turn;
use crate::lang::diagnostic::{Sources, Span};

/// A board as a scenario or the file has left it. `inspect` answers questions about it.
pub struct FinalBoard {
    pub(super) state: State,
    /// All that the run has read. Errors about the board point into these.
    pub sources: Sources,
    /// The name of the scenario that left the board, and where that stands in the scene.
    pub scenario: Option<String>,
    pub scenario_extent: Option<Span>,
    pub(super) turn: Option<Turn>,
}
