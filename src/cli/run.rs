//! `scene run`.

use std::cell::Cell;
use std::io::{self, BufWriter, IsTerminal, Write};

use super::console::{Console, Ending, written};
use super::progress::Progress;
use super::scene_args::SceneArgs;
use super::watch::Watch;
use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::eval::{self, Event, Input, Plan, Sink};
use crate::lang::load::Files;
use crate::lang::lower::program::Effects;
use crate::tools::judge::TranscribedInput;
use crate::tools::report::{JsonLines, Text};

/// Run a scene, and print its answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene run lawn.scene
  scene run -e 'world 5x5; place Torch at 3,3; count dark'
  scene run judge.scene --input sample.in --set radius=3
  scene run lawn.scene --watch")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,

    /// Refuse an input that is not spaced, spelt and ended exactly as `scene gen` would write it
    #[arg(long)]
    strict: bool,

    /// How to write the answers, verdicts and diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    watch: Watch,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Answers on standard output, and all else on standard error
    #[default]
    Text,
    /// JSON Lines, all on standard output
    Json,
}

pub fn run(args: &Args, console: &Console) -> Ending {
    args.watch
        .run(console, &Vec::new, |files| run_once(args, files, console))
}

fn run_once(args: &Args, files: &dyn Files, console: &Console) -> Ending {
    let progress = Progress::new();
    let must_finish = Cell::new(false);
    let out = Answers {
        out: progress.beside(io::stdout()),
        must_finish: &must_finish,
    };
    let out = BufWriter::with_capacity(1 << 14, out);
    match args.format {
        Format::Text => {
            let mut sink = Text::new(out, progress.beside(io::stderr()), console.style);
            let code = run_into(args, files, &progress, &must_finish, &mut sink);
            written(sink.finish()).map(|()| code)
        }
        Format::Json => {
            let mut sink = JsonLines::new(out);
            let code = run_into(args, files, &progress, &must_finish, &mut sink);
            written(sink.finish()).map(|()| code)
        }
    }
}

/// The warning for a scene that would leave a terminal blank.
fn asks_nothing() -> Diagnostic {
    Diagnostic::warning("this scene asks and expects nothing, so it prints nothing")
        .help("add a question, such as `show`, `count covered` or `ask 2,3`, or an `expect`")
}

/// Standard output, whose reader may go away as `head` does. That ends the run, unless the exit
/// code hangs on an expectation. Such a run goes on, and its answers are dropped.
struct Answers<'a, W> {
    out: W,
    must_finish: &'a Cell<bool>,
}

impl<W> Answers<'_, W> {
    fn is_harmless(&self, error: &io::Error) -> bool {
        error.kind() == io::ErrorKind::BrokenPipe && self.must_finish.get()
    }
}

impl<W: Write> Write for Answers<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.out.write(bytes) {
            Err(error) if self.is_harmless(&error) => Ok(bytes.len()),
            result => result,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self.out.flush() {
            Err(error) if self.is_harmless(&error) => Ok(()),
            result => result,
        }
    }
}

fn run_into(
    args: &Args,
    files: &dyn Files,
    progress: &Progress,
    must_finish: &Cell<bool>,
    sink: &mut dyn Sink,
) -> u8 {
    try_run(args, files, progress, must_finish, sink).unwrap_or_else(|error| {
        let _ = sink.event(Event::Diagnostic(&error), &Sources::default());
        2
    })
}

fn try_run(
    args: &Args,
    files: &dyn Files,
    progress: &Progress,
    must_finish: &Cell<bool>,
    sink: &mut dyn Sink,
) -> Ending {
    let host = args.scene.tuning.host(files, progress);
    let scene = args.scene.lower(files, progress, Default::default())?;
    let turns = args.scene.turns(&scene, &host)?;
    let effects = Effects::of(&scene.program.statements);
    must_finish.set(effects.has_verdict || args.strict);
    let plan = Plan {
        turns: turns.as_deref(),
        ..Plan::default()
    };
    let run = |input: &mut dyn Input, sink: &mut dyn Sink| {
        let finished = eval::run(&scene, &host, plan, input, sink);
        finished.outcome.exit_code()
    };
    if args.strict {
        return validate(args, files, run, sink);
    }
    let code = run(&mut args.scene.input(files, progress)?, sink);
    let is_silent = code == 0 && !effects.has_verdict && !effects.prints;
    if is_silent && io::stdout().is_terminal() {
        let _ = sink.event(Event::Diagnostic(&asks_nothing()), &scene.sources);
    }
    Ok(code)
}

/// Runs the scene, and then holds its input to the form in which `scene gen` would write it.
fn validate(
    args: &Args,
    files: &dyn Files,
    run: impl FnOnce(&mut dyn Input, &mut dyn Sink) -> u8,
    sink: &mut dyn Sink,
) -> Ending {
    let (source, encoding) = args.scene.whole_input(files)?;
    if encoding.has_byte_order_mark() {
        let error = Diagnostic::error("the input begins with a byte order mark");
        return Err(error.help("save it as UTF-8, without one"));
    }
    let mut input = TranscribedInput::of(&source.name, source.text.clone());
    let code = run(&mut input, sink);
    if code < 2
        && let Some((flaw, sources)) = input.first_flaw(source)
    {
        let _ = sink.event(Event::Diagnostic(&flaw), &sources);
        return Ok(2);
    }
    Ok(code)
}
