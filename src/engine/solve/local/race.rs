//! Runs two local searches side by side, for a problem that has no prover.
//!
//! The searches share nothing, and are compared only between rounds. So the number of cores cannot
//! change the result.

use super::LocalSearch;
use crate::engine::solve::pace::{Effort, Outcome, Pace, Standing, Verdict, Watcher};
use crate::engine::solve::problem::Loss;

/// `make` is given the number of the worker, 0 or 1. No layout loses less than `bound`.
pub fn race<S: LocalSearch>(
    make: impl Fn(u64) -> S + Sync,
    bound: Loss,
    effort: Effort,
    watcher: &mut dyn Watcher,
) -> Outcome {
    let (mut first, mut second) = rayon::join(|| make(0), || make(1));
    let mut pace = Pace::new(effort, first.work() + second.work());
    loop {
        let leader = if second.best_loss() < first.best_loss() {
            &second
        } else {
            &first
        };
        let best = Some(leader.best_loss()).filter(|&loss| loss < Loss::MAX);
        let work = first.work() + second.work();
        let Some(round) = pace.next_round(work, Standing { best, bound }, false, watcher) else {
            let verdict = match best {
                Some(_) => Verdict::Found {
                    layout: leader.best(),
                    bound,
                },
                None => Verdict::Unknown,
            };
            return Outcome { verdict, work };
        };
        let run = |search: &mut S| search.advance(search.work() + round, bound);
        rayon::join(|| run(&mut first), || run(&mut second));
    }
}
