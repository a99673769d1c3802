//! Chooses which of a level's layers, properties and shapes are its walls, by trying them.

use super::draft::{Draft, Guess};
use super::view::is_side_view;
use crate::formats::starter::Subject;
use crate::formats::starter::roles::{PLATFORMS, Role, SPAWN};
use crate::lang::import::Bearer;

/// In percent of the board. What takes more is a backdrop, whatever its name says.
const MAX_WALL_SHARE: i64 = 92;
const MAX_ZONE_SHARE: i64 = 50;
/// Only this many guesses are measured, which bounds the work.
const MAX_MEASURED: usize = 100;

/// What one guess takes, summed over the levels.
#[derive(Clone, Copy, Default)]
struct Footprint {
    cells: i64,
    /// In percent of the levels that have any.
    share: i64,
    /// Whether it covers most of the spawns.
    buries_spawn: bool,
    /// How many cells it has just south of a spawn.
    under_spawn: i64,
}

fn is_solid(guess: &Guess) -> bool {
    let solids = [Role::Collision, Role::Wall, Role::Ground, Role::Platform];
    guess.roles.iter().any(|role| solids.contains(role))
}

pub fn choose(draft: &mut Draft, subject: &Subject) {
    let footprints = footprints(draft, subject);
    for (guess, footprint) in draft.guesses.iter_mut().zip(&footprints) {
        let Some(footprint) = footprint else { continue };
        let is_wrong = if is_solid(guess) {
            footprint.cells == 0 || footprint.share > MAX_WALL_SHARE || footprint.buries_spawn
        } else {
            footprint.share > MAX_ZONE_SHARE
        };
        if is_wrong {
            guess.roles.clear();
        }
    }
    if keep_best_source(draft, &footprints) {
        draft.recast(Role::Platform, Some(PLATFORMS));
        draft.recast(Role::Ground, None);
    } else if !draft.guesses.iter().any(is_solid) {
        take_layer_under_spawn(draft, &footprints);
    }
    draft.is_side_view = is_side_view(draft, subject);
    if !draft.is_side_view {
        draft.recast(Role::Ground, None);
    }
}

fn footprints(draft: &Draft, subject: &Subject) -> Vec<Option<Footprint>> {
    let mut scene = String::from("zone spawn\n");
    let mut values = vec!["count all".to_owned(), "count spawn".to_owned()];
    let mut measured = Vec::new();
    let mut by_need: Vec<(usize, &Guess)> = draft.guesses.iter().enumerate().collect();
    by_need.sort_by_key(|(_, guess)| (!is_solid(guess), guess.roles.is_empty()));
    for (index, guess) in by_need {
        let is_layer = matches!(guess.bearer, Some(Bearer::Layer));
        if guess.roles == [SPAWN] {
            scene += &format!("legend {} zone spawn\n", guess.matcher);
        } else if (is_solid(guess) || is_layer) && measured.len() < MAX_MEASURED {
            scene += &format!("legend {} zone z{index}\n", guess.matcher);
            let others = ["all", "spawn", "(spawn shifted south)"];
            values.extend(others.map(|other| format!("count z{index} and {other}")));
            measured.push(index);
        }
    }
    let levels = subject.measure(&(scene + &draft.import), &values);
    let mut footprints = vec![None; draft.guesses.len()];
    for (column, index) in (2..).step_by(3).zip(measured) {
        let present = || levels.iter().filter(|level| level[column] > 0);
        let sum = |column: usize| present().map(|level| level[column]).sum::<i64>();
        if !levels.is_empty() {
            footprints[index] = Some(Footprint {
                cells: sum(column),
                share: sum(column).saturating_mul(100) / sum(0).max(1),
                buries_spawn: 3 * sum(column + 1) > 2 * sum(1),
                under_spawn: sum(column + 2),
            });
        }
    }
    footprints
}

/// A level has one source of walls. Returns true if that is the game's own record of them.
fn keep_best_source(draft: &mut Draft, footprints: &[Option<Footprint>]) -> bool {
    let cells = |index: usize| footprints[index].map_or(0, |footprint| footprint.cells);
    let numbered = draft.guesses.iter().enumerate();
    let pictured = numbered.filter(|(_, guess)| guess.roles == [Role::Wall]);
    let most_pictured = pictured.map(|(index, _)| cells(index)).max().unwrap_or(0);
    let rank = |(index, guess): (usize, &Guess)| match (guess.roles.first()?, guess.bearer) {
        // An IntGrid layer also holds ladders and the like, so its values come first.
        (Role::Collision | Role::Wall, Some(Bearer::Value | Bearer::Tag)) => Some(2),
        // A few tiles with shapes do not speak for a whole layer of walls.
        (Role::Collision, None) if 2 * cells(index) < most_pictured => Some(0),
        (Role::Collision, _) => Some(1),
        (Role::Wall, _) => Some(0),
        _ => None,
    };
    let ranks: Vec<Option<u8>> = draft.guesses.iter().enumerate().map(rank).collect();
    let best = ranks.iter().copied().max().flatten();
    for (guess, rank) in draft.guesses.iter_mut().zip(ranks) {
        if rank.is_some() && rank < best {
            guess.roles.clear();
        }
    }
    best == Some(1)
}

/// Where no name says what is solid, the layer on which the player stands may be.
fn take_layer_under_spawn(draft: &mut Draft, footprints: &[Option<Footprint>]) {
    let measured = draft.guesses.iter_mut().zip(footprints);
    let bearing = measured
        .filter_map(|(guess, footprint)| Some((guess, (*footprint)?)))
        .filter(|(guess, own)| guess.roles.is_empty() && own.under_spawn > 0 && !own.buries_spawn);
    if let Some((guess, _)) = bearing.max_by_key(|(_, own)| (own.under_spawn, own.cells)) {
        guess.roles = vec![Role::Ground];
    }
}
