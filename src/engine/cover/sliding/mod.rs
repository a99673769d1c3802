//! The search for long reach, which slides pieces from site to site and never builds the table.
//!
//! Swapping a piece that reaches thousands of cells is costly, but a step to the next site changes
//! only the rim of its reach. A site's reach is cast when the site is first tried.

mod coverage;
mod greedy;
mod slider;

use super::model::Catalogue;
use crate::engine::solve::{Effort, Loss, Outcome, Watcher, race};
use coverage::Coverage;
use slider::Slider;

/// A slide is slower than a step of the other searches, so sliding gets this many times the effort.
const EFFORT_SCALE: u64 = 4;
/// A piece looks this far for a more preferred site.
const PREFERENCE_RADIUS: u64 = 16;
/// Each piece tries from `MIN_PREFERRED_TRIES` up to this many such sites, as the work allows.
const MAX_PREFERRED_TRIES: u64 = 400;
const MIN_PREFERRED_TRIES: u64 = 8;
const PREFERENCE_WORK: u64 = 1_000_000_000;

pub struct SlidingJob<'a> {
    pub catalogue: Catalogue<'a>,
    /// For each demand, some entry that serves it, or `NONE`.
    pub witnesses: &'a [u32],
    pub starts: &'a [Vec<u32>],
    /// An estimate of the work of trying one more entry for each piece of a layout.
    pub work_per_try: u64,
}

/// The layout lists entries of the catalogue.
pub fn search(job: &SlidingJob, bound: Loss, effort: Effort, watcher: &mut dyn Watcher) -> Outcome {
    let scale = if effort.grows { EFFORT_SCALE } else { 1 };
    let make = |worker| Slider::new(job, worker, bound);
    race(make, bound, effort.scaled(scale, 1), watcher)
}

/// Moves each piece to a nearby site that is more preferred, if that leaves as much done as before.
pub fn prefer(job: &SlidingJob, chosen: &[u32]) -> Vec<u32> {
    let mut coverage = Coverage::new(job.catalogue);
    for &entry in chosen {
        coverage.add(entry);
    }
    let affordable = PREFERENCE_WORK / job.work_per_try.max(1);
    let tries = (MIN_PREFERRED_TRIES + affordable).min(MAX_PREFERRED_TRIES) as usize;
    for &piece in chosen {
        if job.catalogue.off_preferred(piece) == 0 {
            continue;
        }
        coverage.limit_cache();
        let mut entries = more_preferred(job.catalogue, piece).into_iter().take(tries);
        let is_as_good = |&entry: &u32| {
            coverage.has_room(entry, piece) && coverage.slide_worth(piece, entry) == 0
        };
        if let Some(entry) = entries.find(is_as_good) {
            coverage.slide(piece, entry);
        }
    }
    coverage.pieces.members().to_vec()
}

/// The nearby entries of a piece's choice that are more preferred than it, the best first.
fn more_preferred(catalogue: Catalogue, piece: u32) -> Vec<u32> {
    let corners = &catalogue.sites.corners;
    let footprint = catalogue.footprint(piece);
    let nearby = footprint
        .extent()
        .grown(PREFERENCE_RADIUS)
        .within(corners.bounds);
    let mut runs = Vec::new();
    corners.runs_within(nearby, &mut 0, &mut runs);
    let choice = catalogue.addition(piece).choice as u32;
    let unpreferred = catalogue.off_preferred(piece);
    let mut entries: Vec<u32> = runs
        .into_iter()
        .flatten()
        .map(|site| catalogue.entry(site, choice))
        .filter(|&entry| catalogue.fits(entry) && catalogue.off_preferred(entry) < unpreferred)
        .collect();
    entries.sort_by_cached_key(|&entry| {
        let distance = footprint.distance(catalogue.addition(entry).cell);
        (catalogue.off_preferred(entry), distance)
    });
    entries
}
