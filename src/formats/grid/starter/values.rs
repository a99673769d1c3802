//! Guesses what the values of a grid mean, from custom and from where and how often they occur.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::formats::level::starter::draft::Guess;
use crate::formats::starter::roles::{
    BOXES, DOORS, EXIT, GOALS, HAZARDS, ITEMS, KEYS, Role, SPAWN, is_among, role_of,
};
use crate::formats::starter::{is_writable, quoted};
use crate::lang::diagnostic::plural;
use crate::lang::import::ValueUse;

type Values = BTreeMap<Box<str>, ValueUse>;
type Roles<'a> = BTreeMap<&'a str, Vec<Role>>;

/// With more values than this, neighbouring numbers of one meaning share a legend.
const MAX_SINGLE_LINES: usize = 12;

/// What many games use for a thing, the likeliest first.
const USUAL_OPEN: &str = ". -1 transparent _ 0 #ffffff";
const USUAL_WALLS: &str = "# W w X x 1 = █ #000000";
const USUAL_SPAWNS: &str = "@ P p S s 1 #00ff00";
const USUAL_EXITS: &str = "E e F f G g X x > ! D d #ff0000";
#[rustfmt::skip]
const USUAL_ZONES: [(Role, &str); 4] = [(ITEMS, "C c $ *"), (HAZARDS, "^"), (KEYS, "k"), (DOORS, "D")];
/// The usual notation of Sokoban.
const SOKOBAN: [(&str, &[Role]); 6] = [
    ("#", &[Role::Wall]),
    ("@", &[SPAWN]),
    ("+", &[SPAWN, GOALS]),
    ("$", &[BOXES]),
    ("*", &[BOXES, GOALS]),
    (".", &[GOALS]),
];

pub fn guesses(values: &Values, levels: u64) -> Vec<Guess> {
    let mut roles = Roles::new();
    if is_sokoban(values) {
        roles.extend(SOKOBAN.map(|(value, own)| (value, own.to_vec())));
    } else {
        guess_by_words(values, &mut roles);
        guess_lone_things(values, levels, &mut roles);
        guess_terrain(values, &mut roles);
        for (role, usual) in USUAL_ZONES {
            for value in usual.split(' ') {
                roles.entry(value).or_insert(vec![role]);
            }
        }
    }
    let mut ranked: Vec<(&str, &ValueUse)> = values
        .iter()
        .map(|(value, used)| (&**value, used))
        .collect();
    ranked.retain(|(value, _)| is_writable(value));
    ranked.sort_by_key(|(value, used)| (value.parse::<i64>().ok(), Reverse(used.cells)));
    let open = vec![Role::Open];
    let roles_of = |value: &str| roles.get(value).unwrap_or(&open);
    let is_number = |value: &str| value.parse::<u32>().is_ok();
    let is_long = ranked.len() > MAX_SINGLE_LINES;
    let runs = ranked.chunk_by(|(a, _), (b, _)| {
        is_long && is_number(a) && is_number(b) && roles_of(a) == roles_of(b)
    });
    let guess = |run: &[(&str, &ValueUse)]| {
        let (first, used) = run[0];
        let mut remark = plural(run.iter().map(|(_, used)| used.cells).sum(), "cell");
        let mut matcher = quoted(first);
        if let [_, .., (last, _)] = run {
            matcher = format!("tile {first}..{last}");
        } else if levels > 1 {
            remark += &format!(" in {}", plural(used.levels, "level"));
        }
        Guess {
            heading: "values, of which each needs a legend",
            matcher,
            name: first.to_string(),
            roles: roles_of(first).clone(),
            remark,
            ..Guess::default()
        }
    };
    runs.map(guess).collect()
}

/// There, the goals are about as many as the boxes. Elsewhere `.` is the floor.
fn is_sokoban(values: &Values) -> bool {
    let cells = |value: &str| values.get(value).map_or(0, |used| used.cells);
    cells("#") > 0
        && cells("@") + cells("+") > 0
        && cells("$") > 0
        && cells(".") + cells("+") <= 2 * cells("$")
        && cells(".") + cells("+") > 0
}

fn guess_by_words<'a>(values: &'a Values, roles: &mut Roles<'a>) {
    for value in values.keys().filter(|value| !value.starts_with('#')) {
        match role_of(value) {
            Some(Role::Guard | Role::Ground) | None => {}
            Some(role) => _ = roles.insert(value, vec![role]),
        }
    }
}

/// The spawn and the exit are among the values that most levels have exactly once.
fn guess_lone_things<'a>(values: &'a Values, levels: u64, roles: &mut Roles<'a>) {
    let is_lone = |used: &ValueUse| 10 * used.levels_with_one >= 7 * levels;
    let mut lone: Vec<(&str, &ValueUse)> = Vec::new();
    for (value, used) in values {
        if is_lone(used) && !roles.contains_key(&**value) && &**value != " " {
            lone.push((value, used));
        }
    }
    // With nothing else to go by, a level runs from west to east.
    lone.sort_by_key(|(_, used)| used.first_columns / used.levels);
    let mut missing = Vec::new();
    for (role, usual) in [(SPAWN, USUAL_SPAWNS), (EXIT, USUAL_EXITS)] {
        if roles.values().any(|own| own.contains(&role)) {
            continue;
        }
        let position = |usual| lone.iter().position(|(value, _)| *value == usual);
        match usual.split(' ').find_map(position) {
            Some(position) => _ = roles.insert(lone.remove(position).0, vec![role]),
            None => missing.push(role),
        }
    }
    for role in missing {
        let found = if role == SPAWN {
            lone.first()
        } else {
            lone.last()
        };
        if let Some(&(value, _)) = found {
            roles.entry(value).or_insert(vec![role]);
        }
    }
}

/// The floor is the commonest value away from the edge. A wall is common, and reaches the edge.
fn guess_terrain<'a>(values: &'a Values, roles: &mut Roles<'a>) {
    let cells: u64 = values.values().map(|used| used.cells).sum();
    let edge: u64 = values.values().map(|used| used.on_edge).sum();
    let free = || {
        values
            .iter()
            .filter(|(value, _)| !roles.contains_key(&***value))
    };
    let inner = |used: &ValueUse| used.cells.saturating_sub(used.on_edge);
    let weight = |value: &str, used: &ValueUse| match value {
        _ if value == " " || is_among(USUAL_OPEN, value) => 4 * inner(used) + 1,
        _ => inner(used),
    };
    let floor = free()
        .filter(|(value, _)| !matches!(&***value, "#" | "█"))
        .max_by_key(|(value, used)| weight(value, used))
        .map(|(value, _)| value);
    let mut walls = Vec::new();
    for (value, used) in free().filter(|&(value, _)| Some(value) != floor) {
        let is_common = 100 * used.cells >= cells;
        let is_open = matches!(&**value, " " | "." | "-1" | "transparent");
        let is_usual = is_among(USUAL_WALLS, value) && is_common;
        let is_rim = 20 * used.on_edge >= edge;
        if matches!(&**value, "#" | "=") || (!is_open && (is_usual || is_rim)) {
            walls.push(&**value);
        }
    }
    // The tiles of one terrain are mostly numbered together.
    let numbers = walls.iter().filter_map(|wall| wall.parse::<i64>().ok());
    if let (Some(low), Some(high)) = (numbers.clone().min(), numbers.max()) {
        let is_between = |value: &str| value.parse().is_ok_and(|own: i64| low < own && own < high);
        let others = free()
            .map(|(value, _)| value)
            .filter(|&value| Some(value) != floor);
        walls.extend(
            others
                .map(|value| &**value)
                .filter(|value| is_between(value)),
        );
    }
    roles.extend(floor.map(|floor| (&**floor, vec![Role::Open])));
    roles.extend(walls.into_iter().map(|wall| (wall, vec![Role::Wall])));
}
