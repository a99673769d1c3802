//! Adds portals to a board, and answers questions about them.

use std::sync::Arc;

use super::contents::Board;
use super::portal_list::Portal;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::Cells;

const PORTAL_WORK: u64 = 300;

impl Board {
    /// Adds a portal from the cells `from`, unless that would add no step. With no `to`, it leads
    /// to another board.
    pub fn add_portal(&mut self, from: Cells, to: Option<Cell>, budget: &Budget) -> Budgeted<()> {
        budget.spend(PORTAL_WORK, Task::Walking)?;
        let from = Cells::Bands(from.into_bands(budget)?);
        let portal = Portal { from, to };
        if !self.portals.hold(&portal, budget)? {
            self.portals.push(portal);
        }
        Ok(())
    }

    /// Adds the landing of a portal that starts on another board.
    pub fn add_portal_end(&mut self, to: Cell) {
        self.portals.push(Portal {
            from: Cells::default(),
            to: Some(to),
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
