//! Recasts a packing as a set partition: a set cover in which a candidate uses just what it serves.
//!
//! Every site becomes a demand and gets a *slack*, which is a candidate that fills only that site.
//! A real candidate costs as much as the slacks of its sites, less its value. So the cheapest
//! partition is the most valuable packing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Packing;
use crate::engine::solve::presolve::split::Subproblem;
use crate::engine::solve::problem::{Candidates, Loss, Problem};

/// Returns the partition, and the cost of all its slacks, which is the loss of the empty packing.
pub fn partition(packing: &Packing, originals: Vec<u32>, start: Vec<u32>) -> (Subproblem, Loss) {
    let sites = packing.uses.item_limit();
    let slack = packing.values.iter().max().map_or(0, |&value| value) + 1;
    let mut candidates = Candidates::default();
    for (uses, &value) in packing.uses.iter().zip(&packing.values) {
        let cost = slack * uses.len() as u64 - value;
        candidates.push(cost, uses.iter().copied(), uses.iter().copied());
    }
    for site in 0..sites as u32 {
        candidates.push(slack, [site], [site]);
    }
    let mut problem = Problem::new(candidates, vec![1; sites], None);
    problem.is_partition = true;
    let all_slacks = Loss::from(slack) * sites as Loss;
    let subproblem = Subproblem {
        problem,
        originals,
        starts: if start.is_empty() {
            Vec::new()
        } else {
            vec![start]
        },
        bound: all_slacks - upper_bound(packing),
    };
    (subproblem, all_slacks)
}

/// An upper bound on the value of a layout. Sites are picked greedily until every candidate uses a
/// picked site, and a layout holds at most one user of each.
fn upper_bound(packing: &Packing) -> Loss {
    let users = packing.users();
    let mut is_counted = vec![false; packing.values.len()];
    let mut queue: BinaryHeap<_> = users
        .indices()
        .map(|site| (users.get(site).len(), Reverse(site)))
        .collect();
    let mut bound = 0;
    while let Some((queued_count, Reverse(site))) = queue.pop() {
        let mut uncounted = users.get(site).to_vec();
        uncounted.retain(|&user| !is_counted[user as usize]);
        if uncounted.len() == queued_count {
            bound += Loss::from(packing.greatest_value(&uncounted));
            for user in uncounted {
                is_counted[user as usize] = true;
            }
        } else if !uncounted.is_empty() {
            queue.push((uncounted.len(), Reverse(site)));
        }
    }
    bound
}
