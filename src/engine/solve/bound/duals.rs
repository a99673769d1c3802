//! Works out Lagrangian bounds in integers.
//!
//! Any dual values on the demands give a true bound, so rounding errors in the method that
//! suggested them can only weaken the bound.
//!
//! Think of a dual as a payment for serving a demand. Each site charges a *rent*, high enough that
//! no candidate earns more than its cost and its rents. A layout then costs at least the payments
//! for all needs, less all the rents. Under a quota, each piece also pays a *toll*, and the tolls
//! of a full quota are taken off the bound.

use crate::engine::solve::problem::{Loss, Problem};

/// Duals are fixed-point numbers, in which this value stands for one unit of loss.
pub const SCALE: i128 = 1 << 24;
/// The highest dual. With at most 2³² pairs of a candidate and a demand, no sum overflows.
const HIGHEST: i128 = 1 << 90;

#[derive(Clone)]
pub struct Duals {
    pub demands: Vec<i128>,
    pub rents: Vec<i128>,
    toll: i128,
    /// A lower bound on the loss of every layout, times `SCALE`.
    pub bound: i128,
}

impl Duals {
    /// Values each demand at the least cost per demand among its candidates. Under a quota, a
    /// demand is valued at the price of missing its target.
    pub fn plain(problem: &Problem) -> Self {
        let rate = |(&cost, serves): (&u64, &[u32])| cost as f64 / serves.len().max(1) as f64;
        let rates: Vec<f64> = problem
            .costs
            .iter()
            .zip(problem.serves.iter())
            .map(rate)
            .collect();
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

    /// Adjusts suggested duals and rents until they prove a bound.
    pub fn new(
        problem: &Problem,
        demands: impl Iterator<Item = f64>,
        rents: impl Iterator<Item = f64>,
    ) -> Self {
        let scaled = |dual: f64| ((dual * SCALE as f64) as i128).clamp(0, HIGHEST);
        // A suggested rent helps only on a contested site whose users have other sites too. For any
        // other site, the loop below finds the best rent by raising it from 0.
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
        for candidate in problem.candidates() {
            duals.rents[problem.home(candidate) as usize] +=
                duals.profit(problem, candidate).max(0);
        }
        duals.bound += duals.worth(problem, problem.demands()) - duals.rents.iter().sum::<i128>();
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

    /// The payments for all the needs of some demands.
    fn worth(&self, problem: &Problem, demands: impl Iterator<Item = u32>) -> i128 {
        demands
            .map(|demand| {
                self.demands[demand as usize] * i128::from(problem.needs[demand as usize])
            })
            .sum()
    }

    /// Lowers the duals of each target until it is worth no more than the price of missing it.
    fn cap_targets(&mut self, problem: &Problem) {
        let miss = i128::from(problem.miss()) * SCALE;
        for demands in problem.of_target.iter() {
            for &demand in demands {
                let dual = &mut self.demands[demand as usize];
                *dual = miss.min(*dual);
            }
            let worth = self.worth(problem, demands.iter().copied());
            if worth > miss {
                // The share is rounded down, and is a fixed-point number so that no product
                // overflows.
                let share = miss * SCALE / worth;
                for &demand in demands {
                    let dual = &mut self.demands[demand as usize];
                    *dual = *dual * share / SCALE;
                }
            }
        }
    }

    /// The lowest toll at which fewer than `pieces` sites still make a profit.
    fn best_toll(&self, problem: &Problem, pieces: u64) -> i128 {
        let mut earnings = vec![0; problem.at_site.count()];
        for candidate in problem.candidates() {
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

    /// Removes the profit of each candidate without rivals, by lowering the duals of its demands
    /// that need one candidate. That weakens the bound no more than a rent would, and often removes
    /// the profits of other candidates too.
    fn shave_profits(&mut self, problem: &Problem) {
        for candidate in problem.candidates() {
            if problem.rivals(candidate).next().is_some() {
                continue;
            }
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

/// The greatest number of which every loss is a multiple.
#[derive(Clone, Copy)]
pub struct Granularity(pub Loss);

impl Granularity {
    pub fn of(problem: &Problem) -> Self {
        let costs = problem.costs.iter().copied();
        Self(costs.fold(problem.miss(), num_integer::gcd).max(1).into())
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
