//! Dijkstra's search of any graph, which can be paused and taken up again for a later question.

use super::layout::Position;
use super::queue::BucketQueue;
use super::state::{Account, BLOCKED, Graph, PASSING, STANDING, Searched, State, StateTable};
use super::tolls::Tolls;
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
    /// With tolls, no state is queued twice, and the search needs no score of an ordinary cell.
    tolls: Option<Tolls>,
    unscored: Unscored,
    queue: BucketQueue,
    is_exhausted: bool,
    /// Marks the goals of the present question that are still to be reached.
    is_wanted: Vec<bool>,
}

/// The cells that were settled by their tolls, in order. Their scores are entered only when a
/// question needs them, since those lie all over a large table.
#[derive(Default)]
struct Unscored {
    positions: Vec<Position>,
    /// Each count, with the end of its cells in `positions`.
    levels: Vec<(u64, usize)>,
}

impl Unscored {
    fn add(&mut self, level: &[State], count: u64) {
        let standing = level.iter().filter(|state| state.mode == STANDING);
        self.positions.extend(standing.map(|state| state.position));
        self.levels.push((count, self.positions.len()));
    }

    fn enter_in(self, scores: &mut StateTable<u64>) {
        let mut start = 0;
        for (count, end) in self.levels {
            for &position in &self.positions[start..end] {
                *scores.slot(State::standing(position)) = !count;
            }
            start = end;
        }
    }

    fn bytes(&self) -> u64 {
        (size_of_val(&self.positions[..]) + size_of_val(&self.levels[..])) as u64
    }
}

fn count_of(score: u64) -> Option<u64> {
    (score != 0).then_some(!score)
}

/// The count after one more step.
#[inline(always)]
fn count_after(count: u64, cost: u64) -> u64 {
    count.saturating_add(cost).min(MAX_COUNT)
}

impl<G: Graph> CheapestFirst<G> {
    pub fn new(
        graph: G,
        mut tolls: Option<Tolls>,
        starts: impl Iterator<Item = State>,
        budget: &Budget,
    ) -> Budgeted<Self> {
        let mut scores = StateTable::new(&graph, budget)?;
        let mut queue = BucketQueue::new();
        for start in starts {
            *scores.slot(start) = !0;
            if let Some(tolls) = &mut tolls {
                tolls.close(start.position);
            }
            queue.push(start, 0);
        }
        Ok(Self {
            is_wanted: vec![false; graph.positions()],
            graph,
            scores,
            tolls,
            unscored: Unscored::default(),
            queue,
            is_exhausted: false,
        })
    }

    pub fn bytes(&self) -> u64 {
        let tolls = self.tolls.as_ref().map_or(0, Tolls::bytes);
        self.scores.bytes() + tolls + self.unscored.bytes() + self.is_wanted.len() as u64
    }

    /// The least count known for a state. Call `settle_up_to` first, since it enters the scores.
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
        let mut account = Account::new(budget);
        let mut level = Vec::new();
        while let Some(count) = self.queue.take_level(&mut level) {
            if self.tolls.is_some() {
                self.unscored.add(&level, count);
            } else {
                level.retain(|&state| self.scores.get(state) == !count);
            }
            account.meter.add(SETTLE_WORK * level.len() as u64)?;
            if level.iter().any(|&state| is_last(state, count)) {
                for &state in &level {
                    self.queue.push(state, count);
                }
                return Ok(Some(count));
            }
            if let Some(tolls) = &mut self.tolls {
                account.meter.add(tolls.state_work() * level.len() as u64)?;
                tolls.take_steps(&mut level, |to, cost| {
                    self.queue
                        .push(State::standing(to), count_after(count, cost));
                });
            }
            for &from in &level {
                self.expand(from, count, &mut account)?;
            }
        }
        self.is_exhausted = true;
        Ok(None)
    }

    /// Queues each state that a step from `from` gets to more cheaply than any step before.
    #[inline(always)]
    fn expand(&mut self, from: State, count: u64, account: &mut Account) -> Searched<()> {
        let Self {
            graph,
            scores,
            tolls,
            queue,
            ..
        } = self;
        let dense_modes = graph.dense_modes();
        if from.mode >= dense_modes {
            account
                .budget
                .hold(2 * scores.hashed_bytes(), Task::Walking)?;
            if graph.is_outdone(from, count) {
                return Ok(());
            }
        }
        graph.next_steps(
            from,
            account,
            #[inline(always)]
            |to, cost| {
                let count = count_after(count, cost);
                let is_first = tolls.as_mut().and_then(|tolls| tolls.close(to.position));
                if is_first == Some(false) {
                    return;
                }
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
        )
    }

    fn enter_scores(&mut self) {
        std::mem::take(&mut self.unscored).enter_in(&mut self.scores);
    }

    /// Makes final the counts of all the states that cost at most `most`.
    pub fn settle_up_to(&mut self, most: u64, budget: &Budget) -> Searched<()> {
        self.run(budget, |_, count| count > most)?;
        self.enter_scores();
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
        self.enter_scores();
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
        // A state far from every goal needs no look into the large table.
        let mut first = usize::MAX;
        let mut last = 0;
        for &goal in &waiting {
            is_wanted[goal] = true;
            first = first.min(goal);
            last = last.max(goal);
        }
        let count = self.run(budget, |state, _| {
            let position = state.position as usize;
            if (first..=last).contains(&position) && is_wanted[position] {
                is_wanted[position] = false;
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
