//! Splits what a reduction leaves into subproblems that share no candidate, demand or site.

use std::mem::take;

use super::reduce::Reduction;
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::collections::numbering::Numbering;
use crate::engine::solve::problem::{Candidates, Loss, Problem, Quota};

pub struct Subproblem {
    pub problem: Problem,
    /// The number that each candidate has in the whole problem.
    pub originals: Vec<u32>,
    pub starts: Vec<Vec<u32>>,
    /// A lower bound on the loss that is known before the search.
    pub bound: Loss,
}

/// The members of one subproblem, by their numbers in the whole problem, in rising order.
#[derive(Default)]
struct Component {
    candidates: Vec<u32>,
    demands: Vec<u32>,
}

/// Each subproblem gets its own part of each of the `starts`.
pub fn split(reduction: &Reduction, starts: &[Vec<u32>]) -> Vec<Subproblem> {
    let whole = reduction.problem;
    let mut demand_numbers = vec![NONE; whole.needs.len()];
    let mut sites = Numbering::new(whole.at_site.count());
    // For each live candidate, its subproblem and its number there.
    let mut addresses = vec![None; whole.costs.len()];
    let mut subproblems = Vec::new();
    for component in components(reduction) {
        for (number, &demand) in (0..).zip(&component.demands) {
            demand_numbers[demand as usize] = number;
        }
        sites.start_group();
        let mut candidates = Candidates::default();
        for (number, &original) in (0..).zip(&component.candidates) {
            addresses[original as usize] = Some((subproblems.len() as u32, number));
            let uses = whole.uses.get(original).iter();
            let serves = reduction.demands.living(whole.serves.get(original));
            candidates.push(
                whole.costs[original as usize],
                uses.map(|&site| sites.number(site)),
                serves.map(|demand| demand_numbers[demand as usize]),
            );
        }
        let demands = || component.demands.iter().map(|&demand| demand as usize);
        let needs = demands().map(|demand| reduction.needs[demand]).collect();
        let quota = whole.quota.as_ref().map(|quota| {
            let mut numbering = Numbering::new(whole.of_target.count());
            let targets = demands().map(|demand| numbering.number(quota.targets[demand]));
            Quota {
                targets: targets.collect(),
                ..*quota
            }
        });
        subproblems.push(Subproblem {
            problem: Problem::new(candidates, needs, quota),
            originals: component.candidates,
            starts: Vec::new(),
            bound: 0,
        });
    }
    for start in starts {
        let address = |&candidate: &u32| addresses[reduction.stand_in(candidate)? as usize];
        let mut members: Vec<(u32, u32)> = start.iter().filter_map(address).collect();
        members.sort_unstable();
        for share in members.chunk_by(|a, b| a.0 == b.0) {
            let (subproblem, _) = share[0];
            let numbers = share.iter().map(|&(_, number)| number).collect();
            subproblems[subproblem as usize].starts.push(numbers);
        }
    }
    subproblems
}

/// Adds to `found` those of `members` that are new, and marks them as not new.
fn claim(members: &[u32], is_new: &mut [bool], found: &mut Vec<u32>) {
    found.extend(
        members
            .iter()
            .filter(|&&member| take(&mut is_new[member as usize])),
    );
}

fn components(reduction: &Reduction) -> Vec<Component> {
    let whole = reduction.problem;
    let mut is_new_candidate = reduction.candidates.live.clone();
    let mut is_new_demand = reduction.demands.live.clone();
    let mut is_new_site = vec![true; whole.at_site.count()];
    let all_demands: Vec<u32> = whole.demands().collect();
    // A quota ties all demands together.
    let seed_size = if whole.quota.is_some() { usize::MAX } else { 1 };
    let mut components = Vec::new();
    for seed in all_demands.chunks(seed_size) {
        let Component {
            mut candidates,
            mut demands,
        } = Component::default();
        claim(seed, &mut is_new_demand, &mut demands);
        let mut next_candidate = 0;
        let mut next_demand = 0;
        while let Some(&demand) = demands.get(next_demand) {
            next_demand += 1;
            claim(
                whole.served_by.get(demand),
                &mut is_new_candidate,
                &mut candidates,
            );
            while let Some(&candidate) = candidates.get(next_candidate) {
                next_candidate += 1;
                for &site in whole.uses.get(candidate) {
                    if take(&mut is_new_site[site as usize]) {
                        claim(
                            whole.at_site.get(site),
                            &mut is_new_candidate,
                            &mut candidates,
                        );
                    }
                }
                claim(
                    whole.serves.get(candidate),
                    &mut is_new_demand,
                    &mut demands,
                );
            }
        }
        if !demands.is_empty() {
            candidates.sort_unstable();
            demands.sort_unstable();
            components.push(Component {
                candidates,
                demands,
            });
        }
    }
    components
}
