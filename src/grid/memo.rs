//! Keeps a run of hard questions between two edits cheap.
//!
//! Probing one cell can mean a long search, as round the walls of a maze. Once the probes since the last edit have
//! cost as much as painting the whole board does, it is painted, and later questions are looked up.

use super::board::Board;
use super::budget::{Budget, Budgeted};
use super::cells::Cells;
use super::geometry::Cell;
use super::region::{Among, Region};
use super::survey::Field;

/// A probe that costs less than this gains nothing from a lookup.
const CHEAP_PROBE: u64 = 500;
const FIRST_TRIAL: u64 = 200_000;

#[derive(Debug)]
struct Memo<T> {
    revision: u64,
    /// What the probes since that revision have cost, and how much that must be for another try at painting.
    spent: u64,
    next_trial: u64,
    whole: Option<T>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { revision: 0, spent: 0, next_trial: FIRST_TRIAL, whole: None }
    }
}

#[derive(Debug, Default)]
pub struct Memos {
    covered: Memo<Cells>,
    levels: Memo<Field<u64>>,
}

impl Board {
    fn recall<T, A>(
        &mut self,
        memo: fn(&mut Memos) -> &mut Memo<T>,
        look_up: impl FnOnce(&T) -> A,
        probe: impl FnOnce(&mut Self) -> Budgeted<A>,
        paint: impl FnOnce(&mut Self, &Budget) -> Budgeted<T>,
        budget: &Budget,
    ) -> Budgeted<A> {
        match memo(&mut self.memos) {
            stale if stale.revision != self.revision => *stale = Memo { revision: self.revision, ..Memo::default() },
            Memo { whole: Some(whole), .. } => return Ok(look_up(whole)),
            _ => {}
        }
        // An index that has to catch up does so only once, so that is no part of a probe's cost.
        self.index.prepare_reach(&self.pieces, budget)?;
        let before = budget.spent();
        let answer = probe(self)?;
        let known = memo(&mut self.memos);
        known.spent += (budget.spent() - before).saturating_sub(CHEAP_PROBE);
        if known.spent >= known.next_trial {
            known.next_trial = 3 * known.spent;
            let whole = budget.trial(known.spent, |budget| paint(self, budget));
            memo(&mut self.memos).whole = whole;
        }
        Ok(answer)
    }

    /// Whether any piece reaches an open cell.
    pub fn is_covered(&mut self, cell: Cell, budget: &Budget) -> Budgeted<bool> {
        let paint = |board: &mut Self, budget: &Budget| {
            let mut region = Region::default();
            let covered = region.covered(Among::All, 1..=u64::MAX);
            board.cells(&region, covered, budget)
        };
        self.recall(
            |memos| &mut memos.covered,
            |cells| cells.contains(cell),
            |board| board.probe_coverage(cell, budget),
            paint,
            budget,
        )
    }

    pub fn level(&mut self, cell: Cell, budget: &Budget) -> Budgeted<u64> {
        let paint = |board: &mut Self, budget: &Budget| board.levels(board.area(), budget);
        self.recall(
            |memos| &mut memos.levels,
            |levels| levels.get(cell),
            |board| board.probe_level(cell, budget),
            paint,
            budget,
        )
    }
}
