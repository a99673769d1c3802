//! Row-weighting local search, after Gao, Yao, Weise and Li: stay just below the best cost, and let every unmet demand
//! grow heavier until meeting it is worth more than what that undoes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::heap::Heap;
use super::index_set::IndexSet;
use super::problem::{Layout, Loss, NONE, Problem};
use super::race::LocalSearch;

/// Weights grow by 1, so a high first weight keeps the search at the weak spots of a good start for a while.
const FIRST_WEIGHT: i64 = 128;
/// A dropped candidate stays out for up to this many flips.
const LONGEST_REST: u64 = 8;

#[derive(Clone, Copy)]
struct Demand {
    weight: i64,
    /// Chosen servers beyond the need; negative while it is unmet.
    spare: i32,
    /// The chosen servers' numbers, xored: the server itself when there is one.
    chosen_servers: u32,
}

pub struct Weighting<'a> {
    problem: &'a Problem,
    random: fastrand::Rng,
    demands: Vec<Demand>,
    unmet: IndexSet,
    /// The weight of the unmet demands that each candidate serves; only true just after `count_gains`.
    gains: Vec<i64>,
    /// The weight of the demands that cannot spare each chosen candidate.
    burdens: Vec<i64>,
    per_cost: Vec<f64>,
    last_flips: Vec<u64>,
    occupants: Vec<u32>,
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
    steps: u64,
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
            per_cost: problem.costs.iter().map(|&cost| 1.0 / cost as f64).collect(),
            last_flips: vec![0; count],
            occupants: vec![NONE; problem.at_site.count()],
            chosen: IndexSet::new(count),
            by_burden: Heap::new(count),
            stale: IndexSet::new(count),
            cheapest: problem.costs.iter().min().map_or(1, |&cost| cost.into()),
            cost: 0,
            best_cost: Loss::MAX,
            best: IndexSet::new(count),
            flipped_since_best: IndexSet::new(count),
            last_added: NONE,
            flips: LONGEST_REST + 1,
            steps: 0,
        }
    }

    fn occupant(&self, candidate: u32) -> u32 {
        self.occupants[self.problem.sites[candidate as usize] as usize]
    }

    fn note_flip(&mut self, candidate: u32, occupant: u32) {
        self.occupants[self.problem.sites[candidate as usize] as usize] = occupant;
        self.flips += 1;
        self.last_flips[candidate as usize] = self.flips;
        self.flipped_since_best.insert(candidate);
        self.steps += 60 + 6 * self.problem.serves.get(candidate).len() as u64;
    }

    /// Works out the gains of this demand's servers. Few demands are unmet at a time, so that is quicker than keeping
    /// every gain up to date.
    fn count_gains(&mut self, demand: u32) {
        let gains = &mut self.gains[..];
        self.problem.servers.get(demand).iter().for_each(|&server| gains[server as usize] = 0);
        for &unmet in self.unmet.members() {
            let (servers, weight) = (self.problem.servers.get(unmet), self.demands[unmet as usize].weight);
            servers.iter().for_each(|&server| gains[server as usize] = gains[server as usize].wrapping_add(weight));
            self.steps += 8 + servers.len() as u64 / 2;
        }
    }

    #[inline]
    fn shift_burdens(&mut self, demand: u32, change: i64) {
        let state = self.demands[demand as usize];
        let servers = match self.problem.needs[demand as usize] as i32 + state.spare {
            0 => return,
            1 => std::slice::from_ref(&state.chosen_servers),
            _ => self.problem.servers.get(demand),
        };
        for &server in servers {
            if self.chosen.contains(server) {
                self.burdens[server as usize] += change;
                self.stale.insert(server);
            }
        }
        self.steps += 2 * servers.len() as u64;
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
            self.demands[demand as usize].chosen_servers ^= candidate;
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
            state.chosen_servers ^= candidate;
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

    /// The chosen candidate that bears least for its cost; of equals, the oldest.
    fn most_dispensable(&mut self, spared: u32) -> Option<u32> {
        while let Some(candidate) = self.stale.pop() {
            let at = candidate as usize;
            let burden = self.burdens[at] as f64 * self.per_cost[at];
            self.by_burden.set(candidate, u128::from(burden.to_bits()) << 64 | u128::from(self.last_flips[at]));
            self.steps += 25;
        }
        self.by_burden.least_but(spared)
    }

    /// The server that gains most for its cost, and was not dropped a moment ago; of equals, the oldest.
    fn best_server(&mut self, demand: u32) -> Option<u32> {
        self.count_gains(demand);
        let rested = self.flips - 1 - self.random.u64(..LONGEST_REST);
        let servers = self.problem.servers.get(demand);
        self.steps += 30 + 3 * servers.len() as u64;
        let (mut best, mut best_worth, mut best_flip) = (None, f64::NEG_INFINITY, u64::MAX);
        for &server in servers {
            let at = server as usize;
            let mut worth = self.gains[at] as f64 * self.per_cost[at];
            if worth < best_worth {
                continue;
            }
            match self.occupant(server) {
                NONE => {}
                occupant if occupant == server => continue,
                occupant => worth -= self.burdens[occupant as usize] as f64 * self.per_cost[at],
            }
            if self.last_flips[at] > rested {
                worth = f64::NEG_INFINITY;
            }
            if worth > best_worth || (worth == best_worth && self.last_flips[at] < best_flip) {
                (best, best_worth, best_flip) = (Some(server), worth, self.last_flips[at]);
            }
        }
        best
    }

    fn fill_greedily(&mut self) {
        self.gains.fill(0);
        for &demand in self.unmet.members() {
            self.problem.servers.get(demand).iter().for_each(|&server| self.gains[server as usize] += 1);
            self.steps += self.problem.servers.get(demand).len() as u64;
        }
        let entry = |search: &Self, c: u32| {
            ((search.gains[c as usize] as f64 * search.per_cost[c as usize]).to_bits(), Reverse(c))
        };
        let useful = self.problem.serves.indices().filter(|&candidate| self.gains[candidate as usize] > 0);
        let mut queue: BinaryHeap<_> = useful.map(|candidate| entry(self, candidate)).collect();
        while !self.unmet.members().is_empty()
            && let Some(listed @ (_, Reverse(candidate))) = queue.pop()
        {
            self.steps += 60;
            if self.gains[candidate as usize] == 0 || self.occupant(candidate) != NONE {
                continue;
            }
            if entry(self, candidate) < listed {
                queue.push(entry(self, candidate));
                continue;
            }
            for &demand in self.problem.serves.get(candidate) {
                if self.demands[demand as usize].spare == -1 {
                    self.problem.servers.get(demand).iter().for_each(|&server| self.gains[server as usize] -= 1);
                    self.steps += self.problem.servers.get(demand).len() as u64;
                }
            }
            self.add(candidate);
        }
    }

    fn record_if_complete(&mut self) {
        if !self.unmet.members().is_empty() {
            return;
        }
        while let Some(idle) = self.most_dispensable(NONE).filter(|&idle| self.burdens[idle as usize] == 0) {
            self.remove(idle);
        }
        if self.cost < self.best_cost {
            self.best_cost = self.cost;
            while let Some(flipped) = self.flipped_since_best.pop() {
                if self.chosen.contains(flipped) { self.best.insert(flipped) } else { self.best.remove(flipped) }
            }
        }
    }

    /// Drops candidates until another would still leave the cost below the best.
    fn make_room(&mut self) {
        while self.cost + self.cheapest >= self.best_cost
            && let Some(candidate) = self.most_dispensable(self.last_added).or_else(|| self.most_dispensable(NONE))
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
        self.steps += 10;
        self.make_room();
        if let Some(demand) = self.unmet.draw(&mut self.random)
            && let Some(server) = self.best_server(demand)
        {
            if self.occupant(server) != NONE {
                self.remove(self.occupant(server));
            }
            self.add(server);
            self.last_added = server;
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
        self.demands.extend(problem.needs.iter().map(|&need| Demand {
            weight,
            spare: -(need as i32),
            chosen_servers: 0,
        }));
        for &candidate in start {
            if self.occupant(candidate) == NONE {
                for &demand in problem.serves.get(candidate) {
                    self.demands[demand as usize].spare += 1;
                    self.demands[demand as usize].chosen_servers ^= candidate;
                }
                self.chosen.insert(candidate);
                self.stale.insert(candidate);
                self.cost += Loss::from(problem.costs[candidate as usize]);
                self.note_flip(candidate, candidate);
            }
        }
        self.burdens.fill(0);
        for demand in problem.servers.indices() {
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
        self.steps += 2 * (problem.needs.len() + problem.costs.len()) as u64;
        self.fill_greedily();
        self.record_if_complete();
    }

    fn advance(&mut self, until: u64, bound: Loss) {
        while self.steps < until && self.best_cost > bound {
            self.step();
        }
    }

    fn steps(&self) -> u64 {
        self.steps
    }

    fn best_loss(&self) -> Loss {
        self.best_cost
    }

    fn best(&self) -> Layout {
        Layout { loss: self.best_cost, chosen: self.best.members().to_vec() }
    }
}
