//! The search for a cover whose pieces form one network, together with the old pieces that have
//! wires.
//!
//! The best cover without wires gives the bound. `join` adds relays between its groups, `annealing`
//! improves on that layout, and for a small job `exact` settles the question.

mod annealing;
mod exact;
mod feasibility;
mod join;
mod network;
mod wiring;

use super::costs;
use super::model::Catalogue;
use super::solution::Obstacle;
use crate::engine::grid::{Budget, Budgeted};
use crate::engine::solve::{
    self, Candidates, Effort, Hints, Layout, Loss, MappedWatcher, Outcome, Problem, Standing,
    Verdict, Watcher, race,
};
use annealing::LinkedAnnealing;
use feasibility::Feasibility;
use wiring::Wiring;

/// The annealing gets the whole effort once for each this many pieces.
const PIECES_PER_EFFORT: u64 = 32;
// For that, the number of pieces is clamped to these limits.
const MIN_PIECES_COUNTED: u64 = 8;
const MAX_PIECES_COUNTED: u64 = 128;

pub struct Linked<'a> {
    wiring: Wiring<'a>,
    feasibility: Feasibility,
}

impl<'a> Linked<'a> {
    /// `entries` holds the entry of each of the problem's candidates.
    pub fn new(
        catalogue: Catalogue<'a>,
        entries: &'a [u32],
        problem: &Problem,
        budget: &Budget,
    ) -> Budgeted<Self> {
        let wiring = Wiring::new(catalogue, entries, budget)?;
        let feasibility = Feasibility::new(&wiring, problem, budget)?;
        Ok(Self {
            wiring,
            feasibility,
        })
    }

    /// Whether the problem has every allowed site, so that a proof about it holds for the job.
    fn has_all_sites(&self) -> bool {
        !self.wiring.catalogue.sites.lacks_relays
    }

    /// A proof that there is no layout, if no network of sites could do the job.
    pub fn obstacle(&self) -> Option<Obstacle> {
        let Feasibility {
            unserved_targets,
            unlinked_pieces,
            ..
        } = &self.feasibility;
        if !self.has_all_sites() || (unserved_targets.is_empty() && unlinked_pieces.is_empty()) {
            return None;
        }
        Some(Obstacle::Unlinkable {
            targets: unserved_targets.clone(),
            old_pieces: unlinked_pieces.clone(),
        })
    }

    pub fn search(
        &self,
        problem: &Problem,
        hints: &Hints,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Outcome {
        let unlinked_effort = Effort {
            grows: false,
            ..effort.bounded().scaled(1, 2)
        };
        let only_bound = &mut MappedWatcher(watcher, |standing| Standing {
            best: None,
            ..standing
        });
        let Outcome { verdict, mut work } =
            solve::solve(problem, hints, unlinked_effort, only_bound);
        let (cover, bound) = match verdict {
            Verdict::Found { layout, bound } => (Some(layout.chosen), bound),
            Verdict::Unknown => (None, hints.bound),
            Verdict::Impossible => return Outcome { verdict, work },
        };
        let mut joined =
            cover.and_then(|cover| join::join(&self.wiring, problem, cover, &mut work));
        // A cover cannot be joined if it has pieces in several networks of sites.
        let mut networks = self.feasibility.viable_networks.iter();
        while joined.is_none()
            && let Some(network) = networks.next()
        {
            let problem_within = within(problem, network);
            let watcher = &mut MappedWatcher(watcher, |_| Standing { best: None, bound });
            let effort = unlinked_effort.scaled(1, 8);
            let outcome = solve::solve(&problem_within, &Hints::default(), effort, watcher);
            work += outcome.work;
            if let Verdict::Found { layout, .. } = outcome.verdict {
                joined = join::join(&self.wiring, problem, layout.chosen, &mut work);
            }
        }
        let unit = problem.costs.iter().copied().min().unwrap_or(1);
        let mut outcome = self.improve(problem, joined, bound, unit, effort.after(work), watcher);
        outcome.work += work;
        outcome
    }

    /// Improves on the layout that is first in `hints.starts`, where costs differ by as little as
    /// 1.
    pub fn refine(
        &self,
        problem: &Problem,
        hints: &Hints,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Outcome {
        let start = hints.starts.first().cloned();
        self.improve(problem, start, hints.bound, 1, effort.scaled(1, 2), watcher)
    }

    /// `unit` is the rise in cost that the annealing's temperatures are measured in.
    fn improve(
        &self,
        problem: &Problem,
        start: Option<Vec<u32>>,
        mut bound: Loss,
        unit: u64,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Outcome {
        let mut best = match start {
            Some(chosen) => Layout {
                loss: problem.cost(&chosen),
                chosen,
            },
            None => Layout::to_beat(Loss::MAX),
        };
        // A short exact search settles a tiny job at once. A longer one follows the annealing, when
        // there is a good layout to beat.
        let allowance = effort.bounded().work.min(10 * solve::DEFAULT_WORK);
        let mut work = self.prove(problem, &mut best, &mut bound, allowance / 200);
        if best.loss > bound && best.loss < Loss::MAX {
            let outcome = self.anneal(problem, &best, bound, unit, effort, watcher);
            work += outcome.work;
            if let Verdict::Found { layout, .. } = outcome.verdict {
                best = layout;
            }
        }
        if !watcher.should_stop() {
            work += self.prove(problem, &mut best, &mut bound, allowance / 10);
        }
        let verdict = match (best.loss, bound) {
            (Loss::MAX, Loss::MAX) => Verdict::Impossible,
            (Loss::MAX, _) => Verdict::Unknown,
            _ => Verdict::Found {
                layout: best,
                bound,
            },
        };
        Outcome { verdict, work }
    }

    /// Runs the exact search, and raises `bound` if that search finishes. Returns its work.
    fn prove(&self, problem: &Problem, best: &mut Layout, bound: &mut Loss, allowance: u64) -> u64 {
        let mut work = 0;
        if best.loss > *bound
            && exact::search(&self.wiring, problem, best, allowance, &mut work)
            && self.has_all_sites()
        {
            *bound = best.loss;
        }
        work
    }

    fn anneal(
        &self,
        problem: &Problem,
        start: &Layout,
        bound: Loss,
        unit: u64,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Outcome {
        let most_pieces = if effort.grows {
            MAX_PIECES_COUNTED
        } else {
            PIECES_PER_EFFORT
        };
        let pieces = (start.chosen.len() as u64).clamp(MIN_PIECES_COUNTED, most_pieces);
        let mut effort = effort.scaled(pieces, PIECES_PER_EFFORT);
        let slowdown = 1 + solve::cache_miss(problem.size()) / costs::LINKED_WORK_PER_MISS;
        effort.work = effort.limit(0) / slowdown;
        let cooling_work = effort.bounded().work / 2;
        // A cooling finds its best layout near its end, so it is not stopped early.
        effort.stops_early = false;
        let make = |worker| {
            LinkedAnnealing::new(
                &self.wiring,
                problem,
                &start.chosen,
                unit,
                cooling_work,
                worker,
            )
        };
        race(make, bound, effort, watcher)
    }
}

/// The problem in which only the candidates among the terminals `members` serve anything.
fn within(problem: &Problem, members: &[u32]) -> Problem {
    let mut serves: Vec<&[u32]> = vec![&[]; problem.costs.len()];
    for &member in members {
        if let Some(demands) = serves.get_mut(member as usize) {
            *demands = problem.serves.get(member);
        }
    }
    let candidates = Candidates {
        costs: problem.costs.clone(),
        uses: problem.uses.clone(),
        serves: serves
            .iter()
            .map(|demands| demands.iter().copied())
            .collect(),
    };
    Problem::new(candidates, problem.needs.clone(), None)
}
