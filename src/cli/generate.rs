//! `scene gen`.

use std::path::{Path, PathBuf};

use super::console::{Console, Ending, print};
use super::judging::{JudgeArgs, Status, Warnings};
use super::output::write_together;
use crate::lang::diagnostic::{Diagnostic, grouped, plural, printable};
use crate::lang::load::ShownPath;
use crate::tools::judge::{Judge, Refusal};

const ENDINGS: [&str; 2] = ["in", "out"];

/// Make valid inputs for a scene, or a folder of tests with their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene example lawn-judge > lawn.scene
  scene gen lawn.scene --seed 7
  scene gen lawn.scene --count 20 --out lawn")]
pub struct Args {
    #[command(flatten)]
    judge: JudgeArgs,

    /// How many tests to write
    #[arg(long, value_name = "K", default_value_t = 10, requires = "out", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,

    /// Write 1.in, 1.out, 2.in and so on into this folder, rather than print one input
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Overwrite tests that are there
    #[arg(long, requires = "out")]
    force: bool,
}

pub fn run(args: &Args, console: &Console) -> Ending {
    args.judge.with_judge(console, |judge, status| {
        match &args.out {
            Some(folder) => write_tests(args, folder, judge, status, console)?,
            None => print_input(args.judge.seed, judge, status, console)?,
        }
        Ok(0)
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

fn write_tests(
    args: &Args,
    folder: &Path,
    judge: &Judge,
    status: &Status,
    console: &Console,
) -> Result<(), Refusal> {
    let paths = |number: u64| ENDINGS.map(|ending| folder.join(format!("{number}.{ending}")));
    // A link that leads nowhere is in the way too.
    if let Some(path) = (1..=args.count)
        .flat_map(paths)
        .find(|path| !args.force && path.symlink_metadata().is_ok())
    {
        let error = Diagnostic::error(format!(
            "{} exists already, so nothing was written",
            path.shown()
        ));
        return Err(error.help("`--force` overwrites it").into());
    }
    let mut warnings = Warnings::new(console, status);
    for (number, seed) in args.judge.seeds(args.count) {
        status.set(format!(
            "test {} of {}",
            grouped(number),
            grouped(args.count)
        ));
        let case = warnings.generate(judge, seed)?;
        std::fs::create_dir_all(folder).map_err(|error| {
            Diagnostic::error(format!(
                "cannot make the folder {}: {error}",
                folder.shown()
            ))
        })?;
        let [input, answer] = paths(number);
        write_together(&[
            (&input, case.input.as_bytes()),
            (&answer, case.output.as_bytes()),
        ])?;
    }
    if let Some(path) = paths(args.count + 1).iter().find(|path| path.exists()) {
        let warning = Diagnostic::warning(format!(
            "{} and any later tests are left from before",
            path.shown()
        ));
        warnings.show(
            &warning.help("delete them if the scene has changed"),
            &Default::default(),
        );
    }
    status.progress.clear();
    Ok(print(format!(
        "wrote {} to {}\n",
        plural(args.count, "test"),
        printable(&folder.shown())
    ))?)
}
