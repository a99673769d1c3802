//! The search for a cover whose pieces, with the old ones that have wires, form one network.
//!
//! The best cover without wires gives the bound. Relays `join` its groups, `annealing` then improves on that, and for a
//! small job `exact` settles the question.

mod annealing;
mod exact;
mod join;
mod network;
mod wiring;

use super::model::Catalogue;
use super::solution::Obstacle;
use crate::engine::grid::{Area, Budget, Budgeted, networks};
use crate::engine::solve::{
    self, Candidates, Effort, Hints, Layout, Loss, MappedWatcher, Outcome, Problem, Standing,
    Verdict, Watcher, race,
};
use annealing::Annealing;
use wiring::Wiring;

/// How many of the networks of sites that could do the job are tried for a first layout.
const MAX_HOMES: usize = 4;
/// The annealing gets the default work for every so many pieces, within these limits.
const PIECES_PER_EFFORT: u64 = 32;
const PIECES_COUNTED: std::ops::RangeInclusive<u64> = 8..=128;

pub struct Linked<'a> {
    wiring: Wiring<'a>,
    /// If every site held a piece, those networks that would hold all the old pieces and meet every demand.
    homes: Vec<Vec<u32>>,
    /// What the best of the networks leaves out, where there is no home.
    stranded: (Vec<Area>, Vec<Area>),
}

impl<'a> Linked<'a> {
    /// `entries` tells what each candidate of the problem is.
    pub fn new(
        catalogue: Catalogue<'a>,
        entries: &'a [u32],
        problem: &Problem,
        budget: &Budget,
    ) -> Budgeted<Self> {
        let wiring = Wiring::new(catalogue, entries, budget)?;
        let (count, demands) = (entries.len() as u32, catalogue.demands);
        let mut all = networks(&wiring.terminals, budget)?;
        let mut served = vec![0; problem.needs.len()];
        // How many old pieces a network holds, and the demands that it could meet.
        let mut tally = |members: &[u32]| {
            let pairs = || {
                members
                    .iter()
                    .filter(|&&member| member < count)
                    .flat_map(|&member| problem.serves.get(member))
            };
            let meets = |&&demand: &&u32| {
                served[demand as usize] += 1;
                served[demand as usize] == problem.needs[demand as usize]
            };
            let met: Vec<u32> = pairs().filter(meets).copied().collect();
            pairs().for_each(|&demand| served[demand as usize] = 0);
            (
                members.iter().filter(|&&member| member >= count).count(),
                met,
            )
        };
        let mut score = |members: &[u32]| {
            let (old, met) = tally(members);
            (old, met.len())
        };
        all.sort_by_cached_key(|members| std::cmp::Reverse((score(members), members.len())));
        let whole = (wiring.old_pieces.len(), problem.needs.len());
        let homes: Vec<Vec<u32>> = all
            .iter()
            .take(MAX_HOMES)
            .filter(|members| score(members) == whole)
            .cloned()
            .collect();
        let mut stranded = (Vec::new(), Vec::new());
        if homes.is_empty() {
            let mut best = all.into_iter().next().unwrap_or_default();
            let mut met = tally(&best).1;
            met.sort_unstable();
            best.sort_unstable();
            let unmet = problem
                .served_by
                .indices()
                .filter(|demand| met.binary_search(demand).is_err());
            stranded.0 = unmet.map(|demand| demands.area(demand)).collect();
            stranded.0.sort_by_key(|area| area.low);
            stranded.0.dedup();
            stranded.1 = (count..)
                .zip(&wiring.old_pieces)
                .filter(|(old, _)| best.binary_search(old).is_err())
                .map(|old| *old.1)
                .collect();
            stranded.1.sort_by_key(|area| area.low);
        }
        Ok(Self {
            wiring,
            homes,
            stranded,
        })
    }

    fn is_whole(&self) -> bool {
        !self.wiring.catalogue.sites.lacks_relays
    }

    /// A proof that there is no layout, where no network of sites could do the job.
    pub fn obstacle(&self) -> Option<Obstacle> {
        let (targets, old_pieces) = self.stranded.clone();
        (self.is_whole() && !(targets.is_empty() && old_pieces.is_empty())).then_some(
            Obstacle::Unlinkable {
                targets,
                old_pieces,
            },
        )
    }

    pub fn search(
        &self,
        problem: &Problem,
        hints: &Hints,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Outcome {
        let unlinked = Effort {
            grows: false,
            ..effort.bounded().scaled(1, 2)
        };
        let hide_layout = |standing| Standing {
            best: None,
            ..standing
        };
        let Outcome { verdict, mut work } = solve::solve(
            problem,
            hints,
            unlinked,
            &mut MappedWatcher(watcher, hide_layout),
        );
        let (cover, bound) = match verdict {
            Verdict::Found { layout, bound } => (Some(layout.chosen), bound),
            Verdict::Unknown => (None, hints.bound),
            Verdict::Impossible => return Outcome { verdict, work },
        };
        let mut layout =
            cover.and_then(|cover| join::join(&self.wiring, problem, cover, &mut work));
        for home in &self.homes {
            if layout.is_none() {
                let watcher = &mut MappedWatcher(watcher, |_| Standing { best: None, bound });
                let outcome = solve::solve(
                    &within(problem, home),
                    &Hints::default(),
                    unlinked.scaled(1, 8),
                    watcher,
                );
                work += outcome.work;
                if let Verdict::Found { layout: cover, .. } = outcome.verdict {
                    layout = join::join(&self.wiring, problem, cover.chosen, &mut work);
                }
            }
        }
        let unit = problem.costs.iter().copied().min().unwrap_or(1);
        let outcome = self.improve(problem, layout, bound, unit, effort, watcher);
        Outcome {
            work: outcome.work + work,
            ..outcome
        }
    }

    /// Improves on the first of `hints.starts`, which is a layout, where costs differ by as little as 1.
    pub fn refine(
        &self,
        problem: &Problem,
        hints: &Hints,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Outcome {
        self.improve(
            problem,
            hints.starts.first().cloned(),
            hints.bound,
            1,
            effort.scaled(1, 2),
            watcher,
        )
    }

    /// `unit` is the rise in cost that the annealing's temperatures are measured in.
    fn improve(
        &self,
        problem: &Problem,
        start: Option<Vec<u32>>,
        bound: Loss,
        unit: u64,
        effort: Effort,
        watcher: &mut dyn Watcher,
    ) -> Outcome {
        let mut best = Layout {
            loss: start
                .as_ref()
                .map_or(Loss::MAX, |start| problem.cost(start)),
            chosen: start.unwrap_or_default(),
        };
        let (mut bound, mut work) = (bound, 0);
        let mut prove = |best: &mut Layout, bound: &mut Loss, allowance: u64| {
            if best.loss > *bound
                && exact::search(&self.wiring, problem, best, allowance, &mut work)
                && self.is_whole()
            {
                *bound = best.loss;
            }
        };
        // A short try settles a tiny job at once, and a longer one follows when there is a good layout to beat.
        let allowance = effort.bounded().work.min(10 * solve::DEFAULT_WORK);
        prove(&mut best, &mut bound, allowance / 200);
        let mut annealing_work = 0;
        if best.loss > bound && best.loss < Loss::MAX {
            let most = if effort.grows {
                *PIECES_COUNTED.end()
            } else {
                PIECES_PER_EFFORT
            };
            let effort = effort.scaled(
                (best.chosen.len() as u64).clamp(*PIECES_COUNTED.start(), most),
                PIECES_PER_EFFORT,
            );
            let cooling_work = effort.bounded().work / 2;
            let make =
                |worker| Annealing::new(&self.wiring, problem, &best, unit, cooling_work, worker);
            // A cooling finds its best layout near its end, so it is not stopped early.
            let outcome = race(
                make,
                bound,
                Effort {
                    stops_early: false,
                    ..effort
                },
                watcher,
            );
            annealing_work = outcome.work;
            if let Verdict::Found { layout, .. } = outcome.verdict {
                best = layout;
            }
        }
        if !watcher.should_stop() {
            prove(&mut best, &mut bound, allowance / 10);
        }
        let verdict = match (best.loss, bound) {
            (Loss::MAX, Loss::MAX) => Verdict::Impossible,
            (Loss::MAX, _) => Verdict::Unknown,
            _ => Verdict::Found {
                layout: best,
                bound,
            },
        };
        Outcome {
            verdict,
            work: work + annealing_work,
        }
    }
}

/// The problem in which only the members of one network serve anything.
fn within(problem: &Problem, members: &[u32]) -> Problem {
    let mut is_member = vec![false; problem.costs.len()];
    members
        .iter()
        .filter(|&&member| (member as usize) < problem.costs.len())
        .for_each(|&member| is_member[member as usize] = true);
    let serves = problem
        .serves
        .iter()
        .zip(is_member)
        .map(|(serves, is_member)| serves.iter().copied().filter(move |_| is_member));
    let candidates = Candidates {
        costs: problem.costs.clone(),
        uses: problem.uses.clone(),
        serves: serves.collect(),
    };
    Problem::new(candidates, problem.needs.clone(), None)
}
