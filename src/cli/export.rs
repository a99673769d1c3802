//! `scene export`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::console::{Console, Ending};
use super::output;
use super::progress::Progress;
use super::scene_args::SceneArgs;
use super::watch::Watch;
use crate::formats::ExportFormat;
use crate::lang::diagnostic::{Diagnostic, printable};
use crate::lang::eval;
use crate::tools::exporter::Exporter;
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
    let name = args.output.display().to_string();
    let format = ExportFormat::of(&args.output).ok_or_else(|| {
        Diagnostic::error(format!("cannot tell what kind of file {name} is"))
            .help(format!("end its name in {}", ExportFormat::ENDINGS))
    })?;
    args.watch.run(console, &Vec::new, |files| {
        let progress = Progress::new();
        let scene = args.scene.lower(files, &progress, Default::default())?;
        let mut input = args.scene.input(files, &progress)?;
        let exporter = Exporter::new(args.scenario.clone(), format, name.clone());
        let mut sink = Text::new(
            io::sink(),
            progress.beside(io::stderr()),
            Style {
                is_terminal: false,
                ..console.style
            },
        );
        let options = args.scene.tuning.limits.running(files, &progress);
        let turns = args
            .scene
            .turns(&scene, &options)?
            .or_else(|| eval::list_turns(&scene, &options).ok());
        let turns = turns.filter(|turns| !turns.is_empty() && scene.errors.is_empty());
        if let Some(count @ 2..) = turns.as_ref().map(Vec::len) {
            let error = Diagnostic::error(format!(
                "`import each` gives {count} boards, and an export holds one"
            ));
            return Err(error.help("pick one with `--only PATH`"));
        }
        let code = eval::run_turns(
            &scene,
            &options,
            &mut input,
            &mut sink,
            &exporter,
            turns.as_deref(),
        )
        .exit_code();
        progress.clear();
        let line = match exporter.into_exported().filter(|_| code == 0) {
            Some(exported) => {
                output::write(&args.output, &exported.bytes)?;
                format!("wrote {} to {name}; {}", exported.contents, exported.advice)
            }
            None => format!("{name} was not written"),
        };
        let _ = writeln!(io::stderr(), "{}", printable(&line));
        Ok(code)
    })
}
