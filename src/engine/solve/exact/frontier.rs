//! The work that the exact search takes, and the bit that remembers each step while it is on the frontier.
//!
//! A demand has a step for each candidate that it needs. A site has one, after the last demand that it serves, if it
//! matters whether the site is taken. Bits are reused, so a state is as wide as the frontier and not as the problem.

use std::ops::Range;

use crate::engine::solve::bound::duals::Duals;
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::problem::Problem;

#[derive(Clone, Copy)]
pub enum Step {
    Demand(u32),
    Site(u32),
}

pub struct Frontier {
    pub steps: Vec<Step>,
    /// The bit of each step.
    pub bits: Vec<u32>,
    first_of_demand: Vec<u32>,
    /// The step of each site, or `NONE`.
    of_site: Vec<u32>,
    /// The 64-bit words that hold all the bits.
    pub words: usize,
}

impl Frontier {
    pub fn new(problem: &Problem, order: &[u32], duals: &Duals) -> Self {
        let order = with_targets_together(problem, order);
        let mut places = vec![0; problem.needs.len()];
        (0..)
            .zip(&order)
            .for_each(|(place, &demand)| places[demand as usize] = place);
        let last_place =
            |demands: &[u32]| demands.iter().map(|&demand| places[demand as usize]).max();
        let last_places: Vec<Option<u32>> = problem.serves.iter().map(last_place).collect();
        let needs_several = |&user: &u32| {
            problem
                .serves
                .get(user)
                .iter()
                .any(|&d| problem.needs[d as usize] > 1)
        };
        let matters = |&site: &u32| {
            problem.is_contested(site)
                || duals.rents[site as usize] > 0
                || problem.at_site.get(site).iter().any(needs_several)
        };
        let closing = |site: u32| {
            Some((
                problem
                    .at_site
                    .get(site)
                    .iter()
                    .filter_map(|&user| last_places[user as usize])
                    .max()?,
                site,
            ))
        };
        let mut closings: Vec<(u32, u32)> = problem
            .at_site
            .indices()
            .filter(matters)
            .filter_map(closing)
            .collect();
        closings.sort_unstable();
        let mut closings = closings.into_iter().peekable();
        let mut frontier = Self {
            steps: Vec::new(),
            bits: Vec::new(),
            first_of_demand: vec![NONE; problem.needs.len()],
            of_site: vec![NONE; problem.at_site.count()],
            words: 0,
        };
        for &demand in &order {
            frontier.first_of_demand[demand as usize] = frontier.steps.len() as u32;
            frontier
                .steps
                .extend((0..problem.needs[demand as usize]).map(|_| Step::Demand(demand)));
            while let Some((_, site)) =
                closings.next_if(|&(place, _)| place == places[demand as usize])
            {
                frontier.of_site[site as usize] = frontier.steps.len() as u32;
                frontier.steps.push(Step::Site(site));
            }
        }
        frontier.assign_bits(problem);
        frontier
    }

    /// The steps of a demand, from step `from` on.
    pub fn of_demand(&self, problem: &Problem, demand: u32, from: usize) -> Range<usize> {
        let first = self.first_of_demand[demand as usize] as usize;
        first.max(from)..first + problem.needs[demand as usize] as usize
    }

    /// The steps of those sites of a candidate that have one.
    pub fn of_sites(&self, problem: &Problem, candidate: u32) -> impl Iterator<Item = usize> {
        let steps = problem
            .uses
            .get(candidate)
            .iter()
            .map(|&site| self.of_site[site as usize]);
        steps.filter(|&step| step != NONE).map(|step| step as usize)
    }

    fn assign_bits(&mut self, problem: &Problem) {
        let mut bits = vec![NONE; self.steps.len()];
        let (mut free, mut count) = (Vec::new(), 0_u32);
        let mut opened = vec![false; problem.costs.len()];
        let mut touched = Vec::new();
        for (at, &step) in self.steps.iter().enumerate() {
            touched.push(at);
            if let Step::Demand(demand) = step {
                for &sibling in problem.siblings(demand) {
                    touched.extend(self.of_demand(problem, sibling, at));
                }
                for &candidate in problem.served_by.get(demand) {
                    if !std::mem::replace(&mut opened[candidate as usize], true) {
                        touched.extend(
                            problem
                                .serves
                                .get(candidate)
                                .iter()
                                .flat_map(|&d| self.of_demand(problem, d, at)),
                        );
                        touched.extend(self.of_sites(problem, candidate));
                    }
                }
            }
            for step in touched.drain(..) {
                if bits[step] == NONE {
                    bits[step] = free.pop().unwrap_or(count);
                    count = count.max(bits[step] + 1);
                }
            }
            free.push(bits[at]);
        }
        self.bits = bits;
        self.words = count.div_ceil(64) as usize;
    }
}

/// A target is given up as a whole, so its demands stand side by side.
fn with_targets_together(problem: &Problem, order: &[u32]) -> Vec<u32> {
    if problem.quota.is_none() {
        return order.to_vec();
    }
    let leaders = order
        .iter()
        .filter(|&&demand| problem.siblings(demand)[0] == demand);
    leaders
        .flat_map(|&leader| problem.siblings(leader))
        .copied()
        .collect()
}
