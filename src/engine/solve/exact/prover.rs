//! Raises the lower bound of a subproblem: first by better dual values, and then by ever wider
//! frontier searches.

use super::frontier_search::FrontierSearch;
use super::order::narrowest_order;
use crate::engine::solve::bound::duals::{Duals, Granularity, SCALE};
use crate::engine::solve::bound::relaxation::Relaxation;
use crate::engine::solve::costs;
use crate::engine::solve::problem::{Layout, Loss, Problem};

const ITERATIONS_PER_CHECK: u32 = 64;
const MAX_ITERATIONS: u32 = 4096;
/// The first frontier search keeps this many states at each step.
const FIRST_WIDTH: usize = 16;
/// Each later search keeps this many times as many.
const WIDENING: usize = 4;

enum ProofPhase<'a> {
    Waiting,
    Relaxing(Box<Relaxation<'a>>),
    Searching(Box<FrontierSearch<'a>>),
}

pub struct Prover<'a> {
    problem: &'a Problem,
    granularity: Granularity,
    duals: Duals,
    phase: ProofPhase<'a>,
    order: Vec<u32>,
    width: usize,
    pub bound: Loss,
    pub work: u64,
}

impl<'a> Prover<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let granularity = Granularity::of(problem);
        let duals = Duals::plain(problem);
        let bound = granularity.round_up(duals.bound);
        Self {
            problem,
            granularity,
            duals,
            phase: ProofPhase::Waiting,
            order: Vec::new(),
            width: FIRST_WIDTH,
            bound,
            work: 0,
        }
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.phase, ProofPhase::Searching(_))
    }

    /// Works until `work` reaches `until`, or the search holds more than `memory` bytes. Any better
    /// layout is put in `best`.
    pub fn advance(&mut self, until: u64, memory: usize, best: &mut Layout) {
        while self.work < until && self.bound < best.loss {
            self.phase = match std::mem::replace(&mut self.phase, ProofPhase::Waiting) {
                ProofPhase::Waiting => {
                    ProofPhase::Relaxing(Box::new(Relaxation::new(self.problem, &self.duals)))
                }
                ProofPhase::Relaxing(relaxation) => self.relax(relaxation),
                ProofPhase::Searching(search) if search.bytes() <= memory => {
                    self.search(search, until, best)
                }
                full @ ProofPhase::Searching(_) => {
                    self.phase = full;
                    return;
                }
            };
        }
    }

    fn relax(&mut self, mut relaxation: Box<Relaxation<'a>>) -> ProofPhase<'a> {
        let size = self.problem.size();
        relaxation.iterate();
        self.work += size;
        if !relaxation.iterations().is_multiple_of(ITERATIONS_PER_CHECK) {
            return ProofPhase::Relaxing(relaxation);
        }
        let duals = relaxation.duals();
        self.work += costs::DUALS_PASSES * size;
        let value = duals.bound as f64 / SCALE as f64;
        if duals.bound > self.duals.bound {
            self.bound = self.bound.max(self.granularity.round_up(duals.bound));
            self.duals = duals;
        }
        let cheapest = self
            .problem
            .costs
            .iter()
            .min()
            .map_or(0, |&cost| cost.into());
        let cheapest = self.granularity.0.max(cheapest) as f64;
        let tolerance = (cheapest / 100.0).max(value / 10_000.0);
        let converged = (relaxation.estimate() - value).abs() < tolerance;
        if !converged && relaxation.iterations() < MAX_ITERATIONS {
            return ProofPhase::Relaxing(relaxation);
        }
        self.order = narrowest_order(self.problem);
        self.work += costs::ORDERING_PASSES * size;
        self.new_search()
    }

    fn new_search(&self) -> ProofPhase<'a> {
        ProofPhase::Searching(Box::new(FrontierSearch::new(
            self.problem,
            &self.order,
            self.duals.clone(),
            self.width,
        )))
    }

    fn search(
        &mut self,
        mut search: Box<FrontierSearch<'a>>,
        until: u64,
        best: &mut Layout,
    ) -> ProofPhase<'a> {
        let ended = search.advance(until - self.work, best);
        self.work += std::mem::take(&mut search.work);
        let Some(least_dropped) = ended else {
            return ProofPhase::Searching(search);
        };
        let proven = self.granularity.round_up(least_dropped).min(best.loss);
        self.bound = self.bound.max(proven);
        self.width = self.width.saturating_mul(WIDENING);
        self.new_search()
    }
}
