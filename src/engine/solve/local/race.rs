//! Runs two local searches side by side, for a problem that has no prover. They share nothing but the best loss, and
//! that only between rounds, so the number of cores cannot change the result.

use crate::engine::solve::pace::{Effort, Outcome, Pace, Standing, Verdict, Watcher};
use crate::engine::solve::problem::{Layout, Loss};

pub trait Racer: Send {
    /// Searches until `work()` reaches `until`, or its loss is down to `bound`.
    fn advance(&mut self, until: u64, bound: Loss);
    fn work(&self) -> u64;
    /// Its loss is `Loss::MAX` until a layout is found.
    fn best(&self) -> &Layout;
}

/// `make` is given the number of the worker, 0 or 1. No layout loses less than `bound`.
pub fn race<R: Racer>(
    make: impl Fn(u64) -> R + Sync,
    bound: Loss,
    effort: Effort,
    watcher: &mut dyn Watcher,
) -> Outcome {
    let (mut first, mut second) = rayon::join(|| make(0), || make(1));
    let mut pace = Pace::new(effort, first.work() + second.work());
    loop {
        let best = if second.best().loss < first.best().loss {
            second.best()
        } else {
            first.best()
        };
        let standing = Standing {
            best: Some(best.loss).filter(|&loss| loss < Loss::MAX),
            bound,
        };
        let work = first.work() + second.work();
        let Some(round) = pace.next_round(work, standing, false, watcher) else {
            let verdict = standing.best.map_or(Verdict::Unknown, |_| Verdict::Found {
                layout: best.clone(),
                bound,
            });
            return Outcome { verdict, work };
        };
        let run = |racer: &mut R| racer.advance(racer.work() + round, bound);
        rayon::join(|| run(&mut first), || run(&mut second));
    }
}
