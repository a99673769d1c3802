//! What looks into a failed walk, and what it finds out.

use super::record::WalkRecord;
use crate::engine::grid::{Budgeted, Cell, Leg, NodeId, ShortLeap, Stoppage, Walker};
use crate::lang::diagnostic::Sources;
use crate::lang::lower::program::Program;
use crate::lang::view::Frame;

pub struct Investigator<'a, 'w> {
    pub walker: &'a mut Walker<'w>,
    pub frame: &'a Frame,
    pub program: &'a Program,
    pub sources: &'a Sources,
}

/// What has been found out about one walk.
pub(super) struct Story {
    pub record: WalkRecord,
    /// The words for where the walk starts.
    pub from: String,
    pub stoppage: Stoppage,
    pub sentences: Vec<String>,
    pub goal: Option<Cell>,
    /// The cells of all the shortest walks to the goal.
    pub route: Option<NodeId>,
    /// One of those walks, unless they are plain.
    pub legs: Vec<Leg>,
    /// The cell where the dearest step of `legs` ends.
    pub dearest: Option<Cell>,
    pub obstacles: Vec<Cell>,
    pub short_leap: Option<ShortLeap>,
}

impl Investigator<'_, '_> {
    pub(super) fn first(&mut self, node: NodeId) -> Budgeted<Option<Cell>> {
        let walker = &mut *self.walker;
        let mut cells = walker
            .board
            .first_cells(walker.region, node, 1, walker.budget)?;
        Ok(cells.pop())
    }

    pub(super) fn holds(&mut self, node: NodeId, cell: Cell) -> Budgeted<bool> {
        self.walker.holds(node, cell)
    }
}
