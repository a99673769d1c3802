//! Raises the lower bound of one part, first by better dual values and then by ever wider frontier searches.

use super::frontier_search::FrontierSearch;
use super::order::narrowest_order;
use crate::engine::solve::bound::duals::{Duals, Grain, SCALE};
use crate::engine::solve::bound::relaxation::Relaxation;
use crate::engine::solve::problem::{Layout, Loss, Problem};

const ITERATIONS_PER_CHECK: u32 = 64;
const MAX_ITERATIONS: u32 = 4096;
const FIRST_WIDTH: usize = 16;
const WIDENING: usize = 4;

enum Stage<'a> {
    Waiting,
    Relaxing(Box<Relaxation<'a>>),
    Searching(Box<FrontierSearch<'a>>),
}

pub struct Prover<'a> {
    problem: &'a Problem,
    grain: Grain,
    duals: Duals,
    stage: Stage<'a>,
    order: Vec<u32>,
    width: usize,
    pub bound: Loss,
    pub work: u64,
}

impl<'a> Prover<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let (grain, duals) = (Grain::of(problem), Duals::plain(problem));
        let bound = grain.round_up(duals.bound);
        Self {
            problem,
            grain,
            duals,
            stage: Stage::Waiting,
            order: Vec::new(),
            width: FIRST_WIDTH,
            bound,
            work: 0,
        }
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.stage, Stage::Searching(_))
    }

    /// Works until `work` reaches `until` or it holds more than `memory` bytes, and puts any better layout in `best`.
    pub fn advance(&mut self, until: u64, memory: usize, best: &mut Layout) {
        while self.work < until && self.bound < best.loss {
            self.stage = match std::mem::replace(&mut self.stage, Stage::Waiting) {
                Stage::Waiting => {
                    Stage::Relaxing(Box::new(Relaxation::new(self.problem, &self.duals)))
                }
                Stage::Relaxing(relaxation) => self.relax(relaxation),
                Stage::Searching(search) if search.bytes() <= memory => {
                    self.search(search, until, best)
                }
                full @ Stage::Searching(_) => {
                    self.stage = full;
                    return;
                }
            };
        }
    }

    fn relax(&mut self, mut relaxation: Box<Relaxation<'a>>) -> Stage<'a> {
        let size = self.problem.size();
        relaxation.iterate();
        self.work += size;
        if !relaxation.iterations().is_multiple_of(ITERATIONS_PER_CHECK) {
            return Stage::Relaxing(relaxation);
        }
        let duals = relaxation.duals();
        self.work += 4 * size;
        let value = duals.bound as f64 / SCALE as f64;
        if duals.bound > self.duals.bound {
            self.bound = self.bound.max(self.grain.round_up(duals.bound));
            self.duals = duals;
        }
        let cheapest = self
            .problem
            .costs
            .iter()
            .min()
            .map_or(0.0, |&cost| cost as f64)
            .max(self.grain.0 as f64);
        let converged =
            (relaxation.estimate() - value).abs() < (cheapest / 100.0).max(value / 10_000.0);
        if !converged && relaxation.iterations() < MAX_ITERATIONS {
            return Stage::Relaxing(relaxation);
        }
        self.order = narrowest_order(self.problem);
        self.work += 40 * size;
        self.new_search()
    }

    fn new_search(&self) -> Stage<'a> {
        Stage::Searching(Box::new(FrontierSearch::new(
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
    ) -> Stage<'a> {
        let ended = search.advance(until - self.work, best);
        self.work += std::mem::take(&mut search.work);
        let Some(least_dropped) = ended else {
            return Stage::Searching(search);
        };
        self.bound = self
            .bound
            .max(self.grain.round_up(least_dropped).min(best.loss));
        self.width = self.width.saturating_mul(WIDENING);
        self.new_search()
    }
}
