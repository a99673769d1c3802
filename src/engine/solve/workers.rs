//! The two workers on one part. They share nothing during a round and compare notes after it, so the result does not
//! depend on which ran first, or on how many cores there are.

use super::exact::prover::Prover;
use super::local::annealing::Annealing;
use super::local::lattice_gas::LatticeGas;
use super::local::successive_halving::{LocalSearch, SuccessiveHalving};
use super::local::weighting::Weighting;
use super::presolve::split::Part;
use super::problem::{Layout, Loss, Problem};

pub struct Workers<'a> {
    part: &'a Part,
    ceiling: Loss,
    /// Its loss is `ceiling` until a layout is found.
    best: Layout,
    pub bound: Loss,
    /// The methods are dropped once the part is settled, to free their memory.
    methods: Option<Box<Methods<'a>>>,
    pub work: u64,
}

struct Methods<'a> {
    first: SuccessiveHalving<'a>,
    /// The second worker proves, and searches with the effort that the prover leaves.
    prover: Prover<'a>,
    second: Option<SuccessiveHalving<'a>>,
    /// The work that each worker has been granted so far.
    granted: u64,
    granted_to_prover: u64,
}

fn local_search(part: &Part, worker: usize) -> SuccessiveHalving<'_> {
    let problem = &part.problem;
    let search: Box<dyn LocalSearch> = match &problem.quota {
        Some(quota) => Box::new(Annealing::new(problem, quota, worker as u64)),
        None if problem.is_partition => Box::new(LatticeGas::new(problem, worker as u64)),
        None => Box::new(Weighting::new(problem, worker as u64)),
    };
    SuccessiveHalving::new(
        search,
        part.starts
            .iter()
            .skip(worker)
            .step_by(2)
            .map(Vec::as_slice)
            .collect(),
    )
}

impl<'a> Workers<'a> {
    /// Starts with a greedy layout and a plain bound.
    pub fn new(part: &'a Part) -> Self {
        let ceiling = part.problem.ceiling();
        let mut best = Layout {
            loss: ceiling,
            chosen: Vec::new(),
        };
        let (mut first, prover) = (local_search(part, 0), Prover::new(&part.problem));
        first.advance(0, prover.bound, &mut best);
        let methods = Methods {
            first,
            prover,
            second: None,
            granted: 0,
            granted_to_prover: 0,
        };
        let mut workers = Self {
            part,
            ceiling,
            best,
            bound: 0,
            methods: Some(Box::new(methods)),
            work: 0,
        };
        workers.update_totals();
        workers
    }

    pub fn problem(&self) -> &Problem {
        &self.part.problem
    }

    pub fn is_settled(&self) -> bool {
        self.methods.is_none()
    }

    pub fn is_impossible(&self) -> bool {
        self.bound >= self.ceiling
    }

    pub fn loss(&self) -> Option<Loss> {
        (self.best.loss < self.ceiling).then_some(self.best.loss)
    }

    /// The best layout, in the whole problem's numbers. The slacks of a partition have none, and are left out.
    pub fn chosen(&self) -> impl Iterator<Item = u32> {
        self.best
            .chosen
            .iter()
            .filter_map(|&candidate| self.part.originals.get(candidate as usize).copied())
    }

    /// A bound that is short by more than a few pieces is seldom closed, and then effort is better spent on layouts.
    pub fn is_near_a_proof(&self) -> bool {
        let (problem, short) = (self.problem(), (self.best.loss - self.bound) as f64);
        if self.loss().is_none() || problem.quota.is_some() {
            return true;
        } else if problem.is_partition {
            // The last candidate is a slack, which costs just more than any piece is worth.
            return short < 4.5 * problem.costs[problem.costs.len() - 1].saturating_sub(1) as f64;
        }
        let pieces = self.best.chosen.len() as f64;
        let pieces_short = short / self.best.loss as f64 * pieces;
        pieces_short < (1.5 + pieces / 8.0).min(4.5)
    }

    /// Lets each worker do so much more work.
    pub fn round(&mut self, work: u64, memory: usize, threaded: bool) {
        let hopeful = self.is_near_a_proof();
        let Some(methods) = self.methods.as_deref_mut() else {
            return;
        };
        let Methods {
            first,
            prover,
            second,
            granted,
            granted_to_prover,
        } = methods;
        let (part, bound, loss) = (self.part, self.bound, self.best.loss);
        *granted += work;
        let sixteenths = match (hopeful, prover.is_searching()) {
            (true, _) => 12,
            (false, false) => 4,
            (false, true) => 1,
        };
        // A prover that has waited for memory does not save up its effort.
        *granted_to_prover = prover.work.min(*granted_to_prover) + (work * sixteenths).div_ceil(16);
        let [mut found_first, mut found_second] = [(); 2].map(|()| Layout {
            loss,
            chosen: Vec::new(),
        });
        let mut run_first = || first.advance(*granted, bound, &mut found_first);
        let mut run_second = || {
            prover.advance(*granted_to_prover, memory, &mut found_second);
            if prover.bound < found_second.loss && prover.work < *granted {
                let second = second.get_or_insert_with(|| local_search(part, 1));
                second.advance(*granted - prover.work, bound, &mut found_second);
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
        let Some(methods) = &self.methods else { return };
        self.bound = methods
            .prover
            .bound
            .max(self.part.bound)
            .min(self.best.loss);
        self.work = methods.first.work()
            + methods.prover.work
            + methods.second.as_ref().map_or(0, SuccessiveHalving::work);
        if self.bound == self.best.loss {
            self.methods = None;
        }
    }
}
