//! Dijkstra's search of any graph, which can be paused and taken up again for a later question.

use super::layout::Position;
use super::queue::BucketQueue;
use super::state::{Account, BLOCKED, Graph, PASSING, Searched, State, StateTable};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::walk::search::Quantifier;

/// Counts stop growing here, which is more than any answer may be.
const MAX_COUNT: u64 = u64::MAX - 1;
const SETTLE_WORK: u64 = 20;
const GOAL_WORK: u64 = 10;

pub struct CheapestFirst<G> {
    pub graph: G,
    /// For each state that has been found, the complement of the least count known for it. So 0
    /// stands for no count, and a greater entry is better. The entry for `PASSING` on a cell is
    /// the best of that cell's hashed states.
    scores: StateTable<u64>,
    queue: BucketQueue,
    is_exhausted: bool,
    /// Marks the goals of the present question that are still to be reached.
    is_wanted: Vec<bool>,
}

fn count_of(score: u64) -> Option<u64> {
    (score != 0).then_some(!score)
}

impl<G: Graph> CheapestFirst<G> {
    pub fn new(graph: G, starts: impl Iterator<Item = State>, budget: &Budget) -> Budgeted<Self> {
        let mut scores = StateTable::new(&graph, budget)?;
        let mut queue = BucketQueue::new();
        for start in starts {
            *scores.slot(start) = !0;
            queue.push(start, 0);
        }
        Ok(Self {
            is_wanted: vec![false; graph.positions()],
            graph,
            scores,
            queue,
            is_exhausted: false,
        })
    }

    pub fn bytes(&self) -> u64 {
        self.scores.bytes() + self.is_wanted.len() as u64
    }

    /// The least count known for a state.
    #[inline]
    pub fn count(&self, state: State) -> Option<u64> {
        count_of(self.scores.get(state))
    }

    /// The least count known of a walk that enters a cell, or starts there.
    #[inline]
    pub fn count_entering(&self, position: Position) -> Option<u64> {
        let modes = self.scores.dense_modes().filter(|&mode| mode != BLOCKED);
        let scores = modes.map(|mode| self.scores.get(State::new(position, mode)));
        count_of(scores.max()?)
    }

    /// The least count known of a walk that enters a cell, or ends on it.
    pub fn count_landing(&self, position: Position) -> Option<u64> {
        let blocked = self.count(State::new(position, BLOCKED));
        self.count_entering(position)
            .into_iter()
            .chain(blocked)
            .min()
    }

    /// The states that have been found, with their counts.
    pub fn found(&self) -> impl Iterator<Item = (State, u64)> {
        self.scores.iter().map(|(state, score)| (state, !score))
    }

    /// Expands states, the cheapest first. Gives the count of the first for which `is_last` holds,
    /// which stays in the queue, or `None` if the states run out.
    #[inline]
    fn run(
        &mut self,
        budget: &Budget,
        mut is_last: impl FnMut(State, u64) -> bool,
    ) -> Searched<Option<u64>> {
        let Self {
            graph,
            scores,
            queue,
            ..
        } = self;
        let dense_modes = graph.dense_modes();
        let mut account = Account::new(budget);
        while let Some((from, count)) = queue.pop() {
            if scores.get(from) != !count {
                continue;
            }
            if is_last(from, count) {
                queue.push(from, count);
                return Ok(Some(count));
            }
            account.meter.add(SETTLE_WORK)?;
            if from.mode >= dense_modes {
                budget.hold(2 * scores.hashed_bytes(), Task::Walking)?;
                if graph.is_outdone(from, count) {
                    continue;
                }
            }
            graph.next_steps(
                from,
                &mut account,
                #[inline(always)]
                |to, cost| {
                    let count = count.saturating_add(cost).min(MAX_COUNT);
                    let score = scores.slot(to);
                    if !count > *score {
                        *score = !count;
                        queue.push(to, count);
                        if to.mode >= dense_modes {
                            let best = scores.slot(State::new(to.position, PASSING));
                            *best = (*best).max(!count);
                        }
                    }
                },
            )?;
        }
        self.is_exhausted = true;
        Ok(None)
    }

    /// Makes final the counts of all the states that cost at most `most`.
    pub fn settle_up_to(&mut self, most: u64, budget: &Budget) -> Searched<()> {
        self.run(budget, |_, count| count > most)?;
        Ok(())
    }

    /// The count of the cheapest of `goals`, or of the dearest. `None` if that has no walk.
    pub fn count_to(
        &mut self,
        goals: &[Position],
        quantifier: Quantifier,
        budget: &Budget,
    ) -> Searched<Option<u64>> {
        budget.spend(GOAL_WORK * goals.len() as u64, Task::Walking)?;
        let is_final = |count: &u64| self.is_exhausted || *count <= self.queue.lower_bound();
        let mut known = Vec::new();
        let mut waiting = Vec::new();
        for &goal in goals {
            match self.count_landing(goal).filter(is_final) {
                Some(count) => known.push(count),
                None => waiting.push(goal as usize),
            }
        }
        let mut missing = match quantifier {
            Quantifier::Any if !known.is_empty() => return Ok(known.into_iter().min()),
            Quantifier::Every if waiting.is_empty() => return Ok(known.into_iter().max()),
            Quantifier::Any => 1,
            Quantifier::Every => waiting.len(),
        };
        let mut is_wanted = std::mem::take(&mut self.is_wanted);
        for &goal in &waiting {
            is_wanted[goal] = true;
        }
        let count = self.run(budget, |state, _| {
            if is_wanted[state.position as usize] {
                is_wanted[state.position as usize] = false;
                missing -= 1;
            }
            missing == 0
        });
        for &goal in &waiting {
            is_wanted[goal] = false;
        }
        self.is_wanted = is_wanted;
        count
    }
}
