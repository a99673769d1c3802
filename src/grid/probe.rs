//! Questions about one cell, answered from the pieces near it without painting the board.

use super::blockers::Blockers;
use super::board::Board;
use super::budget::{Budget, Budgeted, Meter, Task};
use super::cast::Caster;
use super::flood::{Flood, Source};
use super::geometry::{Area, Cell, plus, point, walk};
use super::pieces::{Piece, PieceId};
use super::shape::Ray;

/// Why a ray that points at a cell does not reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    StoppedAt(Cell),
    /// It has only so many steps.
    EndsAfter(u32),
}

impl Board {
    fn reaches(&self, piece: &Piece, cell: Cell, budget: &Budget) -> Budgeted<bool> {
        let variant = self.pieces.variant_of(piece);
        if !variant.long_axes.contains(&true) && variant.near.bounds(piece.cell, Area::cell(cell)).is_empty() {
            return Ok(false);
        }
        budget.spend(25 * variant.design.shape.weight(), Task::Pieces)?;
        self.caster(budget).reaches(&variant.design.shape, piece.cell, cell)
    }

    /// The most steps that any of the sources has left at a cell.
    fn steps_left(&self, sources: Vec<Source>, cell: Cell, budget: &Budget) -> Budgeted<Option<u64>> {
        let window = Area::cell(cell);
        if self.blockers.is_empty() || sources.is_empty() {
            return Ok(sources
                .iter()
                .filter_map(|source| source.steps.checked_sub(window.distance(source.cell)))
                .max());
        }
        let mut most = None;
        Flood { window, blockers: &self.blockers, budget }
            .steps_left(sources, |_, left| most = most.max(Some(left)))?;
        Ok(most)
    }

    /// Whether any piece reaches an open cell.
    pub(super) fn probe_coverage(&mut self, cell: Cell, budget: &Budget) -> Budgeted<bool> {
        self.index.prepare_reach(&self.pieces, budget)?;
        let mut sources = Vec::new();
        let found = self.index.reaching(Area::cell(cell), &mut Meter::new(budget, Task::Pieces), |id| {
            let piece = self.pieces.get(id);
            match self.pieces.variant_of(piece).spread().filter(|_| !self.blockers.is_empty()) {
                Some((steps, _)) => sources.push(Source { cell: piece.cell, steps }),
                None => return self.reaches(piece, cell, budget),
            }
            Ok(false)
        })?;
        Ok(found || self.steps_left(sources, cell, budget)?.is_some())
    }

    /// The pieces that might reach a window, each once, in the order placed.
    pub(super) fn candidates(&mut self, window: Area, budget: &Budget) -> Budgeted<Vec<PieceId>> {
        self.index.prepare_reach(&self.pieces, budget)?;
        let mut ids = Vec::new();
        self.index.reaching(window, &mut Meter::new(budget, Task::Pieces), |id| {
            ids.push(id);
            Ok(false)
        })?;
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    /// The pieces that reach a cell, in the order placed. None reaches a wall.
    pub fn reaching(&mut self, cell: Cell, budget: &Budget) -> Budgeted<Vec<Piece>> {
        let mut pieces = Vec::new();
        for id in if self.is_wall(cell) { Vec::new() } else { self.candidates(Area::cell(cell), budget)? } {
            if self.reaches(self.pieces.get(id), cell, budget)? {
                pieces.push(*self.pieces.get(id));
            }
        }
        Ok(pieces)
    }

    pub(super) fn probe_level(&mut self, cell: Cell, budget: &Budget) -> Budgeted<u64> {
        let ids = self.candidates(Area::cell(cell), budget)?;
        self.level_from(ids.into_iter().map(|id| self.pieces.get(id)), cell, budget)
    }

    /// The level that just these pieces give a cell.
    pub fn level_from<'a>(
        &self,
        pieces: impl Iterator<Item = &'a Piece>,
        cell: Cell,
        budget: &Budget,
    ) -> Budgeted<u64> {
        let sources = pieces.filter_map(|piece| self.light_of(piece)).collect();
        Ok(self.steps_left(sources, cell, budget)?.map_or(0, |left| left + 1))
    }

    pub(super) fn light_of(&self, piece: &Piece) -> Option<Source> {
        let (steps, _) = self.pieces.variant_of(piece).spread().filter(|(_, shines)| *shines)?;
        Some(Source { cell: piece.cell, steps })
    }

    /// Whether a piece would reach a cell if there were no walls and no solid pieces.
    pub fn would_reach_unhindered(&self, piece: &Piece, cell: Cell, budget: &Budget) -> Budgeted<bool> {
        Caster { blockers: &Blockers::new(self.area()), budget }.reaches(&self.design(piece).shape, piece.cell, cell)
    }

    pub fn is_blocked(&self, cell: Cell) -> bool {
        self.is_wall(cell) || self.blockers.solids.contains(cell)
    }

    /// What keeps one of a piece's rays from a cell that it points at.
    pub fn shortfall(&self, piece: &Piece, cell: Cell, budget: &Budget) -> Budgeted<Option<Shortfall>> {
        for (offset, Ray { step, length }) in self.design(piece).shape.rays() {
            let Some(from) = self.blockers.origin(plus(point(piece.cell), offset)) else { continue };
            let distance = (0..3).map(|axis| from[axis].abs_diff(cell[axis])).fold(0, u32::max);
            if distance == 0 || distance > self.area().room(from, step) || walk(from, step, distance) != cell {
                continue;
            }
            let before = length.min(distance - 1);
            let clear =
                self.blockers.clear_run(walk(from, step, 1), step, before, &mut Meter::new(budget, Task::Rays))?;
            if clear < before {
                return Ok(Some(Shortfall::StoppedAt(walk(from, step, clear + 1))));
            }
            if length < distance {
                return Ok(Some(Shortfall::EndsAfter(length)));
            }
        }
        Ok(None)
    }
}
