//! Simulated annealing under a quota. Each step moves one piece, and a move that loses targets is
//! sometimes accepted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::{LocalSearch, accepts};
use crate::engine::solve::collections::index_set::{IndexSet, draw};
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::costs;
use crate::engine::solve::occupants::Occupants;
use crate::engine::solve::problem::{Layout, Loss, Problem, Quota};

/// A piece usually moves to one of this many candidates, which are the most like it.
const NEIGHBOURS: usize = 12;
/// Likeness is judged from about this many of a piece's demands.
const SAMPLED_DEMANDS: usize = 64;
/// A far move draws up to this many demands to find an unmet one.
const MAX_DRAWS: u32 = 16;
/// The first cooling has this many moves for each piece. Each later cooling has twice as many.
const FIRST_COOLING_MOVES: u64 = 100;

pub struct QuotaAnnealing<'a> {
    problem: &'a Problem,
    quota: &'a Quota,
    random: fastrand::Rng,
    /// How many candidates each demand still lacks. This is negative when it has some to spare.
    lacking: Vec<i32>,
    /// For each target, how many candidates its demands lack in all.
    shortfalls: Vec<u32>,
    /// The number of targets with a shortfall.
    missed: u32,
    cost: Loss,
    occupants: Occupants<'a>,
    chosen: IndexSet,
    /// The result of `most_alike` for each candidate, or nothing if it has not been needed yet.
    neighbours: Vec<Vec<u32>>,
    /// Scratch space for `most_alike`, which leaves it all 0.
    overlaps: Vec<u32>,
    best: Layout,
    /// At the start of a cooling, a move that loses this many targets is taken one time in three.
    hottest: f64,
    /// The length of the present cooling, and how much of it is left.
    cooling_moves: u64,
    moves_left: u64,
    /// The fixed price of a step.
    step_work: u64,
    work: u64,
}

impl<'a> QuotaAnnealing<'a> {
    pub fn new(problem: &'a Problem, quota: &'a Quota, seed: u64) -> Self {
        let count = problem.costs.len();
        let miss_work = costs::cache_miss(problem.size());
        let mean_reach = problem.serves.total() as f64 / count.max(1) as f64;
        Self {
            problem,
            quota,
            random: fastrand::Rng::with_seed(seed),
            lacking: Vec::new(),
            shortfalls: Vec::new(),
            missed: 0,
            cost: 0,
            occupants: Occupants::new(problem),
            chosen: IndexSet::new(count),
            neighbours: vec![Vec::new(); count],
            overlaps: vec![0; count],
            best: Layout::to_beat(Loss::MAX),
            // A move sideways changes the rim of a reach, which grows as the root of its area.
            hottest: mean_reach.sqrt() / 6.0,
            cooling_moves: 0,
            moves_left: 0,
            step_work: costs::QUOTA_STEP + costs::QUOTA_STEP_MISSES * miss_work,
            work: 0,
        }
    }

    fn loss(&self) -> Loss {
        Loss::from(self.missed) * Loss::from(self.quota.miss) + self.cost
    }

    fn flip<const ADD: bool>(&mut self, candidate: u32) {
        let demands = self.problem.serves.get(candidate);
        for &demand in demands {
            let lacking = &mut self.lacking[demand as usize];
            let shortfall = &mut self.shortfalls[self.quota.targets[demand as usize] as usize];
            let was_missed = *shortfall > 0;
            if ADD {
                *shortfall -= u32::from(*lacking > 0);
                *lacking -= 1;
            } else {
                *lacking += 1;
                *shortfall += u32::from(*lacking > 0);
            }
            self.missed = self.missed + u32::from(*shortfall > 0) - u32::from(was_missed);
        }
        let cost = Loss::from(self.problem.costs[candidate as usize]);
        if ADD {
            self.occupants.occupy(candidate);
            self.cost += cost;
        } else {
            self.occupants.vacate(candidate);
            self.cost -= cost;
        }
        self.chosen.set(candidate, ADD);
        self.work += costs::QUOTA_FLIP.of(demands.len());
        self.work += self.problem.uses.get(candidate).len() as u64;
    }

    /// How many unmet demands a candidate would serve.
    fn gain(&mut self, candidate: u32) -> usize {
        let demands = self.problem.serves.get(candidate);
        self.work += costs::QUOTA_GAIN.of(demands.len());
        demands
            .iter()
            .filter(|&&demand| self.lacking[demand as usize] > 0)
            .count()
    }

    /// Adds the candidates that gain most, until the quota is used up. Gains only fall, so a queued
    /// gain is worked out again only when it comes to the top.
    fn fill_greedily(&mut self, candidates: impl Iterator<Item = u32>) {
        let serves = &self.problem.serves;
        let mut queue: BinaryHeap<_> = candidates
            .map(|candidate| (serves.get(candidate).len(), Reverse(candidate)))
            .collect();
        while (self.chosen.members().len() as u64) < self.quota.pieces
            && self.missed > 0
            && let Some((queued_gain, Reverse(candidate))) = queue.pop()
        {
            let gain = self.gain(candidate);
            if !self.occupants.has_room(candidate) {
                continue;
            }
            if gain < queued_gain {
                queue.push((gain, Reverse(candidate)));
            } else {
                self.flip::<true>(candidate);
            }
        }
    }

    /// The candidates that share the most demands with `piece`. Ties are broken at random.
    fn most_alike(&mut self, piece: u32) -> Vec<u32> {
        let mut others = Vec::new();
        let demands = self.problem.serves.get(piece);
        for &demand in demands.iter().step_by(demands.len() / SAMPLED_DEMANDS + 1) {
            let candidates = self.problem.served_by.get(demand);
            self.work += candidates.len() as u64;
            for &other in candidates {
                if self.overlaps[other as usize] == 0 {
                    others.push(other);
                }
                self.overlaps[other as usize] += 1;
            }
        }
        self.work += costs::NEIGHBOUR_RANKING.of(others.len());
        let mut ranked = Vec::with_capacity(others.len());
        for other in others {
            let overlap = take(&mut self.overlaps[other as usize]);
            let tie_break = self.random.u32(..);
            if other != piece {
                ranked.push((Reverse(overlap), tie_break, other));
            }
        }
        if ranked.len() > NEIGHBOURS {
            ranked.select_nth_unstable(NEIGHBOURS);
            ranked.truncate(NEIGHBOURS);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., other)| other).collect()
    }

    /// Draws a place for a piece: usually a neighbour, and one time in four near an unmet demand.
    fn destination(&mut self, piece: u32) -> Option<u32> {
        if self.random.u32(..4) > 0 {
            if self.neighbours[piece as usize].is_empty() {
                self.neighbours[piece as usize] = self.most_alike(piece);
            }
            return draw(&self.neighbours[piece as usize], &mut self.random);
        }
        let mut demand = NONE;
        for _ in 0..MAX_DRAWS {
            demand = self.random.u32(..self.lacking.len() as u32);
            self.work += costs::DEMAND_DRAW;
            if self.lacking[demand as usize] > 0 {
                break;
            }
        }
        draw(self.problem.served_by.get(demand), &mut self.random)
    }

    /// Moves the cooling on by one step, and returns the temperature for that step.
    fn cool(&mut self) -> f64 {
        if self.moves_left == 0 {
            self.cooling_moves = self.cooling_moves.saturating_mul(2);
            self.moves_left = self.cooling_moves;
        }
        let heat = 0.2 + 0.8 * self.moves_left as f64 / self.cooling_moves as f64;
        self.moves_left -= 1;
        self.hottest * heat
    }

    fn record(&mut self) {
        if self.loss() < self.best.loss {
            self.best = Layout {
                loss: self.loss(),
                chosen: self.chosen.members().to_vec(),
            };
            self.work += costs::LAYOUT_COPY.of(self.best.chosen.len());
        }
    }
}

impl LocalSearch for QuotaAnnealing<'_> {
    fn restart(&mut self, start: &[u32]) {
        let problem = self.problem;
        while let Some(piece) = self.chosen.pop() {
            self.occupants.vacate(piece);
        }
        self.cost = 0;
        self.lacking = problem.needs.iter().map(|&need| need as i32).collect();
        let need = |&demand: &u32| problem.needs[demand as usize];
        self.shortfalls = problem
            .of_target
            .iter()
            .map(|demands| demands.iter().map(need).sum())
            .collect();
        self.missed = self.shortfalls.len() as u32;
        self.work += costs::QUOTA_RESET.of(problem.needs.len() + problem.costs.len());
        self.fill_greedily(start.iter().copied());
        self.fill_greedily(problem.candidates());
        self.best.loss = Loss::MAX;
        self.record();
        self.cooling_moves = FIRST_COOLING_MOVES * (self.quota.pieces + 1);
        self.moves_left = self.cooling_moves / 4;
    }

    fn step(&mut self) {
        self.work += self.step_work;
        let temperature = self.cool();
        let Some(piece) = self.chosen.draw(&mut self.random) else {
            return;
        };
        let Some(destination) = self.destination(piece) else {
            return;
        };
        if !self.occupants.has_room_without(destination, piece) {
            return;
        }
        let before = self.loss();
        self.flip::<false>(piece);
        self.flip::<true>(destination);
        if self.loss() > before {
            let targets_lost = (self.loss() - before) as f64 / self.quota.miss as f64;
            if !accepts(targets_lost, temperature, &mut self.random) {
                self.flip::<false>(destination);
                self.flip::<true>(piece);
            }
        }
        self.record();
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn best_loss(&self) -> Loss {
        self.best.loss
    }

    fn best(&self) -> Layout {
        self.best.clone()
    }
}
