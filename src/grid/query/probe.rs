//! Questions about one cell, answered from the pieces near it without painting the board.

use crate::grid::board::{Board, Piece, PieceId};
use crate::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::grid::cast::{Caster, Flood, Source};
use crate::grid::geometry::{Area, Cell};

pub fn reaches(board: &Board, piece: &Piece, cell: Cell, budget: &Budget) -> Budgeted<bool> {
    let variant = board.pieces.variant_of(piece);
    if !variant.long_axes.contains(&true) && variant.near.bounds(piece.cell, Area::cell(cell)).is_empty() {
        return Ok(false);
    }
    budget.spend(25 * variant.design.shape.weight(), Task::Pieces)?;
    Caster { blockers: &board.blockers, budget }.reaches(&variant.design.shape, piece.cell, cell)
}

/// The most steps that any of the sources has left at a cell.
pub fn steps_left(board: &Board, sources: Vec<Source>, cell: Cell, budget: &Budget) -> Budgeted<Option<u64>> {
    let window = Area::cell(cell);
    if board.blockers.is_empty() || sources.is_empty() {
        return Ok(sources.iter().filter_map(|source| source.steps.checked_sub(window.distance(source.cell))).max());
    }
    let mut most = None;
    Flood { window, blockers: &board.blockers, budget }.steps_left(sources, |_, left| most = most.max(Some(left)))?;
    Ok(most)
}

/// Whether any piece reaches an open cell.
pub fn is_covered(board: &mut Board, cell: Cell, budget: &Budget) -> Budgeted<bool> {
    board.index.prepare_reach(&board.pieces, budget)?;
    let mut sources = Vec::new();
    let found = board.index.reaching(Area::cell(cell), &mut Meter::new(budget, Task::Pieces), |id| {
        let piece = board.pieces.get(id);
        match board.pieces.variant_of(piece).spread().filter(|_| !board.blockers.is_empty()) {
            Some((steps, _)) => sources.push(Source { cell: piece.cell, steps }),
            None => return reaches(board, piece, cell, budget),
        }
        Ok(false)
    })?;
    Ok(found || steps_left(board, sources, cell, budget)?.is_some())
}

/// The pieces that might reach a window, each once, in the order placed.
pub fn candidates(board: &mut Board, window: Area, budget: &Budget) -> Budgeted<Vec<PieceId>> {
    board.index.prepare_reach(&board.pieces, budget)?;
    let mut ids = Vec::new();
    board.index.reaching(window, &mut Meter::new(budget, Task::Pieces), |id| {
        ids.push(id);
        Ok(false)
    })?;
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

pub fn level(board: &mut Board, cell: Cell, budget: &Budget) -> Budgeted<u64> {
    let ids = candidates(board, Area::cell(cell), budget)?;
    level_from(board, ids.into_iter().map(|id| board.pieces.get(id)), cell, budget)
}

pub fn light_of(board: &Board, piece: &Piece) -> Option<Source> {
    let (steps, _) = board.pieces.variant_of(piece).spread().filter(|(_, shines)| *shines)?;
    Some(Source { cell: piece.cell, steps })
}

/// The level that just these pieces give a cell.
pub fn level_from<'a>(
    board: &Board,
    pieces: impl Iterator<Item = &'a Piece>,
    cell: Cell,
    budget: &Budget,
) -> Budgeted<u64> {
    let sources = pieces.filter_map(|piece| light_of(board, piece)).collect();
    Ok(steps_left(board, sources, cell, budget)?.map_or(0, |left| left + 1))
}
