//! How long a search goes on, and what it tells its caller on the way and at the end.

use super::problem::{Layout, Loss};

/// The default effort for an ordinary problem, which takes about a second on two cores.
pub const DEFAULT_WORK: u64 = 2_000_000_000;

/// The most work that a default job takes in all, however large it is and however many phases it
/// has.
const DEFAULT_CAP: u64 = 6 * DEFAULT_WORK;
/// A search gets this much work to improve its first layout, even if that passes the cap.
const MIN_SEARCH_WORK: u64 = DEFAULT_WORK / 4;

/// A problem of `n` times this size gets `n` times the usual work, up to `MAX_SCALE` times.
const SIZE_PER_SCALE: u64 = 400_000;
const MAX_SCALE: u64 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Effort {
    pub work: u64,
    /// Whether to stop once neither the layout nor the bound is improving.
    pub stops_early: bool,
    /// Whether a large problem gets more than `work`.
    pub grows: bool,
    /// The work that is left for the whole job, which limits how far `work` grows.
    pub cap: u64,
}

impl Effort {
    pub const DEFAULT: Self = Self {
        work: DEFAULT_WORK,
        stops_early: true,
        grows: true,
        cap: DEFAULT_CAP,
    };

    pub fn exactly(work: u64) -> Self {
        Self {
            work,
            stops_early: false,
            grows: true,
            cap: u64::MAX,
        }
    }

    pub fn scaled(self, times: u64, divisor: u64) -> Self {
        Self {
            work: (self.work / divisor).saturating_mul(times),
            ..self
        }
    }

    /// The effort that is left once earlier phases have `spent` some work.
    pub fn after(self, spent: u64) -> Self {
        Self {
            cap: self.cap.saturating_sub(spent),
            ..self
        }
    }

    /// The work at which a search ends, if it has `spent` some on preparing. However much that was,
    /// half the effort is left for the rounds, as far as the cap allows.
    pub fn limit(self, spent: u64) -> u64 {
        let wanted = self.work.max(spent.saturating_add(self.work / 2));
        wanted.min(self.cap.max(spent.saturating_add(MIN_SEARCH_WORK)))
    }

    /// The effort for an early phase, which must end even if the whole search runs by the clock.
    pub fn bounded(self) -> Self {
        if self.work > u64::MAX / 1024 {
            Self {
                cap: self.cap,
                ..Self::DEFAULT.scaled(2, 1)
            }
        } else {
            self
        }
    }

    /// The effort for a problem over which one pass takes the work `size`.
    pub fn for_size(self, size: u64) -> Self {
        let max_scale = if self.grows { MAX_SCALE } else { 1 };
        self.scaled((size / SIZE_PER_SCALE).clamp(1, max_scale), 1)
    }
}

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

/// Translates each standing for another watcher, in a phase that measures loss in its own way.
pub struct MappedWatcher<'a, F>(pub &'a mut dyn Watcher, pub F);

impl<F: Fn(Standing) -> Standing> Watcher for MappedWatcher<'_, F> {
    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }

    fn report(&mut self, standing: Standing) {
        self.0.report(self.1(standing));
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No layout loses less than `bound`, so `layout` is optimal if its loss is `bound`.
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
    pub work: u64,
}

/// Deals out a search's effort in rounds, to two workers.
pub struct Pace {
    limit: u64,
    /// How much work may pass with nothing improving.
    patience: u64,
    round: u64,
    standing: Option<Standing>,
    improved_at: u64,
}

impl Pace {
    /// Rounds start short, so that an easy problem ends at once.
    const FIRST_ROUND: u64 = 10_000;
    /// Rounds double up to this length, which still lets a stop feel prompt.
    pub const LONGEST_ROUND: u64 = 25_000_000;
    /// Less work than this is not worth waking threads for.
    pub const THREADED_WORK: u64 = 500_000;

    pub fn new(effort: Effort, spent: u64) -> Self {
        let limit = effort.limit(spent);
        let patience = if effort.stops_early {
            effort.work / 5 * 2
        } else {
            u64::MAX
        };
        Self {
            limit,
            patience,
            round: Self::FIRST_ROUND,
            standing: None,
            improved_at: spent,
        }
    }

    /// The work for each worker in the next round, or `None` if the search is over.
    ///
    /// A proof shows no progress until it ends, so a search that `is_proving` does not stop early.
    pub fn next_round(
        &mut self,
        spent: u64,
        standing: Standing,
        is_proving: bool,
        watcher: &mut dyn Watcher,
    ) -> Option<u64> {
        if self.standing.replace(standing) != Some(standing) {
            self.improved_at = spent;
        }
        let has_stalled =
            !is_proving && standing.best.is_some() && spent - self.improved_at > self.patience;
        let is_proven = standing.best.is_some_and(|best| best <= standing.bound);
        if spent >= self.limit || has_stalled || is_proven {
            return None;
        }
        watcher.report(standing);
        let left_for_each = (self.limit - spent).div_ceil(2);
        let work = self.round.min(left_for_each.max(Self::FIRST_ROUND));
        self.round = (2 * self.round).min(Self::LONGEST_ROUND);
        (!watcher.should_stop()).then_some(work)
    }
}
