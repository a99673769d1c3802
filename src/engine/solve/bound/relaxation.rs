//! Suggests dual values by solving the linear relaxation.
//!
//! The method takes primal-dual steps (Chambolle and Pock), scaled by row and column, with
//! reflection, Halpern averaging and restarts (Lu and Yang).

use super::duals::{Duals, SCALE};
use crate::engine::solve::collections::lists::Lists;
use crate::engine::solve::problem::Problem;

const RESTART_CHECK_INTERVAL: u32 = 16;

#[derive(Clone)]
struct Iterate {
    /// The values of the candidates, and then of giving up each target.
    primals: Vec<f64>,
    /// The values of the demands, then of the sites, and last of the quota.
    duals: Vec<f64>,
}

pub struct Relaxation<'a> {
    problem: &'a Problem,
    /// The sites of each candidate that others use too.
    contested: Lists,
    /// Costs are counted in this unit, so that duals and primals are of like size.
    unit: f64,
    current: Iterate,
    /// One plain step on from `current`.
    stepped: Iterate,
    /// The iterate at the last restart, to which Halpern averaging pulls.
    anchor: Iterate,
    reflected_primals: Vec<f64>,
    /// How much longer the steps of the primals are than those of the duals.
    balance: f64,
    since_restart: u32,
    iterations: u32,
    residual_at_restart: f64,
    /// The mean number of demands that a candidate serves. The quota's row is multiplied by this,
    /// so that its dual is about as large as a demand's.
    quota_weight: usize,
    estimate: f64,
}

fn sum(values: &[f64], indices: &[u32]) -> f64 {
    // Four sums at once, since each addition would otherwise wait for the last.
    let (fours, rest) = indices.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for four in fours {
        for (sum, &index) in sums.iter_mut().zip(four) {
            *sum += values[index as usize];
        }
    }
    let total = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    rest.iter()
        .fold(total, |sum, &index| sum + values[index as usize])
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b) * (a - b))
        .sum::<f64>()
        .sqrt()
}

impl<'a> Relaxation<'a> {
    pub fn new(problem: &'a Problem, start: &Duals) -> Self {
        let cheapest = |candidates: &[u32]| {
            let costs = candidates
                .iter()
                .map(|&candidate| problem.costs[candidate as usize]);
            costs.min().unwrap_or(1) as f64
        };
        let unit = match &problem.quota {
            Some(quota) => quota.miss as f64,
            None => {
                problem.served_by.iter().map(cheapest).sum::<f64>() / problem.needs.len() as f64
            }
        };
        let primals = vec![0.0; problem.costs.len() + problem.of_target.count()];
        let mut duals = vec![0.0; problem.needs.len() + problem.at_site.count() + 1];
        if problem.quota.is_none() {
            for (dual, &known) in duals.iter_mut().zip(&start.demands) {
                *dual = known as f64 / SCALE as f64 / unit;
            }
        }
        let is_contested = |&site: &u32| problem.is_contested(site);
        let iterate = Iterate {
            primals: primals.clone(),
            duals,
        };
        Self {
            problem,
            contested: problem
                .uses
                .iter()
                .map(|sites| sites.iter().copied().filter(is_contested))
                .collect(),
            unit,
            current: iterate.clone(),
            stepped: iterate.clone(),
            anchor: iterate,
            reflected_primals: primals,
            balance: 1.0,
            since_restart: 0,
            iterations: 0,
            residual_at_restart: f64::MAX,
            quota_weight: problem
                .quota
                .as_ref()
                .map_or(0, |_| problem.serves.total() / problem.costs.len().max(1)),
            estimate: 0.0,
        }
    }

    pub fn duals(&self) -> Duals {
        let (demands, sites) = self.stepped.duals.split_at(self.problem.needs.len());
        let in_loss = |dual: &f64| dual * self.unit;
        Duals::new(
            self.problem,
            demands.iter().map(in_loss),
            sites.iter().map(in_loss),
        )
    }

    /// The loss of the present primal values, which tends to the relaxation's optimum.
    pub fn estimate(&self) -> f64 {
        self.estimate
    }

    pub fn iterations(&self) -> u32 {
        self.iterations
    }

    pub fn iterate(&mut self) {
        self.step_primals();
        self.step_duals();
        self.iterations += 1;
        self.since_restart += 1;
        if self.since_restart == 1 {
            self.residual_at_restart = self.residual();
        } else if self.is_due_to_restart() {
            return self.restart();
        }
        let pull = 1.0 / f64::from(self.since_restart + 1);
        let blend = |current: &mut [f64], stepped: &[f64], anchor: &[f64]| {
            for ((current, stepped), anchor) in current.iter_mut().zip(stepped).zip(anchor) {
                *current = (1.0 - pull) * (2.0 * stepped - *current) + pull * anchor;
            }
        };
        blend(
            &mut self.current.primals,
            &self.stepped.primals,
            &self.anchor.primals,
        );
        blend(
            &mut self.current.duals,
            &self.stepped.duals,
            &self.anchor.duals,
        );
    }

    /// A restart is due after a third of all iterations, or once the residual has fallen to a
    /// fifth.
    fn is_due_to_restart(&self) -> bool {
        self.since_restart.is_multiple_of(RESTART_CHECK_INTERVAL)
            && (self.since_restart >= self.iterations / 3
                || self.residual() < 0.2 * self.residual_at_restart)
    }

    fn residual(&self) -> f64 {
        distance(&self.current.primals, &self.stepped.primals)
            + self.balance * distance(&self.current.duals, &self.stepped.duals)
    }

    fn restart(&mut self) {
        let primals_moved = distance(&self.anchor.primals, &self.stepped.primals);
        let duals_moved = distance(&self.anchor.duals, &self.stepped.duals);
        if primals_moved > 1e-9 && duals_moved > 1e-9 {
            self.balance = (self.balance * primals_moved / duals_moved).sqrt();
        }
        self.current.clone_from(&self.stepped);
        self.anchor.clone_from(&self.stepped);
        self.since_restart = 0;
    }

    fn step_primals(&mut self) {
        let problem = self.problem;
        let duals = &self.current.duals;
        let site_duals = &duals[problem.needs.len()..];
        let toll = duals[duals.len() - 1] * self.quota_weight as f64;
        let mut estimate = 0.0;
        let mut step = |at: usize, cost: f64, earnings: f64, entries: usize| {
            let primal = self.current.primals[at];
            let stepped =
                (primal + (earnings - cost) * self.balance / entries.max(1) as f64).clamp(0.0, 1.0);
            self.stepped.primals[at] = stepped;
            self.reflected_primals[at] = 2.0 * stepped - primal;
            estimate += cost * stepped;
        };
        let per_unit = 1.0 / self.unit;
        for (at, demands) in problem.serves.iter().enumerate() {
            let sites = self.contested.get(at as u32);
            let rents: f64 = sites.iter().map(|&site| site_duals[site as usize]).sum();
            let entries = demands.len() + sites.len() + self.quota_weight;
            let earnings = sum(duals, demands) - rents - toll;
            step(at, problem.costs[at] as f64 * per_unit, earnings, entries);
        }
        for (target, demands) in problem.of_target.iter().enumerate() {
            let demands = || demands.iter().map(|&demand| demand as usize);
            let earnings = demands()
                .map(|demand| duals[demand] * f64::from(problem.needs[demand]))
                .sum();
            let entries = demands().map(|demand| problem.needs[demand] as usize).sum();
            step(problem.costs.len() + target, 1.0, earnings, entries);
        }
        self.estimate = estimate * self.unit;
    }

    fn step_duals(&mut self) {
        let problem = self.problem;
        let (primals, given_up) = self.reflected_primals.split_at(problem.costs.len());
        let mut step = |at: usize, shortage: f64, entries: f64| {
            self.stepped.duals[at] =
                (self.current.duals[at] + shortage / (self.balance * entries)).max(0.0);
        };
        for (at, candidates) in problem.served_by.iter().enumerate() {
            let need = f64::from(problem.needs[at]);
            let entries = candidates.len() as f64;
            let shortage = need - sum(primals, candidates);
            match &problem.quota {
                Some(quota) => step(
                    at,
                    shortage - need * given_up[quota.targets[at] as usize],
                    entries + need,
                ),
                None => step(at, shortage, entries),
            }
        }
        for (site, users) in problem.at_site.iter().enumerate() {
            if users.len() > 1 {
                let excess = sum(primals, users) - 1.0;
                step(problem.needs.len() + site, excess, users.len() as f64);
            }
        }
        if let Some(quota) = &problem.quota {
            let excess = primals.iter().sum::<f64>() - quota.pieces as f64;
            step(
                problem.needs.len() + problem.at_site.count(),
                excess,
                primals.len() as f64,
            );
        }
    }
}
