//! The whole table of a job: each entry that is of use, with the demands that it serves and the sites that it uses.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::conflicts::{self, Untabled};
use super::model::{Catalogue, Goal, Run};
use crate::engine::grid::{Budget, Budgeted, Cell, OverBudget, Resource, Task};
use crate::engine::solve::{Candidates, Lists};

/// Sites are cast on threads in chunks of this many, and the table's size is checked after each batch of chunks.
const CHUNK: usize = 64;
const BATCH: usize = 64 * CHUNK;

pub struct Table {
    /// The entry that each candidate is, in rising order.
    pub entries: Vec<u32>,
    pub candidates: Candidates,
}

impl Table {
    pub fn new(catalogue: Catalogue, most_pairs: u64, budget: &Budget) -> Result<Self, Untabled> {
        let job = catalogue.job;
        let sites: Vec<u32> = (0..catalogue.sites.corners.cells.len() as u32).collect();
        let is_barred = if job.apart {
            conflicts::with_old_pieces(catalogue, budget)?
        } else {
            Vec::new()
        };
        let (mut entries, mut serves, mut cells) = (Vec::new(), Lists::default(), 0);
        for (done, batch) in (1..).zip(sites.chunks(BATCH)) {
            let cast = |chunk: &[u32]| useful_entries(catalogue, chunk, &is_barred, budget);
            let chunks: Budgeted<Vec<_>> = if batch.len() > CHUNK {
                batch.par_chunks(CHUNK).map(cast).collect()
            } else {
                cast(batch).map(|all| vec![all])
            };
            // Threads pass the limit in any order, so only the sum decides.
            if budget.left() == 0 {
                return Err(OverBudget {
                    resource: Resource::Work,
                    task: Task::Covering,
                }
                .into());
            }
            for (entry, runs) in chunks?.into_iter().flatten() {
                entries.push(entry);
                serves.push(runs.into_iter().flatten());
                cells += catalogue.footprint(entry).volume() - 1;
                let pairs = serves.total() as u64 + cells;
                if pairs > most_pairs {
                    return Err(Untabled::Pairs(
                        pairs * sites.len().div_ceil(BATCH) as u64 / done,
                    ));
                }
            }
        }
        let mut numbers = FxHashMap::<Cell, u32>::default();
        let mut number = |cell: Cell| {
            let next = numbers.len() as u32;
            *numbers.entry(cell).or_insert(next)
        };
        let mut uses = Lists::default();
        if job.apart {
            // The cliques keep footprints from overlapping too. Only a cover needs each candidate to have a home.
            let cliques = conflicts::among(catalogue, &entries, most_pairs / 3, budget)?;
            let (first_home, of_entry) =
                (cliques.count() as u32, cliques.transposed(entries.len()));
            for (&entry, cliques) in entries.iter().zip(of_entry.iter()) {
                let home = (job.goal != Goal::Pack)
                    .then(|| first_home + number(catalogue.addition(entry).cell));
                uses.push(home.into_iter().chain(cliques.iter().copied()));
            }
        } else {
            entries
                .iter()
                .for_each(|&entry| uses.push(catalogue.footprint(entry).cells().map(&mut number)));
        }
        let costs = entries
            .iter()
            .map(|&entry| {
                if job.goal == Goal::All {
                    catalogue.cost(entry)
                } else {
                    0
                }
            })
            .collect();
        Ok(Self {
            entries,
            candidates: Candidates {
                costs,
                uses,
                serves,
            },
        })
    }
}

/// The candidates that are these entries, of a table that has `entries`.
pub fn candidates_of(entries: &[u32], wanted: &[u32]) -> Vec<u32> {
    wanted
        .iter()
        .filter_map(|entry| entries.binary_search(entry).ok())
        .map(|candidate| candidate as u32)
        .collect()
}

pub fn entries_of(entries: &[u32], candidates: &[u32]) -> Vec<u32> {
    candidates
        .iter()
        .map(|&candidate| entries[candidate as usize])
        .collect()
}

/// The entries on some sites, less those that serve nothing and those that an earlier one on the same site stands for.
fn useful_entries(
    catalogue: Catalogue,
    sites: &[u32],
    is_barred: &[bool],
    budget: &Budget,
) -> Budgeted<Vec<(u32, Vec<Run>)>> {
    let job = catalogue.job;
    let kind = |entry: u32| job.choices[catalogue.addition(entry).choice].design.kind;
    let (mut found, mut served) = (Vec::<(u32, Vec<Run>)>::new(), Vec::new());
    for &site in sites {
        let first = found.len();
        for entry in catalogue
            .on_site(site)
            .filter(|&entry| is_barred.get(entry as usize) != Some(&true))
        {
            catalogue.served(entry, budget, &mut served)?;
            let footprint = catalogue.footprint(entry);
            let is_alike = |(other, runs): &(u32, Vec<Run>)| match job.goal {
                Goal::Pack => {
                    catalogue.footprint(*other).meet(footprint) == catalogue.footprint(*other)
                }
                Goal::All | Goal::Most(_) => {
                    kind(*other) == kind(entry)
                        && catalogue.footprint(*other) == footprint
                        && *runs == served
                }
            };
            let is_useful = !served.is_empty() || job.linked || job.goal == Goal::Pack;
            if is_useful && (job.apart || !found[first..].iter().any(is_alike)) {
                found.push((entry, served.clone()));
            }
        }
    }
    Ok(found)
}
