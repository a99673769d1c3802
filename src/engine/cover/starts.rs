//! Decides whether a job lies on open ground, and if so asks for lattices of its most useful pieces.

use super::lattice::{self, Offset};
use super::model::{Catalogue, Goal};
use super::sample::Sample;
use crate::engine::grid::geometry::LAYER;
use crate::engine::grid::{Budget, Budgeted};

const MAX_CHOICES: usize = 2;

/// Sets of entries that are worth building on.
pub fn starts(catalogue: Catalogue, sample: &Sample, budget: &Budget) -> Budgeted<Vec<Vec<u32>>> {
    let Catalogue { job, demands, .. } = catalogue;
    let of_choice = |choice: usize| {
        sample
            .sizes
            .iter()
            .filter(move |&&(entry, _)| catalogue.addition(entry).choice == choice)
    };
    let models = (0..job.choices.len())
        .filter_map(|choice| of_choice(choice).copied().max_by_key(|&(_, size)| size));
    let mut models: Vec<(u32, u64)> = models
        .filter(|&(_, size)| size > 0 && !job.targets_pieces)
        .collect();
    let worth = |(entry, size): (u32, u64)| {
        size as f64
            / if job.goal == Goal::All {
                catalogue.cost(entry) as f64
            } else {
                1.0
            }
    };
    models.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));

    let mut starts = Vec::new();
    for (model, size) in models.into_iter().take(MAX_CHOICES) {
        let place = |entry: u32| -> Offset { catalogue.addition(entry).cell.map(i64::from) };
        let choice = catalogue.addition(model).choice;
        let layers: Vec<i64> = of_choice(choice)
            .filter(|other| other.1 == size)
            .map(|other| place(other.0)[LAYER])
            .collect();
        let mut served = Vec::new();
        catalogue.served(model, budget, &mut served)?;
        let mut reach: Vec<Offset> = served
            .into_iter()
            .flatten()
            .map(|demand| demands.area(demand).low.map(i64::from))
            .collect();
        reach.sort_unstable();
        reach.dedup();
        // A lattice needs room to repeat, and few walls or gaps: many sites must do as much as the model.
        let targets = demands.targets.len();
        if 4 * reach.len() > targets || 4.0 * layers.len() as f64 * sample.weight < targets as f64 {
            continue;
        }
        let members = (choice as u32..catalogue.count())
            .step_by(job.choices.len())
            .filter(|&entry| catalogue.fits(entry));
        let unhindered = layers[0]..=layers[layers.len() - 1];
        let sites: Vec<(u32, Offset)> = members
            .map(|entry| (entry, place(entry)))
            .filter(|site| unhindered.contains(&site.1[LAYER]))
            .collect();
        let times = usize::try_from(job.times.unwrap_or(1).max(1)).unwrap_or(usize::MAX);
        starts.extend(lattice::starts(&reach, times, &sites));
    }
    Ok(starts)
}
