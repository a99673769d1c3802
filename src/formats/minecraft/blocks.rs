//! What each block state does to light, to mobs and to torches, from the table that
//! generate_blocks.py writes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::state::State;
use crate::engine::grid::Sides;

/// The letters of the table, in the order of their flags' bits.
const LETTERS: &str = "wsbfhrDUNSWE";
pub const WALL: u16 = 1;
/// Mobs spawn on top of it.
pub const FLOOR: u16 = 1 << 1;
/// No mob spawns in its cell, or in the one below.
pub const BARS_MOBS: u16 = 1 << 2;
pub const STOPS_FEET: u16 = 1 << 3;
pub const STOPS_HEAD: u16 = 1 << 4;
/// A torch may take its place.
pub const GIVES_WAY: u16 = 1 << 5;
/// For each axis, whether its lower and its higher side can hold a torch or a lantern.
pub const HOLDS: [[u16; 2]; 3] = [[1 << 6, 1 << 7], [1 << 8, 1 << 9], [1 << 10, 1 << 11]];
pub const HOLDS_ANY: u16 = 0b11_1111 << 6;

/// A block that the table lacks is read as the one here whose name ends in the same way.
const FAMILIES: [&str; 21] = [
    "oak_wall_hanging_sign",
    "oak_hanging_sign",
    "oak_wall_sign",
    "oak_sign",
    "oak_leaves",
    "oak_slab",
    "oak_stairs",
    "oak_sapling",
    "oak_door",
    "oak_trapdoor",
    "oak_fence",
    "oak_fence_gate",
    "oak_button",
    "oak_pressure_plate",
    "oak_shelf",
    "oak_log",
    "oak_wood",
    "oak_planks",
    "cobblestone_wall",
    "white_carpet",
    "dead_bush",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Traits {
    pub light: u8,
    pub flags: u16,
    /// A bit for each place where it leaves a spider no room: the 3 x 3 cells below the spider's,
    /// then those round it.
    pub spider: u32,
    /// The numbers of its faces, in the order of `Sides`. They are all 0 unless light depends on
    /// them.
    pub faces: [u8; 6],
}

impl Traits {
    pub const AIR: Self = Self {
        light: 0,
        flags: GIVES_WAY,
        spider: 0,
        faces: [0; 6],
    };
    /// The bit of `spider` for the spider's own cell.
    pub const UNDER_SPIDER: u32 = 1 << 13;
    /// Errs toward dark and spawnable: no light passes it, mobs spawn on, under and beside it, and
    /// it holds no torch.
    pub const UNKNOWN: Self = Self {
        flags: WALL | FLOOR | STOPS_FEET,
        spider: Self::UNDER_SPIDER,
        ..Self::AIR
    };

    #[inline]
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    pub fn has_faces(&self) -> bool {
        self.faces != [0; 6]
    }

    pub fn sides(&self) -> Sides {
        std::array::from_fn(|axis| {
            [0, 1].map(|side| TABLE.faces[usize::from(self.faces[2 * axis + side])])
        })
    }

    fn parse(words: &[&str]) -> Option<Self> {
        let [light, letters, spider, faces] = words else {
            return None;
        };
        let faces: Option<Vec<u8>> = faces
            .split(',')
            .map(|face| face.parse::<u8>().ok())
            .collect();
        Some(Self {
            light: light.parse().ok()?,
            flags: letters
                .chars()
                .filter_map(|letter| LETTERS.find(letter))
                .map(|bit| 1 << bit)
                .sum(),
            spider: u32::from_str_radix(spider, 16).ok()?,
            faces: faces?.try_into().ok()?,
        })
    }
}

#[derive(Default)]
pub struct BlockType {
    /// Each property with its default value, which the others follow if they change the traits.
    properties: Vec<(&'static str, Vec<&'static str>)>,
    /// For each combination of those values. The last property changes fastest.
    traits: Vec<Traits>,
}

impl BlockType {
    /// A property that is missing, or has a value that the table lacks, takes its default, as in
    /// the game.
    fn traits(&self, state: &State) -> Option<Traits> {
        let combination = self
            .properties
            .iter()
            .fold(0, |combination, (property, values)| {
                let given = state.properties.get(property);
                combination * values.len()
                    + values
                        .iter()
                        .position(|value| Some(value) == given)
                        .unwrap_or(0)
            });
        self.traits.get(combination).copied()
    }

    pub fn default_of(&self, property: &str) -> Option<&'static str> {
        self.properties
            .iter()
            .find(|(name, _)| *name == property)?
            .1
            .first()
            .copied()
    }
}

#[derive(Default)]
struct Table {
    faces: Vec<[u64; 4]>,
    entries: Vec<BlockType>,
    /// Each name's place in `entries`.
    names: FxHashMap<&'static str, usize>,
    /// The names that blocks once had, and have now.
    former: FxHashMap<&'static str, &'static str>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let mut traits = Vec::new();
    for line in include_str!("blocks.txt").lines() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["face", mask] => table.faces.push(
                [0, 16, 32, 48].map(|at| u64::from_str_radix(&mask[at..at + 16], 16).unwrap_or(0)),
            ),
            ["traits", ref words @ ..] => traits.extend(Traits::parse(words)),
            ["block", names, ref words @ ..] => {
                let mut entry = BlockType::default();
                for word in words {
                    match word.split_once('=') {
                        Some((property, values)) => entry
                            .properties
                            .push((property, values.split(',').collect())),
                        None => entry.traits.extend(
                            word.parse()
                                .ok()
                                .and_then(|number: usize| traits.get(number)),
                        ),
                    }
                }
                table
                    .names
                    .extend(names.split(',').map(|name| (name, table.entries.len())));
                table.entries.push(entry);
            }
            ["former", old, new] => _ = table.former.insert(old, new),
            _ => {}
        }
    }
    table
});

/// The number of the face that fills its whole square.
pub fn whole_face() -> u8 {
    let whole = TABLE.faces.iter().position(|face| *face == [u64::MAX; 4]);
    whole.unwrap_or_default() as u8
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TABLE.names.keys().chain(TABLE.former.keys()).copied()
}

/// What a block is called now, if this is a name that it once had.
pub fn renamed(name: &str) -> Option<&'static str> {
    TABLE.former.get(name).copied()
}

/// An older block of the same family, for one of the game's own that the table lacks.
fn twin(name: &str) -> Option<&'static str> {
    let is_twin = |twin: &&str| match *twin {
        "flower_pot" => name.starts_with("potted_"),
        "dead_bush" => name.ends_with("_shrub"),
        _ => twin.find('_').is_some_and(|at| name.ends_with(&twin[at..])),
    };
    if name.contains(':') {
        return None;
    }
    // A potted plant's name ends like the plant's.
    ["flower_pot"].into_iter().chain(FAMILIES).find(is_twin)
}

/// The entry for a block, and whether it is only that of a twin.
pub fn entry(name: &str) -> Option<(&'static BlockType, bool)> {
    let find = |name| TABLE.names.get(name).map(|&at| &TABLE.entries[at]);
    find(name)
        .or_else(|| find(renamed(name)?))
        .map(|own| (own, false))
        .or_else(|| Some((find(twin(name)?)?, true)))
}

pub fn traits(state: &State) -> Option<Traits> {
    let (entry, is_twin) = entry(state.name)?;
    let traits = entry.traits(state)?;
    Some(if is_twin {
        Traits {
            light: 0,
            flags: traits.flags & !GIVES_WAY,
            ..traits
        }
    } else {
        traits
    })
}

/// The kind of the `minecraft` pack that stands for a shining block.
pub fn kind(name: &str, stops_light: bool) -> &'static str {
    match name {
        "torch" | "wall_torch" | "copper_torch" | "copper_wall_torch" => "Torch",
        "soul_torch" | "soul_wall_torch" => "Soul-torch",
        "redstone_torch" | "redstone_wall_torch" => "Redstone-torch",
        "glowstone" => "Glowstone",
        "sea_lantern" => "Sea-lantern",
        "jack_o_lantern" => "Jack-o-lantern",
        _ if name == "lantern" || name.ends_with("copper_lantern") => "Lantern",
        _ if stops_light => "Shining-solid-block",
        _ => "Shining-block",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(state: &str) -> Traits {
        traits(&State::parse(state)).unwrap()
    }

    #[test]
    fn every_entry_has_traits_for_each_combination() {
        assert!(TABLE.names.len() > 1000);
        for (name, entry) in TABLE
            .names
            .iter()
            .map(|(name, &at)| (name, &TABLE.entries[at]))
        {
            let combinations: usize = entry
                .properties
                .iter()
                .map(|(_, values)| values.len())
                .product();
            assert_eq!(entry.traits.len(), combinations, "{name}");
            assert!(
                entry.traits.iter().all(|traits| traits.light <= 15),
                "{name}"
            );
        }
    }

    #[test]
    fn a_new_block_is_read_as_its_twin() {
        let twins = [
            ("elm_wall_hanging_sign", "oak_wall_hanging_sign"),
            ("elm_slab[type=top]", "oak_slab[type=top]"),
            ("elm_trapdoor", "oak_trapdoor"),
            ("potted_elm_sapling", "flower_pot"),
            ("marble_wall", "cobblestone_wall"),
        ];
        for (new, old) in twins {
            assert_eq!(of(new), of(old), "{new}");
        }
        assert_eq!(of("air"), Traits::AIR);
        assert!(of("dead_bush").has(GIVES_WAY) && !of("red_shrub").has(GIVES_WAY));
        assert!(
            ["create:oak_slab", "marble"]
                .iter()
                .all(|name| traits(&State::parse(name)).is_none())
        );
    }

    #[test]
    fn light_follows_the_block_state() {
        let levels = [
            ("minecraft:furnace", 0),
            ("furnace[facing=north,lit=true]", 13),
            ("redstone_torch", 7),
            ("redstone_torch[lit=false]", 0),
            ("candle[candles=3,lit=true]", 9),
            ("red_candle_cake[lit=true]", 3),
            ("cave_vines_plant[berries=true]", 14),
            ("cave_vines[berries=false]", 0),
            ("sea_pickle[pickles=2,waterlogged=true]", 9),
            ("sea_pickle[pickles=2,waterlogged=false]", 0),
            ("waxed_weathered_copper_bulb[lit=true]", 8),
            ("deepslate_redstone_ore[lit=true]", 9),
            ("respawn_anchor[charges=2]", 7),
            ("light[level=4]", 4),
            ("glow_lichen[down=true]", 7),
            ("soul_campfire[lit=true]", 10),
        ];
        for (state, level) in levels {
            assert_eq!(of(state).light, level, "{state}");
        }
    }

    #[test]
    fn only_a_full_top_face_is_a_floor() {
        for state in [
            "stone",
            "oak_slab[type=top]",
            "oak_slab[type=double]",
            "oak_stairs[half=top]",
            "soul_sand",
        ] {
            assert_ne!(of(state).flags & FLOOR, 0, "{state}");
        }
        for state in [
            "oak_slab[type=bottom]",
            "oak_stairs",
            "glass",
            "oak_leaves",
            "bedrock",
            "farmland",
            "chest",
        ] {
            assert_eq!(of(state).flags & FLOOR, 0, "{state}");
        }
    }
}
