//! What the report of a failed expectation is made from.

use super::regions::Regions;
use crate::engine::grid::{Cell, NodeId};
use crate::lang::diagnostic::Diagnostic;

/// A failed expectation, with the cells at fault.
pub struct Failure {
    pub diagnostic: Diagnostic,
    pub regions: Regions,
    /// Each is a node of `regions`, its number of cells, and a title that may be empty.
    pub groups: Vec<(NodeId, u64, String)>,
    /// The middle of the map, for a failure that shows one although no cell is at fault.
    pub centre: Option<Cell>,
}

impl Failure {
    pub fn new(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            regions: Regions::default(),
            groups: Vec::new(),
            centre: None,
        }
    }

    pub fn with_cells(mut self, node: NodeId, count: u64, title: &str) -> Self {
        self.groups.push((node, count, title.into()));
        self
    }
}
