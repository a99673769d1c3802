//! Warnings about the chunks of a world that could not be used as they are.

use super::chunk::{Chunk, Chunks, SIDE};
use super::refusal;
use super::region::Place;
use super::selection::{Corners, LIGHT_MARGIN};
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::lang::diagnostic::{grouped, plural};
use crate::lang::import::Fault;

/// The largest box on one side of `asked` whose board has no old or damaged chunk, as an `import`
/// writes it.
fn sound_part(chunks: &Chunks, asked: Corners) -> Option<String> {
    let is_flawed = |chunk: &Chunk| matches!(chunk, Chunk::Old | Chunk::Damaged(_));
    let flawed = chunks.iter().filter(|(_, chunk)| is_flawed(chunk));
    let mut boxes = Vec::new();
    for (index, axis) in [COLUMN, ROW].into_iter().enumerate() {
        let starts = flawed.clone().map(|(place, _)| place[index] * SIDE);
        let mut before = asked;
        before[1][axis] = asked[1][axis].min(starts.clone().min()? - 1 - LIGHT_MARGIN);
        let mut after = asked;
        after[0][axis] = asked[0][axis].max(starts.max()? + SIDE + LIGHT_MARGIN);
        boxes.extend([before, after]);
    }
    boxes.retain(|[low, high]| low[ROW] <= high[ROW] && low[COLUMN] <= high[COLUMN]);
    let area =
        |[low, high]: &Corners| (high[ROW] - low[ROW] + 1) * (high[COLUMN] - low[COLUMN] + 1);
    let corners = boxes.into_iter().max_by_key(area)?;
    let [low, high] = corners.map(|[y, z, x]| format!("{x},{y},{z}"));
    Some(format!("in {low}..{high}"))
}

/// `asked` is the box round the part that the scene asks for.
pub fn flawed_chunks(chunks: &Chunks, asked: Corners) -> Vec<Fault> {
    let or_less = match sound_part(chunks, asked) {
        Some(part) => format!("; or import only `{part}`"),
        None => format!("; or import a part that is more than {LIGHT_MARGIN} blocks away"),
    };
    let count = |test: fn(&Place, &Chunk) -> bool| {
        Some(
            chunks
                .iter()
                .filter(|(place, chunk)| test(place, chunk))
                .count() as u64,
        )
        .filter(|&count| count > 0)
    };
    let mut warnings = Vec::new();
    // The game puts such a chunk where the table says, and so does this.
    if let Some(count) =
        count(|place, chunk| matches!(chunk, Chunk::Finished(terrain) if terrain.place != *place))
    {
        warnings.push(Fault::new(format!(
            "it has {} saved for another place; the region's table is followed",
            plural(count, "chunk")
        )));
    }
    if let Some(count) = count(|_, chunk| matches!(chunk, Chunk::Old)) {
        let message = format!(
            "it has {} from before Minecraft 1.18, taken as walls",
            plural(count, "chunk")
        );
        warnings
            .push(Fault::omission(message).help(format!("{}{or_less}", refusal::UPGRADE_WORLD)));
    }
    let mut damaged = chunks.iter().filter_map(|(place, chunk)| {
        if let Chunk::Damaged(fault) = chunk {
            Some((place, fault))
        } else {
            None
        }
    });
    if let Some(([x, z], fault)) = damaged.next() {
        let others = Some(damaged.count() as u64)
            .filter(|&count| count > 0)
            .map(|count| format!("; so is each of {} more", grouped(count)));
        let message = format!(
            "the chunk at x = {}, z = {} is taken as walls, since {}{}",
            x * SIDE,
            z * SIDE,
            fault.message,
            others.unwrap_or_default()
        );
        let usual = "if the game was saving at the time, run the scene again";
        let help = fault.help.as_deref().unwrap_or(usual);
        warnings.push(Fault::omission(message).help(format!("{help}{or_less}")));
    }
    warnings
}

/// Counts the chunks at `places` that have not been generated, or not to the end.
pub fn absent_chunks(
    chunks: &Chunks,
    places: impl Iterator<Item = Place> + Clone,
) -> Option<Fault> {
    let missing = places
        .clone()
        .filter(|place| !chunks.contains_key(place))
        .count() as u64;
    let unfinished = places
        .clone()
        .filter(|place| matches!(chunks.get(place), Some(Chunk::Unfinished)))
        .count() as u64;
    let [all, lacking, begun] = [places.count() as u64, missing, unfinished].map(grouped);
    (missing + unfinished > 0).then(|| {
        Fault::new(format!(
            "not all of the part asked for has been generated; \
             chunks missing: {lacking}, unfinished: {begun}, of {all}"
        ))
        .help(
            "they are taken as walls that hold no mob and no torch; \
             the game generates them when a player comes near",
        )
    })
}
