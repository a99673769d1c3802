//! Answers that a board keeps from one question to the next, for `query::cache` and `query::tally`.

use super::pieces::Piece;
use crate::engine::grid::geometry::Area;
use crate::engine::grid::region::Node;
use crate::engine::grid::set::{Array3, Cells, Store};

/// After more edits than this, a region is counted afresh and not updated.
const MAX_EDITS: usize = 4096;

/// A painting of the whole board, which holds until the next edit.
#[derive(Debug, Default)]
pub struct Cache<T> {
    /// The revision of the board that the other fields belong to.
    pub revision: u64,
    /// The work spent on probes of single cells.
    pub spent: u64,
    /// The value of `spent` at the last attempt to paint the board.
    pub tried: u64,
    pub whole: Option<T>,
}

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    /// This piece was placed or removed.
    Piece(Piece),
    Walls(Area),
    Zone(Area),
}

/// The cached state of a region that has been counted.
#[derive(Debug, Default)]
pub struct Tally {
    /// The region, with its root last.
    pub nodes: Vec<Node>,
    /// The work of the latest count from scratch.
    pub cost: u64,
    /// The work of all counts from scratch.
    pub spent: u64,
    /// The value of `spent` at the last attempt to cache the cells.
    pub tried: u64,
    /// The work that updates of `cells` may still cost.
    pub credit: u64,
    /// The region's cells as they were before `edits`.
    pub cells: Option<Store>,
    pub edits: Vec<Edit>,
}

#[derive(Debug, Default)]
pub struct Caches {
    pub covered: Cache<Cells>,
    pub levels: Cache<Array3<u64>>,
    /// The tally that was used last is at the end.
    pub tallies: Vec<Tally>,
}

impl Caches {
    #[inline(always)]
    pub fn note(&mut self, edit: Edit) {
        for tally in &mut self.tallies {
            if tally.cells.is_some() {
                tally.note(edit);
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.tallies
            .iter()
            .filter_map(|tally| tally.cells.as_ref())
            .map(Store::bytes)
            .sum()
    }
}

impl Tally {
    #[inline(never)]
    fn note(&mut self, edit: Edit) {
        self.edits.push(edit);
        if self.edits.len() > MAX_EDITS {
            self.cells = None;
        }
    }
}
