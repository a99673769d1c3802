//! `scene check`.

mod file;
mod pictures;
mod samples;
mod targets;

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::console::{Console, Ending, written};
use super::disk::note_input;
use super::output::{self, rewrite, spare};
use super::progress::Unattended;
use super::project::{AllowRead, Project};
use super::scene_args::Limits;
use super::watch::Watch;
use super::workers;
use crate::lang::diagnostic::{Diagnostic, Sources, clip};
use crate::lang::load::{Fenced, Files, ShownPath};
use crate::tools::check::{Case, Checked, Shard, Status, Totals};
use crate::tools::report::check::{Github, Json, Reporter, Summary, Text, job_summary, junit};
use file::{Blessed, Checker, Outcome};
use pictures::Pictures;
use targets::Targets;

/// Check the expectations and samples of many scenes, as tests
#[derive(clap::Args)]
#[command(after_help = "\
A case is a scenario, a file's top level, or a sample: if NAME.scene reads input,
each NAME/K.in is run and compared with NAME/K.out or NAME/K.ans.

Examples:
  scene check
  scene check levels/vault.scene:12
  scene check levels --format github --junit report.xml --shard 2/4
  scene check levels/vault.scene --bless")]
pub struct Args {
    /// Scenes, folders of them, or FILE:LINE for one scenario [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Only the cases whose file or name holds this text, letter case aside
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,

    /// Only the Kth of N parts of the cases
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// Only this one file of `import each`, in the scenes that have it
    #[arg(long, value_name = "PATH")]
    only: Option<String>,

    /// Make every warning fail its case
    #[arg(long)]
    deny_warnings: bool,

    /// Stop at the first case that fails
    #[arg(long)]
    fail_fast: bool,

    /// How many threads to use [default: one a core]
    #[arg(short, long, value_name = "N", value_parser = jobs)]
    jobs: Option<NonZeroU16>,

    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Also write a JUnit XML report to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// Draw the board of each failing case, as an SVG in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "bless")]
    pictures: Option<PathBuf>,

    /// Rewrite each failing `expect output` and `expect VALUE = NUMBER` to expect what was found
    #[arg(long)]
    bless: bool,

    #[command(flatten)]
    allow_read: AllowRead,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    watch: Watch,
}

fn jobs(text: &str) -> Result<NonZeroU16, &'static str> {
    text.parse()
        .ok()
        .filter(|jobs: &NonZeroU16| jobs.get() <= 1024)
        .ok_or("it must be a whole number from 1 to 1024")
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// A line a file and a summary, with diagnostics on standard error
    #[default]
    Text,
    /// JSON Lines
    Json,
    /// Annotations and a job summary for GitHub Actions
    Github,
}

pub fn run(args: &Args, console: &Console) -> Ending {
    if let Some(path) = &args.junit {
        // A sample that a filter or an error leaves unread is still no place for the report.
        Targets::find(&args.paths)
            .listing()
            .iter()
            .for_each(|path| note_input(path));
        spare(path, "--junit", "report.xml")?;
    }
    args.watch
        .run(console, &|| Targets::find(&args.paths).listing(), |files| {
            run_once(args, files, console)
        })
}

fn run_once(args: &Args, files: &dyn Files, console: &Console) -> Ending {
    let began = Instant::now();
    let Targets {
        scenes,
        errors,
        named,
    } = Targets::find(&args.paths);
    let project = Project::of(named.iter().map(PathBuf::as_path), &args.allow_read);
    let files = &Fenced {
        files,
        admit: |path: &Path| project.admit(path),
    };
    let out = BufWriter::with_capacity(1 << 14, io::stdout());
    let reporter: Box<dyn Reporter> = match args.format {
        Format::Text => Box::new(Text::new(out, io::stderr(), console.style)),
        Format::Json => Box::new(Json(out)),
        Format::Github => Box::new(Github(out)),
    };
    let host = &args.limits.host(files, &Unattended);
    let mut tally = Tally {
        args,
        project: &project,
        pictures: args
            .pictures
            .as_deref()
            .map(|folder| Pictures::new(folder, host)),
        reporter,
        totals: Totals::default(),
        errors: Vec::new(),
        kept: Vec::new(),
        written: Ok(()),
    };
    errors.into_iter().for_each(|error| tally.error(error));

    let checker = Checker {
        filter: args.filter.as_deref(),
        shard: args.shard,
        only: args.only.as_deref(),
        bless: args.bless,
        deny_warnings: args.deny_warnings,
        host,
        clock: &|| began.elapsed(),
    };
    let jobs = args.jobs.map_or(0, |jobs| jobs.get().into());
    let mut files_left = scenes.len() as u64;
    let check = |position, target: &_| match checker.check(position, target) {
        outcome if args.fail_fast && outcome.status().is_failing() => ControlFlow::Break(outcome),
        outcome => ControlFlow::Continue(outcome),
    };
    workers::in_order(&scenes, jobs, check, |batch| {
        let flow = batch.into_iter().try_for_each(|(target, outcome)| {
            files_left -= 1;
            tally.file(&target.path, outcome)
        });
        tally.report(|reporter| reporter.flush());
        flow
    })?;
    if tally.totals.expectations == 0 && tally.status() == Status::Passed {
        tally.error(nothing_checked(args, scenes.len(), tally.totals.cases));
    }
    tally.finish(files_left, began, console)
}

fn nothing_checked(args: &Args, scenes: usize, cases: u64) -> Diagnostic {
    let error = |cause: &str| Diagnostic::error(format!("nothing was checked: {cause}"));
    match (&args.filter, args.shard) {
        _ if scenes == 0 => error("no `.scene` file was found")
            .help("hidden files, and those that a .gitignore or .ignore names, are checked only if you name them"),
        _ if let Some(only) =
            args.only.as_ref().filter(|_| cases == 0 && args.filter.is_none() && args.shard.is_none()) =>
        {
            error(&format!("no `import each` has the file `{}`", clip(only)))
                .help("name it from the current folder or from the scene's; a level of a project is `PATH#NAME`")
        }
        (Some(filter), None) if cases == 0 => error(&format!("no case matches `{}`", clip(filter)))
            .help("`--filter` looks for its text in each case's file and name"),
        (_, Some(_)) => error("this shard has no expectation and no sample").help("use fewer shards"),
        _ => error("no expectation was run, and there is no sample")
            .help("add one, such as `expect count uncovered = 0`; `scene run` prints a scene's answers"),
    }
}

/// Takes the outcomes in order, reports them and adds them up.
struct Tally<'a> {
    args: &'a Args,
    project: &'a Project<'a>,
    pictures: Option<Pictures<'a>>,
    reporter: Box<dyn Reporter>,
    totals: Totals,
    /// The errors that belong to no case.
    errors: Vec<Diagnostic>,
    /// The results so far, which are kept only for a JUnit report or a job summary.
    kept: Vec<Checked>,
    /// The check goes on if its report cannot be written, since the exit code still counts.
    written: io::Result<()>,
}

impl Tally<'_> {
    fn report(&mut self, write: impl FnOnce(&mut dyn Reporter) -> io::Result<()>) {
        if self.written.is_ok() {
            self.written = write(&mut *self.reporter);
        }
    }

    fn error(&mut self, error: Diagnostic) {
        self.report(|reporter| reporter.error(&error));
        self.errors.push(error);
    }

    fn status(&self) -> Status {
        if self.errors.is_empty() {
            self.totals.status()
        } else {
            Status::Error
        }
    }

    /// Writes a blessed text, and returns how the file fares with it.
    fn save(&self, path: &Path, blessed: Blessed) -> Result<Checked, Diagnostic> {
        if !self.project.owns(path) {
            let message = format!("{} is not blessed: it is outside the project", path.shown());
            return Err(Diagnostic::error(message).help("bless it in its own project"));
        }
        rewrite(path, &blessed.old, &blessed.new)?;
        Ok(blessed.checked)
    }

    /// A blessed file is written only here, so that `--fail-fast` never leaves a change untold.
    fn file(
        &mut self,
        path: &Path,
        Outcome {
            mut checked,
            blessed,
        }: Outcome,
    ) -> ControlFlow<()> {
        match blessed.map(|blessed| self.save(path, blessed)) {
            Some(Ok(after)) => checked = after,
            Some(Err(error)) => self.error(error),
            None => {}
        }
        if checked.cases.is_empty() {
            return ControlFlow::Continue(());
        }
        let stops = self.args.fail_fast && checked.status().is_failing();
        if stops {
            checked.end_at_first_failure();
        }
        if let Some(pictures) = &mut self.pictures
            && let Err(error) = pictures.draw(path, &mut checked)
        {
            self.error(error);
        }
        self.totals.add(&checked);
        self.report(|reporter| reporter.file(&checked));
        if self.args.junit.is_some() || self.args.format == Format::Github {
            self.kept.push(checked);
        }
        if stops {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn finish(mut self, files_left: u64, began: Instant, console: &Console) -> Ending {
        // A reader of only the JUnit report or the job summary must not see a green one.
        if !self.errors.is_empty() {
            let cases = vec![Case::broken_file(&self.errors, &Sources::default())];
            self.kept.push(Checked::new("scene check", cases));
        }
        if let Some(path) = &self.args.junit {
            // If the folder cannot be made, writing the file says why.
            let _ = path.parent().map(std::fs::create_dir_all);
            output::write(path, &junit(&self.kept, began.elapsed()))
                .unwrap_or_else(|error| self.error(error));
        }
        let summary = Summary {
            totals: self.totals,
            status: self.status(),
            files_left,
            time: began.elapsed(),
        };
        if self.args.format == Format::Github
            && let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY")
            && let Err(error) = append(path.as_ref(), &job_summary(&self.kept, &summary))
        {
            let warning = format!("cannot write the job summary: {error}");
            console.show(&Diagnostic::warning(warning), &Sources::default());
        }
        self.report(|reporter| reporter.summary(&summary).and_then(|()| reporter.flush()));
        written(self.written).map(|()| match summary.status {
            Status::Skipped | Status::Passed => 0,
            Status::Failed => 1,
            Status::Error => 2,
        })
    }
}

/// Other commands of a step may have written to its summary too.
fn append(path: &Path, text: &str) -> io::Result<()> {
    let mut file = std::fs::File::options()
        .create(true)
        .append(true)
        .open(path)?;
    file.write_all(text.as_bytes())
}
