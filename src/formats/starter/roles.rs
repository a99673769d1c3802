//! Guesses from a name what a thing is, and makes names for the scene.

use std::collections::BTreeSet;

use crate::lang::syntax::words::{is_reserved, name_key};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The game's own record of what blocks the way.
    Collision,
    /// Walls, which may be only their pictures.
    Wall,
    Guard,
    /// The zone of this name.
    Zone(&'static str),
}

const WORDS: [(Role, &str); 9] = [
    (
        Role::Collision,
        "collision collide collider collidable solid blocked blocking blocker impassable unwalkable",
    ),
    (Role::Wall, "wall obstacle barrier"),
    (
        Role::Guard,
        "guard enemy enemie camera turret sentry sentrie monster",
    ),
    (
        Role::Zone("spawn"),
        "spawn start player hero entrance spawnpoint",
    ),
    (Role::Zone("exit"), "exit goal finish"),
    (Role::Zone("doors"), "door gate"),
    (Role::Zone("keys"), "key"),
    (
        Role::Zone("items"),
        "item chest coin treasure pickup loot gem collectible",
    ),
    (Role::Zone("hazards"), "water lava spike trap pit hazard"),
];
/// These say nothing about a thing, as in `isSolid` and `Collision layer`.
const FILLERS: [&str; 9] = [
    "is", "has", "layer", "tile", "point", "zone", "area", "object", "box",
];

/// The words of `PlayerStart`, `player_start` or `Player start 2`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (c, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((c.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(if c.is_alphabetic() { c } else { ' ' }.to_lowercase());
    }
    spaced.split_whitespace().map(Into::into).collect()
}

/// The last word of a short name says what the thing is: a `Red door` is a door, and `Wall tops` are no walls.
pub fn role_of(name: &str) -> Option<Role> {
    let words = words(name);
    let singulars = words.iter().map(|word| {
        word.strip_suffix('s')
            .filter(|rest| rest.len() > 2)
            .unwrap_or(word)
    });
    let role = |word: &str| {
        WORDS
            .iter()
            .find(|(_, known)| known.split(' ').any(|known| known == word))
            .map(|(role, _)| *role)
    };
    match singulars
        .filter(|word| !FILLERS.contains(word))
        .collect::<Vec<_>>()[..]
    {
        [only] => role(only),
        [
            "no" | "non" | "not" | "above" | "below" | "over" | "under" | "behind",
            _,
        ] => None,
        ["npc" | "move" | "require" | "need", _] => None,
        // An `Enemy spawn` is not the player's.
        [first, last]
            if role(first) == Some(Role::Guard) && role(last) == Some(Role::Zone("spawn")) =>
        {
            Some(Role::Guard)
        }
        [_, last] => role(last),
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
        Self(zones.chain(["guard".into()]).collect())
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
        let roles = [
            "isSolid",
            "Collision Layer 2",
            "PlayerStart",
            "enemy_spawn",
            "Walls",
        ]
        .map(role_of);
        assert_eq!(
            roles,
            [
                Role::Collision,
                Role::Collision,
                Role::Zone("spawn"),
                Role::Guard,
                Role::Wall
            ]
            .map(Some)
        );
        assert_eq!(
            [
                "Wall_tops",
                "Above Player",
                "no collision",
                "requiresKey",
                "Go to the exit",
                ""
            ]
            .map(role_of),
            [None; 6]
        );
    }
}
