//! Runs a scene again and again, until an input comes out valid.
//!
//! A failure in a loop is mended on the spot, by `redraw`. This is for the rest: a condition on the whole input, more
//! pieces than the board can hold, or sizes that pass a limit.

use super::author::{Draft, MAX_VALUES};
use super::picker::Picker;
use super::rng::Bias;
use super::steps::{Choice, Step, in_scope, mark_counts};
use super::{Case, Judge, Refusal, Remark};
use crate::lang::diagnostic::{Diagnostic, Sources, grouped};

const MAX_ATTEMPTS: u64 = 3000;
/// The first attempts keep all but their last `read`, so that the sizes stay as the seed chose them.
const PATIENT_ATTEMPTS: u64 = 8;
/// Each time that failures have wasted this much work, the sizes are lowered; but only so often.
const WASTE: u64 = 250_000_000;
const MAX_LOWERINGS: u32 = 8;
/// How many runs try the sizes of the seed again, once a smaller input has shown what a valid one looks like.
const GUIDED_ATTEMPTS: u64 = 6;

impl Judge<'_> {
    /// The same seed always gives the same case.
    pub fn generate(&self, seed: u64) -> Result<Case, Refusal> {
        let (mut picker, mut kept, mut work_limit) =
            (Picker::new(seed), Vec::new(), self.host.work_limit);
        let (mut attempts, mut waste, mut lowerings, mut shortest) = (0, 0u64, 0, None::<String>);
        let (mut range_warning, mut was_too_large) = (None, false);
        while attempts < MAX_ATTEMPTS && lowerings <= MAX_LOWERINGS {
            self.host.monitor.tick();
            picker.restart();
            let (draft, outcome, own_range_warning) =
                self.draft(&kept, Some(&mut picker), work_limit);
            range_warning = range_warning.or(own_range_warning);
            let mut draft = match self.confirm(draft, outcome) {
                Ok(small) => {
                    let large = (lowerings > 0 && !was_too_large)
                        .then(|| self.guided(seed, &small))
                        .flatten();
                    let warning =
                        (lowerings > 0 && large.is_none()).then(|| lowered(was_too_large));
                    let mut case = large.unwrap_or(small);
                    case.remarks
                        .extend(range_warning.into_iter().chain(warning));
                    return Ok(case);
                }
                Err(draft) => draft,
            };
            attempts += 1;
            waste = waste
                .saturating_add(outcome.work)
                .saturating_add(draft.work);
            // A scene that passes the limit whatever its input must not do so at full length every time.
            work_limit = work_limit.map(|limit| {
                if outcome.work > limit / 4 {
                    limit / 2
                } else {
                    limit
                }
            });
            if !draft.is_too_large
                && shortest
                    .as_ref()
                    .is_none_or(|text| draft.text.len() < text.len())
            {
                shortest = Some(std::mem::take(&mut draft.text));
            }
            kept = if attempts <= PATIENT_ATTEMPTS && cut_loop_short(&mut draft) {
                draft.steps
            } else if draft.is_too_large || waste > WASTE {
                (waste, lowerings, was_too_large) = (0, lowerings + 1, draft.is_too_large);
                picker.lower_sizes();
                Vec::new()
            } else {
                picker.loosen();
                worth_keeping(draft, attempts, &mut picker)
            };
        }
        Err(self.refusal(attempts, shortest, work_limit))
    }

    /// Tries the sizes of the seed again, guided by a valid input whose sizes had to be lowered.
    fn guided(&self, seed: u64, small: &Case) -> Option<Case> {
        let (mut picker, mut kept, mut waste) = (
            Picker::guided(seed, mark_counts(&small.steps)),
            Vec::new(),
            0u64,
        );
        for _ in 0..GUIDED_ATTEMPTS {
            picker.restart();
            let (draft, outcome, _) = self.draft(&kept, Some(&mut picker), self.host.work_limit);
            let mut draft = match self.confirm(draft, outcome) {
                Ok(case) => return Some(case).filter(|case| case.values() >= small.values()),
                Err(draft) => draft,
            };
            waste = waste.saturating_add(outcome.work);
            if outcome.errors > 0 && draft.stuck.is_none() || waste > 8 * WASTE {
                return None;
            }
            kept = if cut_loop_short(&mut draft) {
                draft.steps
            } else {
                Vec::new()
            };
        }
        None
    }

    fn refusal(&self, attempts: u64, shortest: Option<String>, work_limit: Option<u64>) -> Refusal {
        let error = Diagnostic::error(format!(
            "no valid input was found in {} tries",
            grouped(attempts)
        ));
        let Some(mut refusal) = shortest.and_then(|text| self.answer(&text, work_limit).0.fault)
        else {
            let help = format!(
                "each would pass the limit of {} values in an input",
                grouped(MAX_VALUES)
            );
            return error.help(help).into();
        };
        let help = "the shortest failed as shown above; if valid inputs are rare, say more in the ranges of `read`";
        refusal.diagnostics.push(error.help(help));
        refusal
    }
}

fn lowered(was_too_large: bool) -> Remark {
    let reason = if was_too_large {
        format!(
            "they pass the limit of {} values in an input",
            grouped(MAX_VALUES)
        )
    } else {
        "they fail, or pass a limit of the language".into()
    };
    let warning = Diagnostic::warning(format!(
        "large sizes were lowered, perhaps by far, since {reason}"
    ))
    .help("for tests as large as can be, lower the ranges of `read` until this warning goes");
    Remark {
        warning,
        sources: Sources::default(),
    }
}

/// Lowers the count of a loop that got stuck to the turns that it managed, which leaves a board as full as it gets.
fn cut_loop_short(draft: &mut Draft) -> bool {
    let Some(stuck) = draft.stuck else {
        return false;
    };
    let (turns, done) = (stuck.turns as i64, stuck.done as i64);
    let count = in_scope(&draft.steps, stuck.start)
        .find(|(_, count)| count.value == turns && count.simplest <= done);
    count
        .map(|(at, count)| {
            draft.steps[at] = Step::Choice(Choice {
                value: done,
                ..count
            })
        })
        .is_some()
}

fn worth_keeping(mut draft: Draft, attempts: u64, picker: &mut Picker) -> Vec<Step> {
    let length = match draft.stuck {
        None if attempts <= PATIENT_ATTEMPTS || picker.rng.one_in(3) => draft.last_read,
        _ if picker.rng.one_in(2) => 0,
        _ => picker.rng.draw(Bias::Scaled, 0, draft.steps.len() as u64) as usize,
    };
    draft.steps.truncate(length);
    draft.steps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats;
    use crate::lang::host::Host;
    use crate::lang::load::{self, Memory};
    use crate::lang::lower;

    /// The input of the seed with the largest sizes, guided by that of a seed with small ones.
    /// Through the program, a scene gets this far only after seconds of wasted work.
    fn guided_input(text: &str) -> String {
        let files = &Memory::default();
        let (source, _) = load::source("test.scene", Ok(text.into())).unwrap();
        let host = Host {
            work_limit: None,
            ..formats::host(files)
        };
        let scene = lower::lower(source, None, &host);
        let judge = Judge::new(&scene, &host).ok().unwrap();
        let small = judge.generate(2).ok().unwrap();
        let large = judge.guided(5, &small).unwrap();
        assert!(large.values() > small.values());
        large.input
    }

    #[test]
    fn a_small_map_with_one_start_leads_to_a_full_sized_one() {
        let input = guided_input(
            "legend \"S\" zone start; read $h in 1..60, $w in 1..60; grid $h x $w; read map; expect count start = 1",
        );
        assert!(input.starts_with("60 60\n"), "{input}");
        assert_eq!(input.matches('S').count(), 1);
    }

    #[test]
    fn a_small_board_of_peaceful_rooks_leads_to_a_full_sized_one() {
        let input = guided_input(
            "kind Rook reaches ray north south east west; read $n in 1..40, $k in 0..$n; grid $n x $n from 1,1
             repeat $k { read $r in 1..$n, $c in 1..$n; place Rook at $r,$c; expect no Rook and covered }",
        );
        assert!(input.starts_with("40 40\n"), "{input}");
    }
}
