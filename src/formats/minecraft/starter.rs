//! A scene for a Minecraft build or world, which lights every cell where a mob could spawn.

use super::landmarks::landmarks;
use super::world::read_region;
use crate::formats::starter::Subject;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{File, Marking};

/// Mobs spawn up to 128 blocks from a player. This is as much of that as one search covers in a few seconds.
const RADIUS: u32 = 32;

const JOB: &str = "
count dark and spawnable
cover dark and spawnable with Torch on floor-spots or wall-spots to level 1 where possible
count dark and spawnable
";

fn scene(subject: &Subject, part: &str) -> Result<String, Diagnostic> {
    let heading = "# The fewest torches that stop mobs from spawning. `scene export` writes them: give it `-o torches.litematic`.";
    Ok(subject.sound(format!(
        "{heading}\nuse minecraft\nimport {}{part}\n",
        subject.quoted()
    ))? + JOB)
}

fn around([x, y, z]: [i64; 3], what: &str) -> String {
    format!(" within {RADIUS} of {x},{y},{z} # {what}")
}

pub fn for_build(subject: &Subject) -> Result<String, Diagnostic> {
    scene(subject, "")
}

/// A region says nothing of the player, so this takes the middle one of the cells where a mob can stand.
pub fn for_region(subject: &Subject) -> Result<String, Diagnostic> {
    let file = subject.file()?;
    let board = subject
        .survey(|request| read_region(file, None, request))
        .0?;
    let spawnable = board
        .markings
        .iter()
        .find(|(marking, _)| *marking == Marking::OfPack("spawnable"))
        .map(|(_, cells)| cells);
    let middle = spawnable
        .and_then(|cells| cells.iter().nth(cells.count() as usize / 2))
        .unwrap_or(board.size.map(|side| side / 2));
    let [y, z, x] = [0, 1, 2].map(|axis| board.lowest[axis] + i64::from(middle[axis]));
    scene(subject, &around([x, y, z], "put your own position here"))
}

pub fn for_world(subject: &Subject) -> Result<String, Diagnostic> {
    // The folder may be that of a dimension or of its regions, some way below the world's own.
    let folder = subject.host.files.identity(subject.path);
    let read = |above: &std::path::Path| {
        let path = above.join("level.dat");
        Some(File {
            bytes: subject.host.files.read(&path).ok()?,
            name: path.display().to_string(),
        })
    };
    let Some(file) = folder.ancestors().take(5).find_map(read) else {
        return Err(Diagnostic::error(format!(
            "{} is a folder, but no Minecraft world: it has no level.dat",
            subject.path.display()
        ))
        .help("name a world's folder in `saves`, or one file, such as a map or a region's .mca"));
    };
    let places = subject
        .survey(|request| landmarks(&file, request.allowance))
        .0?;
    let mut scenes = places
        .iter()
        .map(|(position, what)| scene(subject, &around(*position, what)));
    let first = scenes
        .next()
        .unwrap_or_else(|| scene(subject, &around([0, 64, 0], "put your own position here")));
    first.or_else(|error| scenes.find_map(Result::ok).ok_or(error))
}
