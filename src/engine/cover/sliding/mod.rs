//! The search for long reach, which slides pieces from site to site and never builds the table.
//!
//! A piece that reaches thousands of cells is costly to swap for another, but a step to the next site changes only the
//! rim of its reach. A site's reach is cast when it is first tried.

mod field;
mod slider;

use crate::engine::solve::{Effort, Loss, Outcome, Watcher, race};
use field::Field;
pub use slider::Setting;
use slider::Slider;

/// A slide is slow beside a step of the other searches, so this one gets so many times their effort.
const EFFORT_SCALE: u64 = 4;
/// How many sites each piece looks at for one that is more preferred.
const MAX_PREFERRED_TRIES: usize = 400;

/// The layout lists entries of the catalogue.
pub fn search(
    setting: &Setting,
    bound: Loss,
    effort: Effort,
    watcher: &mut dyn Watcher,
) -> Outcome {
    let effort = if effort.grows {
        effort.scaled(EFFORT_SCALE, 1)
    } else {
        effort
    };
    race(
        |worker| Slider::new(setting, worker, bound),
        bound,
        effort,
        watcher,
    )
}

/// Moves each piece to a nearby site that is more preferred, if that leaves as much done as before.
pub fn prefer(setting: &Setting, chosen: &[u32]) -> Vec<u32> {
    let (catalogue, mut field) = (setting.catalogue, Field::new(setting.catalogue));
    chosen.iter().for_each(|&entry| field.add(entry));
    let corners = &catalogue.sites.corners;
    for &piece in chosen
        .iter()
        .filter(|&&piece| catalogue.off_preferred(piece) > 0)
    {
        let (addition, mut runs) = (catalogue.addition(piece), Vec::new());
        let footprint = catalogue.footprint(piece);
        corners.runs_within(
            footprint.extent().grown(16).within(corners.bounds),
            &mut 0,
            &mut runs,
        );
        let entries = runs
            .into_iter()
            .flatten()
            .map(|site| site * catalogue.choices() + addition.choice as u32);
        let is_better = |&entry: &u32| {
            catalogue.fits(entry) && catalogue.off_preferred(entry) < catalogue.off_preferred(piece)
        };
        let mut better: Vec<u32> = entries.filter(is_better).collect();
        better.sort_by_cached_key(|&entry| {
            (
                catalogue.off_preferred(entry),
                footprint.distance(catalogue.addition(entry).cell),
            )
        });
        better.truncate(
            MAX_PREFERRED_TRIES.min((1_000_000_000 / setting.work_per_try.max(1)) as usize + 8),
        );
        field.tidy();
        if let Some(entry) = better
            .into_iter()
            .find(|&entry| field.has_room(entry, piece) && field.slide_worth(piece, entry) == 0)
        {
            field.slide(piece, entry);
        }
    }
    field.pieces.members().to_vec()
}
