//! `scene gen`.

mod folder;
mod test_set;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::child::end_on_interrupt;
use super::console::{Console, Ending, print};
use super::disk::note_input;
use super::judging::{JudgeArgs, Status, Warnings};
use super::tester::{Rules, Tester};
use crate::lang::diagnostic::{plural, printable};
use crate::lang::load::ShownPath;
use crate::tools::judge::{Judge, Refusal};
use folder::{Layout, TestFolder};
use test_set::TestSet;

/// Make valid inputs for a scene, or a folder of tests with their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene example lawn-judge > lawn.scene
  scene gen lawn.scene --seed 7
  scene gen lawn.scene --count 20 --out lawn
  scene gen lawn.scene --out package --layout kattis --against 'python3 wrong.py'")]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,

    /// How many tests to write
    #[arg(long, value_name = "K", default_value_t = 10, requires = "out")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,

    /// Write 1.in, 1.out, 2.in and so on into this folder, rather than print one input
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Add the tests to the folder as a subtask of this name
    #[arg(long, value_name = "NAME", requires = "out", value_parser = subtask)]
    subtask: Option<String>,

    /// How the folder is laid out
    #[arg(long, value_enum, default_value_t, requires = "out")]
    layout: Layout,

    /// Overwrite tests that are there
    #[arg(long, requires = "out")]
    force: bool,

    /// Make sure that a test breaks this program; may be repeated
    #[arg(long, value_name = "COMMAND", requires = "out", value_parser = command)]
    against: Vec<Command>,

    #[command(flatten)]
    rules: Rules,
}

#[derive(Clone)]
struct Command {
    written: String,
    words: Vec<OsString>,
}

fn command(text: &str) -> Result<Command, &'static str> {
    let words = shlex::split(text).ok_or("a quotation mark in it is not closed")?;
    if words.is_empty() {
        return Err("it names no program");
    }
    Ok(Command {
        written: text.into(),
        words: words.into_iter().map(Into::into).collect(),
    })
}

fn subtask(name: &str) -> Result<String, &'static str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    if name.is_empty() || !name.chars().all(is_plain) {
        return Err("it may hold only letters, digits, `-` and `_`");
    }
    Ok(name.into())
}

pub fn run(args: &Args, console: &Console) -> Ending {
    for word in args.against.iter().flat_map(|command| &command.words) {
        note_input(Path::new(word));
    }
    if !args.against.is_empty() {
        end_on_interrupt()?;
    }
    args.judge
        .with_judge(console, |judge, status| match &args.out {
            Some(folder) => write_tests(args, folder, judge, status, console),
            None => print_input(args.judge.seed, judge, status, console).map(|()| 0),
        })
}

fn print_input(
    seed: u64,
    judge: &Judge,
    status: &Status,
    console: &Console,
) -> Result<(), Refusal> {
    status.set("making an input".into());
    let case = Warnings::new(console, status).generate(judge, seed)?;
    status.progress.clear();
    Ok(if console.style.is_terminal {
        print(&*printable(&case.input))
    } else {
        print(&case.input)
    }?)
}

/// The exit code is 1 if a program of `--against` passes every test.
fn write_tests(
    args: &Args,
    path: &Path,
    judge: &Judge,
    status: &Status,
    console: &Console,
) -> Result<u8, Refusal> {
    let folder = TestFolder::new(path, args.layout, args.subtask.as_deref(), args.force);
    folder.make_sure_of_room(args.count)?;
    let testers = args.against.iter().map(|command| Tester {
        command: &command.words,
        rules: &args.rules,
        status,
    });
    let warnings = Warnings::new(console, status);
    let mut set = TestSet::new(judge, &folder, testers.collect(), warnings, args.judge.seed);
    set.fill(args.count)?;
    set.break_programs()?;
    set.spread_answers()?;

    let written = set.len();
    if let Some(warning) = folder.left_from_before(written) {
        set.warnings.show(&warning, &Default::default());
    }
    let mut report = format!("wrote {} to {}", plural(written, "test"), path.shown());
    if written < args.count {
        report += "; no other input with a proven answer was found";
    }
    report = format!(
        "{}\n{}",
        printable(&report),
        set.reach().text(judge.sources())
    );
    let mut code = 0;
    for (index, command) in args.against.iter().enumerate() {
        let name = printable(&command.written);
        report += &match set.breaker_of(index) {
            Some((number, symptom)) => {
                let test = folder.input_path(number).shown();
                format!("  {} breaks `{name}`: {symptom}\n", printable(&test))
            }
            None => {
                code = 1;
                format!("  no input was found that breaks `{name}`\n")
            }
        };
    }
    status.progress.clear();
    print(report)?;
    Ok(code)
}
