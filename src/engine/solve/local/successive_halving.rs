//! Successive halving spends a local search's effort on the starting layouts that deserve it. Every layout gets a short
//! trial, and the better half go on to a trial twice as long. When one is left, it all starts again with longer trials.

use crate::engine::solve::problem::{Layout, Loss};

/// The work that the layouts share in each rung, which is one trial of all that are left, the first time through.
const FIRST_RUNG_WORK: u64 = 50_000_000;

pub trait LocalSearch: Send {
    /// Forgets everything, and completes `start` greedily. It may hold too much or too little.
    fn restart(&mut self, start: &[u32]);
    /// Searches until `work()` reaches `until`, or the loss is down to `bound`.
    fn advance(&mut self, until: u64, bound: Loss);
    fn work(&self) -> u64;
    /// The least loss since the restart, or `Loss::MAX` if there has been no layout.
    fn best_loss(&self) -> Loss;
    fn best(&self) -> Layout;
}

pub struct SuccessiveHalving<'a> {
    search: Box<dyn LocalSearch + 'a>,
    starts: Vec<&'a [u32]>,
    waiting: Vec<Layout>,
    finished: Vec<Layout>,
    /// The work that the layouts now share in each rung.
    rung_work: u64,
    trial_work: u64,
    trial_end: u64,
}

impl<'a> SuccessiveHalving<'a> {
    /// The greedy layout runs first, so that there is an answer at once.
    pub fn new(mut search: Box<dyn LocalSearch + 'a>, starts: Vec<&'a [u32]>) -> Self {
        search.restart(&[]);
        let (waiting, finished) = (Vec::new(), Vec::new());
        let mut halving = Self {
            search,
            starts,
            waiting,
            finished,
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
