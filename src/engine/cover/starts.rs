//! Decides whether a job lies on open ground, and if so makes lattices of its most useful pieces.

use super::model::{Catalogue, Goal};
use super::sample::Sample;
use super::{Coords, lattice};
use crate::engine::grid::geometry::LAYER;
use crate::engine::grid::{Budget, Budgeted};

/// Lattices are made for at most this many choices.
const MAX_CHOICES: usize = 2;

/// Sets of entries that are worth building on.
pub fn starts(catalogue: Catalogue, sample: &Sample, budget: &Budget) -> Budgeted<Vec<Vec<u32>>> {
    let job = catalogue.job;
    if job.targets_pieces {
        return Ok(Vec::new());
    }
    // The model of a choice is its sampled entry that serves the most demands.
    let model_of = |choice| sampled(catalogue, sample, choice).max_by_key(|&(_, size)| size);
    let mut models: Vec<(u32, u64)> = (0..job.choices.len()).filter_map(model_of).collect();
    models.retain(|&(_, size)| size > 0);
    let worth = |(entry, size): (u32, u64)| match job.goal {
        Goal::All => size as f64 / catalogue.cost(entry) as f64,
        Goal::Most(_) | Goal::Pack => size as f64,
    };
    models.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));
    let mut starts = Vec::new();
    for (model, size) in models.into_iter().take(MAX_CHOICES) {
        starts.extend(lattices_like(catalogue, sample, model, size, budget)?);
    }
    Ok(starts)
}

/// The sampled entries of one choice, each with the number of demands that it serves.
fn sampled(
    catalogue: Catalogue,
    sample: &Sample,
    choice: usize,
) -> impl Iterator<Item = (u32, u64)> {
    let all = sample.sizes.iter().copied();
    all.filter(move |&(entry, _)| catalogue.addition(entry).choice == choice)
}

/// Lattices of pieces like the entry `model`, which serves `size` demands.
fn lattices_like(
    catalogue: Catalogue,
    sample: &Sample,
    model: u32,
    size: u64,
    budget: &Budget,
) -> Budgeted<Vec<Vec<u32>>> {
    let Catalogue { job, demands, .. } = catalogue;
    let choice = catalogue.addition(model).choice;
    let mut served = Vec::new();
    catalogue.served(model, budget, &mut served)?;
    let cell_of = |demand| demands.area(demand).low.map(i64::from);
    let mut reach: Vec<Coords> = served.into_iter().flatten().map(cell_of).collect();
    reach.sort_unstable();
    reach.dedup();

    // A lattice needs room to repeat, and so few walls that many sites do as much as the model.
    let equals = sampled(catalogue, sample, choice).filter(|&(_, other_size)| other_size == size);
    let layers: Vec<i64> = equals
        .map(|(entry, _)| catalogue.corner(entry)[LAYER])
        .collect();
    let targets = demands.targets.len();
    if 4 * reach.len() > targets || 4.0 * layers.len() as f64 * sample.weight < targets as f64 {
        return Ok(Vec::new());
    }
    let open_layers = layers[0]..=layers[layers.len() - 1];
    let sites: Vec<(u32, Coords)> = (choice as u32..catalogue.count())
        .step_by(job.choices.len())
        .filter(|&entry| catalogue.fits(entry))
        .map(|entry| (entry, catalogue.corner(entry)))
        .filter(|(_, corner)| open_layers.contains(&corner[LAYER]))
        .collect();
    let times = usize::try_from(job.times.unwrap_or(1).max(1)).unwrap_or(usize::MAX);
    Ok(lattice::starts(&reach, times, &sites))
}
