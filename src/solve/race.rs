//! Spends a local search's steps on the starting layouts that deserve them: all run a short heat, and the better half
//! go on to one twice as long. When one has won, a longer race begins.

use super::problem::{Layout, Loss};

/// The steps that the entrants of the first race share in each of its heats.
const FIRST_HEATS: u64 = 50_000_000;

pub trait LocalSearch: Send {
    /// Forgets everything, and completes `start` greedily. It may hold too much or too little.
    fn restart(&mut self, start: &[u32]);
    /// Searches until `steps()` reaches `until`, or the loss is down to `bound`.
    fn advance(&mut self, until: u64, bound: Loss);
    fn steps(&self) -> u64;
    /// The least loss since the restart; `Loss::MAX` if there has been no layout.
    fn best_loss(&self) -> Loss;
    fn best(&self) -> Layout;
}

pub struct Race<'a> {
    search: Box<dyn LocalSearch + 'a>,
    starts: Vec<&'a [u32]>,
    waiting: Vec<Layout>,
    finished: Vec<Layout>,
    /// The steps that the entrants of this race share in each heat.
    shared_steps: u64,
    heat_steps: u64,
    heat_end: u64,
}

impl<'a> Race<'a> {
    /// The greedy layout runs first, so that there is an answer at once.
    pub fn new(mut search: Box<dyn LocalSearch + 'a>, starts: Vec<&'a [u32]>) -> Self {
        search.restart(&[]);
        let (waiting, finished) = (Vec::new(), Vec::new());
        let mut race =
            Self { search, starts, waiting, finished, shared_steps: FIRST_HEATS, heat_steps: 0, heat_end: 0 };
        race.enter_starts();
        race.heat_steps = race.shared_steps / (race.waiting.len() as u64 + 1);
        race.heat_end = race.search.steps() + race.heat_steps;
        race
    }

    pub fn steps(&self) -> u64 {
        self.search.steps()
    }

    /// Searches until `steps()` reaches `until`, and puts any better layout in `best`.
    pub fn advance(&mut self, until: u64, bound: Loss, best: &mut Layout) {
        loop {
            self.search.advance(until.min(self.heat_end), bound);
            if self.search.best_loss() < best.loss {
                *best = self.search.best();
            }
            if self.search.steps() >= until || best.loss <= bound {
                return;
            }
            self.next_entrant();
        }
    }

    fn enter_starts(&mut self) {
        self.waiting.extend(self.starts.iter().map(|start| Layout { loss: Loss::MAX, chosen: start.to_vec() }));
    }

    fn next_entrant(&mut self) {
        self.finished.push(self.search.best());
        if self.waiting.is_empty() {
            self.next_heat();
        }
        if let Some(entrant) = self.waiting.pop() {
            self.search.restart(&entrant.chosen);
        }
        self.heat_end = self.search.steps().saturating_add(self.heat_steps);
    }

    fn next_heat(&mut self) {
        if self.finished.len() == 1 {
            self.shared_steps = self.shared_steps.saturating_mul(4);
            self.enter_starts();
        }
        self.finished.sort_by_key(|layout| layout.loss);
        self.finished.truncate(self.finished.len().div_ceil(2));
        self.waiting.extend(self.finished.drain(..).rev());
        self.heat_steps = self.shared_steps / self.waiting.len() as u64;
    }
}
