//! Goes back to an earlier state of the board, by undoing the changes in its log.

use super::contents::Board;
use super::pieces::PieceId;
use super::undo::{Change, Savepoint};
use crate::engine::grid::budget::{Budget, Budgeted};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::region::Marks;

impl Board {
    /// Starts to log changes, so that `roll_back` can undo them.
    pub fn save(&mut self) {
        self.savepoint = Some(Savepoint {
            pieces: self.pieces.list.len(),
            live: self.pieces.live,
            portals: self.portals().len(),
            changes: Vec::new(),
            fields: self.fields.clone(),
        });
    }

    /// Starts a nested savepoint. Returns the outer one, if any, which `resume` takes back.
    pub fn save_within(&mut self) -> Option<Savepoint> {
        let outer = self.savepoint.take();
        self.save();
        outer
    }

    /// Goes back to the outer savepoint, which takes over any changes that were not rolled back.
    pub fn resume(&mut self, outer: Option<Savepoint>) {
        let kept =
            std::mem::replace(&mut self.savepoint, outer).map_or(Vec::new(), |inner| inner.changes);
        for change in kept {
            match (&mut self.savepoint, change) {
                (Some(outer), Change::Removed(id)) if id as usize >= outer.pieces => {}
                (Some(outer), change) => {
                    outer.live -= usize::from(matches!(change, Change::Removed(_)));
                    outer.changes.push(change);
                }
                (None, change) => {
                    self.other_bytes = self.other_bytes.saturating_sub(change.bytes())
                }
            }
        }
    }

    /// Undoes the changes since the savepoint. This is free, since it costs no more than they did.
    pub fn roll_back(&mut self) -> Budgeted<()> {
        let Some(savepoint) = self.savepoint.take() else {
            return Ok(());
        };
        let paid = &Budget::new(None, &|| ());
        if !savepoint.changes.is_empty() || savepoint.pieces != self.pieces.list.len() {
            self.revision += 1;
        }
        self.portals.truncate(savepoint.portals);
        self.fields = savepoint.fields;
        self.index.rewind(savepoint.pieces, &self.pieces);
        let mut solids = Vec::new();
        for id in savepoint.pieces as PieceId..self.pieces.list.len() as PieceId {
            let piece = *self.pieces.get(id);
            if piece.is_live() {
                self.set_live(id, false);
                if self.design(&piece).solid {
                    solids.push(piece);
                }
            }
        }
        self.pieces.list.truncate(savepoint.pieces);
        for piece in solids {
            self.unblock(piece, paid)?;
        }
        for change in savepoint.changes.into_iter().rev() {
            self.other_bytes = self.other_bytes.saturating_sub(change.bytes());
            match change {
                Change::Cell(marks, cell, added) => {
                    self.edit(marks, Area::cell(cell), |store| {
                        store.toggle_cell(cell, !added, paid)
                    })?;
                }
                Change::Cells(marks, cells, added) => {
                    self.edit(marks, cells.frame(), |store| {
                        store.toggle(&cells, !added, paid)
                    })?;
                }
                Change::Faces(cells) => {
                    self.edit(Marks::Walls, cells.frame(), |_| Ok(()))?;
                    self.blockers.faces.cells.set(*cells, true, paid)?;
                }
                Change::Removed(id) => {
                    self.set_live(id, true);
                    self.index.relink(id);
                    let piece = *self.pieces.get(id);
                    if self.design(&piece).solid {
                        self.block(self.footprint(&piece), paid)?;
                    }
                }
            }
        }
        Ok(())
    }
}
