//! Casts a sample of a job's entries, to estimate the size of its table before that is built.

use super::model::{Catalogue, run_total};
use crate::engine::grid::{Budget, Budgeted};

/// A sample has about this many entries, on at least `MIN_SITES` sites.
const ENTRIES: u32 = 512;
const MIN_SITES: u32 = 16;
/// The sample ends early once it has cost this much.
const MAX_WORK: u64 = 200_000_000;

#[derive(Default)]
pub struct Sample {
    /// The sampled entries in rising order, each with the number of demands that it serves.
    pub sizes: Vec<(u32, u64)>,
    /// How many sites each sampled site stands for.
    pub weight: f64,
    /// An estimate of the table's pairs of an entry and a demand or cell.
    pub pairs: u64,
    /// An estimate of the work of casting the whole table.
    pub casting: u64,
}

/// Draws one site from each of `wanted` equal shares of the sites, and shuffles those.
fn draw_sites(sites: u32, wanted: u32) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(0);
    let start_of = |share: u32| (u64::from(share) * u64::from(sites) / u64::from(wanted)) as u32;
    let mut drawn: Vec<u32> = (0..wanted)
        .map(|share| random.u32(start_of(share)..start_of(share + 1)))
        .collect();
    drawn.sort_by_cached_key(|_| random.u32(..));
    drawn
}

impl Sample {
    pub fn new(catalogue: Catalogue, budget: &Budget) -> Budgeted<Self> {
        let sites = catalogue.sites.corners.cells.len() as u32;
        let wanted = (ENTRIES / catalogue.choices().max(1)).max(MIN_SITES);
        let spent_before = budget.spent();
        let work = || budget.spent() - spent_before;
        let mut sizes = Vec::new();
        let mut runs = Vec::new();
        let mut sampled = 0;
        for site in draw_sites(sites, wanted.min(sites)) {
            if work() >= MAX_WORK {
                break;
            }
            sampled += 1;
            for entry in catalogue.on_site(site) {
                catalogue.served(entry, budget, &mut runs)?;
                sizes.push((entry, run_total(&runs)));
            }
        }
        sizes.sort_unstable();
        let weight = f64::from(sites) / f64::from(sampled.max(1));
        let pairs = sizes
            .iter()
            .map(|&(entry, size)| size + catalogue.footprint(entry).volume() - 1);
        let scaled = |amount: u64| (amount as f64 * weight) as u64;
        Ok(Self {
            pairs: scaled(pairs.sum()),
            casting: scaled(work()),
            sizes,
            weight,
        })
    }

    /// The mean number of demands that an entry serves, over the entries that serve any.
    pub fn mean_reach(&self) -> u64 {
        let total: u64 = self.sizes.iter().map(|&(_, size)| size).sum();
        let useful = self.sizes.iter().filter(|&&(_, size)| size > 0).count();
        total / useful.max(1) as u64
    }

    /// The mean work of casting one entry.
    pub fn cast_work(&self) -> u64 {
        (self.casting as f64 / self.weight.max(1.0)) as u64 / self.sizes.len().max(1) as u64
    }
}
