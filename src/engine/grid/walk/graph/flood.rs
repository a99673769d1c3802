//! Finds all the states of any graph that can be reached, with no regard to cost.

use rustc_hash::FxHashSet;

use super::layout::Position;
use super::state::{Account, BLOCKED, Graph, HASHED_STATE_BYTES, Mode, PASSING, Searched, State};
use crate::engine::grid::budget::{Budget, Budgeted, Task};

pub struct Flood {
    /// For each position, a bit for each dense mode that has been seen there. The bit of `PASSING`
    /// stands for the other modes too.
    seen: Vec<u16>,
    dense_modes: Mode,
    hashed: FxHashSet<State>,
    /// The states that are still to be expanded.
    waiting: Vec<State>,
}

impl Flood {
    pub fn new(graph: &impl Graph, budget: &Budget) -> Budgeted<Self> {
        budget.spend(graph.positions() as u64, Task::Walking)?;
        Ok(Self {
            seen: vec![0; graph.positions()],
            dense_modes: graph.dense_modes(),
            hashed: FxHashSet::default(),
            waiting: Vec::new(),
        })
    }

    /// Notes that a state is reached, and returns true if it was not before.
    #[inline(always)]
    fn mark(&mut self, state: State) -> bool {
        let seen = &mut self.seen[state.position as usize];
        if state.mode < self.dense_modes {
            let before = *seen;
            *seen |= 1 << state.mode;
            *seen != before
        } else {
            *seen |= 1 << PASSING;
            self.hashed.insert(state)
        }
    }

    /// Has a state expanded, even if it has been before.
    pub fn start_from(&mut self, state: State) {
        self.mark(state);
        self.waiting.push(state);
    }

    /// Goes on until nothing new can be reached. `observe` is given both ends and the cost of
    /// every step, also of those to states that have been seen.
    #[inline]
    pub fn run(
        &mut self,
        graph: &mut impl Graph,
        budget: &Budget,
        mut observe: impl FnMut(State, State, u64),
    ) -> Searched<()> {
        let mut account = Account::new(budget);
        while let Some(from) = self.waiting.pop() {
            if from.mode >= self.dense_modes {
                budget.hold(HASHED_STATE_BYTES * self.hashed.len() as u64, Task::Walking)?;
            }
            graph.next_steps(
                from,
                &mut account,
                #[inline(always)]
                |to, cost| {
                    observe(from, to, cost);
                    if self.mark(to) && !to.is_final() {
                        self.waiting.push(to);
                    }
                },
            )?;
        }
        Ok(())
    }

    #[inline]
    pub fn has_seen(&self, position: Position, mode: Mode) -> bool {
        self.seen[position as usize] & 1 << mode != 0
    }

    /// Returns true if a walk starts on a cell, or enters it.
    #[inline]
    pub fn has_entered(&self, position: Position) -> bool {
        self.seen[position as usize] & !(1 << BLOCKED) != 0
    }
}
