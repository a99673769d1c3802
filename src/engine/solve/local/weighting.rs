//! Row-weighting local search, after Gao, Yao, Weise and Li: stay just below the best cost, and let every unmet demand
//! grow heavier until meeting it is worth more than what that undoes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::successive_halving::LocalSearch;
use crate::engine::solve::collections::heap::Heap;
use crate::engine::solve::collections::index_set::IndexSet;
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::occupants::Occupants;
use crate::engine::solve::problem::{Layout, Loss, Problem};

/// Weights grow by 1, so a high first weight keeps the search at the weak spots of a good start for a while.
const FIRST_WEIGHT: i64 = 128;
/// A dropped candidate is tabu, and so stays out, for up to this many flips.
const TABU_TENURE: u64 = 8;

#[derive(Clone, Copy)]
struct Demand {
    weight: i64,
    /// How many chosen candidates serve it beyond its need. This is negative while it is unmet.
    spare: i32,
    /// The XOR of the chosen candidates that serve it. When there is only one, this is that candidate.
    chosen_xor: u32,
}

pub struct Weighting<'a> {
    problem: &'a Problem,
    random: fastrand::Rng,
    demands: Vec<Demand>,
    unmet: IndexSet,
    /// The weight of the unmet demands that each candidate serves. It is only right just after `count_gains`.
    gains: Vec<i64>,
    /// The weight of the demands that cannot spare each chosen candidate.
    burdens: Vec<i64>,
    per_cost: Vec<f64>,
    last_flips: Vec<u64>,
    occupants: Occupants<'a>,
    chosen: IndexSet,
    by_burden: Heap,
    /// Chosen candidates whose place in `by_burden` is out of date.
    stale: IndexSet,
    cheapest: Loss,
    cost: Loss,
    best_cost: Loss,
    best: IndexSet,
    flipped_since_best: IndexSet,
    last_added: u32,
    flips: u64,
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
            best_cost: Loss::MAX,
            best: IndexSet::new(count),
            flipped_since_best: IndexSet::new(count),
            last_added: NONE,
            flips: TABU_TENURE + 1,
            work: 0,
        }
    }

    fn note_flip(&mut self, candidate: u32, occupant: u32) {
        self.occupants.set(candidate, occupant);
        self.flips += 1;
        self.last_flips[candidate as usize] = self.flips;
        self.flipped_since_best.insert(candidate);
        self.work += 58
            + (6 * self.problem.serves.get(candidate).len()
                + 2 * self.problem.uses.get(candidate).len()) as u64;
    }

    /// Works out the gains of the candidates that serve this demand. Few demands are unmet at a time, so that is
    /// quicker than keeping every gain up to date.
    fn count_gains(&mut self, demand: u32) {
        let gains = &mut self.gains[..];
        self.problem
            .served_by
            .get(demand)
            .iter()
            .for_each(|&candidate| gains[candidate as usize] = 0);
        for &unmet in self.unmet.members() {
            let (candidates, weight) = (
                self.problem.served_by.get(unmet),
                self.demands[unmet as usize].weight,
            );
            candidates
                .iter()
                .for_each(|&c| gains[c as usize] = gains[c as usize].wrapping_add(weight));
            self.work += 8 + candidates.len() as u64 / 2;
        }
    }

    #[inline]
    fn shift_burdens(&mut self, demand: u32, change: i64) {
        let state = self.demands[demand as usize];
        let candidates = match self.problem.needs[demand as usize] as i32 + state.spare {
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
        self.work += 2 * candidates.len() as u64;
    }

    fn add(&mut self, candidate: u32) {
        let mut burden = 0;
        for &demand in self.problem.serves.get(candidate) {
            let Demand { weight, spare, .. } = self.demands[demand as usize];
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
        self.chosen.insert(candidate);
        self.stale.insert(candidate);
        self.cost += Loss::from(self.problem.costs[candidate as usize]);
        self.note_flip(candidate, candidate);
    }

    fn remove(&mut self, candidate: u32) {
        self.chosen.remove(candidate);
        self.stale.remove(candidate);
        self.by_burden.remove(candidate);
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
        self.cost -= Loss::from(self.problem.costs[candidate as usize]);
        self.note_flip(candidate, NONE);
    }

    /// The chosen candidate with the least burden for its cost. Ties go to the oldest.
    fn most_dispensable(&mut self, spared: u32) -> Option<u32> {
        while let Some(candidate) = self.stale.pop() {
            let at = candidate as usize;
            let burden = self.burdens[at] as f64 * self.per_cost[at];
            self.by_burden.set(
                candidate,
                u128::from(burden.to_bits()) << 64 | u128::from(self.last_flips[at]),
            );
            self.work += 25;
        }
        self.by_burden.least_but(spared)
    }

    /// The candidate for this demand that gains most for its cost, and is not tabu. Ties go to the oldest.
    fn best_candidate(&mut self, demand: u32) -> Option<u32> {
        self.count_gains(demand);
        let rested = self.flips - 1 - self.random.u64(..TABU_TENURE);
        let candidates = self.problem.served_by.get(demand);
        self.work += 30 + 3 * candidates.len() as u64;
        let (mut best, mut best_worth, mut best_flip) = (None, f64::NEG_INFINITY, u64::MAX);
        for &candidate in candidates {
            let at = candidate as usize;
            let mut worth = self.gains[at] as f64 * self.per_cost[at];
            if worth < best_worth {
                continue;
            }
            if self.chosen.contains(candidate) {
                continue;
            }
            for occupant in self.occupants.in_the_way(candidate) {
                worth -= self.burdens[occupant as usize] as f64 * self.per_cost[at];
            }
            self.work += self.problem.uses.get(candidate).len() as u64 - 1;
            if self.last_flips[at] > rested {
                worth = f64::NEG_INFINITY;
            }
            if worth > best_worth || (worth == best_worth && self.last_flips[at] < best_flip) {
                (best, best_worth, best_flip) = (Some(candidate), worth, self.last_flips[at]);
            }
        }
        best
    }

    fn fill_greedily(&mut self) {
        self.gains.fill(0);
        for &demand in self.unmet.members() {
            self.problem
                .served_by
                .get(demand)
                .iter()
                .for_each(|&candidate| self.gains[candidate as usize] += 1);
            self.work += self.problem.served_by.get(demand).len() as u64;
        }
        let entry = |search: &Self, c: u32| {
            (
                (search.gains[c as usize] as f64 * search.per_cost[c as usize]).to_bits(),
                Reverse(c),
            )
        };
        let useful = self
            .problem
            .serves
            .indices()
            .filter(|&candidate| self.gains[candidate as usize] > 0);
        let mut queue: BinaryHeap<_> = useful.map(|candidate| entry(self, candidate)).collect();
        while !self.unmet.members().is_empty()
            && let Some(listed @ (_, Reverse(candidate))) = queue.pop()
        {
            self.work += 60;
            if self.gains[candidate as usize] == 0 || !self.occupants.has_room(candidate) {
                continue;
            }
            if entry(self, candidate) < listed {
                queue.push(entry(self, candidate));
                continue;
            }
            for &demand in self.problem.serves.get(candidate) {
                if self.demands[demand as usize].spare == -1 {
                    let others = self.problem.served_by.get(demand);
                    others
                        .iter()
                        .for_each(|&other| self.gains[other as usize] -= 1);
                    self.work += others.len() as u64;
                }
            }
            self.add(candidate);
        }
    }

    fn record_if_complete(&mut self) {
        if !self.unmet.members().is_empty() {
            return;
        }
        while let Some(idle) = self
            .most_dispensable(NONE)
            .filter(|&idle| self.burdens[idle as usize] == 0)
        {
            self.remove(idle);
        }
        if self.cost < self.best_cost {
            self.best_cost = self.cost;
            while let Some(flipped) = self.flipped_since_best.pop() {
                if self.chosen.contains(flipped) {
                    self.best.insert(flipped)
                } else {
                    self.best.remove(flipped)
                }
            }
        }
    }

    /// Drops candidates until another would still leave the cost below the best.
    fn make_room(&mut self) {
        while self.cost + self.cheapest >= self.best_cost
            && let Some(candidate) = self
                .most_dispensable(self.last_added)
                .or_else(|| self.most_dispensable(NONE))
        {
            self.remove(candidate);
        }
    }

    fn weigh(&mut self) {
        for place in 0..self.unmet.members().len() {
            let demand = self.unmet.members()[place];
            self.demands[demand as usize].weight += 1;
            self.shift_burdens(demand, 1);
        }
    }

    fn step(&mut self) {
        self.work += 10;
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
        self.weigh();
    }
}

impl LocalSearch for Weighting<'_> {
    fn restart(&mut self, start: &[u32]) {
        let problem = self.problem;
        while let Some(candidate) = self.chosen.pop() {
            self.by_burden.remove(candidate);
            self.stale.remove(candidate);
            self.note_flip(candidate, NONE);
        }
        (self.cost, self.best_cost) = (0, Loss::MAX);
        self.demands.clear();
        let weight = FIRST_WEIGHT;
        self.demands
            .extend(problem.needs.iter().map(|&need| Demand {
                weight,
                spare: -(need as i32),
                chosen_xor: 0,
            }));
        for &candidate in start {
            if self.occupants.has_room(candidate) {
                for &demand in problem.serves.get(candidate) {
                    self.demands[demand as usize].spare += 1;
                    self.demands[demand as usize].chosen_xor ^= candidate;
                }
                self.chosen.insert(candidate);
                self.stale.insert(candidate);
                self.cost += Loss::from(problem.costs[candidate as usize]);
                self.note_flip(candidate, candidate);
            }
        }
        self.burdens.fill(0);
        for demand in problem.served_by.indices() {
            let spare = self.demands[demand as usize].spare;
            if spare <= 0 {
                self.shift_burdens(demand, weight);
            }
            if spare < 0 {
                self.unmet.insert(demand);
            } else {
                self.unmet.remove(demand);
            }
        }
        self.work += 2 * (problem.needs.len() + problem.costs.len()) as u64;
        self.fill_greedily();
        self.record_if_complete();
    }

    fn advance(&mut self, until: u64, bound: Loss) {
        while self.work < until && self.best_cost > bound {
            self.step();
        }
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn best_loss(&self) -> Loss {
        self.best_cost
    }

    fn best(&self) -> Layout {
        Layout {
            loss: self.best_cost,
            chosen: self.best.members().to_vec(),
        }
    }
}
