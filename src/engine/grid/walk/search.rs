//! A breadth-first search, cell by cell, that can be paused and taken up again for a later
//! question.

use std::borrow::Cow;
use std::ops::Range;

use super::stepper::{Position, Stepper};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::set::{Bits, Cells, Operator, set_bit_indices};

/// Cells are expanded in batches of this many, one for each bit of a word.
const BATCH: usize = 64;

/// Whether a walk is over at the first cell of its goal, or at the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Any,
    Every,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Progress {
    Running,
    Exhausted,
    /// The next level would leave the window, so nothing is known of it or of later ones.
    Escaped,
}

/// A level is the cells that lie a certain number of steps from the starts.
pub struct Search {
    stepper: Stepper,
    /// The cells that a step may land on, and that none has landed on yet.
    unseen: Bits,
    /// Whether some of those may not be entered, so that a walk ends there.
    has_dead_ends: bool,
    /// The enterable cells outside the window, if there are any.
    outside: Option<Bits>,
    /// The cells that have been expanded, or are in the level that is being expanded. Only rays
    /// need it.
    expanded: Option<Bits>,
    /// The cells landed on, level by level, and where each level ends.
    order: Vec<Position>,
    level_ends: Vec<u32>,
    progress: Progress,
    /// For each position, 0 or one more than its level. It is filled once a second goal is asked
    /// about.
    distances: Vec<u32>,
    levels_in_distances: usize,
    has_been_asked: bool,
}

impl Search {
    /// `starts` lie in `window`, and that in the stepper's area. `landable` is `None` if it is just
    /// what is enterable.
    pub fn new(
        stepper: Stepper,
        window: Area,
        starts: &Cells,
        landable: Option<Cells>,
        budget: &Budget,
    ) -> Budgeted<Self> {
        let has_dead_ends = landable.is_some();
        let mut unseen = landable.map_or_else(
            || Ok(stepper.enterable.clone()),
            |cells| stepper.bitmap(cells, budget),
        )?;
        let mut outside = None;
        if window != stepper.area {
            let all = Cow::Owned(Cells::of(stepper.area));
            let margin = Cells::zip(
                all,
                Operator::Except,
                &Cells::of(window),
                stepper.area,
                budget,
            )?;
            outside
                .insert(stepper.bitmap(margin, budget)?)
                .zip(Operator::And, &stepper.enterable);
        }
        budget.hold(4 * starts.count(), Task::Walking)?;
        budget.spend(300 + 4 * starts.count(), Task::Walking)?;
        let order: Vec<Position> = starts
            .boxes()
            .flat_map(|area| stepper.rows(area))
            .flatten()
            .collect();
        for &start in &order {
            unseen.take_at(start as usize);
        }
        Ok(Self {
            expanded: stepper
                .has_rays()
                .then(|| stepper.blank(budget))
                .transpose()?,
            level_ends: vec![order.len() as u32],
            progress: Progress::Running,
            distances: Vec::new(),
            levels_in_distances: 0,
            has_been_asked: false,
            stepper,
            unseen,
            has_dead_ends,
            outside,
            order,
        })
    }

    /// The box outside which the search knows nothing.
    pub fn area(&self) -> Area {
        self.stepper.area
    }

    pub fn has_escaped(&self) -> bool {
        self.progress == Progress::Escaped
    }

    pub fn bytes(&self) -> u64 {
        32 * self.unseen.area().words()
            + 4 * (self.order.len() + self.level_ends.len() + self.distances.len()) as u64
    }

    fn level(&self, level: usize) -> Range<usize> {
        let start = level
            .checked_sub(1)
            .map_or(0, |before| self.level_ends[before]);
        start as usize..self.level_ends[level] as usize
    }

    fn goes_on_from(&self, level: usize, cell: Position) -> bool {
        !self.has_dead_ends || level == 0 || self.stepper.enterable.at(cell as usize)
    }

    /// Adds levels while `wants_more` says so. If it fails, the search is of no further use.
    fn run(&mut self, wants_more: impl Fn(&Self) -> bool, budget: &Budget) -> Budgeted<()> {
        let mut meter = Meter::new(budget, Task::Walking);
        while self.progress == Progress::Running && wants_more(self) {
            let level = self.level_ends.len() - 1;
            let front = self.level(level);
            meter.add(15 + (3 + 2 * self.stepper.offsets.len() as u64) * front.len() as u64)?;
            self.take_offsets(level);
            if !self.stepper.has_only_offsets() {
                self.cast(level, budget, &mut meter)?;
            }
            budget.hold(
                4 * (self.order.len() + self.level_ends.len()) as u64,
                Task::Walking,
            )?;
            let new = &self.order[front.end..];
            if new.is_empty() {
                self.progress = Progress::Exhausted;
            } else if self
                .outside
                .as_ref()
                .is_some_and(|outside| new.iter().any(|&cell| outside.at(cell as usize)))
            {
                for cell in self.order.drain(front.end..) {
                    self.unseen.set_at(cell as usize);
                }
                self.progress = Progress::Escaped;
            } else {
                self.level_ends.push(self.order.len() as u32);
            }
        }
        Ok(())
    }

    /// Whether a neighbour is new cannot be predicted, so a word first notes which cells of a batch
    /// have a new one.
    fn take_offsets(&mut self, level: usize) {
        let front = self.level(level);
        let mut batch = [0; BATCH];
        for first in front.clone().step_by(BATCH) {
            let mut count = 0;
            for &cell in &self.order[first..front.end.min(first + BATCH)] {
                batch[count] = cell;
                count += usize::from(self.goes_on_from(level, cell));
            }
            for &offset in &self.stepper.offsets {
                let are_new = batch[..count].iter().rfold(0, |are_new, from| {
                    are_new << 1
                        | u64::from(self.unseen.take_at(from.wrapping_add(offset) as usize))
                });
                for index in set_bit_indices(are_new) {
                    self.order.push(batch[index as usize].wrapping_add(offset));
                }
            }
        }
    }

    fn cast(&mut self, level: usize, budget: &Budget, meter: &mut Meter) -> Budgeted<()> {
        let front = self.order[self.level(level)].iter().copied();
        let front: Vec<Position> = front
            .filter(|&cell| self.goes_on_from(level, cell))
            .collect();
        if let Some(expanded) = &mut self.expanded {
            for &cell in &front {
                expanded.set_at(cell as usize);
            }
        }
        front.into_iter().try_for_each(|from| {
            self.stepper
                .cast(from, self.expanded.as_ref(), budget, meter, |run| {
                    self.unseen
                        .take_each(run, |to| self.order.push(to as Position));
                })
        })
    }

    /// Runs until nothing more can be reached, or the walk leaves the window.
    pub fn exhaust(&mut self, budget: &Budget) -> Budgeted<()> {
        self.run(|_| true, budget)
    }

    /// The cells landed on in at most so many steps, or `None` if the window is too small to tell.
    pub fn within(&mut self, steps: u64, budget: &Budget) -> Budgeted<Option<Cells>> {
        self.run(|search| search.level_ends.len() as u64 <= steps, budget)?;
        let last = self.level_ends.len() as u64 - 1;
        if self.has_escaped() && last < steps {
            return Ok(None);
        }
        let cells = &self.order[..self.level(last.min(steps) as usize).end];
        budget.spend(2 * cells.len() as u64, Task::Walking)?;
        let mut bits = self.stepper.blank(budget)?;
        for &cell in cells {
            bits.set_at(cell as usize);
        }
        self.stepper.cells(&bits, budget).map(Some)
    }

    /// The steps to any or every one of `goals`, which are landable cells of the area, and at least
    /// one. If it gives `None`, there is no such walk, or the search has escaped.
    pub fn steps_to(
        &mut self,
        goals: &Cells,
        quantifier: Quantifier,
        budget: &Budget,
    ) -> Budgeted<Option<u64>> {
        let mut runs: Vec<Range<usize>> = goals
            .boxes()
            .flat_map(|area| self.stepper.rows(area))
            .map(|run| run.start as usize..run.end as usize)
            .collect();
        let look = 8 * runs.len() as u64 + goals.count() / 32;
        let mut earliest = 0;
        loop {
            budget.spend(40 + look, Task::Walking)?;
            let is_over = match quantifier {
                Quantifier::Any => runs
                    .iter()
                    .any(|run| !self.unseen.all_are(run.clone(), true)),
                Quantifier::Every => runs
                    .iter()
                    .all(|run| self.unseen.all_are(run.clone(), false)),
            };
            if is_over {
                break;
            } else if self.progress != Progress::Running {
                return Ok(None);
            }
            // Looking at the goals only after every so much progress keeps that a small share of
            // the work.
            earliest = self.order.len();
            let enough = earliest + (earliest / 16).max(look as usize / 4);
            self.run(|search| search.order.len() <= enough, budget)?;
        }
        if std::mem::replace(&mut self.has_been_asked, true) && earliest == 0 {
            budget.spend(2 * goals.count(), Task::Walking)?;
            self.fill_distances(budget)?;
            let levels = runs
                .into_iter()
                .flatten()
                .filter_map(|goal| self.distances[goal].checked_sub(1));
            return Ok(if quantifier == Quantifier::Any {
                levels.min()
            } else {
                levels.max()
            }
            .map(u64::from));
        }
        runs.sort_unstable_by_key(|run| run.start);
        let mut latest = self.order[earliest..].iter();
        budget.spend(
            u64::from(1 + runs.len().ilog2()) * latest.len() as u64,
            Task::Walking,
        )?;
        let is_goal = |&cell: &Position| {
            runs.get(runs.partition_point(|run| run.end <= cell as usize))
                .is_some_and(|run| run.start <= cell as usize)
        };
        let index = if quantifier == Quantifier::Any {
            latest.position(is_goal)
        } else {
            latest.rposition(is_goal)
        };
        Ok(index.map(|index| {
            self.level_ends
                .partition_point(|&end| end as usize <= earliest + index) as u64
        }))
    }

    fn fill_distances(&mut self, budget: &Budget) -> Budgeted<()> {
        if self.distances.is_empty() {
            let positions = 64 * self.unseen.area().words();
            budget.hold(2 * positions, Task::Walking)?;
            budget.spend(positions / 2, Task::Walking)?;
            self.distances = vec![0; positions as usize];
        }
        let first_new = std::mem::replace(&mut self.levels_in_distances, self.level_ends.len());
        for level in first_new..self.level_ends.len() {
            let cells = &self.order[self.level(level)];
            budget.spend(5 + 4 * cells.len() as u64, Task::Walking)?;
            for &cell in cells {
                self.distances[cell as usize] = level as u32 + 1;
            }
        }
        Ok(())
    }

    /// The cells of every walk that ends on one of `goals` after `steps`, which is the fewest that
    /// any does.
    pub fn route(&self, goals: Cells, steps: usize, budget: &Budget) -> Budgeted<Cells> {
        let goals = self.stepper.bitmap(goals, budget)?;
        let mut route = self.stepper.blank(budget)?;
        let mut meter = Meter::new(budget, Task::Walking);
        let mut found: Vec<Position> = self.order[self.level(steps)].to_vec();
        found.retain(|&cell| goals.at(cell as usize));
        // Going back, a cell is on the route if a step from it lands on the route so far.
        for level in (0..steps).rev() {
            for cell in found.drain(..) {
                route.set_at(cell as usize);
            }
            for &from in self.order[self.level(level)]
                .iter()
                .filter(|&&cell| self.goes_on_from(level, cell))
            {
                meter.add(3 + self.stepper.offsets.len() as u64)?;
                let mut leads_on = self
                    .stepper
                    .offsets
                    .iter()
                    .any(|&offset| route.at(from.wrapping_add(offset) as usize));
                if !leads_on && !self.stepper.has_only_offsets() {
                    self.stepper.cast(from, None, budget, &mut meter, |run| {
                        leads_on |= !route.all_are(run, false)
                    })?;
                }
                if leads_on {
                    found.push(from);
                }
            }
        }
        for cell in found {
            route.set_at(cell as usize);
        }
        self.stepper.cells(&route, budget)
    }
}
