//! Runs the whole search. It reduces the problem, splits it into parts, and then works in rounds on every part that
//! is not yet settled.

use rayon::prelude::*;

use super::pace::{DEFAULT_WORK, Effort, Outcome, Pace, Standing, Verdict, Watcher};
use super::presolve::reduce::Reduction;
use super::presolve::split::{Part, split};
use super::problem::{Layout, Loss, Problem};
use super::workers::Workers;

/// The reduction may always take this much work.
const REDUCTION_WORK: u64 = DEFAULT_WORK / 4;
/// The bytes that the exact searches of all parts may hold between them.
const MEMORY: usize = 192 << 20;

/// What is known of a problem before the search.
#[derive(Default)]
pub struct Hints {
    /// Sets of candidates that are worth building on. They need not be layouts.
    pub starts: Vec<Vec<u32>>,
    /// No layout loses less.
    pub bound: Loss,
}

/// Searches until it has a proof, has spent its effort, or is stopped.
pub fn solve(
    problem: &Problem,
    hints: &Hints,
    effort: Effort,
    watcher: &mut dyn Watcher,
) -> Outcome {
    let reduction = reduced(problem, watcher);
    if reduction.impossible {
        return Outcome {
            verdict: Verdict::Impossible,
            work: reduction.work,
        };
    }
    let parts = split(&reduction, &hints.starts);
    let targets_left: usize = parts
        .iter()
        .map(|part| part.problem.of_target.count())
        .sum();
    let missed = (problem.of_target.count() - targets_left) as Loss * Loss::from(problem.miss());
    let mut search = Search::new(
        &parts,
        (problem.cost(&reduction.taken) + missed) as i128,
        hints.bound,
    );
    // One core prepares while the other waits, so that work counts twice.
    search.preparation_work = 2 * (reduction.work + 8 * problem.size());
    search.run(effort, watcher);
    search.outcome(|chosen| {
        problem.trimmed(
            chosen
                .into_iter()
                .chain(reduction.taken.iter().copied())
                .collect(),
        )
    })
}

/// Past its first allowance, the reduction goes on for as long as each further share of work pays.
fn reduced<'a>(problem: &'a Problem, watcher: &mut dyn Watcher) -> Reduction<'a> {
    let mut reduction = Reduction::new(problem);
    let (mut allowance, mut pairs) = (REDUCTION_WORK, problem.serves.total() as u64);
    while reduction.advance(reduction.work + Pace::LONGEST_ROUND) && !watcher.should_stop() {
        if reduction.work >= allowance {
            let left = reduction.pairs();
            if left > pairs - pairs / 16 || allowance >= 8 * REDUCTION_WORK {
                break;
            }
            (allowance, pairs) = (allowance + REDUCTION_WORK, left);
        }
    }
    reduction
}

pub(super) struct Search<'a> {
    parts: Vec<Workers<'a>>,
    /// What is added to the losses of the parts to give that of the whole.
    offset: i128,
    known_bound: Loss,
    pub preparation_work: u64,
}

impl<'a> Search<'a> {
    pub fn new(parts: &'a [Part], offset: i128, known_bound: Loss) -> Self {
        Self {
            parts: parts.iter().map(Workers::new).collect(),
            offset,
            known_bound,
            preparation_work: 0,
        }
    }

    fn work(&self) -> u64 {
        self.preparation_work + self.parts.iter().map(|workers| workers.work).sum::<u64>()
    }

    fn standing(&self) -> Standing {
        let whole = |parts: Loss| parts.saturating_add_signed(self.offset);
        Standing {
            best: self
                .parts
                .iter()
                .map(Workers::loss)
                .sum::<Option<Loss>>()
                .map(whole),
            bound: whole(self.parts.iter().map(|workers| workers.bound).sum())
                .max(self.known_bound),
        }
    }

    fn is_impossible(&self) -> bool {
        self.parts.iter().any(Workers::is_impossible)
    }

    pub fn run(&mut self, effort: Effort, watcher: &mut dyn Watcher) {
        let size = self
            .parts
            .iter()
            .map(|workers| workers.problem().size())
            .sum();
        let mut pace = Pace::new(effort.for_size(size), self.work());
        while !self.is_impossible() {
            let is_proving = self
                .parts
                .iter()
                .all(|workers| workers.is_settled() || workers.is_near_a_proof());
            let Some(work) = pace.next_round(self.work(), self.standing(), is_proving, watcher)
            else {
                return;
            };
            let mut open: Vec<&mut Workers> = self
                .parts
                .iter_mut()
                .filter(|workers| !workers.is_settled())
                .collect();
            let total: u64 = open.iter().map(|workers| workers.problem().size()).sum();
            let threaded = work >= Pace::THREADED_WORK;
            let run = |workers: &mut &mut Workers| {
                let share = workers.problem().size() as f64 / total as f64;
                workers.round(
                    (work as f64 * share) as u64 + 1,
                    (MEMORY as f64 * share) as usize,
                    threaded,
                );
            };
            if threaded {
                open.par_iter_mut().for_each(run)
            } else {
                open.iter_mut().for_each(run)
            }
        }
    }

    /// `complete` makes a layout of the whole problem from the candidates that the parts chose.
    pub fn outcome(&self, complete: impl FnOnce(Vec<u32>) -> Layout) -> Outcome {
        let Standing { best, bound } = self.standing();
        let verdict = match best {
            _ if self.is_impossible() => Verdict::Impossible,
            Some(_) => Verdict::Found {
                layout: complete(self.parts.iter().flat_map(Workers::chosen).collect()),
                bound,
            },
            None => Verdict::Unknown,
        };
        Outcome {
            verdict,
            work: self.work(),
        }
    }
}
