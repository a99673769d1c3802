//! The limit on a run's work and memory.
//!
//! Work is counted in steps, not in time, so a scene is refused on every machine or on none.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A unit of work is about a nanosecond of one core. The limit is lower under a fuzzer, whose runs
/// must be short.
pub const WORK_LIMIT: u64 = if cfg!(fuzzing) {
    10_000_000
} else {
    5_000_000_000
};
/// The most memory that a run may keep from one statement to the next.
const KEPT_BYTES: u64 = 2 << 30;
/// The most memory that one operation may use while it runs.
const SCRATCH_BYTES: u64 = 512 << 20;
/// The `tick` callback runs once for this many units of work.
const TICK: u64 = 1 << 24;
/// A `Meter` passes its charges on to the budget when they add up to this many units.
const METER_BATCH: u64 = 1 << 16;
/// With less work than this left, another scenario is not worth starting.
const MIN_USEFUL_WORK: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Work,
    Memory,
}

/// What work is spent on. A refusal names the task that has cost most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Statements,
    Printing,
    Pieces,
    Painting,
    Rays,
    Crossings,
    Sight,
    Spreading,
    Walking,
    Sets,
    Fields,
    Covering,
    Searching,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverBudget {
    pub resource: Resource,
    pub task: Task,
}

pub type Budgeted<T> = Result<T, OverBudget>;

/// Counts the work of a run, and refuses work or memory beyond the limits. Threads share it.
pub struct Budget<'a> {
    work: AtomicU64,
    limit: AtomicU64,
    /// The work that `extend` can still grant.
    reserve: AtomicU64,
    /// The limit of each part of the run, such as a scenario.
    allowance: u64,
    /// The work spent by the parts that were refused.
    wasted: AtomicU64,
    /// The number of ticks in each task since the limit was last set. It shows where the work went.
    ticks: Mutex<Vec<(Task, u64)>>,
    tick: &'a (dyn Fn() + Sync),
}

/// The state of the budget outside a part of the run, which `end_part` goes back to.
pub struct OuterLimit {
    spent_before: u64,
    left_outside: u64,
}

impl<'a> Budget<'a> {
    /// `tick` is called now and then while work goes on, from any thread.
    pub fn new(limit: Option<u64>, tick: &'a (dyn Fn() + Sync)) -> Self {
        let reserve = limit.unwrap_or(0) / 8;
        let allowance = limit.unwrap_or(u64::MAX);
        Self {
            work: 0.into(),
            limit: allowance.into(),
            reserve: reserve.into(),
            allowance,
            wasted: 0.into(),
            ticks: Mutex::default(),
            tick,
        }
    }

    pub fn is_limited(&self) -> bool {
        self.limit.load(Relaxed) != u64::MAX
    }

    pub fn left(&self) -> u64 {
        self.limit
            .load(Relaxed)
            .saturating_sub(self.work.load(Relaxed))
    }

    /// Checks that `units` of work are within the limit, without charging them.
    pub fn afford(&self, units: u64, task: Task) -> Budgeted<()> {
        if units > self.left() && self.is_limited() {
            Err(OverBudget {
                resource: Resource::Work,
                task: self.costliest(task, units),
            })
        } else {
            Ok(())
        }
    }

    pub fn spend(&self, units: u64, task: Task) -> Budgeted<()> {
        self.afford(units, task)?;
        self.charge(units, task);
        Ok(())
    }

    fn charge(&self, units: u64, task: Task) {
        let work_before = self.work.fetch_add(units, Relaxed);
        let count = (work_before % TICK).saturating_add(units) / TICK;
        if count > 0 {
            self.count_ticks(task, count);
            (self.tick)();
        }
    }

    fn ticks(&self) -> MutexGuard<'_, Vec<(Task, u64)>> {
        self.ticks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cold]
    fn count_ticks(&self, task: Task, count: u64) {
        let mut ticks = self.ticks();
        match ticks.iter_mut().find(|(other, _)| *other == task) {
            Some((_, sum)) => *sum = sum.saturating_add(count),
            None => ticks.push((task, count)),
        }
    }

    /// The task that has cost most, counting the `units` that the `latest` task now asks for.
    #[cold]
    fn costliest(&self, latest: Task, units: u64) -> Task {
        let weight = |&(task, count): &(Task, u64)| {
            count.saturating_add(if task == latest { units / TICK } else { 0 })
        };
        self.ticks()
            .iter()
            .copied()
            .chain([(latest, 0)])
            .max_by_key(weight)
            .map_or(latest, |(task, _)| task)
    }

    pub fn spent(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Runs optional work, and gives it up if it costs more than `allowance`. The work that was
    /// done is charged in either case.
    pub fn trial<T>(&self, allowance: u64, work: impl FnOnce(&Budget) -> Budgeted<T>) -> Option<T> {
        let own = Budget::new(Some(allowance.min(self.left())), self.tick);
        let result = work(&own);
        self.work.fetch_add(own.spent(), Relaxed);
        result.ok()
    }

    /// Refuses too much scratch memory. Without a limit, only hopeless sizes are refused.
    pub fn hold(&self, bytes: u64, task: Task) -> Budgeted<()> {
        let most = if self.is_limited() {
            SCRATCH_BYTES
        } else {
            32 * SCRATCH_BYTES
        };
        if bytes > most {
            Err(OverBudget {
                resource: Resource::Memory,
                task,
            })
        } else {
            Ok(())
        }
    }

    /// Refuses a run that keeps too much memory in all.
    pub fn keep(&self, bytes: u64, task: Task) -> Budgeted<()> {
        if bytes > KEPT_BYTES && self.is_limited() {
            Err(OverBudget {
                resource: Resource::Memory,
                task,
            })
        } else {
            Ok(())
        }
    }

    /// Starts a part of the run, such as a scenario, with a work limit of its own.
    ///
    /// Returns `None` once refused parts have wasted much work. The later parts then share what is
    /// left, so that the run still ends soon.
    pub fn begin_part(&self) -> Option<OuterLimit> {
        if !self.grants_parts() {
            return None;
        }
        let outer = OuterLimit {
            spent_before: self.spent(),
            left_outside: self.left(),
        };
        self.set_left(self.allowance);
        Some(outer)
    }

    /// Ends a part of the run. Its work is not charged to the work around it.
    pub fn end_part(&self, outer: OuterLimit, was_refused: bool) {
        if was_refused {
            self.wasted
                .fetch_add(self.spent() - outer.spent_before, Relaxed);
        }
        self.set_left(if self.grants_parts() {
            outer.left_outside
        } else {
            outer.left_outside.min(self.left())
        });
    }

    fn grants_parts(&self) -> bool {
        self.is_limited() && self.wasted.load(Relaxed) <= self.allowance / 8
    }

    fn set_left(&self, units: u64) {
        self.ticks().clear();
        self.limit
            .store(self.spent().saturating_add(units), Relaxed);
    }

    /// Grants half of the reserve, so that the scenarios after a runaway one can still run. Returns
    /// false if too little work is left for that.
    pub fn extend(&self) -> bool {
        let grant = self.reserve.load(Relaxed) / 2;
        self.reserve.fetch_sub(grant, Relaxed);
        self.limit.fetch_add(grant, Relaxed);
        self.left() > MIN_USEFUL_WORK
    }
}

/// Gathers small charges, so that a hot loop seldom touches the shared counter.
pub struct Meter<'a> {
    budget: &'a Budget<'a>,
    task: Task,
    owed: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget<'a>, task: Task) -> Self {
        Self {
            budget,
            task,
            owed: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, units: u64) -> Budgeted<()> {
        self.owed = self.owed.saturating_add(units);
        if self.owed < METER_BATCH {
            Ok(())
        } else {
            self.budget.spend(std::mem::take(&mut self.owed), self.task)
        }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.charge(self.owed, self.task);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_names_the_task_that_has_cost_most() {
        let budget = Budget::new(Some(10 * TICK), &|| ());
        budget.spend(7 * TICK, Task::Sight).unwrap();
        budget.spend(3 * TICK, Task::Pieces).unwrap();
        assert_eq!(
            budget.spend(1, Task::Printing).unwrap_err().task,
            Task::Sight
        );
        assert_eq!(
            budget.spend(5 * TICK, Task::Pieces).unwrap_err().task,
            Task::Pieces
        );
    }
}
