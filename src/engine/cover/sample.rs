//! Casts a sample of a job's entries, to learn how large its table would be before any of that is built.

use super::model::Catalogue;
use crate::engine::grid::{Budget, Budgeted};

const ENTRIES: u32 = 512;
/// The sample ends early once it has cost this much.
const MAX_WORK: u64 = 200_000_000;

#[derive(Default)]
pub struct Sample {
    /// Entries that fit, each with how many demands it serves.
    pub sizes: Vec<(u32, u64)>,
    /// How many sites each site of the sample stands for.
    pub weight: f64,
    /// Estimates for the whole table: its pairs of an entry and a demand or cell, and the work of casting them.
    pub pairs: u64,
    pub casting: u64,
}

impl Sample {
    pub fn new(catalogue: Catalogue, budget: &Budget) -> Budgeted<Self> {
        let sites = catalogue.sites.corners.cells.len() as u32;
        let wanted = (ENTRIES / catalogue.choices().max(1)).max(16).min(sites);
        // One site is drawn from each of as many equal shares.
        let mut random = fastrand::Rng::with_seed(0);
        let edge = |share: u32| (u64::from(share) * u64::from(sites) / u64::from(wanted)) as u32;
        let mut drawn: Vec<u32> = (0..wanted)
            .map(|share| random.u32(edge(share)..edge(share + 1)))
            .collect();
        drawn.sort_by_cached_key(|_| random.u32(..));
        let (mut sizes, mut runs, mut seen, before) = (Vec::new(), Vec::new(), 0, budget.spent());
        for site in drawn
            .into_iter()
            .take_while(|_| budget.spent() - before < MAX_WORK)
        {
            seen += 1;
            for entry in catalogue.on_site(site) {
                catalogue.served(entry, budget, &mut runs)?;
                sizes.push((entry, runs.iter().map(|run| run.len() as u64).sum()));
            }
        }
        sizes.sort_unstable();
        let weight = f64::from(sites) / f64::from(seen.max(1));
        let pairs: u64 = sizes
            .iter()
            .map(|&(entry, size)| size + catalogue.footprint(entry).volume() - 1)
            .sum();
        let scaled = |sampled: u64| (sampled as f64 * weight) as u64;
        Ok(Self {
            pairs: scaled(pairs),
            casting: scaled(budget.spent() - before),
            sizes,
            weight,
        })
    }

    /// How many demands an entry serves, on average over those that serve any.
    pub fn mean_reach(&self) -> u64 {
        let sizes = || {
            self.sizes
                .iter()
                .map(|&(_, size)| size)
                .filter(|&size| size > 0)
        };
        sizes().sum::<u64>() / sizes().count().max(1) as u64
    }

    /// The mean work of casting one entry.
    pub fn cast_work(&self) -> u64 {
        (self.casting as f64 / self.weight.max(1.0)) as u64 / self.sizes.len().max(1) as u64
    }
}
