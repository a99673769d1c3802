//! Turns what a scene has changed into block states. A torch or a lantern faces what holds it.

use std::collections::BTreeMap;

use crate::engine::grid::Cell;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::formats::minecraft::blocks::{self, GIVES_WAY, HOLDS_ANY, Traits};
use crate::formats::minecraft::build::Build;
use crate::formats::minecraft::spots::{ABOVE, BELOW, WALL_FACINGS, holds};
use crate::formats::minecraft::state::State;
use crate::lang::diagnostic::clip;
use crate::lang::import::{Allowance, BoardContents, Fault, Placed};

/// About the memory that one changed block takes.
const BLOCK_BYTES: u64 = 200;
const BLOCKS_OF_KINDS: [(&str, &str); 7] = [
    ("Torch", "torch"),
    ("Soul-torch", "soul_torch"),
    ("Redstone-torch", "redstone_torch"),
    ("Lantern", "lantern"),
    ("Glowstone", "glowstone"),
    ("Sea-lantern", "sea_lantern"),
    ("Jack-o-lantern", "jack_o_lantern"),
];

/// What has to be done in the game, so that it holds the scene's board.
pub struct Changes {
    /// The new state of each cell, such as `minecraft:wall_torch[facing=east]`.
    pub added: BTreeMap<Cell, String>,
    /// The cells that become air, each with a clause that says what happened there.
    pub cleared: BTreeMap<Cell, String>,
}

impl Changes {
    pub fn of(board: &BoardContents) -> Result<Self, Fault> {
        if let Some(cell) = board.built_walls.iter().next() {
            let cell = (board.written)(cell);
            let fault = Fault::new(format!(
                "the wall that the scene built at {cell} is no block"
            ));
            return Err(fault.help(
                "build it in the game and import that, or place a `solid` kind with a legend that \
                 names its block",
            ));
        }
        let mut surroundings = Surroundings {
            board,
            cleared: cleared_cells(board)?,
            added: BTreeMap::new(),
        };
        // Pieces of a file that is not being written back are new to the game too.
        let is_foreign = board.attached::<Build>().is_none();
        let foreign = if is_foreign { &board.imported[..] } else { &[] };
        for piece in board.added.iter().chain(foreign) {
            surroundings.add(piece)?;
        }
        surroundings.refuse_dropped_lights()?;
        let mut added = BTreeMap::new();
        for (&cell, &(piece, block)) in &surroundings.added {
            let is_held = |offset| holds(&surroundings.traits(cell, offset), offset);
            let state = supported(block, is_held).ok_or_else(|| unsupported(board, piece))?;
            let has_namespace = State::parse(&state).name.contains(':');
            let namespace = if has_namespace { "" } else { "minecraft:" };
            added.insert(cell, format!("{namespace}{state}"));
        }
        let cleared = surroundings.cleared;
        Ok(Self { added, cleared })
    }
}

fn cleared_cells(board: &BoardContents) -> Result<BTreeMap<Cell, String>, Fault> {
    let count = board.opened_walls.count() + board.removed.len() as u64;
    Allowance::new(board.budget).allocate(count.saturating_mul(BLOCK_BYTES))?;
    let mut cleared = BTreeMap::new();
    for cell in board.opened_walls.iter() {
        cleared.insert(
            cell,
            format!("the wall at {} was opened", (board.written)(cell)),
        );
    }
    for piece in &board.removed {
        cleared.insert(
            piece.footprint.low,
            format!("{} was removed", board.describe(piece)),
        );
    }
    Ok(cleared)
}

fn unsupported(board: &BoardContents, piece: &Placed) -> Fault {
    let [y, z, x] = board.coordinates(piece.footprint.low);
    let kind = clip(piece.kind);
    Fault::new(format!(
        "nothing would hold the {kind} at x = {x}, y = {y}, z = {z}"
    ))
    .help("keep torches to `floor-spots or wall-spots`, and lanterns to `floor-spots`")
}

fn beside(cell: Cell, offset: [i32; 3]) -> Cell {
    [LAYER, ROW, COLUMN].map(|axis| cell[axis].wrapping_add_signed(offset[axis]))
}

/// The blocks of the board as they will be once the changes are made.
struct Surroundings<'a> {
    board: &'a BoardContents<'a>,
    cleared: BTreeMap<Cell, String>,
    /// Each new piece with its block.
    added: BTreeMap<Cell, (&'a Placed<'a>, &'a str)>,
}

impl<'a> Surroundings<'a> {
    fn add(&mut self, piece: &'a Placed<'a>) -> Result<(), Fault> {
        let board = self.board;
        let cell = piece.footprint.low;
        let block = block_of(piece, board)?;
        if let Some((other, _)) = self.added.insert(cell, (piece, block)) {
            let other = board.describe(other);
            let fault = Fault::new(format!("a {} is stacked on {other}", clip(piece.kind)));
            return Err(fault.help("a cell holds one block, so move or remove one of them"));
        }
        if self.cleared.remove(&cell).is_none()
            && let Some(build) = board.attached::<Build>()
            && let there = build.canvas.beside(cell, [0; 3])
            && !there.traits.has(GIVES_WAY)
        {
            let piece = board.describe(piece);
            let fault = Fault::new(format!(
                "{piece} would destroy the `{}` there",
                clip(&there.name)
            ));
            return Err(fault.help("keep new lights to `floor-spots or wall-spots`"));
        }
        Ok(())
    }

    /// The block at an offset from a cell.
    fn traits(&self, cell: Cell, offset: [i32; 3]) -> Traits {
        let board = self.board;
        let other = beside(cell, offset);
        if let Some((_, block)) = self.added.get(&other) {
            return blocks::traits(&State::parse(block)).unwrap_or(Traits::UNKNOWN);
        }
        if self.cleared.contains_key(&other) {
            return Traits::AIR;
        }
        if let Some(build) = board.attached::<Build>() {
            return build.canvas.beside(cell, offset).traits;
        }
        // A board that was not imported is taken to stand on a floor.
        let is_floor = offset == BELOW && cell[LAYER] == 0;
        if is_floor || (board.area.contains(other) && (board.is_wall)(other)) {
            Traits {
                flags: HOLDS_ANY,
                ..Traits::AIR
            }
        } else {
            Traits::AIR
        }
    }

    /// Refuses to take away a block that one of the build's own lights may rest on.
    fn refuse_dropped_lights(&self) -> Result<(), Fault> {
        let Some(build) = self.board.attached::<Build>() else {
            return Ok(());
        };
        for piece in &self.board.imported {
            let cell = piece.footprint.low;
            let name = &build.canvas.beside(cell, [0; 3]).name;
            let supports: &[[i32; 3]] = if name.ends_with("wall_torch") {
                &WALL_FACINGS.map(|(_, wall)| wall)
            } else if name.ends_with("torch") {
                &[BELOW]
            } else if can_hang(name) {
                &[BELOW, ABOVE]
            } else {
                &[]
            };
            let is_lost = |&offset: &[i32; 3]| {
                holds(&build.canvas.beside(cell, offset).traits, offset)
                    && !holds(&self.traits(cell, offset), offset)
            };
            if supports.iter().any(is_lost) {
                let piece = self.board.describe(piece);
                let fault = Fault::new(format!("a block that may hold {piece} is taken away"));
                return Err(fault.help("that light would drop, so `remove` it too"));
            }
        }
        Ok(())
    }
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

fn can_hang(block: &str) -> bool {
    let has_property = |(entry, _): (&blocks::BlockType, _)| entry.default_of("hanging").is_some();
    block.ends_with("lantern") && blocks::entry(block).is_some_and(has_property)
}

/// A block in the form that its surroundings hold, or `None` if it would drop.
fn supported(block: &str, is_held: impl Fn([i32; 3]) -> bool) -> Option<String> {
    let on_wall = block
        .strip_suffix("torch")
        .map(|sort| format!("{sort}wall_torch"))
        .filter(|name| blocks::entry(name).is_some());
    match on_wall {
        _ if is_held(BELOW) => Some(block.into()),
        Some(name) => WALL_FACINGS
            .iter()
            .find(|(_, wall)| is_held(*wall))
            .map(|(facing, _)| format!("{name}[facing={facing}]")),
        None if can_hang(block) => is_held(ABOVE).then(|| format!("{block}[hanging=true]")),
        None => Some(block.into()),
    }
}
