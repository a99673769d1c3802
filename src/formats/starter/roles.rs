//! Guesses from a name what a thing is, and makes names for the scene.

use std::collections::BTreeSet;

use crate::lang::syntax::words::{is_reserved, name_key};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The game's own record of what blocks the way.
    Collision,
    /// Walls, which may be only their pictures.
    Wall,
    /// Solid in a side view, and the floor in a view from above.
    Ground,
    /// Solid, unless something else says what is. Then it only bears weight.
    Platform,
    Open,
    /// A piece that sees.
    Guard,
    /// The zone of this name.
    Zone(&'static str),
}

pub const SPAWN: Role = Role::Zone("spawn");
pub const EXIT: Role = Role::Zone("exit");
pub const DOORS: Role = Role::Zone("doors");
pub const KEYS: Role = Role::Zone("keys");
pub const ITEMS: Role = Role::Zone("items");
pub const HAZARDS: Role = Role::Zone("hazards");
pub const ENEMIES: Role = Role::Zone("enemies");
pub const LADDERS: Role = Role::Zone("ladders");
pub const PLATFORMS: Role = Role::Zone("platforms");
pub const BOXES: Role = Role::Zone("boxes");
pub const GOALS: Role = Role::Zone("goals");

#[rustfmt::skip]
const WORDS: [(Role, &str); 15] = [
    (Role::Collision, "collision collide collider collidable solid blocked blocking blocker \
                       impassable unwalkable"),
    (Role::Wall, "wall obstacle barrier"),
    (Role::Ground, "ground terrain floor land block brick dirt earth rock stone grass"),
    (Role::Platform, "platform"),
    (Role::Guard, "guard turret sentry sentrie"),
    (SPAWN, "spawn start player hero entrance entry spawnpoint startpoint"),
    (EXIT, "exit goal finish flag end"),
    (DOORS, "door gate"),
    (KEYS, "key"),
    (ITEMS, "item chest coin treasure pickup loot gem collectible collectable potion diamond \
             crystal fruit powerup"),
    (HAZARDS, "lava spike trap pit hazard acid deadly death kill killzone danger"),
    (ENEMIES, "enemy enemie monster mob bos zombie slime"),
    (LADDERS, "ladder climbable climb vine rope"),
    (PLATFORMS, "oneway semisolid jumpthrough"),
    (Role::Zone("water"), "water"),
];
/// These say nothing about a thing, as in `isSolid` and `Collision layer`.
const FILLERS: &str =
    "is has layer tile map tilemap point zone area object box position pos marker";
/// After one of these, the last word of a name does not say what the thing is.
const SPOILERS: &str = "no non not above below over under behind npc move require need back \
                        background bg fake";
/// What may come before `spawn` or `start` in the name of the player's own.
const SPAWN_OWNERS: &str = "player hero level game default main initial character";

pub fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// The words of `PlayerStart`, `player_start` or `Player start 2`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (c, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((c.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(if c.is_alphabetic() { c } else { ' ' }.to_lowercase());
    }
    spaced.split_whitespace().map(Into::into).collect()
}

/// The words of a name that say something, each in the singular.
pub fn telling_words(name: &str) -> Vec<String> {
    let mut words = words(name);
    for word in &mut words {
        if word.len() > 3 && word.ends_with('s') {
            word.pop();
        }
    }
    // The `D` of `Marker2D` is left as a word.
    words.retain(|word| !is_among(FILLERS, word) && word != "d");
    words
}

fn role_of_word(word: &str) -> Option<Role> {
    let found = WORDS.iter().find(|(_, known)| is_among(known, word));
    found.map(|&(role, _)| role)
}

/// The last word of a short name says what the thing is: a `Red door` is a door, and `Wall tops`
/// are no walls.
pub fn role_of(name: &str) -> Option<Role> {
    let words = telling_words(name);
    if words
        .windows(2)
        .any(|pair| role_of_word(&pair.concat()) == Some(PLATFORMS))
    {
        return Some(PLATFORMS);
    }
    match &words[..] {
        [only] => role_of_word(only),
        [first, _] if is_among(SPOILERS, first) => None,
        [first, last] if is_among("security cctv", first) && last == "camera" => Some(Role::Guard),
        [first, last] if is_among("spawn start", first) && is_among(SPAWN_OWNERS, last) => {
            Some(SPAWN)
        }
        // A `Potion spawner` stands for potions, and an `Enemy start` for enemies.
        [first, last] if last == "spawner" || role_of_word(last) == Some(SPAWN) => {
            if is_among(SPAWN_OWNERS, first) {
                return Some(SPAWN);
            }
            role_of_word(first).filter(|role| [ITEMS, KEYS, ENEMIES, Role::Guard].contains(role))
        }
        [first, last] if last == "end" => is_among("level stage game", first).then_some(EXIT),
        [first, last] if last == "door" && role_of_word(first) == Some(EXIT) => Some(EXIT),
        // The `Spike collision` layer is about spikes.
        [first, last] if role_of_word(last) == Some(Role::Collision) => {
            let first = role_of_word(first).filter(|role| matches!(role, Role::Zone(_)));
            first
                .filter(|&role| role != SPAWN)
                .or(Some(Role::Collision))
        }
        [_, last] => role_of_word(last),
        _ => None,
    }
}

/// Hands out names for kinds and zones, each only once.
#[derive(Default)]
pub struct Namer(BTreeSet<String>);

impl Namer {
    /// The names of the roles are kept for them.
    pub fn beside_roles() -> Self {
        let zones = WORDS.iter().filter_map(|(role, _)| {
            if let Role::Zone(name) = role {
                Some(name.to_string())
            } else {
                None
            }
        });
        let others = [
            "guard", "hero", "explored", "ground", "touching", "headroom",
        ];
        Self(zones.chain(others.map(String::from)).collect())
    }

    pub fn zone(&mut self, wanted: &str) -> String {
        let words: Vec<_> = words(wanted)
            .into_iter()
            .filter(|word| word.is_ascii())
            .take(4)
            .collect();
        let stem = if words.is_empty() {
            "thing".into()
        } else {
            words.join("-")
        };
        let mut names = (1..).map(|count| {
            if count == 1 {
                stem.clone()
            } else {
                format!("{stem}-{count}")
            }
        });
        names
            .find(|name| !is_reserved(name) && self.0.insert(name_key(name)))
            .unwrap_or_default()
    }

    pub fn kind(&mut self, wanted: &str) -> String {
        let mut name = self.zone(wanted);
        name[..1].make_ascii_uppercase();
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_of_a_short_name_decides() {
        for (name, role) in [
            ("isSolid", Some(Role::Collision)),
            ("Collision Layer 2", Some(Role::Collision)),
            ("PlayerStart", Some(SPAWN)),
            ("enemy_spawn", Some(ENEMIES)),
            ("PotionSpawner", Some(ITEMS)),
            ("one_way", Some(PLATFORMS)),
            ("Walls", Some(Role::Wall)),
            ("BarrelSpawn", None),
            ("Camera2D", None),
            ("Wall_tops", None),
            ("Above Player", None),
            ("no collision", None),
            ("requiresKey", None),
            ("Go to the exit", None),
            ("", None),
        ] {
            assert_eq!(role_of(name), role, "{name}");
        }
    }
}
