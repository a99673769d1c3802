//! The methods that work on one subproblem, in two workers.
//!
//! The workers share nothing during a round, and their results are compared after it. So the result
//! does not depend on which worker ran first, or on the number of cores.

use super::exact::prover::Prover;
use super::local::LocalSearch;
use super::local::lattice_gas::LatticeGas;
use super::local::quota_annealing::QuotaAnnealing;
use super::local::successive_halving::SuccessiveHalving;
use super::local::weighting::Weighting;
use super::presolve::split::Subproblem;
use super::problem::{Layout, Loss, Problem};

/// A gap of more pieces than this between a layout and its bound is seldom closed.
const MAX_CLOSABLE_GAP: f64 = 4.5;

pub struct Portfolio<'a> {
    subproblem: &'a Subproblem,
    /// A loss greater than that of any layout.
    ceiling: Loss,
    /// The best layout. Its loss is `ceiling` until a layout is found.
    best: Layout,
    pub bound: Loss,
    /// The workers are dropped once the subproblem is settled, to free their memory.
    workers: Option<Box<Workers<'a>>>,
    pub work: u64,
}

/// The first worker runs a local search. The second runs the prover, and then its own local search
/// with the work that is left.
struct Workers<'a> {
    first: SuccessiveHalving<'a>,
    prover: Prover<'a>,
    second: Option<SuccessiveHalving<'a>>,
    /// The work that each worker has been granted so far.
    granted: u64,
    /// The prover's part of the second worker's grant.
    granted_to_prover: u64,
}

fn local_search(subproblem: &Subproblem, worker: usize) -> SuccessiveHalving<'_> {
    let problem = &subproblem.problem;
    let seed = worker as u64;
    let search: Box<dyn LocalSearch> = match &problem.quota {
        Some(quota) => Box::new(QuotaAnnealing::new(problem, quota, seed)),
        None if problem.is_partition => Box::new(LatticeGas::new(problem, seed)),
        None => Box::new(Weighting::new(problem, seed)),
    };
    let own_starts = subproblem.starts.iter().skip(worker).step_by(2);
    SuccessiveHalving::new(search, own_starts.map(Vec::as_slice).collect())
}

impl<'a> Portfolio<'a> {
    /// Starts with a greedy layout and a plain bound.
    pub fn new(subproblem: &'a Subproblem) -> Self {
        let ceiling = subproblem.problem.ceiling();
        let prover = Prover::new(&subproblem.problem);
        let mut best = Layout::to_beat(ceiling);
        let mut first = local_search(subproblem, 0);
        first.advance(0, prover.bound, &mut best);
        let workers = Workers {
            first,
            prover,
            second: None,
            granted: 0,
            granted_to_prover: 0,
        };
        let mut portfolio = Self {
            subproblem,
            ceiling,
            best,
            bound: 0,
            workers: Some(Box::new(workers)),
            work: 0,
        };
        portfolio.update_totals();
        portfolio
    }

    pub fn problem(&self) -> &Problem {
        &self.subproblem.problem
    }

    pub fn is_settled(&self) -> bool {
        self.workers.is_none()
    }

    pub fn is_impossible(&self) -> bool {
        self.bound >= self.ceiling
    }

    pub fn loss(&self) -> Option<Loss> {
        (self.best.loss < self.ceiling).then_some(self.best.loss)
    }

    /// The best layout, as candidates of the whole problem. The slacks of a partition are left out.
    pub fn chosen(&self) -> impl Iterator<Item = u32> {
        let originals = &self.subproblem.originals;
        self.best
            .chosen
            .iter()
            .filter_map(|&candidate| originals.get(candidate as usize).copied())
    }

    /// Returns true if the bound is so close to the best loss that a proof is worth the effort.
    pub fn is_near_a_proof(&self) -> bool {
        let problem = self.problem();
        if self.loss().is_none() || problem.quota.is_some() {
            return true;
        }
        let gap = (self.best.loss - self.bound) as f64;
        if problem.is_partition {
            // The last candidate is a slack, which costs 1 more than the most valuable piece.
            let greatest_value = problem.costs[problem.costs.len() - 1].saturating_sub(1);
            return gap < MAX_CLOSABLE_GAP * greatest_value as f64;
        }
        let pieces = self.best.chosen.len() as f64;
        let gap_in_pieces = gap / self.best.loss as f64 * pieces;
        gap_in_pieces < (1.5 + pieces / 8.0).min(MAX_CLOSABLE_GAP)
    }

    /// Grants `work` to each worker, and runs both. The prover may hold `memory` bytes.
    pub fn round(&mut self, work: u64, memory: usize, threaded: bool) {
        let is_near_a_proof = self.is_near_a_proof();
        let Some(Workers {
            first,
            prover,
            second,
            granted,
            granted_to_prover,
        }) = self.workers.as_deref_mut()
        else {
            return;
        };
        *granted += work;
        let sixteenths_for_prover = if is_near_a_proof {
            12
        } else if prover.is_searching() {
            1
        } else {
            4
        };
        // A prover that has waited for memory does not save up its grant.
        *granted_to_prover = prover.work.min(*granted_to_prover);
        *granted_to_prover += (work * sixteenths_for_prover).div_ceil(16);

        let mut found_first = Layout::to_beat(self.best.loss);
        let mut found_second = Layout::to_beat(self.best.loss);
        let mut run_first = || first.advance(*granted, self.bound, &mut found_first);
        let mut run_second = || {
            prover.advance(*granted_to_prover, memory, &mut found_second);
            if prover.bound < found_second.loss && prover.work < *granted {
                let second = second.get_or_insert_with(|| local_search(self.subproblem, 1));
                second.advance(*granted - prover.work, self.bound, &mut found_second);
            }
        };
        if threaded {
            rayon::join(run_first, run_second);
        } else {
            run_first();
            run_second();
        }
        for found in [found_first, found_second] {
            if found.loss < self.best.loss {
                self.best = found;
            }
        }
        self.update_totals();
    }

    fn update_totals(&mut self) {
        let Some(workers) = &self.workers else { return };
        let bound = workers.prover.bound.max(self.subproblem.bound);
        self.bound = bound.min(self.best.loss);
        let second_work = workers.second.as_ref().map_or(0, SuccessiveHalving::work);
        self.work = workers.first.work() + workers.prover.work + second_work;
        if self.bound == self.best.loss {
            self.workers = None;
        }
    }
}
