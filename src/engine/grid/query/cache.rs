//! Keeps many questions about single cells cheap between two edits.
//!
//! A probe answers for one cell from the pieces near it, which can take a long search, as round the
//! walls of a maze. When probes have cost as much as painting the whole board, the board is painted
//! and the painting is cached.

use crate::engine::grid::board::{Board, Cache, Caches};
use crate::engine::grid::budget::{Budget, Budgeted};
use crate::engine::grid::geometry::Cell;
use crate::engine::grid::strategy::{Strategy, cache_allowance};
use crate::engine::grid::thresholds::CHEAP_PROBE;

/// Looks a cell up in a cache. If the cache is empty, it probes the cell, and fills the cache with
/// `paint` once that pays.
pub fn recall<T: Default, A>(
    board: &mut Board,
    cache: fn(&mut Caches) -> &mut Cache<T>,
    cell: Cell,
    look_up: impl FnOnce(&T, Cell) -> A,
    probe: impl FnOnce(&mut Board, Cell, &Budget) -> Budgeted<A>,
    paint: impl FnOnce(&mut Board, &Budget) -> Budgeted<T>,
    budget: &Budget,
) -> Budgeted<A> {
    let known = cache(&mut board.caches);
    if known.revision != board.revision {
        *known = Cache {
            revision: board.revision,
            ..Cache::default()
        };
    } else if let Some(whole) = &known.whole {
        Strategy::Cache.runs();
        return Ok(look_up(whole, cell));
    }
    // The index catches up only once, so that work does not count as the probe's.
    board.index.prepare_reach(&board.pieces, budget)?;
    let before = budget.spent();
    let answer = probe(board, cell, budget)?;
    let known = cache(&mut board.caches);
    known.spent += (budget.spent() - before).saturating_sub(CHEAP_PROBE);
    if let Some(allowance) = cache_allowance(known.spent, known.tried) {
        known.tried = known.spent;
        let whole = budget.trial(allowance, |budget| paint(board, budget));
        cache(&mut board.caches).whole = whole;
    }
    Ok(answer)
}
