//! Places and removes pieces.

use rayon::prelude::*;

use super::caches::Edit;
use super::contents::Board;
use super::pieces::{Piece, PieceId};
use super::undo::Change;
use crate::engine::grid::budget::{Budget, Budgeted, OverBudget, Task};
use crate::engine::grid::costs::PARALLEL_PIECES;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::Cells;
use crate::engine::grid::shape::{Design, KindId, Variant};

pub const MAX_PIECES: usize = 50_000_000;

/// Why a piece cannot be placed.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    /// Part of its footprint is off the board.
    Outside,
    Wall,
    Taken(Piece),
    TooManyPieces,
    Budget(OverBudget),
}

impl From<OverBudget> for Refusal {
    fn from(over: OverBudget) -> Self {
        Self::Budget(over)
    }
}

impl Board {
    #[inline(always)]
    pub fn place(&mut self, piece: Piece, budget: &Budget) -> Result<(), Refusal> {
        let Variant {
            design: Design { stacks, solid, .. },
            is_large,
            ..
        } = *self.pieces.variant_of(&piece);
        if is_large {
            self.check_room(self.footprint(&piece), stacks, budget)?;
        } else if self.is_wall(piece.cell) {
            return Err(Refusal::Wall);
        } else if (!stacks || self.pieces.exclusive > 0)
            && let Some(other) = self.occupant(piece.cell, budget)?
            && !(stacks && self.design(&other).stacks)
        {
            return Err(Refusal::Taken(other));
        }
        if self.pieces.live >= MAX_PIECES {
            return Err(Refusal::TooManyPieces);
        }
        if solid {
            let footprint = self.footprint(&piece);
            self.take_faces(footprint, || Cells::of(footprint), budget)?;
            self.block(footprint, budget)?;
        }
        self.revision += 1;
        self.caches.note(Edit::Piece(piece));
        self.pieces.push(piece);
        Ok(())
    }

    /// Refuses a footprint of several cells that does not fit.
    fn check_room(
        &mut self,
        footprint: Area,
        stacks: bool,
        budget: &Budget,
    ) -> Result<(), Refusal> {
        if footprint.meet(self.area()) != footprint {
            return Err(Refusal::Outside);
        }
        if footprint.words() > 8 {
            budget.spend(10 * footprint.words(), Task::Pieces)?;
        }
        if self.blockers.walls.meets(footprint, budget)? {
            return Err(Refusal::Wall);
        }
        if stacks && self.pieces.exclusive == 0 {
            return Ok(());
        }
        let others = self.index.within(footprint, &self.pieces, budget)?;
        let mut others = others.iter().map(|&id| *self.pieces.get(id));
        others
            .find(|other| !(stacks && self.design(other).stacks))
            .map_or(Ok(()), |other| Err(Refusal::Taken(other)))
    }

    pub(super) fn block(&mut self, footprint: Area, budget: &Budget) -> Budgeted<()> {
        let solids = &mut self.blockers.solids;
        match footprint.volume() {
            1 if solids.contains(footprint.low) => Ok(()),
            1 => solids.toggle_cell(footprint.low, true, budget),
            _ => solids.set(Cells::of(footprint), true, budget).map(drop),
        }
    }

    /// The pieces that have a cell among `cells`, in the order placed.
    pub(in crate::engine::grid) fn ids_on(
        &mut self,
        cells: &Cells,
        budget: &Budget,
    ) -> Budgeted<Vec<PieceId>> {
        if cells.count() > self.pieces.list.len() as u64 / 16 {
            budget.spend(30 * self.pieces.list.len() as u64, Task::Pieces)?;
            let pieces = &self.pieces;
            let is_on = |&id: &PieceId| {
                pieces.get(id).is_live() && cells.meets(pieces.footprint(pieces.get(id)))
            };
            let ids = 0..pieces.list.len() as PieceId;
            return Ok(if ids.len() < PARALLEL_PIECES {
                ids.filter(is_on).collect()
            } else {
                ids.into_par_iter().filter(is_on).collect()
            });
        }
        let mut ids = Vec::new();
        for area in cells.boxes() {
            budget.spend(60, Task::Pieces)?;
            ids.extend(self.index.within(area, &self.pieces, budget)?);
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    /// Removes the pieces that have a cell among `cells`, or only those of one kind.
    pub fn remove(&mut self, cells: &Cells, kind: Option<KindId>, budget: &Budget) -> Budgeted<()> {
        let mut doomed = self.ids_on(cells, budget)?;
        doomed.retain(|&id| kind.is_none_or(|kind| self.design(self.pieces.get(id)).kind == kind));
        self.take_away(&doomed, budget)
    }

    pub fn remove_at(&mut self, cell: Cell, budget: &Budget) -> Budgeted<()> {
        let doomed = self.index.within(Area::cell(cell), &self.pieces, budget)?;
        self.take_away(&doomed, budget)
    }

    fn take_away(&mut self, doomed: &[PieceId], budget: &Budget) -> Budgeted<()> {
        budget.spend(
            (100 + self.lookup_work()) * doomed.len() as u64,
            Task::Pieces,
        )?;
        for &id in doomed {
            let (piece, footprint) = (self.pieces.get(id), self.footprint(self.pieces.get(id)));
            if self.design(piece).solid {
                self.take_faces(footprint, || Cells::of(footprint), budget)?;
            }
        }
        self.revision += 1;
        let first_own = self
            .savepoint
            .as_ref()
            .map_or(0, |savepoint| savepoint.pieces);
        for &id in doomed {
            self.index.unlink(id);
            self.set_live(id, false);
            if let Some(savepoint) = self
                .savepoint
                .as_mut()
                .filter(|_| (id as usize) < first_own)
            {
                savepoint.changes.push(Change::Removed(id));
                savepoint.live -= 1;
            }
        }
        // From here on the work is paid for, and stopping half way would leave the solids wrong.
        let paid = Budget::new(None, &|| ());
        doomed
            .iter()
            .try_for_each(|&id| self.unblock(*self.pieces.get(id), &paid))?;
        let own = self.pieces.list.len() - first_own;
        if own
            > 2 * (self.pieces.live
                - self
                    .savepoint
                    .as_ref()
                    .map_or(0, |savepoint| savepoint.live))
                + 16
        {
            self.index.rewind(first_own, &self.pieces);
            let kept: Vec<Piece> = self
                .pieces
                .list
                .drain(first_own..)
                .filter(Piece::is_live)
                .collect();
            self.pieces.list.extend(kept);
        }
        Ok(())
    }

    pub(super) fn set_live(&mut self, id: PieceId, live: bool) {
        self.caches.note(Edit::Piece(*self.pieces.get(id)));
        self.pieces.set_live(id, live);
    }

    /// Unblocks the cells of a piece that is gone, but for those where another solid piece is stacked.
    pub(super) fn unblock(&mut self, gone: Piece, budget: &Budget) -> Budgeted<()> {
        let (Design { solid, stacks, .. }, footprint) = (self.design(&gone), self.footprint(&gone));
        let (solid, stacks, solids) = (*solid, *stacks, &mut self.blockers.solids);
        match footprint.volume() {
            _ if !solid => return Ok(()),
            1 if !solids.contains(gone.cell) => {}
            1 => solids.toggle_cell(gone.cell, false, budget)?,
            _ => drop(solids.set(Cells::of(footprint), false, budget)?),
        }
        for id in if stacks {
            self.index.within(footprint, &self.pieces, budget)?
        } else {
            Default::default()
        } {
            let other = *self.pieces.get(id);
            if self.design(&other).solid {
                self.block(self.footprint(&other).meet(footprint), budget)?;
            }
        }
        Ok(())
    }
}
