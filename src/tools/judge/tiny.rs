//! The smallest valid inputs of a scene, in order.

use rustc_hash::FxHashSet;

use super::Judge;
use super::case::Case;
use super::generator::Chooser;
use super::odometer::Odometer;
use super::reach::fingerprint;

/// An input of more values has too many neighbours for going through them to be of use.
const MAX_VALUES: usize = 200;
/// The search for the next input ends after this much work.
const MAX_WORK_BETWEEN_INPUTS: u64 = 300_000_000;

impl Judge<'_> {
    /// No input comes twice.
    pub fn tiny_cases(&self) -> impl Iterator<Item = Case> {
        let mut odometer = Odometer::default();
        let mut is_over = false;
        let mut seen = FxHashSet::default();
        let next = move || {
            let mut work = 0u64;
            while !is_over && work < MAX_WORK_BETWEEN_INPUTS {
                self.host.monitor.tick();
                let chooser = Chooser::Odometer(&mut odometer);
                let (draft, _) = self.draft(&[], chooser, self.host.work_limit);
                is_over = !odometer.advance() || draft.steps.len() > MAX_VALUES;
                work = work.saturating_add(draft.total_work());
                if seen.insert(fingerprint(&draft.text))
                    && let Ok(case) = self.confirm(draft)
                {
                    return Some(case);
                }
            }
            None
        };
        std::iter::from_fn(next).fuse()
    }
}
