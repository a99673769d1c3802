//! Answers that a board keeps from one question to the next. `query::cache` and `query::tally` fill and read them.

use super::pieces::Piece;
use crate::engine::grid::geometry::Area;
use crate::engine::grid::region::Node;
use crate::engine::grid::set::{Array3, Cells, Store};

/// After more edits than this, counting afresh is taken to be quicker.
const MAX_EDITS: usize = 4096;

/// A painting of the whole board, which holds until the next edit.
#[derive(Debug, Default)]
pub struct Cache<T> {
    /// The board's revision that the rest holds for.
    pub revision: u64,
    /// What probes have cost in all, and what they had cost at the last try at painting.
    pub spent: u64,
    pub tried: u64,
    pub whole: Option<T>,
}

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    /// It was placed or removed.
    Piece(Piece),
    Walls(Area),
    Zone(Area),
}

/// What is known of a region that has been counted.
#[derive(Debug, Default)]
pub struct Tally {
    /// The region, with its root last.
    pub nodes: Vec<Node>,
    /// What counting it afresh cost the last time, in all, and in all at the last try at keeping its cells.
    pub cost: u64,
    pub spent: u64,
    pub tried: u64,
    /// How much bringing its cells up to date may still cost.
    pub credit: u64,
    /// Its cells as they were before `edits`.
    pub cells: Option<Store>,
    pub edits: Vec<Edit>,
}

#[derive(Debug, Default)]
pub struct Caches {
    pub covered: Cache<Cells>,
    pub levels: Cache<Array3<u64>>,
    /// The latest used comes last.
    pub tallies: Vec<Tally>,
}

impl Caches {
    #[inline(always)]
    pub fn note(&mut self, edit: Edit) {
        for tally in self
            .tallies
            .iter_mut()
            .filter(|tally| tally.cells.is_some())
        {
            tally.note(edit);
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
