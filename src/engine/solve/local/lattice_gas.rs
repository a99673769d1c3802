//! Annealing for a packing, as a hard-core lattice gas. A move puts a candidate in and throws out whatever is in its way.
//! Most moves that are taken swap one piece for one, so gaps wander until they meet and another piece fits.

use super::annealing::accepts;
use super::successive_halving::LocalSearch;
use crate::engine::solve::collections::index_set::{IndexSet, draw};
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::occupants::Occupants;
use crate::engine::solve::problem::{Layout, Loss, Problem};

/// Temperatures are in units of the greatest value.
const HOTTEST: f64 = 0.3;
const COLDEST: f64 = 0.08;

/// It searches a problem made by `packing::partition`, whose last candidates are the slacks of its sites.
pub struct LatticeGas<'a> {
    problem: &'a Problem,
    random: fastrand::Rng,
    /// What each candidate that is not a slack saves against the slacks of its sites.
    values: Vec<u64>,
    unit: f64,
    occupants: Occupants<'a>,
    free_sites: IndexSet,
    chosen: IndexSet,
    loss: Loss,
    best_loss: Loss,
    best: IndexSet,
    flipped_since_best: IndexSet,
    moves_left: u64,
    cooling_moves: u64,
    work: u64,
}

impl<'a> LatticeGas<'a> {
    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        let (sites, count) = (
            problem.needs.len(),
            problem.costs.len() - problem.needs.len(),
        );
        let slack = problem.costs[count];
        let value = |candidate: u32| {
            slack * problem.uses.get(candidate).len() as u64 - problem.costs[candidate as usize]
        };
        let values: Vec<u64> = (0..count as u32).map(value).collect();
        let mut free_sites = IndexSet::new(sites);
        problem
            .at_site
            .indices()
            .for_each(|site| free_sites.insert(site));
        Self {
            problem,
            random: fastrand::Rng::with_seed(seed),
            unit: values.iter().max().map_or(1.0, |&value| value as f64),
            values,
            occupants: Occupants::new(problem),
            free_sites,
            chosen: IndexSet::new(count),
            loss: Loss::from(slack) * sites as Loss,
            best_loss: Loss::MAX,
            best: IndexSet::new(count),
            flipped_since_best: IndexSet::new(count),
            moves_left: 0,
            cooling_moves: 50 * count as u64,
            work: 0,
        }
    }

    fn flip<const ADD: bool>(&mut self, candidate: u32) {
        let sites = self.problem.uses.get(candidate);
        let (for_piece, for_site) = if ADD {
            (
                IndexSet::insert as fn(&mut IndexSet, u32),
                IndexSet::remove as fn(&mut IndexSet, u32),
            )
        } else {
            (IndexSet::remove as _, IndexSet::insert as _)
        };
        for_piece(&mut self.chosen, candidate);
        sites
            .iter()
            .for_each(|&site| for_site(&mut self.free_sites, site));
        self.occupants
            .set(candidate, if ADD { candidate } else { NONE });
        let value = Loss::from(self.values[candidate as usize]);
        self.loss = if ADD {
            self.loss - value
        } else {
            self.loss + value
        };
        self.flipped_since_best.insert(candidate);
        self.work += 15 + 5 * sites.len() as u64;
    }

    fn record(&mut self) {
        if self.loss < self.best_loss {
            self.best_loss = self.loss;
            while let Some(flipped) = self.flipped_since_best.pop() {
                if self.chosen.contains(flipped) {
                    self.best.insert(flipped)
                } else {
                    self.best.remove(flipped)
                }
            }
        }
    }

    /// A candidate that uses a free site, since others seldom fit. Some are drawn from all, so that a full board moves.
    fn proposal(&mut self) -> u32 {
        let site = self
            .free_sites
            .draw(&mut self.random)
            .filter(|_| self.random.u32(..8) > 0);
        // A site's slack is the last of its users.
        let users = site
            .and_then(|site| self.problem.at_site.get(site).split_last())
            .map_or(&[][..], |(_, users)| users);
        draw(users, &mut self.random).unwrap_or_else(|| self.random.u32(..self.values.len() as u32))
    }

    fn step(&mut self) {
        if self.moves_left == 0 {
            self.cooling_moves = self.cooling_moves.saturating_mul(2);
            self.moves_left = self.cooling_moves;
        }
        self.moves_left -= 1;
        let candidate = self.proposal();
        self.work += 25 + self.problem.uses.get(candidate).len() as u64;
        let mut evicted = [NONE; 2];
        for occupant in self.occupants.in_the_way(candidate) {
            // A move that throws out three pieces is all but never taken.
            let Some(slot) = evicted
                .iter_mut()
                .find(|slot| **slot == NONE || **slot == occupant)
            else {
                return;
            };
            *slot = occupant;
        }
        let evicted = evicted.into_iter().filter(|&occupant| occupant != NONE);
        let value = |candidate: u32| self.values[candidate as usize] as f64;
        let lost = evicted.clone().map(value).sum::<f64>() - value(candidate);
        let temperature =
            COLDEST + (HOTTEST - COLDEST) * self.moves_left as f64 / self.cooling_moves as f64;
        // Every other cooling is gentle enough to tell apart values that differ by only 1.
        let is_fine =
            lost < self.unit / 2.0 && self.cooling_moves.trailing_zeros().is_multiple_of(2);
        if lost <= 0.0
            || accepts(
                if is_fine { lost } else { lost / self.unit },
                temperature,
                &mut self.random,
            )
        {
            evicted.for_each(|occupant| self.flip::<false>(occupant));
            self.flip::<true>(candidate);
            self.record();
        }
    }
}

impl LocalSearch for LatticeGas<'_> {
    fn restart(&mut self, start: &[u32]) {
        while let Some(&piece) = self.chosen.members().last() {
            self.flip::<false>(piece);
        }
        let count = self.values.len() as u32;
        for candidate in start
            .iter()
            .copied()
            .filter(|&candidate| candidate < count)
            .chain(0..count)
        {
            if self.occupants.has_room(candidate) {
                self.flip::<true>(candidate);
            }
        }
        self.work += 10 * u64::from(count);
        self.best_loss = Loss::MAX;
        self.record();
        // It starts cold, so that a good start is polished before it is melted.
        self.moves_left = self.cooling_moves / 4;
    }

    fn advance(&mut self, until: u64, bound: Loss) {
        while self.work < until && self.best_loss > bound {
            self.step();
        }
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn best_loss(&self) -> Loss {
        self.best_loss
    }

    fn best(&self) -> Layout {
        let (mut occupants, mut chosen) =
            (Occupants::new(self.problem), self.best.members().to_vec());
        chosen.iter().for_each(|&piece| occupants.set(piece, piece));
        let free = self
            .problem
            .at_site
            .indices()
            .filter(|&site| !occupants.is_held(site));
        chosen.extend(free.map(|site| self.values.len() as u32 + site));
        Layout {
            loss: self.best_loss,
            chosen,
        }
    }
}
