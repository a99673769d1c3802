//! `scene completions`.

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use super::console::{Ending, print};
use super::example;

/// Print a script that completes scene's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene completions bash > ~/.local/share/bash-completion/completions/scene
  scene completions fish > ~/.config/fish/completions/scene.fish
  echo 'source <(scene completions zsh)' >> ~/.zshrc")]
pub struct Args {
    /// The shell that is to run it
    shell: Shell,
}

pub fn run(args: &Args, program: clap::Command) -> Ending {
    // The command itself takes any name, so that it can suggest a near one.
    let with_names =
        |name: clap::Arg| name.value_parser(PossibleValuesParser::new(example::names()));
    let mut program =
        program.mut_subcommand("example", |example| example.mut_arg("name", with_names));
    // The generator would panic on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "scene", &mut script);
    print(script).map(|()| 0)
}
