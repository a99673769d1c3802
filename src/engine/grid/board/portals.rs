//! One-way steps from some cells of a board to another.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contents::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::{Cells, Operator};

const PORTAL_BYTES: u64 = 300;
const PORTAL_WORK: u64 = 300;
const CELL_WORK: u64 = 30;

#[derive(Clone, Debug)]
pub struct Portal {
    /// It has no cell if the portal starts on another board.
    pub from: Cells,
    /// It is `None` if the portal lands on another board.
    pub to: Option<Cell>,
    /// The caller's number for what made the portal.
    pub origin: u32,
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
    list: Vec<Portal>,
    /// The start and the landing of each portal that has one start.
    narrow: FxHashSet<(Cell, Option<Cell>)>,
    /// For each landing, the indexes of the other portals.
    wide: FxHashMap<Option<Cell>, Vec<usize>>,
    /// All the starts and all the landings, if they have been asked for since the last change.
    starts: Option<Arc<Cells>>,
    ends: Option<Arc<Cells>>,
    /// Grows with every change.
    revision: u64,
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

    fn push(&mut self, portal: Portal) {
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

impl Board {
    /// Adds a portal from the cells `from`, unless that would add no step. With no `to`, it leads
    /// to another board.
    pub fn add_portal(
        &mut self,
        from: Cells,
        to: Option<Cell>,
        origin: u32,
        budget: &Budget,
    ) -> Budgeted<()> {
        budget.spend(PORTAL_WORK, Task::Walking)?;
        let from = Cells::Bands(from.into_bands(budget)?);
        let portal = Portal { from, to, origin };
        if !self.portals.hold(&portal, budget)? {
            self.portals.push(portal);
        }
        Ok(())
    }

    /// Adds the landing of a portal that starts on another board.
    pub fn add_portal_end(&mut self, to: Cell, origin: u32) {
        self.portals.push(Portal {
            from: Cells::default(),
            to: Some(to),
            origin,
        });
    }

    /// Every portal, in the order added. None is ever changed, so two moments with equally many
    /// have the same portals, unless the board was rolled back between them.
    pub fn portals(&self) -> &[Portal] {
        &self.portals.list
    }

    /// The starts and the landing of each portal that has both on this board.
    pub fn inner_portals(&self) -> impl Iterator<Item = (&Cells, Cell)> {
        let leaving = self.portals().iter();
        leaving
            .filter(|portal| !portal.from.is_surely_empty())
            .filter_map(|portal| Some((&portal.from, portal.to?)))
    }

    pub(in crate::engine::grid) fn portal_revision(&self) -> u64 {
        self.portals.revision
    }

    pub fn portal_starts(&mut self, budget: &Budget) -> Budgeted<Arc<Cells>> {
        if let Some(starts) = &self.portals.starts {
            return Ok(starts.clone());
        }
        let boxes = self.portals().iter().flat_map(|portal| portal.from.boxes());
        let starts = Arc::new(Cells::union(boxes, budget)?);
        Ok(self.portals.starts.insert(starts).clone())
    }

    pub fn portal_ends(&mut self, budget: &Budget) -> Budgeted<Arc<Cells>> {
        if let Some(ends) = &self.portals.ends {
            return Ok(ends.clone());
        }
        let landings = self.portals().iter().filter_map(|portal| portal.to);
        let ends = Arc::new(Cells::union(landings.map(Area::cell), budget)?);
        Ok(self.portals.ends.insert(ends).clone())
    }
}
