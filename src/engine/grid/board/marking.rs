//! Changes walls, zones and the faces of cells.

use super::caches::Edit;
use super::contents::Board;
use super::faces::{Faces, Sides};
use super::undo::Change;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::region::Marks;
use crate::engine::grid::set::{Cells, Store};

impl Board {
    /// The cost of `mark_cell`. It is left to the caller to charge, so that hot loops can batch it.
    #[inline]
    pub fn marking_work(&self, marks: Marks) -> u64 {
        self.stored(marks).map_or(0, Store::lookup_work)
    }

    /// Changes a stored set within `area`.
    #[inline]
    pub(super) fn edit<T>(
        &mut self,
        marks: Marks,
        area: Area,
        edit: impl FnOnce(&mut Store) -> Budgeted<T>,
    ) -> Budgeted<T> {
        let Marks::Zone(zone) = marks else {
            self.revision += 1;
            self.caches.note(Edit::Walls(area));
            return edit(&mut self.blockers.walls);
        };
        self.caches.note(Edit::Zone(area));
        let store = self
            .zones
            .entry(zone)
            .or_insert_with(|| Store::new(self.blockers.board));
        let before = store.bytes();
        let result = edit(store)?;
        self.other_bytes = (self.other_bytes + store.bytes()).saturating_sub(before);
        Ok(result)
    }

    /// Makes `cells` partly filled. Each comes with the index of its faces in `sides`. This is for
    /// a new board, after its walls and pieces have been put in.
    pub fn give_faces(
        &mut self,
        sides: Vec<Sides>,
        cells: &[(Cell, u16)],
        budget: &Budget,
    ) -> Budgeted<()> {
        budget.spend(costs::FACED_CELL * cells.len() as u64, Task::Sets)?;
        self.blockers.faces = Faces::new(self.area(), sides, cells, budget)?;
        self.edit(Marks::Walls, self.area(), |_| Ok(()))
    }

    /// Takes the faces from `cells`, which lie in `area`, so that none is partly filled any more.
    #[inline]
    pub(super) fn take_faces(
        &mut self,
        area: Area,
        cells: impl FnOnce() -> Cells,
        budget: &Budget,
    ) -> Budgeted<()> {
        if !self.blockers.faces.cells.meets(area, budget)? {
            return Ok(());
        }
        let changed = self.blockers.faces.cells.set(cells(), false, budget)?;
        self.edit(Marks::Walls, changed.frame(), |_| Ok(()))?;
        self.log(Change::Faces(Box::new(changed)));
        Ok(())
    }

    /// Adds a cell to the walls or a zone, or takes it away. The caller must not wall in a piece.
    #[inline]
    pub fn mark_cell(
        &mut self,
        marks: Marks,
        cell: Cell,
        adding: bool,
        budget: &Budget,
    ) -> Budgeted<()> {
        if marks == Marks::Walls {
            self.take_faces(Area::cell(cell), || Cells::of(Area::cell(cell)), budget)?;
        }
        if self.stored(marks).is_some_and(|store| store.contains(cell)) == adding {
            return Ok(());
        }
        self.edit(marks, Area::cell(cell), |store| {
            store.toggle_cell(cell, adding, budget)
        })?;
        self.log(Change::Cell(marks, cell, adding));
        Ok(())
    }

    /// Like `mark_cell`, for a set of cells.
    pub fn mark(
        &mut self,
        marks: Marks,
        cells: Cells,
        adding: bool,
        budget: &Budget,
    ) -> Budgeted<()> {
        if marks == Marks::Walls && !self.blockers.faces.cells.is_empty() {
            self.take_faces(cells.frame(), || cells.clone(), budget)?;
        }
        let changed = self.edit(marks, cells.frame(), |store| {
            store.set(cells, adding, budget)
        })?;
        if !changed.is_surely_empty() {
            self.log(Change::Cells(marks, Box::new(changed), adding));
        }
        Ok(())
    }

    fn log(&mut self, change: Change) {
        if let Some(savepoint) = &mut self.savepoint {
            self.other_bytes += change.bytes();
            savepoint.changes.push(change);
        }
    }
}
