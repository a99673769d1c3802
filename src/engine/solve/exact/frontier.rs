//! The steps of the exact search, and the bit that records each step while it is on the frontier.
//!
//! A demand has a step for each candidate that it needs. A site has a step if it matters whether
//! the site is taken, and that step follows the last demand that the site's users serve. Bits are
//! reused, so a state is only as wide as the frontier.

use std::ops::Range;

use crate::engine::solve::bound::duals::Duals;
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::problem::Problem;

#[derive(Clone, Copy)]
pub enum FrontierStep {
    Demand(u32),
    Site(u32),
}

pub struct Frontier {
    pub steps: Vec<FrontierStep>,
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
        let mut closings = site_closings(problem, &order, duals).into_iter().peekable();
        let mut frontier = Self {
            steps: Vec::new(),
            bits: Vec::new(),
            first_of_demand: vec![NONE; problem.needs.len()],
            of_site: vec![NONE; problem.at_site.count()],
            words: 0,
        };
        for (place, &demand) in (0..).zip(&order) {
            frontier.first_of_demand[demand as usize] = frontier.steps.len() as u32;
            frontier
                .steps
                .extend((0..problem.needs[demand as usize]).map(|_| FrontierStep::Demand(demand)));
            while let Some((_, site)) = closings.next_if(|&(last, _)| last == place) {
                frontier.of_site[site as usize] = frontier.steps.len() as u32;
                frontier.steps.push(FrontierStep::Site(site));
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

    /// The steps of a candidate's sites. Not every site has a step.
    pub fn of_sites(&self, problem: &Problem, candidate: u32) -> impl Iterator<Item = usize> {
        let steps = problem
            .uses
            .get(candidate)
            .iter()
            .map(|&site| self.of_site[site as usize]);
        steps.filter(|&step| step != NONE).map(|step| step as usize)
    }

    /// Gives each step a bit from the first step that can affect it, and frees the bit once it is
    /// passed.
    fn assign_bits(&mut self, problem: &Problem) {
        let mut bits = vec![NONE; self.steps.len()];
        let mut free = Vec::new();
        let mut count = 0_u32;
        let mut opened = vec![false; problem.costs.len()];
        let mut touched = Vec::new();
        for (at, &step) in self.steps.iter().enumerate() {
            touched.push(at);
            if let FrontierStep::Demand(demand) = step {
                for &sibling in problem.siblings(demand) {
                    touched.extend(self.of_demand(problem, sibling, at));
                }
                for &candidate in problem.served_by.get(demand) {
                    if !std::mem::replace(&mut opened[candidate as usize], true) {
                        for &served in problem.serves.get(candidate) {
                            touched.extend(self.of_demand(problem, served, at));
                        }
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

/// The sites that need a step, in order. Each comes after the position in `order` of the last
/// demand that its users serve.
fn site_closings(problem: &Problem, order: &[u32], duals: &Duals) -> Vec<(u32, u32)> {
    let mut places = vec![0; problem.needs.len()];
    for (place, &demand) in (0..).zip(order) {
        places[demand as usize] = place;
    }
    let last_place = |demands: &[u32]| demands.iter().map(|&demand| places[demand as usize]).max();
    let last_places: Vec<Option<u32>> = problem.serves.iter().map(last_place).collect();
    // Such a candidate could otherwise be chosen twice for the same demand.
    let serves_repeated_need = |&user: &u32| {
        let demands = problem.serves.get(user);
        demands
            .iter()
            .any(|&demand| problem.needs[demand as usize] > 1)
    };
    let mut closings = Vec::new();
    for (site, users) in (0..).zip(problem.at_site.iter()) {
        let matters = problem.is_contested(site)
            || duals.rents[site as usize] > 0
            || users.iter().any(serves_repeated_need);
        let user_places = users.iter().filter_map(|&user| last_places[user as usize]);
        if matters && let Some(last) = user_places.max() {
            closings.push((last, site));
        }
    }
    closings.sort_unstable();
    closings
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
