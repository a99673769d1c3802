//! Decides whether a job lies on open ground, and if so asks for lattices of its most useful pieces.

use std::collections::BTreeSet;

use crate::grid::geometry::LAYER;
use crate::solve::Candidates;

use super::demands::Demands;
use super::job::{Addition, Job};
use super::lattice::{self, Offset};

const MOST_CHOICES: usize = 2;

/// `additions` tells what each candidate is.
pub fn starts(job: &Job, demands: &Demands, candidates: &Candidates, additions: &[Addition]) -> Vec<Vec<u32>> {
    let size = |candidate: u32| candidates.serves.get(candidate).len();
    let mut by_choice = vec![Vec::new(); job.choices.len()];
    for (candidate, addition) in additions.iter().enumerate() {
        by_choice[addition.choice].push(candidate as u32);
    }
    let with_model = |members: Vec<u32>| Some((members.iter().copied().max_by_key(|&member| size(member))?, members));
    let mut groups: Vec<(u32, Vec<u32>)> = by_choice.into_iter().filter_map(with_model).collect();
    let worth = |model: u32| size(model) as f64 / job.most.map_or(candidates.costs[model as usize] as f64, |_| 1.0);
    groups.sort_by(|a, b| worth(b.0).total_cmp(&worth(a.0)));

    let mut starts = Vec::new();
    for (model, members) in groups.into_iter().take(MOST_CHOICES) {
        let place = |candidate: u32| -> Offset { additions[candidate as usize].cell.map(i64::from) };
        let unhindered = members.iter().copied().filter(|&member| size(member) == size(model));
        let mut owners: Vec<u32> = candidates.serves.get(model).iter().map(|&d| demands.owners[d as usize]).collect();
        owners.dedup();
        // A lattice needs room to repeat, and few walls or gaps.
        if 4 * owners.len() > demands.cells.len() || 4 * unhindered.clone().count() < demands.cells.len() {
            continue;
        }
        let layers: BTreeSet<i64> = unhindered.map(|member| place(member)[LAYER]).collect();
        let sites = members.iter().map(|&member| (member, place(member)));
        let sites: Vec<(u32, Offset)> = sites.filter(|(_, site)| layers.contains(&site[LAYER])).collect();
        let reach: Vec<Offset> = owners.iter().map(|&owner| demands.cells[owner as usize].map(i64::from)).collect();
        let times = usize::try_from(job.times.unwrap_or(1).max(1)).unwrap_or(usize::MAX);
        starts.extend(lattice::starts(&reach, times, &sites));
    }
    starts
}
