//! Simulated annealing under a quota. It moves one piece at a time, and sometimes accepts a move that loses targets.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::successive_halving::LocalSearch;
use crate::engine::solve::collections::index_set::{IndexSet, draw};
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::occupants::Occupants;
use crate::engine::solve::problem::{Layout, Loss, Problem, Quota};

/// How many of the candidates most like a piece it tries as its next place.
const NEIGHBOURS: usize = 12;

/// Whether to take a move that loses so much. The chance is close to `exp(-lost / temperature)`, and comes from
/// operations that round alike on every machine.
pub fn accepts(lost: f64, temperature: f64, random: &mut fastrand::Rng) -> bool {
    let root = (1.0 - lost / temperature / 64.0).max(0.0);
    random.f64() < (0..6).fold(root, |power, _| power * power)
}

pub struct Annealing<'a> {
    problem: &'a Problem,
    quota: &'a Quota,
    random: fastrand::Rng,
    /// How many candidates each demand still lacks. This is negative when it has some to spare.
    lacking: Vec<i32>,
    /// The candidates that each target's demands lack between them.
    shortfalls: Vec<u32>,
    missed: u32,
    cost: Loss,
    occupants: Occupants<'a>,
    chosen: IndexSet,
    neighbours: Vec<Vec<u32>>,
    overlaps: Vec<u32>,
    best: Layout,
    /// A move that loses this many targets is accepted about one time in three.
    temperature: f64,
    moves_left: u64,
    cooling_moves: u64,
    hottest: f64,
    work: u64,
}

impl<'a> Annealing<'a> {
    pub fn new(problem: &'a Problem, quota: &'a Quota, seed: u64) -> Self {
        let count = problem.costs.len();
        let reach = problem.serves.total() as f64 / count.max(1) as f64;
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
            best: Layout {
                loss: Loss::MAX,
                chosen: Vec::new(),
            },
            temperature: 0.0,
            moves_left: 0,
            cooling_moves: 0,
            // A move sideways changes the rim of a piece's reach, which grows as the root of its area.
            hottest: reach.sqrt() / 6.0,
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
            let counts = u32::from(*lacking >= i32::from(ADD));
            *lacking += if ADD { -1 } else { 1 };
            let shortfall = &mut self.shortfalls[self.quota.targets[demand as usize] as usize];
            let was_missed = *shortfall > 0;
            *shortfall = if ADD {
                *shortfall - counts
            } else {
                *shortfall + counts
            };
            self.missed = self.missed + u32::from(*shortfall > 0) - u32::from(was_missed);
        }
        self.occupants
            .set(candidate, if ADD { candidate } else { NONE });
        let cost = Loss::from(self.problem.costs[candidate as usize]);
        self.cost = if ADD {
            self.cost + cost
        } else {
            self.cost - cost
        };
        let update = if ADD {
            IndexSet::insert
        } else {
            IndexSet::remove
        };
        update(&mut self.chosen, candidate);
        self.work += 14 + (3 * demands.len() / 2 + self.problem.uses.get(candidate).len()) as u64;
    }

    fn gain(&mut self, candidate: u32) -> usize {
        let demands = self.problem.serves.get(candidate);
        self.work += 40 + demands.len() as u64;
        demands
            .iter()
            .filter(|&&demand| self.lacking[demand as usize] > 0)
            .count()
    }

    fn fill_greedily(&mut self, from: impl Iterator<Item = u32>) {
        let mut queue: BinaryHeap<_> = from
            .map(|c| (self.problem.serves.get(c).len(), Reverse(c)))
            .collect();
        while (self.chosen.members().len() as u64) < self.quota.pieces
            && self.missed > 0
            && let Some((listed, Reverse(candidate))) = queue.pop()
        {
            match self.gain(candidate) {
                _ if !self.occupants.has_room(candidate) => {}
                now if now < listed => queue.push((now, Reverse(candidate))),
                _ => self.flip::<true>(candidate),
            }
        }
    }

    /// The candidates that share the most demands with this one.
    fn most_alike(&mut self, candidate: u32) -> Vec<u32> {
        let mut others = Vec::new();
        let demands = self.problem.serves.get(candidate);
        // A sample tells enough about a long reach.
        for &demand in demands.iter().step_by(demands.len() / 64 + 1) {
            let candidates = self.problem.served_by.get(demand);
            self.work += candidates.len() as u64;
            for &other in candidates {
                if self.overlaps[other as usize] == 0 {
                    others.push(other);
                }
                self.overlaps[other as usize] += 1;
            }
        }
        self.work += 10 * others.len() as u64;
        let rank = |&other: &u32| {
            (
                Reverse(std::mem::take(&mut self.overlaps[other as usize])),
                self.random.u32(..),
                other,
            )
        };
        let mut ranked: Vec<_> = others
            .iter()
            .map(rank)
            .filter(|ranked| ranked.2 != candidate)
            .collect();
        if ranked.len() > NEIGHBOURS {
            ranked.select_nth_unstable(NEIGHBOURS);
            ranked.truncate(NEIGHBOURS);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|ranked| ranked.2).collect()
    }

    fn destination(&mut self, piece: u32) -> Option<u32> {
        if self.random.u32(..4) > 0 {
            if self.neighbours[piece as usize].is_empty() {
                self.neighbours[piece as usize] = self.most_alike(piece);
            }
            return draw(&self.neighbours[piece as usize], &mut self.random);
        }
        let mut demand = NONE;
        for _ in 0..16 {
            demand = self.random.u32(..self.lacking.len() as u32);
            self.work += 4;
            if self.lacking[demand as usize] > 0 {
                break;
            }
        }
        draw(self.problem.served_by.get(demand), &mut self.random)
    }

    fn step(&mut self) {
        self.work += 30;
        if self.moves_left == 0 {
            self.cooling_moves = self.cooling_moves.saturating_mul(2);
            self.moves_left = self.cooling_moves;
        }
        self.temperature =
            self.hottest * (0.2 + 0.8 * self.moves_left as f64 / self.cooling_moves as f64);
        self.moves_left -= 1;
        let Some(piece) = self.chosen.draw(&mut self.random) else {
            return;
        };
        let Some(destination) = self.destination(piece) else {
            return;
        };
        if self
            .occupants
            .in_the_way(destination)
            .any(|other| other != piece)
        {
            return;
        }
        let before = self.loss();
        self.flip::<false>(piece);
        self.flip::<true>(destination);
        if self.loss() > before
            && !accepts(
                (self.loss() - before) as f64 / self.quota.miss as f64,
                self.temperature,
                &mut self.random,
            )
        {
            self.flip::<false>(destination);
            self.flip::<true>(piece);
        }
        self.record();
    }

    fn record(&mut self) {
        if self.loss() < self.best.loss {
            self.best = Layout {
                loss: self.loss(),
                chosen: self.chosen.members().to_vec(),
            };
            self.work += self.best.chosen.len() as u64 / 8;
        }
    }
}

impl LocalSearch for Annealing<'_> {
    fn restart(&mut self, start: &[u32]) {
        let problem = self.problem;
        while let Some(piece) = self.chosen.pop() {
            self.occupants.set(piece, NONE);
        }
        self.cost = 0;
        self.lacking = problem.needs.iter().map(|&need| need as i32).collect();
        let shortfall = |demands: &[u32]| {
            demands
                .iter()
                .map(|&demand| problem.needs[demand as usize])
                .sum()
        };
        self.shortfalls = problem.of_target.iter().map(shortfall).collect();
        self.missed = self.shortfalls.len() as u32;
        self.work += 4 * (problem.needs.len() + problem.costs.len()) as u64;
        self.fill_greedily(start.iter().copied());
        self.fill_greedily(problem.serves.indices());
        self.best.loss = Loss::MAX;
        self.record();
        self.cooling_moves = 100 * (self.quota.pieces + 1);
        self.moves_left = self.cooling_moves / 4;
    }

    fn advance(&mut self, until: u64, bound: Loss) {
        while self.work < until && self.best.loss > bound {
            self.step();
        }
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
