//! Raises the bound of one part: first by better prices, then by ever wider sweeps.

use super::order::narrowest_order;
use super::prices::{Grain, Prices, SCALE};
use super::problem::{Layout, Loss, Problem};
use super::relaxation::Relaxation;
use super::sweep::Sweep;

const ITERATIONS_PER_CHECK: u32 = 64;
const MOST_ITERATIONS: u32 = 4096;
const FIRST_WIDTH: usize = 16;
const WIDENING: usize = 4;

enum Stage<'a> {
    Waiting,
    Pricing(Box<Relaxation<'a>>),
    Sweeping(Box<Sweep<'a>>),
}

pub struct Prover<'a> {
    problem: &'a Problem,
    grain: Grain,
    prices: Prices,
    stage: Stage<'a>,
    order: Vec<u32>,
    width: usize,
    pub bound: Loss,
    pub steps: u64,
}

impl<'a> Prover<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let (grain, prices) = (Grain::of(problem), Prices::plain(problem));
        let bound = grain.round_up(prices.bound);
        Self { problem, grain, prices, stage: Stage::Waiting, order: Vec::new(), width: FIRST_WIDTH, bound, steps: 0 }
    }

    pub fn is_sweeping(&self) -> bool {
        matches!(self.stage, Stage::Sweeping(_))
    }

    /// Works until `steps` reaches `until` or it holds more than `memory` bytes, and puts any better layout in `best`.
    pub fn advance(&mut self, until: u64, memory: usize, best: &mut Layout) {
        while self.steps < until && self.bound < best.loss {
            self.stage = match std::mem::replace(&mut self.stage, Stage::Waiting) {
                Stage::Waiting => Stage::Pricing(Box::new(Relaxation::new(self.problem, &self.prices))),
                Stage::Pricing(relaxation) => self.price(relaxation),
                Stage::Sweeping(sweep) if sweep.bytes() <= memory => self.sweep(sweep, until, best),
                full @ Stage::Sweeping(_) => {
                    self.stage = full;
                    return;
                }
            };
        }
    }

    fn price(&mut self, mut relaxation: Box<Relaxation<'a>>) -> Stage<'a> {
        let size = self.problem.size();
        relaxation.iterate();
        self.steps += size;
        if !relaxation.iterations().is_multiple_of(ITERATIONS_PER_CHECK) {
            return Stage::Pricing(relaxation);
        }
        let prices = relaxation.prices();
        self.steps += 4 * size;
        let value = prices.bound as f64 / SCALE as f64;
        if prices.bound > self.prices.bound {
            self.bound = self.bound.max(self.grain.round_up(prices.bound));
            self.prices = prices;
        }
        let cheapest = self.problem.costs.iter().min().map_or(1.0, |&cost| cost as f64);
        let converged = (relaxation.estimate() - value).abs() < (cheapest / 100.0).max(value / 10_000.0);
        if !converged && relaxation.iterations() < MOST_ITERATIONS {
            return Stage::Pricing(relaxation);
        }
        self.order = narrowest_order(self.problem);
        self.steps += 40 * size;
        self.new_sweep()
    }

    fn new_sweep(&self) -> Stage<'a> {
        Stage::Sweeping(Box::new(Sweep::new(self.problem, &self.order, self.prices.clone(), self.width)))
    }

    fn sweep(&mut self, mut sweep: Box<Sweep<'a>>, until: u64, best: &mut Layout) -> Stage<'a> {
        let ended = sweep.advance(until - self.steps, best);
        self.steps += std::mem::take(&mut sweep.steps);
        let Some(least_dropped) = ended else { return Stage::Sweeping(sweep) };
        self.bound = self.bound.max(self.grain.round_up(least_dropped).min(best.loss));
        self.width = self.width.saturating_mul(WIDENING);
        self.new_sweep()
    }
}
