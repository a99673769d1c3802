//! Recasts a packing as a set partition, which is a set cover in which each candidate uses just what it serves.
//!
//! Every site becomes a demand, and gets a slack: a candidate that fills only that site. A real candidate costs as much
//! as the slacks of its sites, less its value. So the cheapest partition is the most valuable packing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::parts::Packing;
use crate::engine::solve::presolve::split::Part;
use crate::engine::solve::problem::{Candidates, Loss, Problem};

/// Also gives the cost of all the slacks, which is the loss of the empty packing.
pub fn partition(packing: &Packing, originals: Vec<u32>, start: Vec<u32>) -> (Part, Loss) {
    let sites = packing.uses.item_limit();
    let slack = packing.values.iter().max().map_or(0, |&value| value) + 1;
    let mut candidates = Candidates::default();
    for (uses, &value) in packing.uses.iter().zip(&packing.values) {
        candidates.push(
            slack * uses.len() as u64 - value,
            uses.iter().copied(),
            uses.iter().copied(),
        );
    }
    (0..sites as u32).for_each(|site| candidates.push(slack, [site], [site]));
    let mut problem = Problem::new(candidates, vec![1; sites], None);
    problem.is_partition = true;
    let all_slack = Loss::from(slack) * sites as Loss;
    let starts = Vec::from_iter((!start.is_empty()).then_some(start));
    (
        Part {
            problem,
            originals,
            starts,
            bound: all_slack - most_by_site_cover(packing),
        },
        all_slack,
    )
}

/// Picks sites greedily until every candidate uses one of them. A layout holds at most one user of each.
fn most_by_site_cover(packing: &Packing) -> Loss {
    let users = packing.users();
    let mut is_counted = vec![false; packing.values.len()];
    let mut queue: BinaryHeap<_> = users
        .indices()
        .map(|site| (users.get(site).len(), Reverse(site)))
        .collect();
    let mut most = 0;
    while let Some((listed, Reverse(site))) = queue.pop() {
        let fresh: Vec<u32> = users
            .get(site)
            .iter()
            .copied()
            .filter(|&user| !is_counted[user as usize])
            .collect();
        if fresh.len() == listed {
            most += fresh
                .iter()
                .map(|&user| Loss::from(packing.values[user as usize]))
                .max()
                .unwrap_or(0);
            fresh
                .iter()
                .for_each(|&user| is_counted[user as usize] = true);
        } else if !fresh.is_empty() {
            queue.push((fresh.len(), Reverse(site)));
        }
    }
    most
}
