//! A scene for a Minecraft build or world, which lights every cell where a mob could spawn.

use std::path::{Path, PathBuf};

use super::chunk::SIDE;
use super::folder::{NETHER, Regions, dimension_of, region_files};
use super::landmarks::{Landmark, Landmarks, landmarks};
use super::region::{CHUNKS_A_SIDE, Place, stored_chunks};
use super::world::read_region;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::formats::starter::Subject;
use crate::lang::diagnostic::{Diagnostic, clip, printable};
use crate::lang::import::{File, ImportedBoard, Marking};
use crate::lang::load::ShownPath;

/// Mobs spawn up to 128 blocks from a player. One search covers this much in a few seconds.
const RADIUS: u32 = 32;
const MAX_LISTED_PLAYERS: usize = 20;
/// How many region files are looked into to find the middle of a dimension.
const MAX_SURVEYED_REGIONS: usize = 16;
/// How far above a `region` folder its world's level.dat may lie.
const MAX_WORLD_DEPTH: usize = 6;

const OWN_POSITION: &str = "the middle of its ground; put your own position here";
const HEADING: &str = "\
# The fewest torches that stop mobs from spawning. `scene export` writes them: give it `-o torches.litematic`.
use minecraft
";
const JOB: &str = "
count dark and spawnable
cover dark and spawnable with Torch on floor-spots or wall-spots preferring floor-spots to level 1 where possible
count dark and spawnable
";
const NETHER_JOB: &str = "
# In the Nether, piglins spawn at up to level 11.
zone unsafe = spawnable and level < 12
count unsafe
cover unsafe with Torch on floor-spots or wall-spots preferring floor-spots to level 12 where possible
count unsafe
";

pub fn for_build(subject: &Subject) -> Result<String, Diagnostic> {
    Ok(subject.sound(format!("{HEADING}import {}\n", subject.quoted()))? + JOB)
}

/// A region file says nothing of the players, so this takes the middle of its ground.
pub fn for_region(subject: &Subject) -> Result<String, Diagnostic> {
    let path = subject.host.files.identity(subject.path);
    let dimension = dimension_of(path.parent().unwrap_or(&path));
    let middle = middle_of_ground(subject, subject.file()?, None)?;
    Ok(round(subject, middle, OWN_POSITION)? + job_for(&dimension))
}

/// Takes the first place that the world has chunks for: a player, the spawn, or the middle.
pub fn for_world(subject: &Subject) -> Result<String, Diagnostic> {
    let files = subject.host.files;
    let regions = region_files(subject.path, files).map_err(|fault| subject.error(fault))?;
    let folder = files.identity(&regions.folder);
    let dimension = dimension_of(&folder);
    let has_level = |folder: &&Path| {
        let entries = files.list(folder).unwrap_or_default();
        entries.iter().any(|entry| entry.name == "level.dat")
    };
    let Landmarks { players, spawn } =
        match folder.ancestors().take(MAX_WORLD_DEPTH).find(has_level) {
            Some(world) => landmarks(subject, world)?,
            None => Landmarks::default(),
        };
    let is_here = |landmark: &&Landmark| landmark.dimension == dimension;
    let mut places = players
        .iter()
        .filter(is_here)
        .take(MAX_LISTED_PLAYERS)
        .chain(&spawn)
        .filter(is_here);
    let found =
        places.find_map(|place| Some((round(subject, place.position, &place.name).ok()?, place)));
    let (mut scene, chosen) = match found {
        Some((scene, place)) => (scene, Some(&place.name)),
        None => (
            round(
                subject,
                middle_of_dimension(subject, &regions)?,
                OWN_POSITION,
            )?,
            None,
        ),
    };
    let others = players.iter().filter(|player| Some(&player.name) != chosen);
    for player in others.take(MAX_LISTED_PLAYERS) {
        let [x, y, z] = player.position;
        let mut note = format!("{x},{y},{z} is {}", player.name);
        if player.dimension != dimension {
            note += &format!(", in {}", player.dimension);
        }
        scene += &format!("# {}\n", in_comment(&note));
    }
    Ok(scene + job_for(&dimension))
}

fn job_for(dimension: &str) -> &'static str {
    if dimension == NETHER { NETHER_JOB } else { JOB }
}

/// Names come from the world's files, and must not end the comment that they stand in.
fn in_comment(text: &str) -> String {
    let words = text
        .split_whitespace()
        .map(|word| printable(&clip(word)).into_owned());
    words.collect::<Vec<_>>().join(" ")
}

/// The scene down to the `import` of the part round a position, if that part can be read.
fn round(subject: &Subject, [x, y, z]: [i64; 3], name: &str) -> Result<String, Diagnostic> {
    let path = subject.quoted();
    let name = in_comment(name);
    subject.sound(format!(
        "{HEADING}import {path} within {RADIUS} of {x},{y},{z} # {name}\n"
    ))
}

fn mean(places: impl Iterator<Item = Place> + Clone) -> Place {
    let count = places.clone().count().max(1) as i64;
    [0, 1].map(|axis| places.clone().map(|place| place[axis]).sum::<i64>() / count)
}

fn distance(a: Place, b: Place) -> u64 {
    a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])
}

/// The ground that is nearest to the middle of the dimension's chunks.
fn middle_of_dimension(subject: &Subject, regions: &Regions) -> Result<[i64; 3], Diagnostic> {
    let centre = mean(regions.files.keys().copied());
    let mut nearest: Vec<(&Place, &PathBuf)> = regions.files.iter().collect();
    nearest.sort_by_key(|(region, _)| distance(**region, centre));
    let mut chunks = Vec::new();
    for &(region, path) in nearest.iter().take(MAX_SURVEYED_REGIONS) {
        let file = File::read(subject.host.files, path)?;
        for chunk in stored_chunks(&file) {
            let place = [0, 1].map(|axis| region[axis] * CHUNKS_A_SIDE + chunk[axis]);
            chunks.push((place, path));
        }
    }
    let centre = mean(chunks.iter().map(|(place, _)| *place));
    chunks.sort_by_key(|(place, _)| distance(*place, centre));
    let centre = centre.map(|at| at * SIDE + SIDE / 2);
    let mut tried = Vec::new();
    let mut first_error = None;
    // The nearest region may hold only chunks that the game has not finished.
    for (_, path) in chunks {
        if !tried.contains(&path) {
            tried.push(path);
            match middle_of_ground(subject, File::read(subject.host.files, path)?, Some(centre)) {
                Ok(middle) => return Ok(middle),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
    }
    let message = format!("{} has no chunks yet", subject.path.shown());
    Err(first_error
        .unwrap_or_else(|| Diagnostic::error(message).help("visit it in the game first")))
}

/// The x, y and z of the spawnable cell of a region that is nearest to the middle of them all.
/// `centre` is an x and a z to take for that middle.
fn middle_of_ground(
    subject: &Subject,
    file: File,
    centre: Option<Place>,
) -> Result<[i64; 3], Diagnostic> {
    let (board, _) = subject.survey(|request| read_region(file, None, request));
    let ImportedBoard {
        lowest,
        size,
        markings,
        ..
    } = board?;
    let in_world =
        |cell: [u32; 3]| [COLUMN, LAYER, ROW].map(|axis| lowest[axis] + i64::from(cell[axis]));
    let spawnable = markings
        .iter()
        .filter(|(marking, _)| *marking == Marking::OfPack("spawnable"));
    let ground: Vec<[i64; 3]> = spawnable
        .flat_map(|(_, cells)| cells.iter())
        .map(in_world)
        .collect();
    let centre = centre.unwrap_or_else(|| mean(ground.iter().map(|&[x, _, z]| [x, z])));
    // Cells are listed from the lowest layer up.
    let height = ground.get(ground.len() / 2).map_or(0, |&[_, y, _]| y);
    let nearest = ground
        .into_iter()
        .min_by_key(|&[x, y, z]| distance([x, z], centre) + y.abs_diff(height));
    Ok(nearest.unwrap_or(in_world(size.map(|side| side / 2))))
}
