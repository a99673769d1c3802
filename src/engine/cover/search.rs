//! Runs the methods for a job: first for the best layout, and then for the most preferred of the
//! best layouts.

use super::bounds::{area_bound, most_served_anywhere};
use super::conflicts::TableError;
use super::linked::Linked;
use super::method::Method;
use super::model::{Catalogue, Goal};
use super::plan::{Plan, Size, Unplanned};
use super::sliding::{self, SlidingJob};
use super::solution::{Finding, Obstacle, Solution};
use super::starts::starts;
use super::table::{Table, candidates_of, entries_of};
use crate::engine::grid::{Board, Budget, Task};
use crate::engine::solve::{
    self, Candidates, DEFAULT_WORK, Effort, Hints, Layout, Loss, MappedWatcher, Outcome, Packing,
    Problem, Quota, Standing, Verdict, Watcher,
};

/// A search is shared by two cores, so two units of its work count as one of the run's.
const WORK_PER_UNIT: u64 = 2;

/// Searches, and charges the run for the search unless the scene asked for its effort.
pub fn search(
    plan: &Plan,
    board: &Board,
    effort: Effort,
    watcher: &mut dyn Watcher,
    budget: &Budget,
) -> Result<Finding, Unplanned> {
    search_by(Method::for_plan(plan), plan, board, effort, watcher, budget)
}

pub fn search_by(
    method: Method,
    plan: &Plan,
    board: &Board,
    effort: Effort,
    watcher: &mut dyn Watcher,
    budget: &Budget,
) -> Result<Finding, Unplanned> {
    if plan.job.goal == Goal::All && !plan.supply.short.is_empty() {
        budget.spend(plan.charge(0), Task::Covering)?;
        let targets = plan.areas(&plan.supply.short);
        return Ok(Finding::Impossible(if plan.sites.is_barren {
            Obstacle::NoSite(targets)
        } else {
            Obstacle::OutOfReach(targets)
        }));
    }
    let mut solver = JobSolver {
        plan,
        catalogue: plan.catalogue(board),
        effort,
        watcher,
        work: 0,
        pairs: 0,
    };
    let finding = solver.run(method).map_err(|error| match error {
        TableError::TooManyPairs(pairs) => Unplanned::TooLarge(Size {
            pairs: Some(pairs),
            is_slow_to_cast: false,
            ..plan.size()
        }),
        TableError::Casting(over) => plan.overrun(over, budget),
    })?;
    budget.spend(plan.charge(solver.pairs), Task::Covering)?;
    if effort.stops_early {
        let charge = solver.work.min(DEFAULT_WORK) / WORK_PER_UNIT;
        budget.spend(charge, Task::Searching)?;
    }
    Ok(finding)
}

/// Unless a comment says otherwise, a layout here lists entries of the catalogue.
struct JobSolver<'a> {
    plan: &'a Plan,
    catalogue: Catalogue<'a>,
    effort: Effort,
    watcher: &'a mut dyn Watcher,
    /// The work of all searches so far.
    work: u64,
    /// The number of pairs in the table, once it is built.
    pairs: u64,
}

impl<'a> JobSolver<'a> {
    fn run(&mut self, method: Method) -> Result<Finding, TableError> {
        let plan = self.plan;
        if plan.job.goal == Goal::Pack {
            return Ok(self.pack(self.table()?));
        }
        let mut starts = starts(self.catalogue, &plan.sample, &plan.casting)?;
        let mut slid = None;
        if method != Method::Table {
            if let Verdict::Found { layout, bound } = self.slide(method, &starts) {
                if method == Method::Sliding || layout.loss == bound || self.watcher.should_stop() {
                    return Ok(self.finish_sliding(layout, bound));
                }
                starts.insert(0, layout.chosen.clone());
                slid = Some((layout, bound));
            } else if !plan.has_room_for_table() {
                return Ok(Finding::Unknown);
            }
        }
        match (self.table(), slid) {
            (Ok(table), slid) => self.cover(table, &starts, slid.map(|(layout, _)| layout)),
            (Err(_), Some((layout, bound))) => Ok(self.finish_sliding(layout, bound)),
            // The sample made the table look smaller than it is.
            (Err(TableError::TooManyPairs(_)), None)
                if method == Method::Table && plan.has_room_to_slide() =>
            {
                self.run(Method::Sliding)
            }
            (Err(error), None) => Err(error),
        }
    }

    fn table(&self) -> Result<Table, TableError> {
        Table::new(self.catalogue, self.plan.most_pairs(), &self.plan.casting)
    }

    /// The effort that is left after the preparation and the searches so far.
    fn effort_left(&self) -> Effort {
        let preparation = self.plan.preparation_work(self.pairs);
        self.effort.after(preparation.saturating_add(self.work))
    }

    /// The effort for the best layout, which must leave time to find the most preferred layout.
    fn first_effort(&self) -> Effort {
        let effort = self.effort_left();
        if self.catalogue.preferred.is_some() {
            effort.bounded().after(effort.cap / 3)
        } else {
            effort
        }
    }

    /// Whether to search again after the first effort, given the layout's `unpreferred` cells. A
    /// second search lowers their number, or uses up the time that is left.
    fn searches_again(&self, unpreferred: u64, layout: &Layout, bound: Loss) -> bool {
        unpreferred > 0 || (layout.loss > bound && self.first_effort().work < self.effort.work)
    }

    /// Counts the work of a search, and returns its verdict.
    fn verdict(&mut self, outcome: Outcome) -> Verdict {
        self.work = self.work.saturating_add(outcome.work);
        outcome.verdict
    }

    fn sliding_job<'b>(&self, starts: &'b [Vec<u32>]) -> SlidingJob<'b>
    where
        'a: 'b,
    {
        SlidingJob {
            catalogue: self.catalogue,
            witnesses: &self.plan.supply.witnesses,
            starts,
            work_per_try: self.plan.work_per_try(),
        }
    }

    fn slide(&mut self, method: Method, starts: &[Vec<u32>]) -> Verdict {
        let by_area = area_bound(self.catalogue, &most_served_anywhere(self.catalogue));
        let bound = by_area.max(self.plan.supply.short.len() as Loss);
        let mut effort = self.effort_left();
        if method == Method::Both {
            effort = effort.bounded().scaled(1, 2);
        }
        let outcome = sliding::search(&self.sliding_job(starts), bound, effort, self.watcher);
        self.verdict(outcome)
    }

    fn finish_sliding(&self, mut layout: Layout, bound: Loss) -> Finding {
        if self.catalogue.preferred.is_some() {
            layout.chosen = sliding::prefer(&self.sliding_job(&[]), &layout.chosen);
        }
        self.found(layout, bound, false)
    }

    /// How many cells of some entries lie outside the preferred region.
    fn off_preferred(&self, entries: &[u32]) -> u64 {
        entries
            .iter()
            .map(|&entry| self.catalogue.off_preferred(entry))
            .sum()
    }

    fn found(&self, layout: Layout, bound: Loss, is_most_preferred: bool) -> Finding {
        let Layout { loss, mut chosen } = layout;
        chosen.sort_unstable();
        let unpreferred = self.off_preferred(&chosen);
        let is_proven = unpreferred == 0 || (is_most_preferred && loss == bound);
        let additions = chosen
            .into_iter()
            .map(|entry| self.catalogue.addition(entry));
        Finding::Found(Solution {
            additions: additions.collect(),
            loss,
            bound,
            off_preferred: self
                .catalogue
                .preferred
                .is_some()
                .then_some((unpreferred, is_proven)),
        })
    }

    fn hints(&self, table: &Table, starts: &[Vec<u32>]) -> Hints {
        let mut most_served = vec![0; self.plan.job.choices.len()];
        for (&entry, served) in table.entries.iter().zip(table.candidates.serves.iter()) {
            let most = &mut most_served[self.catalogue.addition(entry).choice];
            *most = (served.len() as u64).max(*most);
        }
        Hints {
            starts: starts
                .iter()
                .map(|start| candidates_of(&table.entries, start))
                .collect(),
            bound: area_bound(self.catalogue, &most_served),
        }
    }

    fn problem(&self, candidates: Candidates) -> Problem {
        let demands = self.catalogue.demands;
        let quota = self.plan.job.goal.quota().map(|pieces| Quota {
            pieces,
            miss: 1,
            targets: demands.owners.clone(),
        });
        Problem::new(candidates, demands.needs.clone(), quota)
    }

    /// Solves a `cover` by its table. `slid` is the sliding search's layout, if there was one.
    fn cover(
        &mut self,
        table: Table,
        starts: &[Vec<u32>],
        slid: Option<Layout>,
    ) -> Result<Finding, TableError> {
        self.pairs = table.candidates.serves.total() as u64;
        let hints = self.hints(&table, starts);
        let Table {
            entries,
            candidates,
        } = table;
        let problem = self.problem(candidates);
        let mut linked = None;
        if self.plan.job.linked {
            linked = Some(Linked::new(
                self.catalogue,
                &entries,
                &problem,
                &self.plan.casting,
            )?);
        }
        if let Some(obstacle) = linked.as_ref().and_then(Linked::obstacle) {
            return Ok(Finding::Impossible(obstacle));
        }
        let effort = self.first_effort();
        let outcome = match &linked {
            Some(linked) => linked.search(&problem, &hints, effort, self.watcher),
            None => solve::solve(&problem, &hints, effort, self.watcher),
        };
        Ok(match (self.verdict(outcome), slid) {
            (Verdict::Found { layout, bound }, Some(slid)) if slid.loss < layout.loss => {
                self.finish_sliding(slid, bound)
            }
            (Verdict::Found { layout, bound }, _) => {
                self.most_preferred_cover(problem, &entries, linked.as_ref(), &layout, bound)
            }
            (_, Some(slid)) => self.finish_sliding(slid, hints.bound),
            (Verdict::Impossible, None) => Finding::Impossible(Obstacle::Crowded),
            (Verdict::Unknown, None) => Finding::Unknown,
        })
    }

    /// Searches again among the layouts that are as good as `first`, which lists candidates.
    fn most_preferred_cover(
        &mut self,
        mut problem: Problem,
        entries: &[u32],
        linked: Option<&Linked>,
        first: &Layout,
        bound: Loss,
    ) -> Finding {
        let mut best = Layout {
            loss: first.loss,
            chosen: entries_of(entries, &first.chosen),
        };
        let mut unpreferred = self.off_preferred(&best.chosen);
        if !self.searches_again(unpreferred, first, bound) {
            return self.found(best, bound, false);
        }
        let Some(weighing) = Weighing::apply(&mut problem, unpreferred, entries, self.catalogue)
        else {
            return self.found(best, bound, false);
        };
        let hints = Hints {
            // Each of the two workers takes one start.
            starts: vec![first.chosen.clone(); 2],
            bound: weighing.weighed(bound, 0),
        };
        let standing = Standing {
            best: Some(first.loss),
            bound,
        };
        let effort = self.effort_left();
        let watcher = &mut MappedWatcher(self.watcher, |_| standing);
        let outcome = match linked {
            Some(linked) => linked.refine(&problem, &hints, effort, watcher),
            None => solve::solve(&problem, &hints, effort, watcher),
        };
        let mut weighed_bound = 0;
        if let Verdict::Found { layout, bound } = self.verdict(outcome) {
            let chosen = entries_of(entries, &layout.chosen);
            let own_unpreferred = self.off_preferred(&chosen);
            let loss = weighing.plain(layout.loss, own_unpreferred);
            if (loss, own_unpreferred) < (best.loss, unpreferred) {
                best = Layout { loss, chosen };
                unpreferred = own_unpreferred;
            }
            weighed_bound = bound;
        }
        let is_most_preferred = weighed_bound >= weighing.weighed(best.loss, unpreferred);
        self.found(best, bound, is_most_preferred)
    }

    fn pack(&mut self, table: Table) -> Finding {
        let Table {
            entries,
            candidates,
        } = table;
        self.pairs = candidates.uses.total() as u64;
        let mut packing = Packing {
            values: vec![1; entries.len()],
            uses: candidates.uses,
        };
        // The job's loss counts from the number of all entries, which is known before the table is.
        let unlisted = (self.plan.entries() - entries.len()) as Loss;
        let of_job = |Standing { best, bound }| Standing {
            best: best.map(|best| best + unlisted),
            bound: bound + unlisted,
        };
        let effort = self.first_effort();
        let watcher = &mut MappedWatcher(self.watcher, of_job);
        let outcome = solve::pack(&packing, &[], effort, watcher);
        let Verdict::Found { mut layout, bound } = self.verdict(outcome) else {
            return Finding::Unknown;
        };
        let standing = of_job(Standing {
            best: Some(layout.loss),
            bound,
        });
        let unpreferred = self.off_preferred(&entries_of(&entries, &layout.chosen));
        let mut is_most_preferred = false;
        if self.searches_again(unpreferred, &layout, bound) {
            is_most_preferred =
                self.prefer_in_packing(&mut packing, &entries, &mut layout.chosen, standing);
        }
        let layout = Layout {
            loss: (self.plan.entries() - layout.chosen.len()) as Loss,
            chosen: entries_of(&entries, &layout.chosen),
        };
        self.found(layout, standing.bound, is_most_preferred)
    }

    /// Searches again for a packing that is as large as the candidates `chosen` and more preferred.
    /// Returns true if the result is proven to be the most preferred.
    fn prefer_in_packing(
        &mut self,
        packing: &mut Packing,
        entries: &[u32],
        chosen: &mut Vec<u32>,
        standing: Standing,
    ) -> bool {
        let penalties: Vec<u64> = entries
            .iter()
            .map(|&entry| self.catalogue.off_preferred(entry))
            .collect();
        let penalty = |chosen: &[u32]| -> u64 {
            chosen
                .iter()
                .map(|&candidate| penalties[candidate as usize])
                .sum()
        };
        // One more piece outweighs all the unpreferred cells of the first layout.
        let weight = penalties.iter().copied().fold(penalty(chosen), u64::max) + 1;
        packing.values = penalties.iter().map(|penalty| weight - penalty).collect();
        let effort = self.effort_left();
        let watcher = &mut MappedWatcher(self.watcher, |_| standing);
        let outcome = solve::pack(packing, chosen, effort, watcher);
        let Verdict::Found { layout, bound } = self.verdict(outcome) else {
            return false;
        };
        let greatest_value = packing.value(&layout.chosen) + layout.loss - bound;
        let rank = |chosen: &[u32]| (chosen.len(), std::cmp::Reverse(penalty(chosen)));
        if rank(&layout.chosen) > rank(chosen) {
            *chosen = layout.chosen;
        }
        packing.value(chosen) >= greatest_value
    }
}

/// Folds a layout's loss and its number of unpreferred cells into one loss, which ranks layouts by
/// the first and then by the second.
struct Weighing {
    /// The greatest common divisor of the costs.
    granularity: Loss,
    /// What one such step of loss weighs. An unpreferred cell weighs 1.
    weight: Loss,
}

impl Weighing {
    /// Changes a problem's costs, so that a step of loss outweighs `unpreferred` cells. Returns
    /// `None` and changes nothing if a cost would overflow.
    fn apply(
        problem: &mut Problem,
        unpreferred: u64,
        entries: &[u32],
        catalogue: Catalogue,
    ) -> Option<Self> {
        let weight = unpreferred.max(1) + 1;
        let granularity = problem
            .costs
            .iter()
            .copied()
            .fold(0, num_integer::gcd)
            .max(1);
        let weighed = |(&cost, &entry): (&u64, &u32)| {
            (cost / granularity)
                .checked_mul(weight)?
                .checked_add(catalogue.off_preferred(entry))
                .filter(|&cost| cost <= i64::MAX as u64)
        };
        let costs: Option<Vec<u64>> = problem.costs.iter().zip(entries).map(weighed).collect();
        problem.costs = costs?;
        if let Some(quota) = &mut problem.quota {
            quota.miss = weight;
        }
        Some(Self {
            granularity: granularity.into(),
            weight: weight.into(),
        })
    }

    fn weighed(&self, loss: Loss, unpreferred: u64) -> Loss {
        loss / self.granularity * self.weight + Loss::from(unpreferred)
    }

    /// The inverse of `weighed`.
    fn plain(&self, weighed: Loss, unpreferred: u64) -> Loss {
        (weighed - Loss::from(unpreferred)) / self.weight * self.granularity
    }
}
