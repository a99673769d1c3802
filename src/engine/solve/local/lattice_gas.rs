//! Annealing for a packing, as a hard-core lattice gas.
//!
//! A move adds a candidate and evicts the pieces in its way. Most accepted moves swap one piece for
//! another, so the gaps wander until they meet and one more piece fits.

use super::incumbent::Incumbent;
use super::{LocalSearch, accepts};
use crate::engine::solve::collections::index_set::{IndexSet, draw};
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::costs;
use crate::engine::solve::occupants::Occupants;
use crate::engine::solve::problem::{Layout, Loss, Problem};

// Temperatures are in units of the greatest value.
const HOTTEST: f64 = 0.3;
const COLDEST: f64 = 0.08;
/// The first cooling has this many moves for each candidate. Each later cooling has twice as many.
const FIRST_COOLING_MOVES: u64 = 50;

/// Searches a problem made by `packing::partition`, whose last candidates are the sites' slacks.
pub struct LatticeGas<'a> {
    problem: &'a Problem,
    random: fastrand::Rng,
    /// For each real candidate, what choosing it saves over the slacks of its sites.
    values: Vec<u64>,
    greatest_value: f64,
    occupants: Occupants<'a>,
    free_sites: IndexSet,
    chosen: IndexSet,
    loss: Loss,
    best: Incumbent,
    /// The length of the present cooling, and how much of it is left.
    cooling_moves: u64,
    moves_left: u64,
    /// The price of a cache miss.
    miss_work: u64,
    work: u64,
}

impl<'a> LatticeGas<'a> {
    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        let sites = problem.needs.len();
        let count = problem.costs.len() - sites;
        let slack = problem.costs[count];
        let value = |candidate: u32| {
            slack * problem.uses.get(candidate).len() as u64 - problem.costs[candidate as usize]
        };
        let values: Vec<u64> = (0..count as u32).map(value).collect();
        Self {
            problem,
            random: fastrand::Rng::with_seed(seed),
            greatest_value: values.iter().max().map_or(1.0, |&value| value as f64),
            values,
            occupants: Occupants::new(problem),
            free_sites: IndexSet::full(sites),
            chosen: IndexSet::new(count),
            loss: Loss::from(slack) * sites as Loss,
            best: Incumbent::new(count),
            cooling_moves: FIRST_COOLING_MOVES * count as u64,
            moves_left: 0,
            miss_work: costs::cache_miss(problem.size()),
            work: 0,
        }
    }

    fn flip<const ADD: bool>(&mut self, candidate: u32) {
        let sites = self.problem.uses.get(candidate);
        self.chosen.set(candidate, ADD);
        for &site in sites {
            self.free_sites.set(site, !ADD);
        }
        let value = Loss::from(self.values[candidate as usize]);
        if ADD {
            self.occupants.occupy(candidate);
            self.loss -= value;
        } else {
            self.occupants.vacate(candidate);
            self.loss += value;
        }
        self.best.note_flip(candidate);
        self.work += costs::GAS_FLIP.of(sites.len());
        self.work += costs::GAS_MISSES.of(sites.len()) * self.miss_work;
    }

    /// Draws a candidate that uses a free site, since others seldom fit. One draw in eight is from
    /// all candidates, so that a full board still changes.
    fn proposal(&mut self) -> u32 {
        if let Some(site) = self.free_sites.draw(&mut self.random)
            && self.random.u32(..8) > 0
            && let Some((_slack, users)) = self.problem.at_site.get(site).split_last()
            && let Some(user) = draw(users, &mut self.random)
        {
            return user;
        }
        self.random.u32(..self.values.len() as u32)
    }

    /// The pieces in a candidate's way, padded with `NONE`. Returns `None` for more than two, since
    /// such a move is almost never accepted.
    fn evictions(&self, candidate: u32) -> Option<[u32; 2]> {
        let mut evicted = [NONE; 2];
        for occupant in self.occupants.in_the_way(candidate) {
            *evicted
                .iter_mut()
                .find(|slot| **slot == NONE || **slot == occupant)? = occupant;
        }
        Some(evicted)
    }

    /// Whether to make a move that loses the value `lost`.
    fn accepts(&mut self, lost: f64) -> bool {
        if lost <= 0.0 {
            return true;
        }
        let temperature =
            COLDEST + (HOTTEST - COLDEST) * self.moves_left as f64 / self.cooling_moves as f64;
        // Every other cooling is gentle enough to tell apart values that differ by only 1.
        let is_gentle = lost < self.greatest_value / 2.0
            && self.cooling_moves.trailing_zeros().is_multiple_of(2);
        let rise = if is_gentle {
            lost
        } else {
            lost / self.greatest_value
        };
        accepts(rise, temperature, &mut self.random)
    }
}

impl LocalSearch for LatticeGas<'_> {
    fn restart(&mut self, start: &[u32]) {
        while let Some(&piece) = self.chosen.members().last() {
            self.flip::<false>(piece);
        }
        let count = self.values.len() as u32;
        let without_slacks = start.iter().copied().filter(|&candidate| candidate < count);
        for candidate in without_slacks.chain(0..count) {
            if self.occupants.has_room(candidate) {
                self.flip::<true>(candidate);
            }
        }
        self.work += costs::GAS_FILL.of(self.values.len());
        self.best.loss = Loss::MAX;
        self.best.offer(self.loss, &self.chosen);
        // The search begins near the cold end, so that a good start is polished before it melts.
        self.moves_left = self.cooling_moves / 4;
    }

    fn step(&mut self) {
        if self.moves_left == 0 {
            self.cooling_moves = self.cooling_moves.saturating_mul(2);
            self.moves_left = self.cooling_moves;
        }
        self.moves_left -= 1;
        let candidate = self.proposal();
        let sites = self.problem.uses.get(candidate).len();
        self.work += costs::GAS_PROPOSAL.of(sites);
        self.work += costs::GAS_MISSES.of(sites) * self.miss_work;
        let Some(evicted) = self.evictions(candidate) else {
            return;
        };
        let evicted = evicted.into_iter().filter(|&occupant| occupant != NONE);
        let value = |candidate: u32| self.values[candidate as usize] as f64;
        let lost = evicted.clone().map(value).sum::<f64>() - value(candidate);
        if self.accepts(lost) {
            for occupant in evicted {
                self.flip::<false>(occupant);
            }
            self.flip::<true>(candidate);
            self.best.offer(self.loss, &self.chosen);
        }
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn best_loss(&self) -> Loss {
        self.best.loss
    }

    fn best(&self) -> Layout {
        let mut chosen = self.best.chosen().to_vec();
        let mut occupants = Occupants::new(self.problem);
        for &piece in &chosen {
            occupants.occupy(piece);
        }
        let first_slack = self.values.len() as u32;
        let free_sites = self
            .problem
            .at_site
            .indices()
            .filter(|&site| !occupants.is_held(site));
        chosen.extend(free_sites.map(|site| first_slack + site));
        Layout {
            loss: self.best.loss,
            chosen,
        }
    }
}
