//! Turns each added piece into a block state. A torch or a lantern is turned to what holds it.

use std::collections::BTreeMap;

use crate::engine::grid::Cell;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::formats::minecraft::blocks::{self, HOLDS_ANY, Traits, WALL};
use crate::formats::minecraft::build::Build;
use crate::formats::minecraft::spots::{ABOVE, BELOW, WALL_FACINGS, holds};
use crate::formats::minecraft::state::State;
use crate::lang::diagnostic::clip;
use crate::lang::import::{BoardContents, Fault, Placed};

const BLOCKS_OF_KINDS: [(&str, &str); 7] = [
    ("Torch", "torch"),
    ("Soul-torch", "soul_torch"),
    ("Redstone-torch", "redstone_torch"),
    ("Lantern", "lantern"),
    ("Glowstone", "glowstone"),
    ("Sea-lantern", "sea_lantern"),
    ("Jack-o-lantern", "jack_o_lantern"),
];

/// The state for each cell, such as `minecraft:wall_torch[facing=east]`. Of stacked pieces, the last is taken.
pub fn added_blocks(board: &BoardContents) -> Result<BTreeMap<Cell, String>, Fault> {
    let named = board
        .added
        .iter()
        .map(|piece| Ok((piece.footprint.low, (piece, block_of(piece, board)?))));
    let named: BTreeMap<Cell, (&Placed, &str)> = named.collect::<Result<_, Fault>>()?;
    let is_held = |cell: Cell, offset: [i32; 3]| {
        let beside = [LAYER, ROW, COLUMN].map(|axis| cell[axis].wrapping_add_signed(offset[axis]));
        let added = named
            .get(&beside)
            .map(|(_, block)| blocks::traits(&State::parse(block)).unwrap_or(Traits::UNKNOWN));
        holds(
            &added.unwrap_or_else(|| standing(board, cell, offset)),
            offset,
        )
    };
    let state = |(&cell, &(piece, block)): (&Cell, &(&Placed, &str))| {
        let state = supported(block, |offset| is_held(cell, offset)).ok_or_else(|| {
            let [y, z, x] = board.coordinates(cell);
            Fault::new(format!(
                "nothing would hold the {} at x = {x}, y = {y}, z = {z}",
                clip(piece.kind)
            ))
            .help("keep torches to `floor-spots or wall-spots`, and lanterns to `floor-spots`")
        })?;
        Ok((
            cell,
            if State::parse(&state).name.contains(':') {
                state
            } else {
                format!("minecraft:{state}")
            },
        ))
    };
    named.iter().map(state).collect()
}

/// The block for a piece's kind, without `minecraft:`.
fn block_of<'a>(piece: &Placed, board: &'a BoardContents) -> Result<&'a str, Fault> {
    let kind = clip(piece.kind);
    if piece.footprint.volume() > 1 {
        return Err(Fault::new(format!(
            "a {kind} has several cells, and a block has one"
        )));
    }
    let own = BLOCKS_OF_KINDS
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(piece.kind))
        .map(|(_, block)| *block);
    let by_legend = || {
        board
            .legends
            .iter()
            .find(|(block, own)| *own == piece.kind && is_block_state(block))
            .map(|(block, _)| *block)
    };
    own.or_else(by_legend)
        .map(|block| block.strip_prefix("minecraft:").unwrap_or(block))
        .ok_or_else(|| {
            Fault::new(format!("Minecraft has no block for the kind `{kind}`")).help(format!(
                "name one with a legend, such as `legend \"minecraft:shroomlight\" {kind}`"
            ))
        })
}

/// Whether a legend's text is one block, which a command could name. A pattern with `*` is not.
fn is_block_state(text: &str) -> bool {
    let is_word = |word: &str, marks: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || marks.contains(c))
    };
    let is_property = |pair: &str| {
        pair.split_once('=')
            .is_some_and(|(key, value)| is_word(key, "_") && is_word(value, "_"))
    };
    match text.split_once('[') {
        None => is_word(text, "_-.:/"),
        Some((name, rest)) => {
            is_word(name, "_-.:/")
                && rest
                    .strip_suffix(']')
                    .is_some_and(|pairs| pairs.split(',').all(is_property))
        }
    }
}

/// The imported block at an offset from a cell, unless the scene has built a wall there or taken one away.
fn standing(board: &BoardContents, cell: Cell, offset: [i32; 3]) -> Traits {
    let beside = [LAYER, ROW, COLUMN].map(|axis| cell[axis].wrapping_add_signed(offset[axis]));
    let is_wall = board.area.contains(beside) && (board.is_wall)(beside);
    let cube = Traits {
        flags: HOLDS_ANY,
        ..Traits::AIR
    };
    match board.attached::<Build>().map(|build| {
        (
            build.canvas.beside(cell, offset).traits,
            build.canvas.missing.contains(beside),
        )
    }) {
        Some((block, is_missing)) if is_missing || block.has(WALL) == is_wall => block,
        // A board that was not imported is taken to stand on a floor.
        None if offset == BELOW && cell[LAYER] == 0 => cube,
        _ if is_wall => cube,
        _ => Traits::AIR,
    }
}

/// A block in the form that its surroundings hold, or `None` if it would drop.
fn supported(block: &str, is_held: impl Fn([i32; 3]) -> bool) -> Option<String> {
    let on_wall = block
        .strip_suffix("torch")
        .map(|sort| format!("{sort}wall_torch"))
        .filter(|name| blocks::entry(name).is_some());
    let can_hang = blocks::entry(block).is_some_and(|(entry, _)| {
        block.ends_with("lantern") && entry.default_of("hanging").is_some()
    });
    match on_wall {
        _ if is_held(BELOW) => Some(block.into()),
        Some(name) => WALL_FACINGS
            .iter()
            .find(|(_, wall)| is_held(*wall))
            .map(|(facing, _)| format!("{name}[facing={facing}]")),
        None if can_hang => is_held(ABOVE).then(|| format!("{block}[hanging=true]")),
        None => Some(block.into()),
    }
}
