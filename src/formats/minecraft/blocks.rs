//! What each block state does to light and to mob spawning, from the table that generate_blocks.py writes.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::state::State;

pub const STOPS_LIGHT: u8 = 1;
/// Mobs spawn on top of it.
pub const FLOOR: u8 = 2;
pub const NO_ROOM_FOR_FEET: u8 = 4;
pub const NO_ROOM_FOR_HEAD: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    pub light: u8,
    pub flags: u8,
}

impl Traits {
    /// Errs toward dark and spawnable: no light passes it, and mobs spawn both on it and under it.
    pub const UNKNOWN: Self = Self { light: 0, flags: STOPS_LIGHT | FLOOR | NO_ROOM_FOR_FEET };

    fn parse(text: &str) -> Self {
        let letters = [('w', STOPS_LIGHT), ('s', FLOOR), ('f', NO_ROOM_FOR_FEET), ('h', NO_ROOM_FOR_HEAD)];
        Self {
            light: text.bytes().take_while(u8::is_ascii_digit).fold(0, |level, digit| level * 10 + (digit - b'0')),
            flags: letters.iter().filter(|(letter, _)| text.contains(*letter)).map(|(_, flag)| flag).sum(),
        }
    }
}

struct Entry {
    /// Each property that matters, with its values, the default first.
    properties: Vec<(&'static str, Vec<&'static str>)>,
    /// For each combination of values; the last property changes fastest.
    traits: Vec<Traits>,
}

static TABLE: LazyLock<HashMap<&str, Entry>> = LazyLock::new(|| {
    let lines = include_str!("blocks.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).map(|(name, rest)| (name, parse_entry(rest))).collect()
});

fn parse_entry(text: &'static str) -> Entry {
    let mut entry = Entry { properties: Vec::new(), traits: Vec::new() };
    for word in text.split(' ') {
        match word.split_once('=') {
            Some((property, values)) => entry.properties.push((property, values.split(',').collect())),
            None => entry.traits.push(Traits::parse(word)),
        }
    }
    entry
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TABLE.keys().copied()
}

/// A property that is missing, or has a value that the table lacks, takes its default, as in the game.
pub fn traits(state: &State) -> Option<Traits> {
    let entry = TABLE.get(state.name)?;
    let combination = entry.properties.iter().fold(0, |combination, (property, values)| {
        let given = state.properties.get(property);
        combination * values.len() + values.iter().position(|value| Some(value) == given).unwrap_or(0)
    });
    entry.traits.get(combination).copied()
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
        assert!(TABLE.len() > 1000);
        for (name, entry) in TABLE.iter() {
            let combinations: usize = entry.properties.iter().map(|(_, values)| values.len()).product();
            assert_eq!(entry.traits.len(), combinations, "{name}");
            assert!(entry.traits.iter().all(|traits| traits.light <= 15), "{name}");
        }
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
        for state in ["stone", "oak_slab[type=top]", "oak_slab[type=double]", "oak_stairs[half=top]", "soul_sand"] {
            assert_ne!(of(state).flags & FLOOR, 0, "{state}");
        }
        for state in ["oak_slab[type=bottom]", "oak_stairs", "glass", "oak_leaves", "bedrock", "farmland", "chest"] {
            assert_eq!(of(state).flags & FLOOR, 0, "{state}");
        }
    }
}
