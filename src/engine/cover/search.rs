//! Chooses the methods for a job and runs them: first for the best layout, and then for the most preferred of the best.

use super::bounds::{area_bound, most_served_anywhere};
use super::conflicts::Untabled;
use super::linked::Linked;
use super::model::{Catalogue, Goal};
use super::plan::{Plan, Size, Unplanned};
use super::sliding::{self, Setting};
use super::solution::{Finding, Obstacle, Solution};
use super::starts::starts;
use super::table::{Table, candidates_of, entries_of};
use crate::engine::grid::{Board, Budget, Figure, Task};
use crate::engine::solve::{
    self, DEFAULT_WORK, Effort, Hints, Layout, Loss, MappedWatcher, Outcome, Packing, Problem,
    Quota, Standing, Verdict, Watcher,
};

/// On open ground, sliding beats swapping once a piece serves about this many demands and the table has this many pairs.
const LONG_REACH: u64 = 100;
const SLIDING_PAIRS: u64 = 1_000_000;
/// Above this many pairs, the table is so slow on open ground that the effort is better spent on sliding alone.
const ONLY_SLIDING_PAIRS: u64 = 12_000_000;
/// A search's work is quick and shared by two cores, so this much of it makes a unit of the run's limit.
const WORK_PER_UNIT: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Table,
    Sliding,
    /// Slides first, and builds the table unless that layout is proven optimal.
    Both,
}

fn method(plan: &Plan) -> Method {
    let (demands, pairs) = (&plan.demands, plan.sample.pairs);
    let fills = |percent: u64| {
        100 * demands.targets.len() as u64 >= demands.bounds.volume().saturating_mul(percent)
    };
    let has = |mut test: fn(&Figure) -> bool| {
        plan.job
            .choices
            .iter()
            .any(|choice| choice.design.shape.any(&mut test))
    };
    // A step changes only the rim of a reach, unless that is made of rays or of shadows.
    let is_compact = !has(|figure| matches!(figure, Figure::Sight | Figure::Ray(_)));
    let slides_well =
        fills(75) && is_compact && plan.sample.mean_reach() >= LONG_REACH && pairs >= SLIDING_PAIRS;
    match (
        plan.has_room_for_table(),
        slides_well && plan.has_room_to_slide(),
    ) {
        (false, _) => Method::Sliding,
        (true, false) => Method::Table,
        (true, true)
            if pairs > ONLY_SLIDING_PAIRS && (fills(97) || !has(Figure::can_be_stopped)) =>
        {
            Method::Sliding
        }
        (true, true) => Method::Both,
    }
}

/// Searches, and charges the run for that unless the effort was asked for.
pub fn search(
    plan: &Plan,
    board: &Board,
    effort: Effort,
    watcher: &mut dyn Watcher,
    budget: &Budget,
) -> Result<Finding, Unplanned> {
    search_by(method(plan), plan, board, effort, watcher, budget)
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
        let obstacle = if plan.sites.is_barren {
            Obstacle::NoSite
        } else {
            Obstacle::OutOfReach
        };
        return Ok(Finding::Impossible(obstacle(
            plan.areas(&plan.supply.short),
        )));
    }
    let mut search = Search {
        plan,
        catalogue: plan.catalogue(board),
        effort,
        watcher,
        work: 0,
        pairs: 0,
    };
    let finding = search.run(method).map_err(|untabled| match untabled {
        Untabled::Pairs(pairs) => Unplanned::TooLarge(Size {
            pairs: Some(pairs),
            is_slow_to_cast: false,
            ..plan.size()
        }),
        Untabled::Casting(over) => plan.overrun(over, budget),
    })?;
    budget.spend(plan.charge(search.pairs), Task::Covering)?;
    if effort.stops_early {
        budget.spend(
            search.work.min(DEFAULT_WORK) / WORK_PER_UNIT,
            Task::Searching,
        )?;
    }
    Ok(finding)
}

/// Layouts here list entries of the catalogue, and not the candidates of a table.
struct Search<'a> {
    plan: &'a Plan,
    catalogue: Catalogue<'a>,
    effort: Effort,
    watcher: &'a mut dyn Watcher,
    work: u64,
    pairs: u64,
}

impl Search<'_> {
    fn run(&mut self, method: Method) -> Result<Finding, Untabled> {
        let (plan, catalogue) = (self.plan, self.catalogue);
        if plan.job.goal == Goal::Pack {
            return Ok(self.pack(Table::new(catalogue, plan.most_pairs(), &plan.casting)?));
        }
        let mut starts = starts(catalogue, &plan.sample, &plan.casting)?;
        let mut slid = None;
        if method != Method::Table {
            let bound = area_bound(catalogue, &most_served_anywhere(catalogue))
                .max(plan.supply.short.len() as Loss);
            let effort = if method == Method::Both {
                self.effort.bounded().scaled(1, 2)
            } else {
                self.effort
            };
            let outcome = sliding::search(&self.setting(&starts), bound, effort, self.watcher);
            if let Verdict::Found { layout, bound } = self.verdict(outcome) {
                if method == Method::Sliding || layout.loss == bound || self.watcher.should_stop() {
                    return Ok(self.slid(layout, bound));
                }
                starts.insert(0, layout.chosen.clone());
                slid = Some((layout, bound));
            } else if !plan.has_room_for_table() {
                return Ok(Finding::Unknown);
            }
        }
        match (
            Table::new(catalogue, plan.most_pairs(), &plan.casting),
            slid,
        ) {
            (Ok(table), slid) => self.cover(table, &starts, slid.map(|(layout, _)| layout)),
            (Err(_), Some((layout, bound))) => Ok(self.slid(layout, bound)),
            // The sample made the table look smaller than it is.
            (Err(Untabled::Pairs(_)), None)
                if method == Method::Table && plan.has_room_to_slide() =>
            {
                self.run(Method::Sliding)
            }
            (Err(untabled), None) => Err(untabled),
        }
    }

    /// The effort for the best layout, which must leave time for the most preferred one.
    fn first_effort(&self) -> Effort {
        if self.catalogue.preferred.is_some() {
            self.effort.bounded()
        } else {
            self.effort
        }
    }

    /// Whether to search again after the first effort: for fewer cells off the preferred, or to use up the time.
    fn goes_on(&self, off: u64, layout: &Layout, bound: Loss) -> bool {
        off > 0 || (layout.loss > bound && self.first_effort().work < self.effort.work)
    }

    fn verdict(&mut self, outcome: Outcome) -> Verdict {
        self.work = self.work.saturating_add(outcome.work);
        outcome.verdict
    }

    fn setting<'a>(&self, starts: &'a [Vec<u32>]) -> Setting<'a>
    where
        Self: 'a,
    {
        let plan = self.plan;
        Setting {
            catalogue: self.catalogue,
            witnesses: &plan.supply.witnesses,
            starts,
            work_per_try: plan.work_per_try(),
        }
    }

    fn slid(&mut self, mut layout: Layout, bound: Loss) -> Finding {
        if self.catalogue.preferred.is_some() {
            layout.chosen = sliding::prefer(&self.setting(&[]), &layout.chosen);
        }
        self.found(layout, bound, false)
    }

    fn off_preferred(&self, entries: &[u32]) -> u64 {
        entries
            .iter()
            .map(|&entry| self.catalogue.off_preferred(entry))
            .sum()
    }

    fn found(
        &self,
        Layout { loss, mut chosen }: Layout,
        bound: Loss,
        is_most_preferred: bool,
    ) -> Finding {
        chosen.sort_unstable();
        let off = self.off_preferred(&chosen);
        let off_preferred = self
            .catalogue
            .preferred
            .map(|_| (off, off == 0 || (is_most_preferred && loss == bound)));
        let additions = chosen
            .into_iter()
            .map(|entry| self.catalogue.addition(entry))
            .collect();
        Finding::Found(Solution {
            additions,
            loss,
            bound,
            off_preferred,
        })
    }

    fn cover(
        &mut self,
        table: Table,
        starts: &[Vec<u32>],
        slid: Option<Layout>,
    ) -> Result<Finding, Untabled> {
        let (
            Table {
                entries,
                candidates,
            },
            Catalogue { job, demands, .. },
        ) = (table, self.catalogue);
        self.pairs = candidates.serves.total() as u64;
        let mut most_served = vec![0; job.choices.len()];
        for (&entry, served) in entries.iter().zip(candidates.serves.iter()) {
            let most = &mut most_served[self.catalogue.addition(entry).choice];
            *most = (served.len() as u64).max(*most);
        }
        let starts = starts
            .iter()
            .map(|start| candidates_of(&entries, start))
            .collect();
        let hints = Hints {
            starts,
            bound: area_bound(self.catalogue, &most_served),
        };
        let quota = if let Goal::Most(pieces) = job.goal {
            Some(Quota {
                pieces,
                miss: 1,
                targets: demands.owners.clone(),
            })
        } else {
            None
        };
        let problem = Problem::new(candidates, demands.needs.clone(), quota);
        let linked = job
            .linked
            .then(|| Linked::new(self.catalogue, &entries, &problem, &self.plan.casting))
            .transpose()?;
        if let Some(obstacle) = linked.as_ref().and_then(Linked::obstacle) {
            return Ok(Finding::Impossible(obstacle));
        }
        let effort = self.first_effort();
        let outcome = match &linked {
            Some(linked) => linked.search(&problem, &hints, effort, self.watcher),
            None => solve::solve(&problem, &hints, effort, self.watcher),
        };
        let (layout, bound) = match (self.verdict(outcome), slid) {
            (Verdict::Found { layout, bound }, Some(slid)) if slid.loss < layout.loss => {
                return Ok(self.slid(slid, bound));
            }
            (Verdict::Found { layout, bound }, _) => (layout, bound),
            (_, Some(slid)) => return Ok(self.slid(slid, hints.bound)),
            (Verdict::Impossible, None) => return Ok(Finding::Impossible(Obstacle::Crowded)),
            (Verdict::Unknown, None) => return Ok(Finding::Unknown),
        };
        Ok(self.most_preferred(problem, &entries, linked.as_ref(), layout, bound))
    }

    /// Searches again, among layouts as good as this one. Its numbers are those of the problem's candidates.
    fn most_preferred(
        &mut self,
        mut problem: Problem,
        entries: &[u32],
        linked: Option<&Linked>,
        layout: Layout,
        bound: Loss,
    ) -> Finding {
        let as_entries = |chosen: &[u32]| entries_of(entries, chosen);
        let off = self.off_preferred(&as_entries(&layout.chosen));
        // Each unit of loss is made to outweigh all the cells that this layout has off the preferred region.
        let weight = off.max(1) + 1;
        let grain = problem
            .costs
            .iter()
            .fold(0, |grain, &cost| num_integer::gcd(grain, cost))
            .max(1);
        let weighed = |(&cost, &entry): (&u64, &u32)| {
            (cost / grain)
                .checked_mul(weight)?
                .checked_add(self.catalogue.off_preferred(entry))
                .filter(|&cost| cost <= i64::MAX as u64)
        };
        let Some(costs) = self
            .goes_on(off, &layout, bound)
            .then(|| problem.costs.iter().zip(entries).map(weighed).collect())
            .flatten()
        else {
            return self.found(
                Layout {
                    chosen: as_entries(&layout.chosen),
                    ..layout
                },
                bound,
                false,
            );
        };
        problem.costs = costs;
        problem
            .quota
            .iter_mut()
            .for_each(|quota| quota.miss = weight);
        let (weight, grain) = (Loss::from(weight), Loss::from(grain));
        let hints = Hints {
            starts: vec![layout.chosen.clone(); 2],
            bound: bound / grain * weight,
        };
        let watcher = &mut MappedWatcher(self.watcher, |_| Standing {
            best: Some(layout.loss),
            bound,
        });
        let outcome = match linked {
            Some(linked) => linked.refine(&problem, &hints, self.effort, watcher),
            None => solve::solve(&problem, &hints, self.effort, watcher),
        };
        let mut best = (layout.loss, Loss::from(off), as_entries(&layout.chosen));
        let mut least = 0;
        if let Verdict::Found { layout, bound } = self.verdict(outcome) {
            let chosen = as_entries(&layout.chosen);
            let off = Loss::from(self.off_preferred(&chosen));
            let loss = (layout.loss - off) / weight * grain;
            best = if (loss, off) < (best.0, best.1) {
                (loss, off, chosen)
            } else {
                best
            };
            least = bound;
        }
        let (loss, off, chosen) = best;
        self.found(
            Layout { loss, chosen },
            bound,
            least >= loss / grain * weight + off,
        )
    }

    fn pack(
        &mut self,
        Table {
            entries,
            candidates,
        }: Table,
    ) -> Finding {
        self.pairs = candidates.uses.total() as u64;
        // The loss counts from the number of all entries, which is known before the table is.
        let unlisted = (self.plan.entries() - entries.len()) as Loss;
        let as_entries = |chosen: &[u32]| entries_of(&entries, chosen);
        let mut packing = Packing {
            values: vec![1; entries.len()],
            uses: candidates.uses,
        };
        let effort = self.first_effort();
        let shifted = |Standing { best, bound }| Standing {
            best: best.map(|best| best + unlisted),
            bound: bound + unlisted,
        };
        let outcome = solve::pack(
            &packing,
            &[],
            effort,
            &mut MappedWatcher(self.watcher, shifted),
        );
        let Verdict::Found { layout, bound } = self.verdict(outcome) else {
            return Finding::Unknown;
        };
        let (mut best, bound) = (as_entries(&layout.chosen), bound + unlisted);
        let (off, mut is_most_preferred) = (self.off_preferred(&best), false);
        if self.goes_on(off, &layout, bound - unlisted) {
            let offs: Vec<u64> = entries
                .iter()
                .map(|&entry| self.catalogue.off_preferred(entry))
                .collect();
            let weight = offs.iter().fold(off, |most, &off| most.max(off)) + 1;
            packing.values = offs.iter().map(|off| weight - off).collect();
            let watcher = &mut MappedWatcher(self.watcher, |_| Standing {
                best: Some(layout.loss + unlisted),
                bound,
            });
            let outcome = solve::pack(&packing, &layout.chosen, self.effort, watcher);
            if let Verdict::Found {
                layout: other,
                bound,
            } = self.verdict(outcome)
            {
                let chosen = as_entries(&other.chosen);
                let is_better = (chosen.len(), off) > (best.len(), self.off_preferred(&chosen));
                let kept = if is_better {
                    &other.chosen
                } else {
                    &layout.chosen
                };
                is_most_preferred =
                    packing.value(kept) >= packing.value(&other.chosen) + other.loss - bound;
                best = as_entries(kept);
            }
        }
        self.found(
            Layout {
                loss: (self.plan.entries() - best.len()) as Loss,
                chosen: best,
            },
            bound,
            is_most_preferred,
        )
    }
}
