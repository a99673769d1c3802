//! Writes a function for a data pack, with a `setblock` for each added block.

use super::blocks::added_blocks;
use crate::formats::format::Exported;
use crate::formats::minecraft::build::{Build, Container};
use crate::lang::diagnostic::{grouped, plural};
use crate::lang::import::{BoardContents, Fault};

/// By default, the game stops a function after so many commands.
const MAX_COMMANDS: u64 = 65_536;

pub fn write_function(board: &BoardContents, _name: &str) -> Result<Exported, Fault> {
    let blocks = added_blocks(board)?;
    let is_world = board
        .attached::<Build>()
        .is_some_and(|build| build.provenance.container == Container::World);
    let place = if is_world {
        "with all of the area loaded"
    } else {
        "from the build's lowest corner"
    };
    let commands = blocks
        .iter()
        .map(|(&cell, state)| match (cell, board.coordinates(cell)) {
            (_, [y, z, x]) if is_world => format!("setblock {x} {y} {z} {state}\n"),
            ([y, z, x], _) => format!("setblock ~{x} ~{y} ~{z} {state}\n"),
        });
    let text: String = [format!("# Run this {place}.\n")]
        .into_iter()
        .chain(commands)
        .collect();
    let count = blocks.len() as u64;
    let too_many = (count > MAX_COMMANDS).then(|| {
        Fault::new(format!(
            "the game runs only the first {} of its commands",
            grouped(MAX_COMMANDS)
        ))
        .help("raise the game rule for the length of a command chain, or export a smaller part")
    });
    let advice = format!("put it in a data pack's `function` folder, and run it {place}");
    Ok(Exported {
        bytes: text.into(),
        contents: plural(count, "command"),
        advice,
        warnings: too_many.into_iter().collect(),
    })
}
