//! `scene example`: the scenes of scenarios/, built into the program.

use super::console::{Ending, print};
use crate::lang::diagnostic::{Diagnostic, clip, nearest};

/// List the scenes that come with the program, or print one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  scene example
  scene example lawn > lawn.scene
  scene example torches | scene run -")]
pub struct Args {
    /// The scene to print
    name: Option<String>,
}

macro_rules! examples {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../../scenarios/", $name, ".scene")))),*] };
}

const EXAMPLES: &[(&str, &str)] = &examples![
    "lawn",
    "lawn-judge",
    "torches",
    "torches-judge",
    "torches-prompted",
    "torches-prompted-judge",
    "threepeater",
    "farm",
    "greenhouse",
    "junimo",
    "stealth",
    "dungeon",
    "platformer",
    "ice",
    "tactics",
    "maze-judge",
    "house",
    "chess",
    "queens",
    "fair-maps",
    "life",
    "towers",
];

pub fn names() -> impl Iterator<Item = &'static str> {
    EXAMPLES.iter().map(|(name, _)| *name)
}

pub fn find(name: &str) -> Option<&'static str> {
    let name = name.strip_suffix(".scene").unwrap_or(name);
    EXAMPLES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|(_, text)| *text)
}

pub fn run(args: &Args) -> Ending {
    let Some(name) = &args.name else {
        let width = names().map(str::len).max().unwrap_or(0);
        let summary = |text: &'static str| {
            text.lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("# ")
        };
        print(
            EXAMPLES
                .iter()
                .map(|(name, text)| format!("{name:width$}  {}\n", summary(text)))
                .collect::<String>(),
        )?;
        return Ok(0);
    };
    let text = find(name).ok_or_else(|| {
        let error = Diagnostic::error(format!("there is no example called `{}`", clip(name)));
        match nearest(name, names()) {
            Some(near) => error.did_you_mean(near),
            None => error.help("`scene example` lists them"),
        }
    })?;
    print(text).map(|()| 0)
}
