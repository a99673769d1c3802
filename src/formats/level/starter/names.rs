//! Guesses from their names what the layers, objects, properties and tiles of a level are.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, Guess};
use crate::formats::starter::roles::{
    HAZARDS, LADDERS, PLATFORMS, Role, SPAWN, is_among, role_of, telling_words,
};
use crate::formats::starter::{Subject, is_writable, quoted};
use crate::lang::import::{Bearer, Inventory};

/// With this many numbered names, such as `Coin2`, one legend with a `*` serves them all.
const MIN_SERIES: usize = 3;
/// A player has no more places to start than this, nor more cells. Monsters often do.
const MAX_STARTS: i64 = 4;
const MAX_START_CELLS: i64 = 40;

pub fn guesses(inventory: &Inventory) -> Vec<Guess> {
    let mut guesses = named(inventory);
    for (name, values) in inventory
        .properties
        .iter()
        .filter(|(name, _)| is_writable(name))
    {
        guesses.extend(by_property(name, values));
    }
    if inventory.has_collision_shapes {
        guesses.push(Guess {
            heading: "tiles",
            matcher: "collision".into(),
            name: "shapes".into(),
            roles: vec![Role::Collision],
            ..Guess::default()
        });
    }
    let sets = inventory.tiles.iter();
    for (set, ids) in sets.filter(|(set, _)| set.is_empty() || is_writable(set)) {
        let mut matcher = match (ids.first(), ids.last()) {
            (Some(first), Some(last)) if first < last => format!("tile {first}..{last}"),
            (Some(only), _) => format!("tile {only}"),
            (None, _) => continue,
        };
        if !set.is_empty() && inventory.tiles.len().max(inventory.tile_sets.len()) > 1 {
            matcher += &format!(" of {}", quoted(set));
        }
        guesses.push(Guess {
            heading: "tiles",
            matcher,
            name: format!("{set} tiles"),
            ..Guess::default()
        });
    }
    guesses
}

fn named(inventory: &Inventory) -> Vec<Guess> {
    let all = inventory.names.iter().flatten();
    let all: BTreeSet<String> = all.map(|name| name.to_lowercase()).collect();
    let mut seen = BTreeSet::new();
    let mut guesses: Vec<Guess> = Vec::new();
    for bearer in Bearer::ALL {
        let names = inventory.names[bearer as usize].iter().map(|name| &**name);
        let names = names.filter(|name| is_writable(name));
        let of_classes = guesses
            .iter()
            .filter(|guess| matches!(guess.bearer, Some(Bearer::Class)));
        let of_classes: Vec<Role> = of_classes.flat_map(|guess| guess.roles.clone()).collect();
        for name in with_series_joined(names, &all) {
            // A legend also matches in another letter case.
            if !seen.insert(name.to_lowercase()) {
                continue;
            }
            // Where objects have classes, their names are mostly labels, such as `Iron gate`.
            let is_label = matches!(bearer, Bearer::Object) && !of_classes.is_empty();
            let role = role_of(&name)
                .filter(|role| !is_label || (!of_classes.contains(role) && is_plain(&name, *role)));
            guesses.push(Guess {
                heading: bearer.plural(),
                bearer: Some(bearer),
                matcher: quoted(&name),
                roles: role.into_iter().collect(),
                name,
                ..Guess::default()
            });
        }
    }
    guesses
}

fn is_plain(name: &str, role: Role) -> bool {
    role == SPAWN || telling_words(name).len() == 1
}

pub fn stem(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " _-.".contains(letter))
}

/// `all` holds every name in lower case, so that no pattern takes in a name of another series.
fn with_series_joined<'a>(
    names: impl Iterator<Item = &'a str>,
    all: &BTreeSet<String>,
) -> Vec<String> {
    let mut series = BTreeMap::<&str, Vec<&str>>::new();
    for name in names {
        series.entry(stem(name)).or_default().push(name);
    }
    let mut joined = Vec::new();
    for (head, names) in series {
        let folded = head.to_lowercase();
        let mut fitting = all
            .range(folded.clone()..)
            .take_while(|name| name.starts_with(&folded));
        let is_own =
            |name: &String| stem(name).trim_end_matches('s') == folded.trim_end_matches('s');
        if names.len() >= MIN_SERIES && !head.is_empty() && fitting.all(is_own) {
            joined.push(format!("{head}*"));
        } else {
            joined.extend(names.into_iter().map(String::from));
        }
    }
    joined
}

/// A legend for the property, and one for each of its values that says what sort a thing is.
fn by_property(name: &str, values: &BTreeSet<Box<str>>) -> Vec<Guess> {
    let guess = |matcher, name: &str, role: Option<Role>| Guess {
        heading: "properties",
        matcher,
        name: name.into(),
        roles: role.into_iter().collect(),
        ..Guess::default()
    };
    let matcher = format!("property {}", quoted(name));
    let is_flag = values.iter().all(|value| is_among("true false 1 0", value))
        && values.iter().any(|value| is_among("true 1", value));
    // A flag tells what terrain is like. One such as `show_collision` or `player` is a setting.
    let is_terrain = |role: &Role| match *role {
        PLATFORMS => true,
        Role::Collision | Role::Wall | Role::Platform | LADDERS | HAZARDS => is_plain(name, *role),
        _ => false,
    };
    let role = role_of(name).filter(|role| is_flag && is_terrain(role));
    let mut guesses = vec![guess(matcher.clone(), name, role)];
    if is_among("type kind class category tag", &name.to_lowercase()) {
        for value in values.iter().filter(|value| is_writable(value)) {
            let matcher = format!("{matcher} = {}", quoted(value));
            guesses.push(guess(matcher, value, role_of(value)));
        }
    }
    guesses
}

/// Keeps the role of the spawn only for what is most likely the player's.
pub fn choose_spawn(draft: &mut Draft, subject: &Subject) {
    let mut starts: Vec<&mut Guess> = draft.guesses.iter_mut().collect();
    starts.retain(|guess| guess.roles == [SPAWN]);
    if starts.is_empty() {
        return;
    }
    let mut scene = String::new();
    let mut values = Vec::new();
    for (index, guess) in starts.iter().enumerate() {
        scene += &format!("legend {} zone z{index}\n", guess.matcher);
        values.extend([
            format!("count z{index}"),
            format!("count parts of z{index}"),
        ]);
    }
    let levels = subject.measure(&(scene + &draft.import), &values);
    let mut ranks = Vec::new();
    for (index, guess) in starts.iter().enumerate() {
        let present = levels
            .iter()
            .map(|level| &level[2 * index..])
            .filter(|counts| counts[0] > 0);
        let (many, few): (Vec<&[i64]>, Vec<_>) =
            present.partition(|counts| counts[0] > MAX_START_CELLS || counts[1] > MAX_STARTS);
        let is_players = telling_words(&guess.name)
            .iter()
            .any(|word| is_among("player hero", word));
        ranks.push((few.len() > 2 * many.len()).then_some((few.len(), is_players)));
    }
    let best = ranks.iter().copied().max().flatten();
    for (guess, rank) in starts.into_iter().zip(ranks) {
        // Another name for the player may serve in the levels that the best one is missing from.
        let is_needed = best.is_some_and(|(count, _)| count < levels.len());
        if rank.is_none() || (rank != best && !is_needed) {
            guess.roles.clear();
        }
    }
}
