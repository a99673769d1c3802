//! Works out Lagrangian bounds in integers. Any dual values on the demands give a true bound, so rounding in whatever
//! suggested them can only weaken it.
//!
//! Think of a dual as a payment for serving a demand. A layout costs at least the payments for all that is needed, less
//! what each site's best candidate earns above its cost.
//! Under a quota a piece costs `toll`, the tolls of the whole quota are given back, and missing a target costs 1.

use crate::solve::problem::{Loss, Problem};

/// Duals are whole multiples of one part in this many of a unit of loss.
pub const SCALE: i128 = 1 << 24;
/// With at most 2³² pairs of candidate and demand, no sum of such duals overflows.
const HIGHEST: i128 = 1 << 90;

#[derive(Clone)]
pub struct Duals {
    pub demands: Vec<i128>,
    /// What the best candidate of each site earns above its cost, or 0.
    pub profits: Vec<i128>,
    toll: i128,
    /// No layout's loss, times `SCALE`, is less.
    pub bound: i128,
}

impl Duals {
    /// Values each demand at the best rate of any candidate that serves it. Under a quota, a target has its full worth.
    pub fn plain(problem: &Problem) -> Self {
        let rate = |c: u32| problem.costs[c as usize] as f64 / problem.serves.get(c).len().max(1) as f64;
        let rates: Vec<f64> = problem.serves.indices().map(rate).collect();
        let dual = |candidates: &[u32]| match problem.quota {
            Some(_) => 1.0,
            None => candidates.iter().map(|&candidate| rates[candidate as usize]).fold(f64::MAX, f64::min),
        };
        Self::new(problem, problem.served_by.iter().map(dual))
    }

    pub fn new(problem: &Problem, suggested: impl Iterator<Item = f64>) -> Self {
        let demands = suggested.map(|dual| ((dual * SCALE as f64) as i128).clamp(0, HIGHEST)).collect();
        let mut duals = Self { demands, profits: Vec::new(), toll: 0, bound: 0 };
        match &problem.quota {
            Some(quota) => {
                duals.cap_targets(problem);
                duals.toll = duals.best_toll(problem, quota.pieces);
                duals.bound = -duals.toll * i128::from(quota.pieces);
            }
            None => duals.shave_profits(problem),
        }
        let profit = |c: u32| duals.earnings(problem, c) - duals.charge(problem, c);
        duals.profits = problem.at_site.iter().map(|site| site.iter().map(|&c| profit(c)).fold(0, i128::max)).collect();
        duals.bound += duals.worth(problem, problem.served_by.indices()) - duals.profits.iter().sum::<i128>();
        duals
    }

    /// What choosing the candidate adds to the loss, times `SCALE`.
    pub fn charge(&self, problem: &Problem, candidate: u32) -> i128 {
        if problem.quota.is_some() { self.toll } else { i128::from(problem.costs[candidate as usize]) * SCALE }
    }

    fn earnings(&self, problem: &Problem, candidate: u32) -> i128 {
        problem.serves.get(candidate).iter().map(|&demand| self.demands[demand as usize]).sum()
    }

    fn worth(&self, problem: &Problem, demands: impl Iterator<Item = u32>) -> i128 {
        demands.map(|d| self.demands[d as usize] * i128::from(problem.needs[d as usize])).sum()
    }

    /// No target may be worth more than missing it costs.
    fn cap_targets(&mut self, problem: &Problem) {
        for demands in problem.of_target.iter() {
            demands.iter().for_each(|&d| self.demands[d as usize] = self.demands[d as usize].min(SCALE));
            let worth = self.worth(problem, demands.iter().copied());
            if worth > SCALE {
                demands.iter().for_each(|&d| self.demands[d as usize] = self.demands[d as usize] * SCALE / worth);
            }
        }
    }

    /// The toll at which just the quota's worth of sites make a profit.
    fn best_toll(&self, problem: &Problem, pieces: u64) -> i128 {
        let best = |site: &[u32]| site.iter().map(|&rival| self.earnings(problem, rival)).fold(0, i128::max);
        let mut earnings: Vec<i128> = problem.at_site.iter().map(best).collect();
        let last = (pieces as usize).saturating_sub(1);
        if last < earnings.len() { *earnings.select_nth_unstable_by(last, |a, b| b.cmp(a)).1 } else { 0 }
    }

    /// Lowering the dual of a demand that needs one candidate never costs more than the profit that it removes, and
    /// often removes other profits too.
    fn shave_profits(&mut self, problem: &Problem) {
        for candidate in problem.serves.indices().filter(|&candidate| problem.rivals(candidate).len() == 1) {
            let mut profit = self.earnings(problem, candidate) - self.charge(problem, candidate);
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
pub struct Grain(Loss);

impl Grain {
    pub fn of(problem: &Problem) -> Self {
        Self(problem.costs.iter().fold(0, |divisor, &cost| num_integer::gcd(divisor, cost)).max(1).into())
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
