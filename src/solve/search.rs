//! Runs the whole search. It reduces the problem, splits it into parts, and then works in rounds on every part that
//! is not yet settled.

use rayon::prelude::*;

use super::presolve::reduce::Reduction;
use super::presolve::split::split;
use super::problem::{Layout, Loss, Problem};
use super::workers::Workers;

/// The default effort takes about a second on two cores.
pub const DEFAULT_STEPS: u64 = 2_000_000_000;

const REDUCTION_WORK: u64 = DEFAULT_STEPS / 4;
/// Rounds start short, so that an easy problem ends at once, and grow to a length that still lets a stop feel prompt.
const FIRST_ROUND: u64 = 10_000;
const LONGEST_ROUND: u64 = 25_000_000;
/// Less work than this is not worth waking threads for.
const THREADED_WORK: u64 = 500_000;
/// The bytes that the exact searches of all parts may hold between them.
const MEMORY: usize = 192 << 20;

/// How a search stands between two rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    pub best: Option<Loss>,
    pub bound: Loss,
}

/// A watcher is called on the caller's thread, a few dozen times a second.
pub trait Watcher {
    fn should_stop(&mut self) -> bool;
    fn report(&mut self, standing: Standing);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No layout loses less than `bound`, so this one is optimal if it loses just that.
    Found {
        layout: Layout,
        bound: Loss,
    },
    Impossible,
    /// The search ended with neither a layout nor a proof that there is none.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub steps: u64,
}

/// Searches until it has a proof, has done about `budget` work, or is stopped. Each of `starts` is a set of
/// candidates worth building on; it need not be a layout.
pub fn solve(problem: &Problem, starts: &[Vec<u32>], budget: u64, watcher: &mut dyn Watcher) -> Outcome {
    let mut reduction = Reduction::new(problem);
    while reduction.advance(reduction.work + LONGEST_ROUND) && reduction.work < REDUCTION_WORK {
        if watcher.should_stop() {
            break;
        }
    }
    if reduction.impossible {
        return Outcome { verdict: Verdict::Impossible, steps: reduction.work };
    }
    let parts = split(&reduction, starts);
    let targets_left: usize = parts.iter().map(|part| part.problem.of_target.count()).sum();
    let mut search = Search {
        parts: parts.iter().map(Workers::new).collect(),
        certain_loss: problem.cost(&reduction.taken) + (problem.of_target.count() - targets_left) as Loss,
        // One core prepares while the other waits, so that work counts twice.
        preparation_work: 2 * (reduction.work + 8 * problem.size()),
    };
    search.run(budget, watcher);
    let standing = search.standing();
    let verdict = if search.parts.iter().any(Workers::is_impossible) {
        Verdict::Impossible
    } else if standing.best.is_some() {
        let chosen = search.parts.iter().flat_map(Workers::chosen).chain(reduction.taken).collect();
        Verdict::Found { layout: problem.trimmed(chosen), bound: standing.bound }
    } else {
        Verdict::Unknown
    };
    Outcome { verdict, steps: search.work() }
}

struct Search<'a> {
    parts: Vec<Workers<'a>>,
    /// The loss outside the parts, which the reduction showed that every best layout has.
    certain_loss: Loss,
    preparation_work: u64,
}

impl Search<'_> {
    fn work(&self) -> u64 {
        self.preparation_work + self.parts.iter().map(|workers| workers.work).sum::<u64>()
    }

    fn standing(&self) -> Standing {
        Standing {
            best: self.parts.iter().map(Workers::loss).sum::<Option<Loss>>().map(|loss| loss + self.certain_loss),
            bound: self.parts.iter().map(|workers| workers.bound).sum::<Loss>() + self.certain_loss,
        }
    }

    fn run(&mut self, budget: u64, watcher: &mut dyn Watcher) {
        // However long a large problem took to prepare, half the budget is left for improving on the greedy layout.
        let budget = budget.max(self.work() + budget / 2);
        let mut round = FIRST_ROUND;
        while self.work() < budget && !self.parts.iter().any(Workers::is_impossible) {
            watcher.report(self.standing());
            let work = round.min((budget - self.work()).div_ceil(2).max(FIRST_ROUND));
            let mut open: Vec<&mut Workers> = self.parts.iter_mut().filter(|workers| !workers.is_settled()).collect();
            if open.is_empty() || watcher.should_stop() {
                return;
            }
            let total: u64 = open.iter().map(|workers| workers.problem().size()).sum();
            let threaded = work >= THREADED_WORK;
            let run = |workers: &mut &mut Workers| {
                let share = workers.problem().size() as f64 / total as f64;
                workers.round((work as f64 * share) as u64 + 1, (MEMORY as f64 * share) as usize, threaded);
            };
            if threaded {
                open.par_iter_mut().for_each(run)
            } else {
                open.iter_mut().for_each(run)
            }
            round = (2 * round).min(LONGEST_ROUND);
        }
    }
}
