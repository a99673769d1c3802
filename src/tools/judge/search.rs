//! Runs a scene again and again, until an input comes out valid.
//!
//! A failure in a loop is mended on the spot, by drawing again. This search is for the rest: a
//! condition on the whole input, more pieces than the board can hold, or sizes that pass a limit.
//! It first keeps the seed's sizes and tries patterns, then gives the sizes up, and last goes back
//! to them with a smaller valid input as its guide.

use super::Judge;
use super::case::{Case, Refusal, Remark, Setback};
use super::generator::{Chooser, Draft, MAX_VALUES};
use super::picker::Picker;
use super::rng::Bias;
use super::steps::{Choice, Step, in_scope, mark_counts};
use crate::lang::diagnostic::{Diagnostic, Sources, grouped};

const MAX_ATTEMPTS: u64 = 3000;
/// How many patterns are tried at the seed's own sizes, and how many if those are the largest.
const PATTERN_ATTEMPTS: u64 = 12;
const PATTERN_ATTEMPTS_AT_FULL_SIZE: u64 = 60;
/// A loop that gets stuck is only tried in each of the three orders that a list can have.
const PATTERN_ATTEMPTS_WHEN_STUCK: u64 = 3;
/// The next attempts keep all but their last `read`.
const PATIENT_ATTEMPTS: u64 = 8;
/// Each time that failures have wasted this much work, the sizes are lowered.
const WASTE: u64 = 250_000_000;
const MAX_LOWERINGS: u32 = 8;
/// How much more may be wasted on reaching the largest sizes.
const WASTE_AT_FULL_SIZE: u64 = 8 * WASTE;
const GUIDED_ATTEMPTS: u64 = 40;

impl Judge<'_> {
    /// The same seed gives the same case on every machine.
    pub fn generate(&self, seed: u64) -> Result<Case, Refusal> {
        let mut search = InputSearch::new(self, seed);
        let mut case = match search.with_own_sizes() {
            Ok(case) => case,
            Err(first) => search.with_other_sizes(first)?,
        };
        case.remarks.extend(search.range_warning);
        case.setback = search.setback;
        case.search_work = case.search_work.saturating_add(search.wasted_in_all);
        Ok(case)
    }
}

struct InputSearch<'a> {
    judge: &'a Judge<'a>,
    seed: u64,
    picker: Picker,
    work_limit: Option<u64>,
    attempts: u64,
    /// The work of the failed attempts since the sizes were last lowered.
    wasted: u64,
    wasted_in_all: u64,
    /// The text of the shortest attempt that failed.
    shortest: Option<String>,
    setback: Option<Setback>,
    range_warning: Option<Remark>,
}

impl<'a> InputSearch<'a> {
    fn new(judge: &'a Judge<'a>, seed: u64) -> Self {
        Self {
            judge,
            seed,
            picker: Picker::new(seed),
            work_limit: judge.host.work_limit,
            attempts: 0,
            wasted: 0,
            wasted_in_all: 0,
            shortest: None,
            setback: None,
            range_warning: None,
        }
    }

    fn attempt(&mut self, kept: &[Step]) -> Result<Case, Box<Draft>> {
        self.judge.host.monitor.tick();
        self.picker.restart();
        let chooser = Chooser::Picker(&mut self.picker);
        let (draft, transcript) = self.judge.draft(kept, chooser, self.work_limit);
        self.range_warning = self.range_warning.take().or(transcript.range_warning);
        let mut draft = match self.judge.confirm(draft) {
            Ok(case) => return Ok(case),
            Err(draft) => draft,
        };

        self.attempts += 1;
        self.wasted = self.wasted.saturating_add(draft.total_work());
        self.wasted_in_all = self.wasted_in_all.saturating_add(draft.total_work());
        // A scene that passes the limit whatever its input must not take the full time every time.
        if let Some(limit) = &mut self.work_limit
            && draft.outcome.work > *limit / 4
        {
            *limit /= 2;
        }
        let obstacle = match transcript.obstacle {
            _ if draft.is_too_large => Some(limit_on_values()),
            obstacle => obstacle.map(|obstacle| obstacle.phrase(self.judge.sources())),
        };
        if let (None, Some(obstacle)) = (&self.setback, obstacle) {
            let sizes = draft.sizes();
            self.setback = Some(Setback { sizes, obstacle });
        }
        let is_shorter = |text: &String| draft.text.len() < text.len();
        if !draft.is_too_large && self.shortest.as_ref().is_none_or(is_shorter) {
            self.shortest = Some(std::mem::take(&mut draft.text));
        }
        Err(draft)
    }

    /// Keeps the sizes that the seed chooses. If no pattern helps, the first attempt is returned.
    fn with_own_sizes(&mut self) -> Result<Case, Box<Draft>> {
        let first = match self.attempt(&[]) {
            Ok(case) => return Ok(case),
            Err(draft) => draft,
        };
        let is_size = |step: &Step| step.choice().is_some();
        let sizes = first.steps.iter().take_while(|step| is_size(step)).count();
        let is_at_full_size = self.picker.wants_largest();
        let attempts = match first.stuck {
            _ if first.is_too_large || sizes == first.steps.len() => 0,
            Some(_) => PATTERN_ATTEMPTS_WHEN_STUCK,
            None if is_at_full_size => PATTERN_ATTEMPTS_AT_FULL_SIZE,
            None => PATTERN_ATTEMPTS,
        };
        let allowed_waste = match is_at_full_size {
            true => WASTE_AT_FULL_SIZE,
            false => WASTE,
        };
        for retry in 1..=attempts {
            if self.wasted > allowed_waste {
                break;
            }
            self.picker.retry = retry;
            if let Ok(case) = self.attempt(&first.steps[..sizes]) {
                return Ok(case);
            }
        }
        self.picker.retry = 0;
        Err(first)
    }

    fn with_other_sizes(&mut self, mut draft: Box<Draft>) -> Result<Case, Refusal> {
        let wants_largest = self.picker.wants_largest();
        let has_items = draft.steps.iter().any(|step| step.choice().is_none());
        let mut lowerings = 0;
        let mut was_too_large = false;
        let mut failures = 1;
        let mut small = loop {
            let kept = if failures <= PATIENT_ATTEMPTS && cut_loop_short(&mut draft) {
                draft.steps
            } else if draft.is_too_large || self.wasted > WASTE {
                self.wasted = 0;
                lowerings += 1;
                was_too_large = draft.is_too_large;
                self.picker.lower_sizes();
                Vec::new()
            } else {
                self.picker.loosen();
                self.worth_keeping(*draft, failures)
            };
            if self.attempts >= MAX_ATTEMPTS || lowerings > MAX_LOWERINGS {
                return Err(self.refusal());
            }
            match self.attempt(&kept) {
                Ok(case) => break case,
                Err(next) => draft = next,
            }
            failures += 1;
        };
        let is_worth_guiding = lowerings > 0 || (wants_largest && has_items);
        if is_worth_guiding
            && !was_too_large
            && let Some(large) = self.guided(&small)
        {
            return Ok(large);
        }
        if lowerings > 0 {
            small.remarks.push(lowered(was_too_large));
        }
        Ok(small)
    }

    /// Tries the sizes of the seed again, guided by a valid input that is smaller.
    fn guided(&mut self, small: &Case) -> Option<Case> {
        self.picker = Picker::guided(self.seed, mark_counts(&small.steps));
        self.work_limit = self.judge.host.work_limit;
        self.wasted = 0;
        let mut kept = Vec::new();
        for retry in 0..GUIDED_ATTEMPTS {
            self.picker.retry = retry;
            let mut draft = match self.attempt(&kept) {
                Ok(case) => return (case.values() >= small.values()).then_some(case),
                Err(draft) => draft,
            };
            let is_hopeless = draft.outcome.errors > 0 && draft.stuck.is_none();
            if is_hopeless || self.wasted > WASTE_AT_FULL_SIZE {
                return None;
            }
            kept = match cut_loop_short(&mut draft) {
                true => draft.steps,
                false => Vec::new(),
            };
        }
        None
    }

    fn worth_keeping(&mut self, mut draft: Draft, failures: u64) -> Vec<Step> {
        let rng = &mut self.picker.rng;
        let length = match draft.stuck {
            None if failures <= PATIENT_ATTEMPTS || rng.one_in(3) => draft.last_read,
            _ if rng.one_in(2) => 0,
            _ => rng.draw(Bias::Scaled, 0, draft.steps.len() as u64) as usize,
        };
        draft.steps.truncate(length);
        draft.steps
    }

    fn refusal(&self) -> Refusal {
        let tries = grouped(self.attempts);
        let error = Diagnostic::error(format!("no valid input was found in {tries} tries"));
        let shortest = self.shortest.as_ref();
        let fault = shortest.and_then(|text| self.judge.answer(text, self.work_limit).0.fault);
        let Some(mut refusal) = fault else {
            let help = format!("each would pass {}", limit_on_values());
            return error.help(help).into();
        };
        refusal.diagnostics.push(error.help(
            "the shortest failed as shown above; if valid inputs are rare, say more in the ranges \
             of `read`",
        ));
        refusal
    }
}

fn limit_on_values() -> String {
    format!("the limit of {} values in an input", grouped(MAX_VALUES))
}

fn lowered(was_too_large: bool) -> Remark {
    let reason = if was_too_large {
        format!("they pass {}", limit_on_values())
    } else {
        "they fail, or pass a limit of the language".into()
    };
    let message = format!("large sizes were lowered, perhaps by far, since {reason}");
    let help = "for tests as large as can be, lower the ranges of `read` until this warning goes";
    Remark {
        warning: Diagnostic::warning(message).help(help),
        sources: Sources::default(),
    }
}

/// Lowers the count of a loop that got stuck to the iterations that it managed, which leaves a
/// board as full as it gets. Returns false if there is no such count.
fn cut_loop_short(draft: &mut Draft) -> bool {
    let Some(stuck) = draft.stuck else {
        return false;
    };
    let done = stuck.done as i64;
    let is_count = |choice: &Choice| choice.value == stuck.iterations as i64;
    let count = in_scope(&draft.steps, stuck.start)
        .find(|(_, choice)| is_count(choice) && choice.simplest <= done);
    let Some((at, count)) = count else {
        return false;
    };
    draft.steps[at] = Step::Choice(Choice {
        value: done,
        ..count
    });
    true
}
