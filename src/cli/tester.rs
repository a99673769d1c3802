//! Gives an input to a program, and judges what the program does with it.

use std::ffi::OsString;
use std::process::ExitStatus;
use std::time::Duration;

use super::child::{End, Program};
use super::judging::Status;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::host::Monitor;
use crate::tools::judge::{Case, Comparison};
use crate::tools::report::{Failure, Symptom};

const LONGEST_TIMEOUT: f64 = 86_400.0;
/// How much a program may print besides a few times what it is given and what it should answer.
const SPARE_OUTPUT: usize = 256 << 10;
pub const WITHOUT_PROMPTS: &str = "take the prompts out of the program, and use `--compare tokens`";

#[derive(clap::Args)]
pub struct Rules {
    /// How long a program may take on one input
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    pub timeout: Duration,

    /// How to compare a program's output with the scene's
    #[arg(long, value_enum, value_name = "HOW", default_value_t)]
    pub compare: Comparison,

    /// Take no notice of a program's exit code; a crash still counts
    #[arg(long)]
    any_exit_code: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds) if seconds > 0.0 && seconds <= LONGEST_TIMEOUT => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => Err("it must be a number of seconds above 0 and up to a day, such as `0.5`"),
    }
}

pub fn nothing_to_compare() -> Diagnostic {
    Diagnostic::error("`--compare last-number` has nothing to compare: the scene printed no number")
        .help(WITHOUT_PROMPTS)
}

#[derive(Clone, Copy)]
pub struct Tester<'a> {
    /// The program's name, and then its arguments.
    pub command: &'a [OsString],
    pub rules: &'a Rules,
    pub status: &'a Status,
}

impl Tester<'_> {
    /// Returns how the program failed, if it did.
    pub fn test(&self, case: &Case) -> Result<Option<Failure>, Diagnostic> {
        self.test_within(case, self.rules.timeout)
    }

    pub fn test_within(&self, case: &Case, time: Duration) -> Result<Option<Failure>, Diagnostic> {
        let comparison = self.rules.compare;
        if comparison.is_blind_to(&case.output) {
            return Err(nothing_to_compare());
        }
        let program = Program {
            command: self.command,
            tick: &|| self.status.tick(),
        };
        let most_output = SPARE_OUTPUT + 4 * case.output.len() + 32 * case.input.len();
        let ran = program.run(&case.input, time, most_output)?;
        let difference = comparison.difference(case.output.as_bytes(), &ran.output);
        let symptom = match ran.end {
            End::OutOfTime => Some(Symptom::TimeOut(time)),
            End::TooMuchOutput => Some(Symptom::RunawayOutput),
            End::Exited(status) => self
                .bad_ending(status)
                .or(difference.as_ref().map(|_| Symptom::WrongAnswer)),
        };
        Ok(symptom.map(|symptom| Failure {
            symptom,
            output: ran.output,
            errors: ran.errors,
            comparison,
            difference,
        }))
    }

    fn bad_ending(&self, status: ExitStatus) -> Option<Symptom> {
        /// On Windows a crash is an exit code in this range.
        const EXCEPTIONS: std::ops::Range<u32> = 0xC000_0000..0xD000_0000;
        match status.code() {
            Some(code) if !EXCEPTIONS.contains(&(code as u32)) => {
                (code != 0 && !self.rules.any_exit_code).then_some(Symptom::ExitCode(code))
            }
            _ => Some(Symptom::Crash(status.to_string())),
        }
    }
}
