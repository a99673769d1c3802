//! Questions about one cell, answered from the pieces near it without painting the board.

use crate::engine::grid::board::{Board, Piece, PieceId};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::cast::{Caster, Flood, Source};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell};

pub fn reaches(board: &Board, piece: &Piece, cell: Cell, budget: &Budget) -> Budgeted<bool> {
    let variant = board.pieces.variant_of(piece);
    if !variant.long_axes.contains(&true)
        && variant.near.bounds(piece.cell, Area::cell(cell)).is_empty()
    {
        return Ok(false);
    }
    budget.spend(costs::REACH_TEST * variant.shape.weight(), Task::Pieces)?;
    Caster {
        blockers: &board.blockers,
        budget,
    }
    .reaches(&variant.shape, piece.cell, cell)
}

/// The sources of the spreads that could reach a window.
#[derive(Default)]
pub struct Spreads {
    /// The sources with no blocker in reach. Each is moved to the nearest cells of the window, with
    /// the steps that it has left there.
    pub clear: Vec<Source>,
    /// The sources that a blocker may hinder.
    pub hindered: Vec<Source>,
}

impl Spreads {
    fn add(
        &mut self,
        board: &Board,
        piece: &Piece,
        (steps, shines): (u64, bool),
        window: Area,
        budget: &Budget,
    ) -> Budgeted<()> {
        let footprint = board.footprint(piece);
        let Some(left) = steps.checked_sub(window.gap(footprint)) else {
            return Ok(());
        };
        if board.blockers.any_within(steps, footprint, budget)? {
            self.hindered.extend(Source::all(footprint, steps, shines));
        } else {
            let nearest = |cell: Cell| {
                std::array::from_fn(|axis| cell[axis].clamp(window.low[axis], window.end[axis] - 1))
            };
            self.clear.extend(Source::all(
                Area::between(
                    nearest(footprint.low),
                    nearest(footprint.end.map(|end| end - 1)),
                ),
                left,
                shines,
            ));
        }
        budget.hold(
            ((self.clear.len() + self.hindered.len()) * size_of::<Source>() / 4) as u64,
            Task::Spreading,
        )
    }

    /// The sources of those among `pieces` that give light.
    pub fn of_lights<'a>(
        board: &Board,
        pieces: impl Iterator<Item = &'a Piece>,
        window: Area,
        budget: &Budget,
    ) -> Budgeted<Self> {
        let mut spreads = Self::default();
        for piece in pieces {
            if let Some(light @ (_, true)) = board.pieces.variant_of(piece).spread {
                spreads.add(board, piece, light, window, budget)?;
            }
        }
        Ok(spreads)
    }

    /// The most steps that any source has left at `cell`, which must be the whole window.
    fn steps_left(self, board: &Board, cell: Cell, budget: &Budget) -> Budgeted<Option<u64>> {
        let mut most = self.clear.iter().map(|source| source.steps).max();
        if !self.hindered.is_empty() {
            let flood = Flood {
                window: Area::cell(cell),
                blockers: &board.blockers,
                budget,
            };
            flood.steps_left(self.hindered, |_, left| most = most.max(Some(left)))?;
        }
        Ok(most)
    }
}

/// Whether any piece reaches an open cell.
pub fn is_covered(board: &mut Board, cell: Cell, budget: &Budget) -> Budgeted<bool> {
    board.index.prepare_reach(&board.pieces, budget)?;
    let window = Area::cell(cell);
    let mut spreads = Spreads::default();
    let found = board
        .index
        .reaching(window, &mut Meter::new(budget, Task::Pieces), |id| {
            let piece = board.pieces.get(id);
            match board.pieces.variant_of(piece).spread {
                Some(spread) => spreads
                    .add(board, piece, spread, window, budget)
                    .map(|()| !spreads.clear.is_empty()),
                None => reaches(board, piece, cell, budget),
            }
        })?;
    Ok(found || spreads.steps_left(board, cell, budget)?.is_some())
}

/// The pieces that might reach a window, each once, in the order placed.
pub fn candidates(board: &mut Board, window: Area, budget: &Budget) -> Budgeted<Vec<PieceId>> {
    board.index.prepare_reach(&board.pieces, budget)?;
    let mut ids = Vec::new();
    board
        .index
        .reaching(window, &mut Meter::new(budget, Task::Pieces), |id| {
            ids.push(id);
            Ok(false)
        })?;
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

pub fn level(board: &mut Board, cell: Cell, budget: &Budget) -> Budgeted<u64> {
    let ids = candidates(board, Area::cell(cell), budget)?;
    level_from(
        board,
        ids.into_iter().map(|id| board.pieces.get(id)),
        cell,
        budget,
    )
}

/// The level that just these pieces give a cell.
pub fn level_from<'a>(
    board: &Board,
    pieces: impl Iterator<Item = &'a Piece>,
    cell: Cell,
    budget: &Budget,
) -> Budgeted<u64> {
    let lights = Spreads::of_lights(board, pieces, Area::cell(cell), budget)?;
    Ok(lights
        .steps_left(board, cell, budget)?
        .map_or(0, |left| left + 1))
}
