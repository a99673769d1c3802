//! `scene export`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::console::{Console, Ending};
use super::output;
use super::progress::Progress;
use super::scene_args::SceneArgs;
use super::signals;
use super::watch::Watch;
use crate::formats::{self, Writer};
use crate::lang::diagnostic::{Diagnostic, printable};
use crate::lang::eval::{self, Plan};
use crate::lang::load::{Files, ShownPath};
use crate::tools::export;
use crate::tools::report::{Style, Text};

/// Write the pieces that a scene adds, as a sheet or for a game
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene export greenhouse.scene -o sprinklers.csv
  scene export farm.scene --scenario 'a second scarecrow guards them' -o farm.tsv")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,

    /// The file to write; its ending picks the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Export the board as this scenario leaves it, not as the file does
    #[arg(long, value_name = "NAME")]
    scenario: Option<String>,

    #[command(flatten)]
    watch: Watch,
}

pub fn run(args: &Args, console: &Console) -> Ending {
    let writer = formats::writer_for(&args.output)?;
    args.watch.run(console, &Vec::new, |files| {
        run_once(args, writer, files, console)
    })
}

fn run_once(args: &Args, writer: Writer, files: &dyn Files, console: &Console) -> Ending {
    let progress = Progress::new();
    let scene = args.scene.lower(files, &progress, Default::default())?;
    let mut input = args.scene.input(files, &progress)?;
    let host = args.scene.tuning.host(files, &progress);
    let turns = match args.scene.turns(&scene, &host)? {
        Some(chosen) => chosen,
        // If the turns cannot be listed, the run says why.
        None => eval::list_turns(&scene, &host).unwrap_or_default(),
    };
    if turns.len() > 1 && scene.errors.is_empty() {
        let count = turns.len();
        let message = format!("`import each` gives {count} boards, and an export holds one");
        return Err(Diagnostic::error(message).help("pick one with `--only PATH`"));
    }
    let plan = Plan {
        turns: (!turns.is_empty()).then_some(&turns),
        board: export::board_choice(args.scenario.as_deref()),
        ..Plan::default()
    };
    let style = Style {
        is_terminal: false,
        ..console.style
    };
    let mut sink = Text::new(io::sink(), progress.beside(io::stderr()), style);
    let was_pressed_before = signals::has_caught_ctrl_c();
    let finished = eval::run(&scene, &host, plan, &mut input, &mut sink);
    let is_interrupted = signals::has_caught_ctrl_c() && !was_pressed_before;
    progress.clear();

    let name = args.output.shown();
    let code = finished.outcome.exit_code();
    let (0, Some(mut board)) = (code, finished.board) else {
        return not_written(&name, code);
    };
    if is_interrupted && args.output.is_file() {
        let message = format!("the search was interrupted, so {name} is left as it was");
        let help = "to keep the best layout of a short search, give `cover` the option \
                    `within 5 seconds`, or export to a new file";
        return Err(Diagnostic::error(message).help(help));
    }
    let exported = match export::write(&mut board, &scene, &host, writer, &name, &mut sink) {
        Ok(exported) => exported,
        Err(error) => {
            console.show(&error, &board.sources);
            return not_written(&name, 2);
        }
    };
    output::write(&args.output, &exported.bytes)?;
    tell(&format!(
        "wrote {} to {name}; {}",
        exported.contents, exported.advice
    ));
    Ok(0)
}

fn not_written(name: &str, code: u8) -> Ending {
    tell(&format!("{name} was not written"));
    Ok(code)
}

fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}
