//! Row-weighting local search, after Gao, Yao, Weise and Li.
//!
//! The search stays just below the best cost, so some demands are always unmet. Each unmet demand
//! grows heavier, until meeting it outweighs the demands that the change leaves unmet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::LocalSearch;
use super::incumbent::Incumbent;
use crate::engine::solve::collections::heap::Heap;
use crate::engine::solve::collections::index_set::IndexSet;
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::costs;
use crate::engine::solve::occupants::Occupants;
use crate::engine::solve::problem::{Layout, Loss, Problem};

/// Weights grow by 1, so a high first weight keeps the search near a good start for a while.
const FIRST_WEIGHT: i64 = 128;
/// A removed candidate is tabu, and so stays out, for up to this many flips.
const TABU_TENURE: u64 = 8;

#[derive(Clone, Copy)]
struct DemandState {
    weight: i64,
    /// How many chosen candidates serve the demand beyond its need. Negative while it is unmet.
    spare: i32,
    /// The XOR of the chosen candidates that serve the demand, which names a sole such candidate.
    chosen_xor: u32,
}

pub struct Weighting<'a> {
    problem: &'a Problem,
    random: fastrand::Rng,
    demands: Vec<DemandState>,
    unmet: IndexSet,
    /// The weight of the unmet demands that each candidate serves. See `count_gains`.
    gains: Vec<i64>,
    /// For each chosen candidate, the weight of the demands that cannot spare it.
    burdens: Vec<i64>,
    /// The reciprocal of each candidate's cost.
    per_cost: Vec<f64>,
    /// The value of `flips` when each candidate was last added or removed.
    last_flips: Vec<u64>,
    occupants: Occupants<'a>,
    chosen: IndexSet,
    by_burden: Heap,
    /// The chosen candidates whose key in `by_burden` is out of date.
    stale: IndexSet,
    cheapest: Loss,
    cost: Loss,
    best: Incumbent,
    last_added: u32,
    flips: u64,
    /// The price of a cache miss.
    miss_work: u64,
    work: u64,
}

impl<'a> Weighting<'a> {
    pub fn new(problem: &'a Problem, seed: u64) -> Self {
        let count = problem.costs.len();
        Self {
            problem,
            random: fastrand::Rng::with_seed(seed),
            demands: Vec::new(),
            unmet: IndexSet::new(problem.needs.len()),
            gains: vec![0; count],
            burdens: vec![0; count],
            per_cost: problem
                .costs
                .iter()
                .map(|&cost| 1.0 / cost as f64)
                .collect(),
            last_flips: vec![0; count],
            occupants: Occupants::new(problem),
            chosen: IndexSet::new(count),
            by_burden: Heap::new(count),
            stale: IndexSet::new(count),
            cheapest: problem.costs.iter().min().map_or(1, |&cost| cost.into()),
            cost: 0,
            best: Incumbent::new(count),
            last_added: NONE,
            flips: TABU_TENURE + 1,
            // Most reads are of arrays by candidate or by demand, and the pairs are read in order.
            miss_work: costs::cache_miss(4 * (count + problem.needs.len()) as u64),
            work: 0,
        }
    }

    /// Makes a candidate chosen. The caller updates the demands and burdens.
    fn enlist(&mut self, candidate: u32) {
        self.chosen.insert(candidate);
        self.stale.insert(candidate);
        self.occupants.occupy(candidate);
        self.cost += Loss::from(self.problem.costs[candidate as usize]);
        self.note_flip(candidate);
    }

    /// Undoes `enlist`.
    fn delist(&mut self, candidate: u32) {
        self.chosen.remove(candidate);
        self.stale.remove(candidate);
        self.by_burden.remove(candidate);
        self.occupants.vacate(candidate);
        self.cost -= Loss::from(self.problem.costs[candidate as usize]);
        self.note_flip(candidate);
    }

    fn note_flip(&mut self, candidate: u32) {
        self.flips += 1;
        self.last_flips[candidate as usize] = self.flips;
        self.best.note_flip(candidate);
        self.work += costs::WEIGHTING_FLIP_MISSES * self.miss_work;
        self.work += costs::WEIGHTING_FLIP.of(self.problem.serves.get(candidate).len());
        self.work += costs::WEIGHTING_SITES.of(self.problem.uses.get(candidate).len());
    }

    /// Works out the gains of the candidates that serve a demand, and leaves all other gains wrong.
    /// Few demands are unmet at a time, so this is quicker than keeping every gain up to date.
    fn count_gains(&mut self, demand: u32) {
        let gains = &mut self.gains[..];
        for &candidate in self.problem.served_by.get(demand) {
            gains[candidate as usize] = 0;
        }
        for &unmet in self.unmet.members() {
            let candidates = self.problem.served_by.get(unmet);
            let weight = self.demands[unmet as usize].weight;
            for &candidate in candidates {
                let gain = &mut gains[candidate as usize];
                *gain = gain.wrapping_add(weight);
            }
            self.work += costs::GAIN_UPDATE.of(candidates.len());
        }
    }

    /// Adds `change` to the burden of each chosen candidate that serves a demand.
    #[inline]
    fn shift_burdens(&mut self, demand: u32, change: i64) {
        let state = self.demands[demand as usize];
        let serving = self.problem.needs[demand as usize] as i32 + state.spare;
        let candidates = match serving {
            0 => return,
            1 => std::slice::from_ref(&state.chosen_xor),
            _ => self.problem.served_by.get(demand),
        };
        for &candidate in candidates {
            if self.chosen.contains(candidate) {
                self.burdens[candidate as usize] += change;
                self.stale.insert(candidate);
            }
        }
        self.work += costs::BURDEN_UPDATE.of(candidates.len());
    }

    fn add(&mut self, candidate: u32) {
        let mut burden = 0;
        for &demand in self.problem.serves.get(candidate) {
            let DemandState { weight, spare, .. } = self.demands[demand as usize];
            match spare {
                0 => self.shift_burdens(demand, -weight),
                -1 => self.unmet.remove(demand),
                _ => {}
            }
            burden += if spare < 0 { weight } else { 0 };
            self.demands[demand as usize].spare += 1;
            self.demands[demand as usize].chosen_xor ^= candidate;
        }
        self.burdens[candidate as usize] = burden;
        self.enlist(candidate);
    }

    fn remove(&mut self, candidate: u32) {
        self.delist(candidate);
        for &demand in self.problem.serves.get(candidate) {
            let state = &mut self.demands[demand as usize];
            state.spare -= 1;
            state.chosen_xor ^= candidate;
            let weight = state.weight;
            match state.spare {
                0 => self.shift_burdens(demand, weight),
                -1 => self.unmet.insert(demand),
                _ => {}
            }
        }
    }

    /// The chosen candidate with the least burden for its cost, other than `spared`. Ties go to the
    /// oldest.
    fn most_dispensable(&mut self, spared: u32) -> Option<u32> {
        while let Some(candidate) = self.stale.pop() {
            let at = candidate as usize;
            let burden = self.burdens[at] as f64 * self.per_cost[at];
            // Floats that are not negative sort as their bits do.
            let key = u128::from(burden.to_bits()) << 64 | u128::from(self.last_flips[at]);
            self.by_burden.set(candidate, key);
            self.work += costs::HEAP_UPDATE + self.miss_work;
        }
        self.by_burden.least_but(spared)
    }

    /// The candidate for a demand that gains most for its cost, and is not tabu. Ties go to the
    /// oldest.
    fn best_candidate(&mut self, demand: u32) -> Option<u32> {
        self.count_gains(demand);
        let tabu_after = self.flips - 1 - self.random.u64(..TABU_TENURE);
        let candidates = self.problem.served_by.get(demand);
        self.work += costs::CANDIDATE_CHOICE.of(candidates.len());
        let mut best = None;
        let mut best_worth = f64::NEG_INFINITY;
        let mut best_flip = u64::MAX;
        for &candidate in candidates {
            let at = candidate as usize;
            let mut worth = self.gains[at] as f64 * self.per_cost[at];
            if worth < best_worth || self.chosen.contains(candidate) {
                continue;
            }
            for occupant in self.occupants.in_the_way(candidate) {
                worth -= self.burdens[occupant as usize] as f64 * self.per_cost[at];
            }
            self.work += self.problem.uses.get(candidate).len() as u64 - 1;
            if self.last_flips[at] > tabu_after {
                worth = f64::NEG_INFINITY;
            }
            if worth > best_worth || (worth == best_worth && self.last_flips[at] < best_flip) {
                best = Some(candidate);
                best_worth = worth;
                best_flip = self.last_flips[at];
            }
        }
        best
    }

    /// A key that is greatest for the candidate that gains most for its cost.
    fn greedy_rank(&self, candidate: u32) -> (u64, Reverse<u32>) {
        let worth = self.gains[candidate as usize] as f64 * self.per_cost[candidate as usize];
        (worth.to_bits(), Reverse(candidate))
    }

    /// Adds the candidates that meet the most demands for their cost, until none is unmet.
    fn fill_greedily(&mut self) {
        let problem = self.problem;
        self.gains.fill(0);
        for &demand in self.unmet.members() {
            self.work += shift_gains(&mut self.gains, problem.served_by.get(demand), 1);
        }
        let useful = problem
            .candidates()
            .filter(|&candidate| self.gains[candidate as usize] > 0);
        let mut queue: BinaryHeap<_> = useful
            .map(|candidate| self.greedy_rank(candidate))
            .collect();
        while !self.unmet.members().is_empty()
            && let Some(queued_rank @ (_, Reverse(candidate))) = queue.pop()
        {
            self.work += costs::GREEDY_POP + self.miss_work;
            if self.gains[candidate as usize] == 0 || !self.occupants.has_room(candidate) {
                continue;
            }
            let rank = self.greedy_rank(candidate);
            if rank < queued_rank {
                queue.push(rank);
                continue;
            }
            for &demand in problem.serves.get(candidate) {
                if self.demands[demand as usize].spare == -1 {
                    self.work += shift_gains(&mut self.gains, problem.served_by.get(demand), -1);
                }
            }
            self.add(candidate);
        }
    }

    /// If every demand is met, removes the idle candidates and records the layout.
    fn record_if_complete(&mut self) {
        if !self.unmet.members().is_empty() {
            return;
        }
        while let Some(candidate) = self.most_dispensable(NONE)
            && self.burdens[candidate as usize] == 0
        {
            self.remove(candidate);
        }
        self.best.offer(self.cost, &self.chosen);
    }

    /// Removes candidates until adding the cheapest would still leave the cost below the best.
    fn make_room(&mut self) {
        while self.cost + self.cheapest >= self.best.loss
            && let Some(candidate) = self
                .most_dispensable(self.last_added)
                .or_else(|| self.most_dispensable(NONE))
        {
            self.remove(candidate);
        }
    }

    fn raise_unmet_weights(&mut self) {
        for place in 0..self.unmet.members().len() {
            let demand = self.unmet.members()[place];
            self.demands[demand as usize].weight += 1;
            self.shift_burdens(demand, 1);
        }
    }
}

/// Adds `change` to the gains of some candidates, and returns the work that this took.
fn shift_gains(gains: &mut [i64], candidates: &[u32], change: i64) -> u64 {
    for &candidate in candidates {
        gains[candidate as usize] += change;
    }
    candidates.len() as u64
}

impl LocalSearch for Weighting<'_> {
    fn restart(&mut self, start: &[u32]) {
        let problem = self.problem;
        while let Some(&candidate) = self.chosen.members().last() {
            self.delist(candidate);
        }
        self.best.loss = Loss::MAX;
        self.demands.clear();
        self.demands
            .extend(problem.needs.iter().map(|&need| DemandState {
                weight: FIRST_WEIGHT,
                spare: -(need as i32),
                chosen_xor: 0,
            }));
        for &candidate in start {
            if self.occupants.has_room(candidate) {
                for &demand in problem.serves.get(candidate) {
                    self.demands[demand as usize].spare += 1;
                    self.demands[demand as usize].chosen_xor ^= candidate;
                }
                self.enlist(candidate);
            }
        }
        self.burdens.fill(0);
        for demand in problem.demands() {
            let spare = self.demands[demand as usize].spare;
            if spare <= 0 {
                self.shift_burdens(demand, FIRST_WEIGHT);
            }
            self.unmet.set(demand, spare < 0);
        }
        self.work += costs::WEIGHTING_RESET.of(problem.needs.len() + problem.costs.len());
        self.fill_greedily();
        self.record_if_complete();
    }

    fn step(&mut self) {
        self.work += costs::WEIGHTING_STEP;
        self.make_room();
        if let Some(demand) = self.unmet.draw(&mut self.random)
            && let Some(candidate) = self.best_candidate(demand)
        {
            while let Some(occupant) = self.occupants.first_in_the_way(candidate) {
                self.remove(occupant);
            }
            self.add(candidate);
            self.last_added = candidate;
        }
        self.record_if_complete();
        self.raise_unmet_weights();
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn best_loss(&self) -> Loss {
        self.best.loss
    }

    fn best(&self) -> Layout {
        Layout {
            loss: self.best.loss,
            chosen: self.best.chosen().to_vec(),
        }
    }
}
