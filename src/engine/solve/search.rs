//! Runs the whole search. The problem is reduced and split into subproblems, and then every
//! subproblem that is not yet settled gets a share of each round.

use rayon::prelude::*;

use super::costs;
use super::pace::{DEFAULT_WORK, Effort, Outcome, Pace, Standing, Verdict, Watcher};
use super::portfolio::Portfolio;
use super::presolve::reduce::Reduction;
use super::presolve::split::{Subproblem, split};
use super::problem::{Layout, Loss, Problem};

/// The reduction is granted work in shares of this size.
const REDUCTION_SHARE: u64 = DEFAULT_WORK / 4;
const MAX_REDUCTION_WORK: u64 = 8 * REDUCTION_SHARE;
/// The bytes that the exact searches of all subproblems may hold together.
const MEMORY: usize = 192 << 20;

/// What is known of a problem before the search.
#[derive(Default)]
pub struct Hints {
    /// Sets of candidates that are worth building on. They need not be layouts.
    pub starts: Vec<Vec<u32>>,
    /// A lower bound on the loss of every layout.
    pub bound: Loss,
}

/// Searches until there is a proof, the effort is spent, or the watcher says to stop.
pub fn solve(
    problem: &Problem,
    hints: &Hints,
    effort: Effort,
    watcher: &mut dyn Watcher,
) -> Outcome {
    let reduction = reduced(problem, effort, watcher);
    if reduction.is_impossible {
        return Outcome {
            verdict: Verdict::Impossible,
            work: reduction.work,
        };
    }
    let subproblems = split(&reduction, &hints.starts);
    let targets_left: usize = subproblems
        .iter()
        .map(|sub| sub.problem.of_target.count())
        .sum();
    let targets_missed = (problem.of_target.count() - targets_left) as Loss;
    let settled_loss = problem.cost(&reduction.taken) + targets_missed * Loss::from(problem.miss());
    let mut scheduler = Scheduler::new(&subproblems, settled_loss as i128, hints.bound);
    // One core prepares while the other waits, so that work counts twice.
    scheduler.preparation_work = 2 * (reduction.work + costs::SPLITTING_PASSES * problem.size());
    scheduler.run(effort, watcher);
    scheduler.outcome(|mut chosen| {
        chosen.extend(&reduction.taken);
        problem.trimmed(chosen)
    })
}

/// Reduces a problem for as long as each share of work removes a sixteenth of the pairs.
fn reduced<'a>(problem: &'a Problem, effort: Effort, watcher: &mut dyn Watcher) -> Reduction<'a> {
    let most_work = MAX_REDUCTION_WORK.min(effort.cap / 3);
    let mut reduction = Reduction::new(problem);
    let mut granted = REDUCTION_SHARE;
    let mut pairs = problem.serves.total() as u64;
    while reduction.advance(reduction.work + Pace::LONGEST_ROUND) && !watcher.should_stop() {
        if reduction.work >= granted {
            let pairs_left = reduction.pairs();
            if pairs_left > pairs - pairs / 16 || granted >= most_work {
                break;
            }
            granted += REDUCTION_SHARE;
            pairs = pairs_left;
        }
    }
    reduction
}

/// Shares each round's work among the subproblems, and adds up their results.
pub(super) struct Scheduler<'a> {
    portfolios: Vec<Portfolio<'a>>,
    /// The loss of the whole problem, less the sum of the subproblems' losses.
    offset: i128,
    known_bound: Loss,
    pub preparation_work: u64,
}

impl<'a> Scheduler<'a> {
    pub fn new(subproblems: &'a [Subproblem], offset: i128, known_bound: Loss) -> Self {
        Self {
            portfolios: subproblems.iter().map(Portfolio::new).collect(),
            offset,
            known_bound,
            preparation_work: 0,
        }
    }

    fn work(&self) -> u64 {
        let works = self.portfolios.iter().map(|portfolio| portfolio.work);
        self.preparation_work + works.sum::<u64>()
    }

    fn standing(&self) -> Standing {
        let of_whole = |sum: Loss| sum.saturating_add_signed(self.offset);
        let best: Option<Loss> = self.portfolios.iter().map(Portfolio::loss).sum();
        let bound = self
            .portfolios
            .iter()
            .map(|portfolio| portfolio.bound)
            .sum();
        Standing {
            best: best.map(of_whole),
            bound: of_whole(bound).max(self.known_bound),
        }
    }

    fn is_impossible(&self) -> bool {
        self.portfolios.iter().any(Portfolio::is_impossible)
    }

    fn is_proving(&self) -> bool {
        self.portfolios
            .iter()
            .all(|portfolio| portfolio.is_settled() || portfolio.is_near_a_proof())
    }

    pub fn run(&mut self, effort: Effort, watcher: &mut dyn Watcher) {
        let sizes = self
            .portfolios
            .iter()
            .map(|portfolio| portfolio.problem().size());
        let mut pace = Pace::new(effort.for_size(sizes.sum()), self.work());
        while !self.is_impossible()
            && let Some(work) =
                pace.next_round(self.work(), self.standing(), self.is_proving(), watcher)
        {
            self.round(work);
        }
    }

    /// Shares `work` and the memory among the unsettled subproblems, by their sizes.
    fn round(&mut self, work: u64) {
        let mut open: Vec<&mut Portfolio> = self
            .portfolios
            .iter_mut()
            .filter(|portfolio| !portfolio.is_settled())
            .collect();
        let total_size: u64 = open
            .iter()
            .map(|portfolio| portfolio.problem().size())
            .sum();
        let threaded = work >= Pace::THREADED_WORK;
        let run = |portfolio: &mut &mut Portfolio| {
            let share = portfolio.problem().size() as f64 / total_size as f64;
            let own_work = (work as f64 * share) as u64 + 1;
            let own_memory = (MEMORY as f64 * share) as usize;
            portfolio.round(own_work, own_memory, threaded);
        };
        if threaded {
            open.par_iter_mut().for_each(run)
        } else {
            open.iter_mut().for_each(run)
        }
    }

    /// `complete` makes a layout of the whole problem from the subproblems' chosen candidates.
    pub fn outcome(&self, complete: impl FnOnce(Vec<u32>) -> Layout) -> Outcome {
        let Standing { best, bound } = self.standing();
        let verdict = if self.is_impossible() {
            Verdict::Impossible
        } else if best.is_some() {
            let chosen = self.portfolios.iter().flat_map(Portfolio::chosen).collect();
            Verdict::Found {
                layout: complete(chosen),
                bound,
            }
        } else {
            Verdict::Unknown
        };
        Outcome {
            verdict,
            work: self.work(),
        }
    }
}
