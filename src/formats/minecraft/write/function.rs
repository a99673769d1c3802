//! Writes a function for a data pack, with a `setblock` for each changed block.

use std::path::Path;

use super::blocks::Changes;
use crate::formats::format::Exported;
use crate::formats::minecraft::build::{Build, Container};
use crate::lang::diagnostic::{grouped, plural};
use crate::lang::import::{BoardContents, Fault};

/// By default, the game stops a function after this many commands.
const MAX_COMMANDS: u64 = 65_536;

pub fn write_function(board: &BoardContents, file: &str) -> Result<Exported, Fault> {
    let changes = Changes::of(board)?;
    let build = board.attached::<Build>();
    let is_world = build.is_some_and(|build| build.provenance.container == Container::World);
    let place = if is_world {
        "in its dimension, with all of the area loaded"
    } else {
        "from the build's lowest corner"
    };
    let mut text = format!("# Run this {place}.\n");
    // Going down, a light is taken away before the block that it stands on.
    let cleared = changes
        .cleared
        .keys()
        .rev()
        .map(|cell| (cell, "minecraft:air"));
    let added = changes.added.iter().map(|(cell, state)| (cell, &**state));
    for (&cell, state) in cleared.chain(added) {
        text += &if is_world {
            let [y, z, x] = board.coordinates(cell);
            format!("setblock {x} {y} {z} {state}\n")
        } else {
            let [y, z, x] = cell;
            format!("setblock ~{x} ~{y} ~{z} {state}\n")
        };
    }
    let count = (changes.cleared.len() + changes.added.len()) as u64;
    let mut warnings = Vec::from_iter(unusable_name(file));
    if count > MAX_COMMANDS {
        let most = grouped(MAX_COMMANDS);
        let fault = Fault::new(format!(
            "the game runs only the first {most} of its commands"
        ));
        warnings.push(fault.help(
            "raise the game rule for the length of a command chain, or export a smaller part",
        ));
    }
    Ok(Exported {
        bytes: text.into(),
        contents: plural(count, "command"),
        advice: format!("put it in a data pack's `function` folder, and run it {place}"),
        warnings,
    })
}

fn unusable_name(file: &str) -> Option<Fault> {
    let name = Path::new(file).file_name()?.to_string_lossy();
    let is_allowed = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-' | '.');
    (!name.chars().all(is_allowed)).then(|| {
        Fault::new(format!("the game will not load a function called `{name}`"))
            .help("rename it, with only lower-case letters, digits, `_`, `-` and `.`")
    })
}
