//! Suggests dual values by solving the linear relaxation. It takes primal-dual steps (Chambolle and Pock), scaled by
//! row and column, with reflection, Halpern averaging and restarts (Lu and Yang).

use super::duals::{Duals, SCALE};
use crate::engine::solve::collections::lists::Lists;
use crate::engine::solve::problem::Problem;

/// The primal values are those of the candidates and then of the targets given up. The dual values are those of the
/// demands, the sites and the quota.
#[derive(Clone)]
struct Iterate {
    primals: Vec<f64>,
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
    anchor: Iterate,
    reflected_primals: Vec<f64>,
    /// How much longer the steps of the primals are than those of the duals.
    balance: f64,
    since_restart: u32,
    iterations: u32,
    residual_at_restart: f64,
    /// The quota's row is multiplied by the size of a reach, so that its dual is about that of a demand.
    quota_weight: usize,
    estimate: f64,
}

fn sum(values: &[f64], indices: &[u32]) -> f64 {
    // Four sums at once, since each addition would otherwise wait for the last.
    let (fours, rest) = indices.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for four in fours {
        sums.iter_mut()
            .zip(four)
            .for_each(|(sum, &index)| *sum += values[index as usize]);
    }
    rest.iter()
        .fold((sums[0] + sums[1]) + (sums[2] + sums[3]), |sum, &index| {
            sum + values[index as usize]
        })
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
            candidates
                .iter()
                .map(|&c| problem.costs[c as usize])
                .min()
                .unwrap_or(1) as f64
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

    /// The relaxation's loss, as far as the primals tell it.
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
        } else if self.since_restart.is_multiple_of(16)
            && (self.since_restart >= self.iterations / 3
                || self.residual() < 0.2 * self.residual_at_restart)
        {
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
        let (problem, duals) = (self.problem, &self.current.duals);
        let (site_duals, toll) = (
            &duals[problem.needs.len()..],
            duals[duals.len() - 1] * self.quota_weight as f64,
        );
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
            step(
                at,
                problem.costs[at] as f64 * per_unit,
                sum(duals, demands) - rents - toll,
                entries,
            );
        }
        for (target, demands) in problem.of_target.iter().enumerate() {
            let earnings = demands
                .iter()
                .map(|&d| duals[d as usize] * f64::from(problem.needs[d as usize]))
                .sum();
            let entries = demands
                .iter()
                .map(|&demand| problem.needs[demand as usize] as usize)
                .sum();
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
            let (need, entries) = (f64::from(problem.needs[at]), candidates.len() as f64);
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
        for (site, rivals) in problem
            .at_site
            .iter()
            .enumerate()
            .filter(|(_, rivals)| rivals.len() > 1)
        {
            step(
                problem.needs.len() + site,
                sum(primals, rivals) - 1.0,
                rivals.len() as f64,
            );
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
