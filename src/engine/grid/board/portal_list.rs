//! The portals of a board: one-way steps from some cells to another.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::{Cells, Operator};

const PORTAL_BYTES: u64 = 300;
const CELL_WORK: u64 = 30;

#[derive(Clone, Debug)]
pub struct Portal {
    /// The cells where the portal starts. There are none if it starts on another board.
    pub from: Cells,
    /// The cell where the portal lands, or `None` if that is on another board.
    pub to: Option<Cell>,
}

impl Portal {
    fn bytes(&self) -> u64 {
        PORTAL_BYTES + self.from.bytes()
    }

    fn only_start(&self) -> Option<Cell> {
        (self.from.count() == 1).then(|| self.from.bounds().low)
    }
}

#[derive(Debug, Default)]
pub struct Portals {
    pub(super) list: Vec<Portal>,
    /// The start and the landing of each portal that has one start.
    narrow: FxHashSet<(Cell, Option<Cell>)>,
    /// For each landing, the indexes of the other portals.
    wide: FxHashMap<Option<Cell>, Vec<usize>>,
    /// All the starts and all the landings, if they have been asked for since the last change.
    pub(super) starts: Option<Arc<Cells>>,
    pub(super) ends: Option<Arc<Cells>>,
    /// Grows with every change.
    pub(super) revision: u64,
    bytes: u64,
}

impl Portals {
    /// Returns true if every step of a portal that has starts is there already.
    pub(super) fn hold(&self, portal: &Portal, budget: &Budget) -> Budgeted<bool> {
        let mut new = portal.from.as_bands(budget)?.into_owned();
        for &index in self.wide.get(&portal.to).into_iter().flatten() {
            let old = self.list[index].from.as_bands(budget)?;
            new = new.zip(Operator::Except, &old, budget)?;
        }
        if new.count() > self.narrow.len() as u64 {
            return Ok(false);
        }
        budget.spend(CELL_WORK * new.count(), Task::Walking)?;
        let mut starts = new.boxes().flat_map(Area::cells);
        Ok(starts.all(|start| self.narrow.contains(&(start, portal.to))))
    }

    fn note_change(&mut self) {
        self.revision += 1;
        self.starts = None;
        self.ends = None;
    }

    pub(super) fn push(&mut self, portal: Portal) {
        match portal.only_start() {
            Some(start) => _ = self.narrow.insert((start, portal.to)),
            None => self
                .wide
                .entry(portal.to)
                .or_default()
                .push(self.list.len()),
        }
        self.bytes += portal.bytes();
        self.list.push(portal);
        self.note_change();
    }

    /// Takes away all but the first `length` portals.
    pub(super) fn truncate(&mut self, length: usize) {
        while self.list.len() > length
            && let Some(portal) = self.list.pop()
        {
            match portal.only_start() {
                Some(start) => _ = self.narrow.remove(&(start, portal.to)),
                None => _ = self.wide.entry(portal.to).or_default().pop(),
            }
            self.bytes -= portal.bytes();
            self.note_change();
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }
}
