//! Works out Lagrangian bounds in integers. Any dual values on the demands give a true bound, so rounding in whatever
//! suggested them can only weaken it.
//!
//! Think of a dual as a payment for serving a demand. Each site charges a rent, high enough that no candidate earns more
//! than its cost and its rents. A layout then costs at least the payments for all that is needed, less all the rents.
//! Under a quota a piece also pays `toll`, and the tolls of the whole quota are given back.

use crate::engine::solve::problem::{Loss, Problem};

/// Duals are whole multiples of one part in this many of a unit of loss.
pub const SCALE: i128 = 1 << 24;
/// With at most 2³² pairs of candidate and demand, no sum of such duals overflows.
const HIGHEST: i128 = 1 << 90;

#[derive(Clone)]
pub struct Duals {
    pub demands: Vec<i128>,
    pub rents: Vec<i128>,
    toll: i128,
    /// No layout's loss, times `SCALE`, is less.
    pub bound: i128,
}

impl Duals {
    /// Values each demand at the best rate of any candidate that serves it. Under a quota, a target has its full worth.
    pub fn plain(problem: &Problem) -> Self {
        let rate =
            |c: u32| problem.costs[c as usize] as f64 / problem.serves.get(c).len().max(1) as f64;
        let rates: Vec<f64> = problem.serves.indices().map(rate).collect();
        let dual = |candidates: &[u32]| match &problem.quota {
            Some(quota) => quota.miss as f64,
            None => candidates
                .iter()
                .map(|&candidate| rates[candidate as usize])
                .fold(f64::MAX, f64::min),
        };
        Self::new(
            problem,
            problem.served_by.iter().map(dual),
            std::iter::repeat(0.0),
        )
    }

    /// Takes suggested values for the demands and rents for the sites, and mends them until they prove a bound.
    pub fn new(
        problem: &Problem,
        demands: impl Iterator<Item = f64>,
        rents: impl Iterator<Item = f64>,
    ) -> Self {
        let scaled = |dual: f64| ((dual * SCALE as f64) as i128).clamp(0, HIGHEST);
        // Where no candidate reaches over to a second site, raising each rent from 0 finds the best one.
        let is_shared = |users: &[u32]| {
            users.len() > 1 && users.iter().any(|&user| problem.uses.get(user).len() > 1)
        };
        let rents = problem
            .at_site
            .iter()
            .zip(rents)
            .map(|(users, rent)| if is_shared(users) { scaled(rent) } else { 0 });
        let mut duals = Self {
            demands: demands.map(scaled).collect(),
            rents: rents.collect(),
            toll: 0,
            bound: 0,
        };
        match &problem.quota {
            Some(quota) => {
                duals.cap_targets(problem);
                duals.toll = duals.best_toll(problem, quota.pieces);
                duals.bound = -duals.toll * i128::from(quota.pieces);
            }
            None => duals.shave_profits(problem),
        }
        for candidate in problem.serves.indices() {
            duals.rents[problem.home(candidate) as usize] +=
                duals.profit(problem, candidate).max(0);
        }
        duals.bound +=
            duals.worth(problem, problem.served_by.indices()) - duals.rents.iter().sum::<i128>();
        duals
    }

    /// What a candidate pays: its cost, the toll and its rents, times `SCALE`.
    pub fn charge(&self, problem: &Problem, candidate: u32) -> i128 {
        let rents: i128 = problem
            .uses
            .get(candidate)
            .iter()
            .map(|&site| self.rents[site as usize])
            .sum();
        i128::from(problem.costs[candidate as usize]) * SCALE + self.toll + rents
    }

    fn profit(&self, problem: &Problem, candidate: u32) -> i128 {
        self.earnings(problem, candidate) - self.charge(problem, candidate)
    }

    fn earnings(&self, problem: &Problem, candidate: u32) -> i128 {
        problem
            .serves
            .get(candidate)
            .iter()
            .map(|&demand| self.demands[demand as usize])
            .sum()
    }

    fn worth(&self, problem: &Problem, demands: impl Iterator<Item = u32>) -> i128 {
        demands
            .map(|d| self.demands[d as usize] * i128::from(problem.needs[d as usize]))
            .sum()
    }

    /// No target may be worth more than missing it costs.
    fn cap_targets(&mut self, problem: &Problem) {
        let miss = i128::from(problem.miss()) * SCALE;
        for demands in problem.of_target.iter() {
            demands
                .iter()
                .for_each(|&d| self.demands[d as usize] = self.demands[d as usize].min(miss));
            let worth = self.worth(problem, demands.iter().copied());
            if worth > miss {
                // The share is rounded down, and is held in parts of `SCALE` so that no product overflows.
                let share = miss * SCALE / worth;
                demands.iter().for_each(|&d| {
                    self.demands[d as usize] = self.demands[d as usize] * share / SCALE
                });
            }
        }
    }

    /// The toll at which just the quota's worth of sites make a profit.
    fn best_toll(&self, problem: &Problem, pieces: u64) -> i128 {
        let mut earnings = vec![0; problem.at_site.count()];
        for candidate in problem.serves.indices() {
            let best = &mut earnings[problem.home(candidate) as usize];
            *best = self.profit(problem, candidate).max(*best);
        }
        let last = (pieces as usize).saturating_sub(1);
        if last < earnings.len() {
            *earnings.select_nth_unstable_by(last, |a, b| b.cmp(a)).1
        } else {
            0
        }
    }

    /// Lowering the dual of a demand that needs one candidate never costs more than the profit that it removes, and
    /// often removes other profits too.
    fn shave_profits(&mut self, problem: &Problem) {
        for candidate in problem
            .serves
            .indices()
            .filter(|&candidate| problem.rivals(candidate).next().is_none())
        {
            let mut profit = self.profit(problem, candidate);
            for &demand in problem.serves.get(candidate) {
                if profit <= 0 {
                    break;
                }
                if problem.needs[demand as usize] == 1 {
                    let cut = profit.min(self.demands[demand as usize]);
                    self.demands[demand as usize] -= cut;
                    profit -= cut;
                }
            }
        }
    }
}

/// Every loss is a multiple of this.
#[derive(Clone, Copy)]
pub struct Grain(pub Loss);

impl Grain {
    pub fn of(problem: &Problem) -> Self {
        Self(
            problem
                .costs
                .iter()
                .fold(problem.miss(), |divisor, &cost| {
                    num_integer::gcd(divisor, cost)
                })
                .max(1)
                .into(),
        )
    }

    /// The least loss that a scaled bound allows.
    pub fn round_up(self, bound: i128) -> Loss {
        (bound.max(0) as Loss).div_ceil(self.0 * SCALE as Loss) * self.0
    }

    /// The highest scaled bound that leaves room to beat `loss`.
    pub fn cutoff(self, loss: Loss) -> i128 {
        (loss.div_ceil(self.0) as i128 - 1) * self.0 as i128 * SCALE
    }
}
