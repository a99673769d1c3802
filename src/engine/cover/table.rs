//! The table of a job: each useful entry, with the demands that it serves and the sites that it
//! uses.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::conflicts::{self, TableError};
use super::model::{Catalogue, Goal, Run};
use crate::engine::grid::{Budget, Budgeted, Cell, OverBudget, Resource, Task};
use crate::engine::solve::{Candidates, Lists};

/// A thread casts this many sites at a time.
const CHUNK: usize = 64;
/// The table's size is checked after each batch of this many sites.
const BATCH: usize = 64 * CHUNK;

pub const OUT_OF_WORK: OverBudget = OverBudget {
    resource: Resource::Work,
    task: Task::Covering,
};

pub struct Table {
    /// The entry of each candidate, in rising order.
    pub entries: Vec<u32>,
    pub candidates: Candidates,
}

impl Table {
    pub fn new(catalogue: Catalogue, most_pairs: u64, budget: &Budget) -> Result<Self, TableError> {
        let (entries, serves) = cast_all(catalogue, most_pairs, budget)?;
        let uses = if catalogue.job.apart {
            let cliques = conflicts::among(catalogue, &entries, most_pairs / 3, budget)?;
            cliques_as_sites(catalogue, &entries, &cliques)
        } else {
            cells_as_sites(catalogue, &entries)
        };
        let cost = |&entry: &u32| match catalogue.job.goal {
            Goal::All => catalogue.cost(entry),
            Goal::Most(_) | Goal::Pack => 0,
        };
        let costs = entries.iter().map(cost).collect();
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

/// The candidates for those `wanted` entries that are among a table's `entries`.
pub fn candidates_of(entries: &[u32], wanted: &[u32]) -> Vec<u32> {
    let found = wanted
        .iter()
        .filter_map(|entry| entries.binary_search(entry).ok());
    found.map(|candidate| candidate as u32).collect()
}

pub fn entries_of(entries: &[u32], candidates: &[u32]) -> Vec<u32> {
    candidates
        .iter()
        .map(|&candidate| entries[candidate as usize])
        .collect()
}

/// The useful entries, and the demands that each serves.
fn cast_all(
    catalogue: Catalogue,
    most_pairs: u64,
    budget: &Budget,
) -> Result<(Vec<u32>, Lists), TableError> {
    let sites: Vec<u32> = (0..catalogue.sites.corners.cells.len() as u32).collect();
    let is_barred = if catalogue.job.apart {
        conflicts::with_old_pieces(catalogue, budget)?
    } else {
        Vec::new()
    };
    let mut entries = Vec::new();
    let mut serves = Lists::default();
    let mut footprint_pairs = 0;
    for (batches_done, batch) in (1..).zip(sites.chunks(BATCH)) {
        let cast = |chunk: &[u32]| useful_entries(catalogue, chunk, &is_barred, budget);
        let chunks: Budgeted<Vec<_>> = if batch.len() > CHUNK {
            batch.par_chunks(CHUNK).map(cast).collect()
        } else {
            cast(batch).map(|all| vec![all])
        };
        // Threads pass the limit in any order, so only their sum decides.
        if budget.left() == 0 {
            return Err(OUT_OF_WORK.into());
        }
        for (entry, runs) in chunks?.into_iter().flatten() {
            entries.push(entry);
            serves.push(runs.into_iter().flatten());
            footprint_pairs += catalogue.footprint(entry).volume() - 1;
            let pairs = serves.total() as u64 + footprint_pairs;
            if pairs > most_pairs {
                let batches = sites.len().div_ceil(BATCH) as u64;
                return Err(TableError::TooManyPairs(pairs * batches / batches_done));
            }
        }
    }
    Ok((entries, serves))
}

/// Numbers cells from 0 in the order that they first appear.
#[derive(Default)]
struct CellNumbers(FxHashMap<Cell, u32>);

impl CellNumbers {
    fn number(&mut self, cell: Cell) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(cell).or_insert(next)
    }
}

/// The sites of each entry, where a site is a cell of its footprint.
fn cells_as_sites(catalogue: Catalogue, entries: &[u32]) -> Lists {
    let mut numbers = CellNumbers::default();
    let mut uses = Lists::default();
    for &entry in entries {
        uses.push(
            catalogue
                .footprint(entry)
                .cells()
                .map(|cell| numbers.number(cell)),
        );
    }
    uses
}

/// The sites of each entry under `apart`, where a site is a clique of conflicting entries.
///
/// The cliques also keep footprints from overlapping. A cover needs every candidate to use some
/// site, so there each entry also uses its corner.
fn cliques_as_sites(catalogue: Catalogue, entries: &[u32], cliques: &Lists) -> Lists {
    let of_entry = cliques.transposed(entries.len());
    if catalogue.job.goal == Goal::Pack {
        return of_entry;
    }
    let first_corner = cliques.count() as u32;
    let mut corners = CellNumbers::default();
    let mut uses = Lists::default();
    for (&entry, cliques) in entries.iter().zip(of_entry.iter()) {
        let corner = first_corner + corners.number(catalogue.addition(entry).cell);
        uses.push([corner].iter().chain(cliques).copied());
    }
    uses
}

/// The entries on some sites, with the demands that they serve. An entry is left out if it serves
/// nothing, or if an earlier entry on the same site is just as good.
fn useful_entries(
    catalogue: Catalogue,
    sites: &[u32],
    is_barred: &[bool],
    budget: &Budget,
) -> Budgeted<Vec<(u32, Vec<Run>)>> {
    let job = catalogue.job;
    let mut found = Vec::<(u32, Vec<Run>)>::new();
    let mut served = Vec::new();
    for &site in sites {
        let first_on_site = found.len();
        for entry in catalogue.on_site(site) {
            if is_barred.get(entry as usize) == Some(&true) {
                continue;
            }
            catalogue.served(entry, budget, &mut served)?;
            let footprint = catalogue.footprint(entry);
            let is_as_good = |(other, runs): &(u32, Vec<Run>)| {
                let theirs = catalogue.footprint(*other);
                if job.goal == Goal::Pack {
                    return theirs.meet(footprint) == theirs;
                }
                catalogue.kind(*other) == catalogue.kind(entry)
                    && theirs == footprint
                    && *runs == served
            };
            let is_useful = !served.is_empty() || job.linked || job.goal == Goal::Pack;
            if is_useful && (job.apart || !found[first_on_site..].iter().any(is_as_good)) {
                found.push((entry, served.clone()));
            }
        }
    }
    Ok(found)
}
