//! What a block state becomes on the board, by the block table and the scene's legends.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::blocks::{self, FLOOR, NO_ROOM_FOR_FEET, NO_ROOM_FOR_HEAD, STOPS_LIGHT, Traits};
use super::state::State;
use crate::diagnostic::{clip, nearest};
use crate::formats::allowance::Allowance;
use crate::formats::board::Piece;
use crate::formats::fault::Fault;
use crate::formats::request::{Legend, Meaning};

/// Looking one state up, or testing one legend against it, costs about this many steps.
const LOOK_UP_STEPS: u64 = 100;
/// Only so many legends are searched for typos.
const MOST_COMPARED: usize = 50;

#[derive(Default)]
pub struct Block {
    /// The flags of `blocks`. `STOPS_LIGHT` makes a wall here, so a block with a piece lacks it.
    pub flags: u8,
    pub piece: Option<Piece>,
    /// Indexes of the legends whose zones it is in.
    pub zones: Vec<usize>,
    /// Its name, if neither the table nor a legend says what it does.
    pub unknown: Option<Box<str>>,
}

impl Block {
    pub fn changes_nothing(&self) -> bool {
        self.flags == 0 && self.piece.is_none() && self.zones.is_empty()
    }
}

struct BlockLegend<'a> {
    index: usize,
    meaning: Meaning,
    state: State<'a>,
    /// Whether the file has its block, and whether that has its properties, whatever their values.
    is_seen: AtomicBool,
    fits: AtomicBool,
}

/// The scene's legends by the block that they name, oldest first.
pub struct BlockLegends<'a>(HashMap<&'a str, Vec<BlockLegend<'a>>>);

impl<'a> BlockLegends<'a> {
    pub fn new(legends: &[Legend<'a>]) -> Self {
        let mut by_block: HashMap<_, Vec<_>> = HashMap::new();
        for (index, legend) in legends.iter().enumerate() {
            let Some(state) = legend.matcher.name().map(State::parse) else { continue };
            let (is_seen, fits) = Default::default();
            by_block.entry(state.name).or_default().push(BlockLegend {
                index,
                meaning: legend.meaning,
                state,
                is_seen,
                fits,
            });
        }
        Self(by_block)
    }

    pub fn palette(&self, states: &[State], allowance: &Allowance) -> Result<Vec<Block>, Fault> {
        states.iter().map(|state| self.block(state, allowance)).collect()
    }

    pub fn block(&self, state: &State, allowance: &Allowance) -> Result<Block, Fault> {
        let legends = self.0.get(state.name).map_or(&[][..], Vec::as_slice);
        allowance.work(LOOK_UP_STEPS * (1 + legends.len() as u64))?;
        allowance.allocate((state.name.len() + size_of::<usize>() * legends.len()) as u64)?;
        let known = blocks::traits(state);
        let mut block = natural_block(state.name, known);
        for legend in legends {
            let has_all = legend.state.properties.keys().all(|property| state.properties.contains_key(property));
            legend.is_seen.store(true, Relaxed);
            // A block in its default state may be saved without its properties.
            legend.fits.fetch_or(has_all || state.properties.is_empty(), Relaxed);
        }
        let holds = |(property, value): (&&str, &&str)| state.properties.get(property) == Some(value);
        for legend in legends.iter().filter(|legend| legend.state.properties.iter().all(holds)) {
            let open_flags = known.map_or(0, |traits| traits.flags & !STOPS_LIGHT);
            (block.flags, block.piece) = match legend.meaning {
                Meaning::Zone => {
                    block.zones.push(legend.index);
                    continue;
                }
                Meaning::Wall => {
                    let flags = known.map_or(FLOOR | NO_ROOM_FOR_HEAD, |traits| traits.flags);
                    (flags | STOPS_LIGHT | NO_ROOM_FOR_FEET, None)
                }
                Meaning::Open => (open_flags, None),
                Meaning::Piece => (open_flags, Some(Piece::Legend(legend.index))),
            };
            block.unknown = None;
        }
        Ok(block)
    }

    /// Once every palette is read, warns of the legends that miss by a typo. Others may be meant for other files.
    pub fn typos(&self) -> Vec<Fault> {
        let mut idle: Vec<_> = self.0.values().flatten().filter(|legend| !legend.fits.load(Relaxed)).collect();
        idle.sort_by_key(|legend| legend.index);
        idle.into_iter().take(MOST_COMPARED).filter_map(BlockLegend::typo).collect()
    }
}

impl BlockLegend<'_> {
    fn typo(&self) -> Option<Fault> {
        let name = clip(self.state.name);
        if self.is_seen.load(Relaxed) {
            let properties = self.state.properties.keys().copied().collect::<Vec<_>>().join(",");
            let warning = Fault::new(format!("no `{name}` in it has the properties `{}`", clip(&properties)));
            return Some(warning.help("the game's debug screen, F3, shows a block's properties"));
        }
        let near = nearest(self.state.name, blocks::names()).filter(|near| *near != self.state.name)?;
        Some(Fault::new(format!("no block is called `{name}`")).help(format!("did you mean `legend \"{near}\"`?")))
    }
}

fn natural_block(name: &str, known: Option<Traits>) -> Block {
    let Traits { light, flags } = known.unwrap_or(Traits::UNKNOWN);
    if light == 0 {
        return Block { flags, unknown: known.is_none().then(|| name.into()), ..Block::default() };
    }
    let piece = Piece::Light { kind: blocks::kind(name, flags & STOPS_LIGHT != 0), level: light };
    Block { flags: flags & !STOPS_LIGHT, piece: Some(piece), ..Block::default() }
}
