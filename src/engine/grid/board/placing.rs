//! Places and removes pieces.

use rayon::prelude::*;

use super::caches::Edit;
use super::contents::Board;
use super::pieces::{Piece, PieceId};
use super::undo::Change;
use crate::engine::grid::budget::{Budget, Budgeted, OverBudget, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::Cells;
use crate::engine::grid::shape::{Design, KindId, Variant};
use crate::engine::grid::thresholds::{INDEXED_CELL, PARALLEL_PIECES};

pub const MAX_PIECES: usize = 50_000_000;
/// The price of placing a piece includes checking a footprint of up to this many bitmap words.
const SMALL_FOOTPRINT_WORDS: u64 = 8;
/// The list is compacted when removed pieces outnumber live ones by more than this.
const MAX_EXTRA_REMOVED: usize = 16;

/// Why a piece cannot be placed.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    /// Part of the piece's footprint is off the board.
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
        if footprint.words() > SMALL_FOOTPRINT_WORDS {
            budget.spend(costs::FOOTPRINT_WORD * footprint.words(), Task::Pieces)?;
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
        if cells.count() > self.pieces.list.len() as u64 / INDEXED_CELL {
            budget.spend(
                costs::PIECE_SET_TEST * self.pieces.list.len() as u64,
                Task::Pieces,
            )?;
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
            budget.spend(costs::BOX_LOOKUP, Task::Pieces)?;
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
            (costs::REMOVAL + self.lookup_work()) * doomed.len() as u64,
            Task::Pieces,
        )?;
        for &id in doomed {
            let piece = self.pieces.get(id);
            let footprint = self.footprint(piece);
            if self.design(piece).solid {
                self.take_faces(footprint, || Cells::of(footprint), budget)?;
            }
        }
        self.revision += 1;
        for &id in doomed {
            self.index.unlink(id);
            self.set_live(id, false);
            if let Some(savepoint) = &mut self.savepoint
                && (id as usize) < savepoint.pieces
            {
                savepoint.changes.push(Change::Removed(id));
                savepoint.live -= 1;
            }
        }
        // The rest is already paid for, and a refusal half way would leave the solids wrong.
        let paid = Budget::new(None, &|| ());
        for &id in doomed {
            self.unblock(*self.pieces.get(id), &paid)?;
        }
        self.compact();
        Ok(())
    }

    /// Drops removed pieces from the list once they are the majority. Pieces from before the
    /// savepoint stay, since a rollback may bring them back.
    pub fn compact(&mut self) {
        let (first, live_before) = match &self.savepoint {
            Some(savepoint) => (savepoint.pieces, savepoint.live),
            None => (0, 0),
        };
        let live = self.pieces.live - live_before;
        if self.pieces.list.len() - first > 2 * live + MAX_EXTRA_REMOVED {
            self.index.rewind(first, &self.pieces);
            let kept: Vec<Piece> = self
                .pieces
                .list
                .drain(first..)
                .filter(Piece::is_live)
                .collect();
            self.pieces.list.extend(kept);
        }
    }

    pub(super) fn set_live(&mut self, id: PieceId, live: bool) {
        self.caches.note(Edit::Piece(*self.pieces.get(id)));
        self.pieces.set_live(id, live);
    }

    /// Unblocks the cells of a removed piece, except where another solid piece is stacked.
    pub(super) fn unblock(&mut self, gone: Piece, budget: &Budget) -> Budgeted<()> {
        let Design { solid, stacks, .. } = *self.design(&gone);
        if !solid {
            return Ok(());
        }
        let footprint = self.footprint(&gone);
        let solids = &mut self.blockers.solids;
        if footprint.volume() > 1 {
            solids.set(Cells::of(footprint), false, budget)?;
        } else if solids.contains(gone.cell) {
            solids.toggle_cell(gone.cell, false, budget)?;
        }
        if !stacks {
            return Ok(());
        }
        for id in self.index.within(footprint, &self.pieces, budget)? {
            let other = *self.pieces.get(id);
            if self.design(&other).solid {
                self.block(self.footprint(&other).meet(footprint), budget)?;
            }
        }
        Ok(())
    }
}
