//! The work that the exact search takes, and the bit that remembers each step while it is on the frontier.
//!
//! A demand has a step for each candidate that it needs. A site has one, after the last demand that it serves, if it
//! matters whether the site is taken. Bits are reused, so a state is as wide as the frontier and not as the problem.

use std::ops::Range;

use crate::solve::bound::duals::Duals;
use crate::solve::collections::lists::NONE;
use crate::solve::problem::Problem;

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
    pub of_site: Vec<u32>,
    /// The 64-bit words that hold all the bits.
    pub words: usize,
}

impl Frontier {
    pub fn new(problem: &Problem, order: &[u32], duals: &Duals) -> Self {
        let order = with_targets_together(problem, order);
        let mut last_demands = vec![NONE; problem.at_site.count()];
        for &demand in &order {
            for &candidate in problem.served_by.get(demand) {
                let site = problem.sites[candidate as usize] as usize;
                let contested = problem.rivals(candidate).len() > 1 || problem.needs[demand as usize] > 1;
                if contested || duals.profits[site] > 0 || last_demands[site] != NONE {
                    last_demands[site] = demand;
                }
            }
        }
        let mut frontier = Self {
            steps: Vec::new(),
            bits: Vec::new(),
            first_of_demand: vec![NONE; problem.needs.len()],
            of_site: vec![NONE; problem.at_site.count()],
            words: 0,
        };
        for &demand in &order {
            frontier.first_of_demand[demand as usize] = frontier.steps.len() as u32;
            frontier.steps.extend((0..problem.needs[demand as usize]).map(|_| Step::Demand(demand)));
            for site in problem.served_by.get(demand).iter().map(|&candidate| problem.sites[candidate as usize]) {
                if last_demands[site as usize] == demand && frontier.of_site[site as usize] == NONE {
                    frontier.of_site[site as usize] = frontier.steps.len() as u32;
                    frontier.steps.push(Step::Site(site));
                }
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
                        touched
                            .extend(problem.serves.get(candidate).iter().flat_map(|&d| self.of_demand(problem, d, at)));
                        let site = self.of_site[problem.sites[candidate as usize] as usize];
                        touched.extend((site != NONE).then_some(site as usize));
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
    let leaders = order.iter().filter(|&&demand| problem.siblings(demand)[0] == demand);
    leaders.flat_map(|&leader| problem.siblings(leader)).copied().collect()
}
