//! Finds the targets that are out of reach, by casting from as few sites as will settle the question.

use super::model::{Catalogue, Run, merge};
use crate::engine::grid::{Budget, Budgeted, Task};
use crate::engine::solve::NONE;

#[derive(Default)]
pub struct Supply {
    /// The targets that could not be done even if every site held each kind once, in the facing that is best for it.
    pub hopeless: Vec<u32>,
    /// Those that too few sites can serve, since a site holds only one piece. They include the hopeless.
    pub short: Vec<u32>,
    /// For each demand, some entry that serves it, or `NONE`.
    pub witnesses: Vec<u32>,
    /// How many pieces a careless layout has, in which each is put as near as it can be to some unmet demand.
    pub careless_pieces: u64,
}

struct Survey<'a> {
    catalogue: Catalogue<'a>,
    budget: &'a Budget<'a>,
    is_cast: Vec<bool>,
    sites_left: usize,
    /// For each demand, how many of the sites cast so far serve it, and how many pairs of such a site and a kind.
    by_site: Vec<u32>,
    by_kind: Vec<u32>,
    witnesses: Vec<u32>,
}

/// Stops as soon as `careless_pieces` passes `most_pieces`, and then leaves the other fields empty.
pub fn supply(catalogue: Catalogue, most_pieces: u64, budget: &Budget) -> Budgeted<Supply> {
    let (demands, corners) = (catalogue.demands, &catalogue.sites.corners);
    let (count, sites) = (demands.needs.len(), corners.cells.len());
    let (by_site, by_kind, witnesses) = (vec![0; count], vec![0; count], vec![NONE; count]);
    let mut survey = Survey {
        catalogue,
        budget,
        is_cast: vec![false; sites],
        sites_left: sites,
        by_site,
        by_kind,
        witnesses,
    };
    let mut careless_pieces = 0;
    for (demand, &need) in (0..).zip(&demands.needs) {
        let is_open =
            |survey: &Survey| survey.by_site[demand as usize] < need && survey.sites_left > 0;
        if !is_open(&survey) {
            continue;
        }
        let lacking = need - survey.by_site[demand as usize];
        let (target, mut around) = (demands.area(demand), Vec::new());
        corners
            .number(target.low)
            .map_or(Ok(()), |site| survey.cast(site))?;
        if is_open(&survey) {
            catalogue.sites_around(demand, budget, &mut around)?;
        }
        budget.spend(
            around.iter().map(|run| run.len() as u64).sum(),
            Task::Covering,
        )?;
        let mut around: Vec<u32> = around
            .into_iter()
            .flatten()
            .filter(|&site| !survey.is_cast[site as usize])
            .collect();
        budget.spend(30 * around.len() as u64, Task::Covering)?;
        around.sort_by_cached_key(|&site| target.distance(corners.cells[site as usize]));
        for site in around {
            if !is_open(&survey) {
                break;
            }
            survey.cast(site)?;
        }
        careless_pieces += if survey.by_site[demand as usize] < need {
            0
        } else {
            u64::from(lacking)
        };
        if careless_pieces > most_pieces {
            return Ok(Supply {
                careless_pieces,
                ..Supply::default()
            });
        }
    }
    let lacking = |supplies: &[u32]| {
        let short = (0..count).filter(|&demand| supplies[demand] < demands.needs[demand]);
        let mut targets: Vec<u32> = short.map(|demand| demands.owners[demand]).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    };
    Ok(Supply {
        hopeless: lacking(&survey.by_kind),
        short: lacking(&survey.by_site),
        witnesses: survey.witnesses,
        careless_pieces,
    })
}

impl Survey<'_> {
    fn cast(&mut self, site: u32) -> Budgeted<()> {
        if std::mem::replace(&mut self.is_cast[site as usize], true) {
            return Ok(());
        }
        self.sites_left -= 1;
        let catalogue = self.catalogue;
        let kind = |entry: u32| {
            catalogue.job.choices[catalogue.addition(entry).choice]
                .design
                .kind
        };
        let (entries, mut of_site, mut served): (Vec<u32>, Vec<Run>, _) =
            (catalogue.on_site(site).collect(), Vec::new(), Vec::new());
        for facings in entries.chunk_by(|&a, &b| kind(a) == kind(b)) {
            let mut of_kind = Vec::new();
            for &entry in facings {
                catalogue.served(entry, self.budget, &mut served)?;
                self.budget.spend(
                    served.iter().map(|run| run.len() as u64).sum(),
                    Task::Covering,
                )?;
                served.iter().for_each(|run| {
                    self.witnesses[run.start as usize..run.end as usize].fill(entry)
                });
                of_kind.append(&mut served);
            }
            count_once(&mut of_kind, &mut self.by_kind);
            of_site.append(&mut of_kind);
        }
        count_once(&mut of_site, &mut self.by_site);
        Ok(())
    }
}

fn count_once(runs: &mut Vec<Run>, counts: &mut [u32]) {
    merge(runs);
    runs.iter().for_each(|run| {
        counts[run.start as usize..run.end as usize]
            .iter_mut()
            .for_each(|count| *count += 1)
    });
}
