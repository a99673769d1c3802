//! Successive halving, which spends a local search's effort on the most promising starts.
//!
//! Every start gets a short trial, and the better half go on to a trial twice as long. A *rung* is
//! one trial of each layout that is left. When one is left, all starts enter again, for longer.

use super::LocalSearch;
use crate::engine::solve::problem::{Layout, Loss};

/// The work that the layouts share in each rung, until the starts enter for the second time.
const FIRST_RUNG_WORK: u64 = 50_000_000;

pub struct SuccessiveHalving<'a> {
    search: Box<dyn LocalSearch + 'a>,
    starts: Vec<&'a [u32]>,
    /// The layouts that have not yet had their trial in this rung, and those that have.
    waiting: Vec<Layout>,
    finished: Vec<Layout>,
    /// The work that the layouts now share in each rung.
    rung_work: u64,
    trial_work: u64,
    /// The value of `work` at which the present trial ends.
    trial_end: u64,
}

impl<'a> SuccessiveHalving<'a> {
    /// The greedy layout runs first, so that there is an answer at once.
    pub fn new(mut search: Box<dyn LocalSearch + 'a>, starts: Vec<&'a [u32]>) -> Self {
        search.restart(&[]);

        let mut halving = Self {
            search,
            starts,
            waiting: Vec::new(),
            finished: Vec::new(),
            rung_work: FIRST_RUNG_WORK,
            trial_work: 0,
            trial_end: 0,
        };
        halving.enter_starts();
        halving.trial_work = halving.rung_work / (halving.waiting.len() as u64 + 1);
        halving.trial_end = halving.search.work() + halving.trial_work;
        halving
    }

    pub fn work(&self) -> u64 {
        self.search.work()
    }

    /// Searches until `work()` reaches `until`, and puts any better layout in `best`.
    pub fn advance(&mut self, until: u64, bound: Loss, best: &mut Layout) {
        loop {
            self.search.advance(until.min(self.trial_end), bound);
            if self.search.best_loss() < best.loss {
                *best = self.search.best();
            }
            if self.search.work() >= until || best.loss <= bound {
                return;
            }
            self.next_trial();
        }
    }

    fn enter_starts(&mut self) {
        self.waiting.extend(self.starts.iter().map(|start| Layout {
            loss: Loss::MAX,
            chosen: start.to_vec(),
        }));
    }

    fn next_trial(&mut self) {
        self.finished.push(self.search.best());
        if self.waiting.is_empty() {
            self.next_rung();
        }
        if let Some(layout) = self.waiting.pop() {
            self.search.restart(&layout.chosen);
        }
        self.trial_end = self.search.work().saturating_add(self.trial_work);
    }

    fn next_rung(&mut self) {
        if self.finished.len() == 1 {
            self.rung_work = self.rung_work.saturating_mul(4);
            self.enter_starts();
        }
        self.finished.sort_by_key(|layout| layout.loss);
        self.finished.truncate(self.finished.len().div_ceil(2));
        self.waiting.extend(self.finished.drain(..).rev());
        self.trial_work = self.rung_work / self.waiting.len() as u64;
    }
}
