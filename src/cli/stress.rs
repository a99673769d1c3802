//! `scene stress`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::child::end_on_interrupt;
use super::console::{Console, Ending, print};
use super::disk::note_input;
use super::judging::{JudgeArgs, Status, Warnings};
use super::output::{self, spare};
use super::tester::{Rules, Tester, WITHOUT_PROMPTS, nothing_to_compare};
use crate::lang::diagnostic::{Diagnostic, grouped, plural, printable};
use crate::lang::load::ShownPath;
use crate::tools::judge::{Case, Comparison, Digest, Judge, Reach, Refusal, Trial, shrink};
use crate::tools::report::{Failure, Finding, Symptom};

/// Shrinking is promised to take 20 seconds. One of them is left for the run that is under way when
/// the time ends.
const SHRINKING_TIME: Duration = Duration::from_secs(19);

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

    #[command(flatten)]
    rules: Rules,

    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// The program and its arguments; no shell is used
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

pub fn run(args: &Args, console: &Console) -> Ending {
    args.command
        .iter()
        .map(Path::new)
        .chain([&*args.judge.file])
        .for_each(note_input);
    args.spare_inputs()?;
    end_on_interrupt()?;
    args.judge.with_judge(console, |judge, status| {
        stress(args, judge, status, console)
    })
}

impl Args {
    fn spare_inputs(&self) -> Result<(), Diagnostic> {
        match &self.save {
            Some(path) => spare(path, "--save", "failing.in"),
            None => Ok(()),
        }
    }
}

/// Which run an input belongs to.
struct Run {
    number: u64,
    /// The input's random seed. `None` for the smallest inputs, which are listed in order.
    seed: Option<u64>,
}

fn stress(args: &Args, judge: &Judge, status: &Status, console: &Console) -> Result<u8, Refusal> {
    let tester = Tester {
        command: &args.command,
        rules: &args.rules,
        status,
    };
    let mut warnings = Warnings::new(console, status);
    let takes_last_number = args.rules.compare == Comparison::LastNumber;
    let mut has_printed = false;
    let mut reach = Reach::default();
    let mut passed = 0;
    let mut tiny = judge.tiny_cases().take((args.runs / 4) as usize);
    let mut next_seed = args.judge.seed;
    for number in 1..=args.runs {
        status.set(format!("run {} of {}", grouped(number), grouped(args.runs)));
        let mut run = Run { number, seed: None };
        let case = match tiny.next() {
            Some(case) => case,
            None => {
                let seed = *run.seed.insert(next_seed);
                next_seed = seed.wrapping_add(1);
                warnings.generate(judge, seed)?
            }
        };
        if number == 1 {
            // Only a run of the scene shows which files it reads.
            args.spare_inputs()?;
        }
        if !case.is_proven {
            continue;
        }
        has_printed |= !case.output.is_empty();
        let mut lines = case.output.lines();
        if takes_last_number && lines.any(has_number) && lines.any(has_number) {
            let message = "the scene prints several answers, and only the last is compared";
            let warning = Diagnostic::warning(message).help(WITHOUT_PROMPTS);
            warnings.show(&warning, &Default::default());
        }
        if let Some(failure) = tester.test(&case)? {
            report(args, tester, judge, (case, failure), &run, console)?;
            return Ok(1);
        }
        passed += 1;
        reach.add(&Digest::of(&case));
    }
    if passed == 0 {
        let message = "nothing was tried: each answer rests on a layout that is not proven";
        return Err(Diagnostic::error(message).into());
    } else if takes_last_number && !has_printed {
        return Err(nothing_to_compare().into());
    }
    status.progress.clear();
    print(headline(passed, args.runs, &reach) + &reach.text(judge.sources()))?;
    Ok(0)
}

fn has_number(line: &str) -> bool {
    line.contains(char::is_numeric)
}

fn headline(passed: u64, runs: u64, reach: &Reach) -> String {
    let mut text = if reach.is_held_down() {
        format!(
            "no failure in {}, but the inputs stayed small",
            plural(passed, "run")
        )
    } else {
        format!("passed {}", plural(passed, "run"))
    };
    if passed < runs {
        let left_out = plural(runs - passed, "input");
        text += &format!("; {left_out} without a proven answer left out");
    }
    text + "\n"
}

/// Shrinks the input on which the program has failed, and prints what comes of that.
fn report(
    args: &Args,
    tester: Tester,
    judge: &Judge,
    (case, failure): (Case, Failure),
    run: &Run,
    console: &Console,
) -> Result<(), Refusal> {
    let first_values = case.values();
    let mut trial = Shrinking {
        tester,
        failure,
        deadline: Instant::now() + SHRINKING_TIME,
    };
    trial.announce(&case);
    let case = shrink(judge, case, &mut trial);
    let finding = Finding {
        is_cut_short: trial.is_over(),
        case: &case,
        failure: &trial.failure,
        board: judge.board(&case, trial.failure.difference.as_ref()),
        run: run.number,
        seed: run.seed,
        first_values,
    };
    tester.status.progress.clear();
    print(finding.text(console.style.colours_answers))?;
    if let Some(path) = &args.save {
        output::write(path, case.input.as_bytes())?;
        print(format!("saved the input as {}\n", printable(&path.shown())))?;
    }
    Ok(())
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
        let timeout = self.tester.rules.timeout;
        let time = timeout.min(self.deadline.saturating_duration_since(Instant::now()));
        let Ok(Some(failure)) = self.tester.test_within(case, time) else {
            return false;
        };
        // A time-out counts only at its full length, and never takes the place of a fault that
        // is quick to show.
        let is_slow = |failure: &Failure| matches!(failure.symptom, Symptom::TimeOut(_));
        if is_slow(&failure) && (time < timeout || !is_slow(&self.failure)) {
            return false;
        }
        self.failure = failure;
        self.announce(case);
        true
    }
}
