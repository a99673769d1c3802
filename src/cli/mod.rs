//! The command line: the only place that touches files, processes, the clock or the terminal. Each
//! subcommand has its own file.
#![allow(clippy::disallowed_methods)]

#[cfg(target_os = "linux")]
pub mod allocator;
mod check;
mod child;
mod completions;
mod console;
mod disk;
mod draw;
mod example;
mod export;
mod fmt;
mod generate;
mod judging;
mod lsp;
mod man;
mod new;
mod output;
mod progress;
mod project;
mod run;
mod scene_args;
mod signals;
mod stress;
mod tester;
mod turn_paths;
mod walk;
mod watch;
mod workers;

use std::process::ExitCode;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use console::Console;
use workers::STACK_BYTES;

/// Answers questions about coverage on a grid: who reaches which cells, and which are left out
#[derive(Parser)]
#[command(
    name = "scene",
    version,
    after_help = "\
Examples:
  scene run -e 'lawn 5x10; place Peashooter at 3,0; ask 2,2'
  scene example torches > torches.scene && scene run torches.scene

Exit codes:
  0  it ran, and every expectation held
  1  an expectation failed
  2  the scene, its input or the command line is wrong, or a limit was passed"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// When to use colour; `auto` minds NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Check(check::Args),
    Draw(draw::Args),
    Export(export::Args),
    Gen(generate::Args),
    Stress(stress::Args),
    New(new::Args),
    Example(example::Args),
    Fmt(fmt::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
    Man(man::Args),
}

fn dispatch() -> u8 {
    let cli = Cli::parse();
    let console = Console::new(cli.color);
    let ending = match &cli.command {
        Command::Run(args) => run::run(args, &console),
        Command::Check(args) => check::run(args, &console),
        Command::Draw(args) => draw::run(args, &console),
        Command::Export(args) => export::run(args, &console),
        Command::Gen(args) => generate::run(args, &console),
        Command::Stress(args) => stress::run(args, &console),
        Command::New(args) => new::run(args),
        Command::Example(args) => example::run(args),
        Command::Fmt(args) => fmt::run(args, &console),
        Command::Lsp(args) => lsp::run(args, &console),
        Command::Completions(args) => completions::run(args, Cli::command()),
        Command::Man(_) => man::run(Cli::command()),
    };
    console.exit_code(ending)
}

/// The tests name strategies for the engine to take, and are told which of them ran.
fn dispatch_with_strategies() -> u8 {
    let Some(names) = std::env::var("SCENE_STRATEGIES")
        .ok()
        .filter(|names| !names.is_empty())
    else {
        return dispatch();
    };
    let (code, ran) = crate::engine::grid::strategy::forcing(&names, dispatch);
    eprintln!("strategies that ran: {ran:?}");
    code
}

/// The whole of the `scene` program.
pub fn main() -> ExitCode {
    let thread = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(dispatch_with_strategies);
    ExitCode::from(thread.map_or_else(|_| dispatch(), |thread| thread.join().unwrap_or(101)))
}
