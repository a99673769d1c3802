//! Cuts what a reduction leaves into problems that share no candidate, demand or site.

use super::reduce::Reduction;
use crate::engine::solve::collections::lists::{Lists, NONE};
use crate::engine::solve::problem::{Candidates, Loss, Problem, Quota};

pub struct Part {
    pub problem: Problem,
    /// The number that each candidate has in the whole problem.
    pub originals: Vec<u32>,
    pub starts: Vec<Vec<u32>>,
    /// A bound on its loss that is known before the search.
    pub bound: Loss,
}

pub fn split(reduction: &Reduction, starts: &[Vec<u32>]) -> Vec<Part> {
    let whole = reduction.problem;
    let mut demand_numbers = vec![NONE; whole.needs.len()];
    let mut site_numbers = vec![NONE; whole.at_site.count()];
    let mut homes = vec![None; whole.costs.len()];
    let mut parts = Vec::new();
    for (originals, demands) in groups(reduction) {
        for (number, &demand) in demands.iter().enumerate() {
            demand_numbers[demand as usize] = number as u32;
        }
        let mut candidates = Candidates::default();
        let mut sites = Numbering {
            numbers: &mut site_numbers,
            next: 0,
        };
        for (number, &original) in originals.iter().enumerate() {
            homes[original as usize] = Some((parts.len() as u32, number as u32));
            let uses = whole
                .uses
                .get(original)
                .iter()
                .map(|&site| sites.number(site));
            let serves = reduction
                .demands
                .living(whole.serves.get(original))
                .map(|d| demand_numbers[d as usize]);
            candidates.push(whole.costs[original as usize], uses, serves);
        }
        let needs = demands
            .iter()
            .map(|&demand| reduction.needs[demand as usize])
            .collect();
        let quota = whole.quota.as_ref().map(|quota| {
            let mut targets = Numbering {
                numbers: &mut vec![NONE; whole.of_target.count()],
                next: 0,
            };
            let targets = demands
                .iter()
                .map(|&demand| targets.number(quota.targets[demand as usize]))
                .collect();
            Quota { targets, ..*quota }
        });
        parts.push(Part {
            problem: Problem::new(candidates, needs, quota),
            originals,
            starts: Vec::new(),
            bound: 0,
        });
    }
    for start in starts {
        let mut members: Vec<(u32, u32)> = start
            .iter()
            .filter_map(|&candidate| homes[reduction.stand_in(candidate)? as usize])
            .collect();
        members.sort_unstable();
        for share in members.chunk_by(|a, b| a.0 == b.0) {
            parts[share[0].0 as usize]
                .starts
                .push(share.iter().map(|member| member.1).collect());
        }
    }
    parts
}

/// Numbers labels from 0 in the order that they first appear.
pub struct Numbering<'a> {
    /// The number of each label, or `NONE`.
    pub numbers: &'a mut [u32],
    pub next: u32,
}

impl Numbering<'_> {
    pub fn number(&mut self, label: u32) -> u32 {
        if self.numbers[label as usize] == NONE {
            self.numbers[label as usize] = self.next;
            self.next += 1;
        }
        self.numbers[label as usize]
    }
}

/// The candidates and the demands of each part, in rising order.
fn groups(reduction: &Reduction) -> Vec<(Vec<u32>, Vec<u32>)> {
    let whole = reduction.problem;
    let (mut new_candidates, mut new_demands) = (
        reduction.candidates.live.clone(),
        reduction.demands.live.clone(),
    );
    let mut new_sites = vec![true; whole.at_site.count()];
    let claim = |members: &[u32], new: &mut [bool], group: &mut Vec<u32>| {
        group.extend(
            members
                .iter()
                .filter(|&&member| std::mem::take(&mut new[member as usize])),
        );
    };
    // A quota ties all demands together.
    let mut seeds = Lists::default();
    match whole.quota {
        Some(_) => seeds.push(whole.served_by.indices()),
        None => whole
            .served_by
            .indices()
            .for_each(|demand| seeds.push([demand])),
    }
    let mut groups = Vec::new();
    for seed in seeds.iter() {
        let (mut candidates, mut demands) = (Vec::new(), Vec::new());
        claim(seed, &mut new_demands, &mut demands);
        let (mut next_candidate, mut next_demand) = (0, 0);
        while let Some(&demand) = demands.get(next_demand) {
            next_demand += 1;
            claim(
                whole.served_by.get(demand),
                &mut new_candidates,
                &mut candidates,
            );
            while let Some(&candidate) = candidates.get(next_candidate) {
                next_candidate += 1;
                for &site in whole.uses.get(candidate) {
                    if std::mem::take(&mut new_sites[site as usize]) {
                        claim(
                            whole.at_site.get(site),
                            &mut new_candidates,
                            &mut candidates,
                        );
                    }
                }
                claim(whole.serves.get(candidate), &mut new_demands, &mut demands);
            }
        }
        if !demands.is_empty() {
            candidates.sort_unstable();
            demands.sort_unstable();
            groups.push((candidates, demands));
        }
    }
    groups
}
