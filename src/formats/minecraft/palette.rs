//! What a block state becomes on the board, by the block table and the scene's legends.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::blocks::{self, BARS_MOBS, GIVES_WAY, STOPS_FEET, Traits, WALL};
use super::state::State;
use crate::lang::diagnostic::{clip, nearest};
use crate::lang::import::{Adjustment, Allowance, Fault, Legend, Meaning, Piece};
use crate::lang::load::matches_wildcards;

/// Looking one state up, or testing one legend against it, costs about this many steps.
const LOOK_UP_STEPS: u64 = 100;
/// The largest number of legends that are searched for typos.
const MAX_COMPARED: usize = 50;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Block {
    pub name: Box<str>,
    /// A block with a piece is no `WALL` here.
    pub traits: Traits,
    pub piece: Option<Piece>,
    /// Indexes of the legends whose zones it is in.
    pub zones: Vec<usize>,
    /// Whether neither the table nor a legend says what it does.
    pub is_unknown: bool,
}

impl Block {
    pub fn air() -> Self {
        Self::natural("air", Some(Traits::AIR))
    }

    fn natural(name: &str, known: Option<Traits>) -> Self {
        let mut traits = known.unwrap_or(Traits::UNKNOWN);
        let piece = (traits.light > 0).then(|| Piece::OfPack {
            kind: blocks::kind(name, traits.has(WALL)),
            adjustment: Adjustment::Light(traits.light),
        });
        traits.flags &= if piece.is_some() { !WALL } else { !0 };
        Self {
            name: name.into(),
            traits,
            piece,
            zones: Vec::new(),
            is_unknown: known.is_none(),
        }
    }
}

struct BlockLegend<'a> {
    index: usize,
    meaning: Meaning,
    state: State<'a>,
    /// Whether it was written with `minecraft:`, so that a `*` matches no block of a mod.
    is_for_the_game: bool,
    /// Whether the file has its block, and whether that has its properties, whatever their values.
    is_seen: AtomicBool,
    fits: AtomicBool,
}

/// The scene's legends, oldest first.
#[derive(Default)]
pub struct BlockLegends<'a> {
    by_block: HashMap<&'a str, Vec<BlockLegend<'a>>>,
    with_wildcards: Vec<BlockLegend<'a>>,
}

impl<'a> BlockLegends<'a> {
    pub fn new(legends: &[Legend<'a>]) -> Self {
        let mut sorted = Self::default();
        for (index, legend) in legends.iter().enumerate() {
            let Some(text) = legend.matcher.name() else {
                continue;
            };
            // One character is a legend for a drawn map, and a lone `*` is no pattern.
            if text.chars().count() == 1 {
                continue;
            }
            let state = State::parse(text);
            let list = if state.name.contains('*') {
                &mut sorted.with_wildcards
            } else {
                sorted.by_block.entry(state.name).or_default()
            };
            let is_for_the_game = text.starts_with("minecraft:");
            list.push(BlockLegend {
                index,
                meaning: legend.meaning,
                state,
                is_for_the_game,
                is_seen: false.into(),
                fits: false.into(),
            });
        }
        sorted
    }

    pub fn palette(&self, states: &[State], allowance: &Allowance) -> Result<Vec<Block>, Fault> {
        states
            .iter()
            .map(|state| self.block(state, allowance))
            .collect()
    }

    pub fn block(&self, state: &State, allowance: &Allowance) -> Result<Block, Fault> {
        let named = self.by_block.get(state.name).map_or(&[][..], Vec::as_slice);
        let patterns: usize = self
            .with_wildcards
            .iter()
            .map(|legend| legend.state.name.len() * state.name.len() / 8)
            .sum();
        allowance.work(
            LOOK_UP_STEPS * (1 + named.len() + self.with_wildcards.len()) as u64 + patterns as u64,
        )?;
        let matches = |legend: &&BlockLegend| {
            !(legend.is_for_the_game && state.name.contains(':'))
                && matches_wildcards(legend.state.name, state.name)
        };
        let mut legends: Vec<&BlockLegend> = named
            .iter()
            .chain(self.with_wildcards.iter().filter(matches))
            .collect();
        legends.sort_by_key(|legend| legend.index);
        allowance.allocate(
            (size_of::<Block>() + state.name.len() + size_of::<usize>() * legends.len()) as u64,
        )?;
        let known = blocks::traits(state);
        let mut block = Block::natural(state.name, known);
        let value = |property: &str| {
            state
                .properties
                .get(property)
                .copied()
                .or_else(|| blocks::entry(state.name)?.0.default_of(property))
        };
        for legend in legends {
            legend.is_seen.store(true, Relaxed);
            // A mod's block in its default state may be saved without its properties, and the table
            // does not know them.
            let has_all = legend
                .state
                .properties
                .keys()
                .all(|property| value(property).is_some());
            legend.fits.fetch_or(
                has_all || (known.is_none() && state.properties.is_empty()),
                Relaxed,
            );
            if legend
                .state
                .properties
                .iter()
                .all(|(property, wanted)| value(property) == Some(wanted))
            {
                legend.apply(&mut block, known);
            }
        }
        Ok(block)
    }

    /// Warns of the legends that miss by a mistake. Others may be meant for other files. `palette`
    /// holds every block that has been read.
    pub fn typos(&self, palette: &[Block]) -> Vec<Fault> {
        let all = self.by_block.values().flatten().chain(&self.with_wildcards);
        let mut idle: Vec<_> = all.filter(|legend| !legend.fits.load(Relaxed)).collect();
        idle.sort_by_key(|legend| legend.index);
        idle.into_iter()
            .take(MAX_COMPARED)
            .filter_map(|legend| legend.typo(palette))
            .collect()
    }
}

impl BlockLegend<'_> {
    /// `known` is what the table says of the block.
    fn apply(&self, block: &mut Block, known: Option<Traits>) {
        let own = known.unwrap_or(Traits {
            flags: 0,
            ..Traits::AIR
        });
        let faces = [0; 6];
        (block.traits, block.piece) = match self.meaning {
            Meaning::Zone => return block.zones.push(self.index),
            Meaning::Wall => {
                // An unknown block that is called a wall is taken for a whole cube.
                let cube = Traits {
                    flags: Traits::UNKNOWN.flags | BARS_MOBS,
                    spider: 0x1FF << 9,
                    ..Traits::UNKNOWN
                };
                let Traits { flags, spider, .. } = known.unwrap_or(cube);
                let flags = (flags | WALL | STOPS_FEET) & !GIVES_WAY;
                (
                    Traits {
                        light: 0,
                        flags,
                        spider: spider | Traits::UNDER_SPIDER,
                        faces,
                    },
                    None,
                )
            }
            Meaning::Open => (
                Traits {
                    flags: own.flags & !WALL,
                    faces,
                    ..own
                },
                None,
            ),
            Meaning::Piece => (
                Traits {
                    flags: own.flags & !(WALL | GIVES_WAY),
                    faces,
                    ..own
                },
                Some(Piece::Legend(self.index)),
            ),
        };
        block.is_unknown = false;
    }

    fn typo(&self, palette: &[Block]) -> Option<Fault> {
        // A wrong name leaves something out only if the file has the block that it is meant for.
        let warning = |meant: &str, message: String| {
            if palette.iter().any(|block| &*block.name == meant) {
                Fault::omission(message)
            } else {
                Fault::new(message)
            }
        };
        let name = clip(self.state.name);
        if self.is_seen.load(Relaxed) {
            let properties = self
                .state
                .properties
                .keys()
                .copied()
                .collect::<Vec<_>>()
                .join(",");
            let warning = Fault::omission(format!(
                "no `{name}` in it has the properties `{}`",
                clip(&properties)
            ));
            return Some(warning.help(format!(
                "the game's debug screen, F3, shows a block's properties; \
                 `legend \"{name}\"` matches it in every state"
            )));
        }
        if name.starts_with('#') {
            let warning = Fault::omission(format!(
                "`{name}` is a tag, and a legend matches only the names of blocks"
            ));
            return Some(
                warning.help("`*` stands for any part of a name, as in `legend \"*_slab\"`"),
            );
        }
        if let Some(new) = blocks::renamed(self.state.name) {
            let message =
                format!("no block in it is called `{name}`, which is a former name of `{new}`");
            return Some(warning(new, message).help(format!("write `legend \"{new}\"`")));
        }
        let near = nearest(self.state.name, blocks::names())
            .filter(|near| *near != self.state.name && !name.contains('*'))?;
        Some(
            warning(near, format!("no block is called `{name}`"))
                .help(format!("did you mean `legend \"{near}\"`?")),
        )
    }
}
