//! The facts that explain a cell: which pieces reach it, and what keeps the others from it.

use super::obstacle::{Obstacle, obstacle};
use super::probe;
use crate::engine::grid::board::{Blockers, Board, Piece};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::geometry::{Area, Cell, plus, point, walk};
use crate::engine::grid::shape::Ray;

/// Why a ray that points at a cell does not reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    StoppedAt(Cell),
    /// The ray is too short. Holds its length.
    EndsAfter(u32),
}

impl Board {
    /// The pieces that reach a cell, in the order placed. None reaches a wall.
    pub fn reaching(&mut self, cell: Cell, budget: &Budget) -> Budgeted<Vec<Piece>> {
        let mut pieces = Vec::new();
        if self.is_wall(cell) {
            return Ok(pieces);
        }
        for id in probe::candidates(self, Area::cell(cell), budget)? {
            if probe::reaches(self, self.pieces.get(id), cell, budget)? {
                pieces.push(*self.pieces.get(id));
            }
        }
        Ok(pieces)
    }

    /// The level that just these pieces give a cell.
    pub fn level_from<'a>(
        &self,
        pieces: impl Iterator<Item = &'a Piece>,
        cell: Cell,
        budget: &Budget,
    ) -> Budgeted<u64> {
        probe::level_from(self, pieces, cell, budget)
    }

    /// Whether a piece would reach a cell if there were no walls and no solid pieces.
    pub fn would_reach_unhindered(
        &self,
        piece: &Piece,
        cell: Cell,
        budget: &Budget,
    ) -> Budgeted<bool> {
        Caster {
            blockers: &Blockers::new(self.area()),
            budget,
        }
        .reaches(&self.design(piece).shape, piece.cell, cell)
    }

    /// What keeps a piece's `spread` or `light` from a cell that it would reach on open ground.
    pub fn obstacle(&self, piece: &Piece, cell: Cell, budget: &Budget) -> Budgeted<Obstacle> {
        obstacle(self, piece, cell, budget)
    }

    /// What keeps one of a piece's rays from a cell that it points at.
    pub fn shortfall(
        &self,
        piece: &Piece,
        cell: Cell,
        budget: &Budget,
    ) -> Budgeted<Option<Shortfall>> {
        for (offset, Ray { step, length }) in self.design(piece).shape.rays() {
            let Some(from) = self.blockers.origin(plus(point(piece.cell), offset)) else {
                continue;
            };
            let distance = (0..3)
                .map(|axis| from[axis].abs_diff(cell[axis]))
                .fold(0, u32::max);
            if distance == 0
                || distance > self.area().room(from, step)
                || walk(from, step, distance) != cell
            {
                continue;
            }
            let before = length.min(distance - 1);
            let clear = self.blockers.clear_run(
                walk(from, step, 1),
                step,
                before,
                &mut Meter::new(budget, Task::Rays),
            )?;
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
