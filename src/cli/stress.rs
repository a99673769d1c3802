//! `scene stress`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::child::{End, Program, end_on_interrupt};
use super::console::{Console, Ending, print};
use super::disk::note_input;
use super::judging::{JudgeArgs, Status, Warnings};
use super::output::{self, spare};
use crate::lang::diagnostic::{Diagnostic, grouped, plural, printable};
use crate::lang::host::Monitor;
use crate::lang::load::ShownPath;
use crate::tools::judge::{Case, Comparison, Judge, Refusal, Trial, shrink};
use crate::tools::report::{Failure, Finding, Symptom};

/// Shrinking is promised to take 20 seconds. One of them is left for the run that is under way when the time ends.
const SHRINKING_TIME: Duration = Duration::from_secs(19);
const LONGEST_TIMEOUT: f64 = 86_400.0;
/// How much a program may print besides a few times what it is given and what it should answer.
const SPARE_OUTPUT: usize = 256 << 10;
const WITHOUT_PROMPTS: &str = "take the prompts out of the program, and use `--compare tokens`";

/// Test a program against a scene, and find a small input that breaks it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene example torches-judge > torches.scene
  scene stress torches.scene -- ./a.out
  scene stress torches.scene --runs 100 --save failing.in -- python3 answer.py
  scene stress torches.scene --compare last-number --any-exit-code -- ./with-prompts

Exit codes:
  0  the program passed every run
  1  it failed one
  2  it cannot be started, or the scene gives no input")]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,

    /// How many inputs to try
    #[arg(long, value_name = "K", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,

    /// How long the program may take on one input
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    timeout: Duration,

    /// How to compare the program's output with the scene's
    #[arg(long, value_enum, value_name = "HOW", default_value_t)]
    compare: Comparison,

    /// Take no notice of the program's exit code; a crash still counts
    #[arg(long)]
    any_exit_code: bool,

    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// The program and its arguments; no shell is used
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds <= LONGEST_TIMEOUT);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("it must be a number of seconds above 0 and up to a day, such as `0.5`")
}

pub fn run(args: &Args, console: &Console) -> Ending {
    args.command
        .iter()
        .map(Path::new)
        .chain([&*args.judge.file])
        .for_each(note_input);
    let spare_inputs = || {
        args.save
            .as_ref()
            .map_or(Ok(()), |path| spare(path, "--save", "failing.in"))
    };
    spare_inputs()?;
    end_on_interrupt()?;
    args.judge.with_judge(console, |judge, status| {
        let (tester, mut warnings) = (Tester { args, status }, Warnings::new(console, status));
        let (takes_last_number, mut has_printed) = (args.compare == Comparison::LastNumber, false);
        for (run, seed) in args.judge.seeds(args.runs) {
            status.set(format!("run {} of {}", grouped(run), grouped(args.runs)));
            let case = warnings.generate(judge, seed)?;
            if run == 1 {
                // Only a run of the scene shows which files it reads.
                spare_inputs()?;
            }
            has_printed |= !case.output.is_empty();
            if takes_last_number
                && case
                    .output
                    .lines()
                    .filter(|line| line.contains(char::is_numeric))
                    .count()
                    > 1
            {
                let warning = Diagnostic::warning(
                    "the scene prints several answers, and only the last is compared",
                );
                warnings.show(&warning.help(WITHOUT_PROMPTS), &Default::default());
            }
            if let Some(failure) = tester.test(&case, args.timeout)? {
                return tester
                    .report(judge, case, failure, [run, seed], console)
                    .map(|()| 1);
            }
        }
        if takes_last_number && !has_printed {
            return Err(nothing_to_compare().into());
        }
        status.progress.clear();
        print(format!("passed {}\n", plural(args.runs, "run")))?;
        Ok(0)
    })
}

fn nothing_to_compare() -> Diagnostic {
    Diagnostic::error("`--compare last-number` has nothing to compare: the scene printed no number")
        .help(WITHOUT_PROMPTS)
}

#[derive(Clone, Copy)]
struct Tester<'a> {
    args: &'a Args,
    status: &'a Status,
}

impl Tester<'_> {
    fn test(&self, case: &Case, time: Duration) -> Result<Option<Failure>, Diagnostic> {
        let comparison = self.args.compare;
        if comparison.is_blind_to(&case.output) {
            return Err(nothing_to_compare());
        }
        let program = Program {
            command: &self.args.command,
            tick: &|| self.status.tick(),
        };
        let ran = program.run(
            &case.input,
            time,
            SPARE_OUTPUT + 4 * case.output.len() + 32 * case.input.len(),
        )?;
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
        match status
            .code()
            .filter(|&code| !EXCEPTIONS.contains(&(code as u32)))
        {
            None => Some(Symptom::Crash(status.to_string())),
            Some(code) => {
                (code != 0 && !self.args.any_exit_code).then_some(Symptom::ExitCode(code))
            }
        }
    }

    fn report(
        self,
        judge: &Judge,
        case: Case,
        failure: Failure,
        [run, seed]: [u64; 2],
        console: &Console,
    ) -> Result<(), Refusal> {
        let first_values = case.values();
        let mut trial = Shrinking {
            tester: self,
            failure,
            deadline: Instant::now() + SHRINKING_TIME,
        };
        trial.announce(&case);
        let case = shrink(judge, case, &mut trial);
        let is_cut_short = trial.is_over();
        let board = judge.board(&case, trial.failure.difference.as_ref());
        let finding = Finding {
            case: &case,
            failure: &trial.failure,
            board,
            run,
            seed,
            first_values,
            is_cut_short,
        };
        self.status.progress.clear();
        print(finding.text(console.style.colours_answers))?;
        if let Some(path) = &self.args.save {
            output::write(path, case.input.as_bytes())?;
            print(format!("saved the input as {}\n", printable(&path.shown())))?;
        }
        Ok(())
    }
}

struct Shrinking<'a> {
    tester: Tester<'a>,
    /// How the program failed on the smallest input so far.
    failure: Failure,
    deadline: Instant,
}

impl Shrinking<'_> {
    fn announce(&self, case: &Case) {
        let size = plural(case.values(), "value");
        self.tester.status.set(format!(
            "{}: shrinking the input, which has {size}",
            self.failure.symptom.name()
        ));
    }
}

impl Trial for Shrinking<'_> {
    fn is_over(&self) -> bool {
        Instant::now() >= self.deadline
    }

    fn fails(&mut self, case: &Case) -> bool {
        let timeout = self.tester.args.timeout;
        let time = timeout.min(self.deadline.saturating_duration_since(Instant::now()));
        let Ok(Some(failure)) = self.tester.test(case, time) else {
            return false;
        };
        // A time-out counts only at its full length, and never takes the place of a fault that is quick to show.
        let is_slow = |failure: &Failure| matches!(failure.symptom, Symptom::TimeOut(_));
        if is_slow(&failure) && (time < timeout || !is_slow(&self.failure)) {
            return false;
        }
        self.failure = failure;
        self.announce(case);
        true
    }
}
