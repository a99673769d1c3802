//! Finds the targets that are out of reach, by casting from as few sites as will settle that.

use std::mem::replace;

use super::costs;
use super::model::{Catalogue, Run, indices, merge, run_total};
use crate::engine::grid::{Budget, Budgeted, Task};
use crate::engine::solve::NONE;

#[derive(Default)]
pub struct Supply {
    /// The targets that could not be done even if every site held one piece of each kind.
    pub hopeless: Vec<u32>,
    /// The targets that too few sites can serve, with one piece on each. These include the
    /// hopeless.
    pub short: Vec<u32>,
    /// For each demand, some entry that serves it, or `NONE`.
    pub witnesses: Vec<u32>,
    /// The size of a naive layout, which puts each piece as near as it can to some unmet demand.
    pub naive_pieces: u64,
}

/// Stops as soon as `naive_pieces` passes `most_pieces`, and then leaves the other fields empty.
pub fn supply(catalogue: Catalogue, most_pieces: u64, budget: &Budget) -> Budgeted<Supply> {
    let demands = catalogue.demands;
    let count = demands.needs.len();
    let sites = catalogue.sites.corners.cells.len();
    let mut survey = SiteSurvey {
        catalogue,
        budget,
        is_cast: vec![false; sites],
        sites_left: sites,
        by_site: vec![0; count],
        by_kind: vec![0; count],
        witnesses: vec![NONE; count],
    };
    let mut naive_pieces = 0;
    for demand in 0..count as u32 {
        if !survey.is_open(demand) {
            continue;
        }
        let lacking = survey.lacking(demand);
        survey.cast_around(demand)?;
        if survey.lacking(demand) == 0 {
            naive_pieces += u64::from(lacking);
        }
        if naive_pieces > most_pieces {
            return Ok(Supply {
                naive_pieces,
                ..Supply::default()
            });
        }
    }
    let targets_short_of = |supplies: &[u32]| {
        let short = (0..count).filter(|&demand| supplies[demand] < demands.needs[demand]);
        let mut targets: Vec<u32> = short.map(|demand| demands.owners[demand]).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    };
    Ok(Supply {
        hopeless: targets_short_of(&survey.by_kind),
        short: targets_short_of(&survey.by_site),
        witnesses: survey.witnesses,
        naive_pieces,
    })
}

struct SiteSurvey<'a> {
    catalogue: Catalogue<'a>,
    budget: &'a Budget<'a>,
    is_cast: Vec<bool>,
    sites_left: usize,
    /// For each demand, how many of the sites cast so far serve it.
    by_site: Vec<u32>,
    /// For each demand, how many pairs of such a site and a kind serve it.
    by_kind: Vec<u32>,
    witnesses: Vec<u32>,
}

impl SiteSurvey<'_> {
    /// How many more sites must be found to serve a demand.
    fn lacking(&self, demand: u32) -> u32 {
        self.catalogue.demands.needs[demand as usize].saturating_sub(self.by_site[demand as usize])
    }

    fn is_open(&self, demand: u32) -> bool {
        self.lacking(demand) > 0 && self.sites_left > 0
    }

    /// Casts the sites round a demand, the nearest first, until enough of them serve it.
    fn cast_around(&mut self, demand: u32) -> Budgeted<()> {
        let corners = &self.catalogue.sites.corners;
        let target = self.catalogue.demands.area(demand);
        if let Some(own_site) = corners.number(target.low) {
            self.cast(own_site)?;
        }
        if !self.is_open(demand) {
            return Ok(());
        }
        let mut runs = Vec::new();
        self.catalogue
            .sites_around(demand, self.budget, &mut runs)?;
        self.budget.spend(run_total(&runs), Task::Covering)?;
        let sites = runs.into_iter().flatten();
        let mut sites: Vec<u32> = sites.filter(|&site| !self.is_cast[site as usize]).collect();
        self.budget
            .spend(costs::SITE_SORT * sites.len() as u64, Task::Covering)?;
        sites.sort_by_cached_key(|&site| target.distance(corners.cells[site as usize]));
        for site in sites {
            if !self.is_open(demand) {
                break;
            }
            self.cast(site)?;
        }
        Ok(())
    }

    fn cast(&mut self, site: u32) -> Budgeted<()> {
        if replace(&mut self.is_cast[site as usize], true) {
            return Ok(());
        }
        self.sites_left -= 1;
        let catalogue = self.catalogue;
        let entries: Vec<u32> = catalogue.on_site(site).collect();
        let mut of_site = Vec::new();
        let mut served = Vec::new();
        for facings in entries.chunk_by(|&a, &b| catalogue.kind(a) == catalogue.kind(b)) {
            let mut of_kind = Vec::new();
            for &entry in facings {
                catalogue.served(entry, self.budget, &mut served)?;
                self.budget.spend(run_total(&served), Task::Covering)?;
                for run in &served {
                    self.witnesses[indices(run)].fill(entry);
                }
                of_kind.append(&mut served);
            }
            count_once(&mut of_kind, &mut self.by_kind);
            of_site.append(&mut of_kind);
        }
        count_once(&mut of_site, &mut self.by_site);
        Ok(())
    }
}

/// Adds 1 to the count of each demand that lies in any of the runs.
fn count_once(runs: &mut Vec<Run>, counts: &mut [u32]) {
    merge(runs);
    for run in runs {
        for count in &mut counts[indices(run)] {
            *count += 1;
        }
    }
}
