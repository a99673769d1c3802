//! The line of stations that the exact search walks, and the bit that remembers each one until it is passed.
//!
//! A demand has a station for each server that it needs. A site has one, after the last demand that it serves, if it
//! matters whether the site is taken. Bits are reused, so a state is as wide as the front and not as the problem.

use std::ops::Range;

use super::prices::Prices;
use super::problem::{NONE, Problem};

#[derive(Clone, Copy)]
pub enum Station {
    Demand(u32),
    Site(u32),
}

pub struct Course {
    pub stations: Vec<Station>,
    /// The bit of each station.
    pub bits: Vec<u32>,
    first_of_demand: Vec<u32>,
    /// The station of each site, or `NONE`.
    pub of_site: Vec<u32>,
    /// The 64-bit words that hold all the bits.
    pub words: usize,
}

impl Course {
    pub fn new(problem: &Problem, order: &[u32], prices: &Prices) -> Self {
        let order = with_targets_together(problem, order);
        let mut last_demands = vec![NONE; problem.at_site.count()];
        for &demand in &order {
            for &server in problem.servers.get(demand) {
                let site = problem.sites[server as usize] as usize;
                let contested = problem.rivals(server).len() > 1 || problem.needs[demand as usize] > 1;
                if contested || prices.profits[site] > 0 || last_demands[site] != NONE {
                    last_demands[site] = demand;
                }
            }
        }
        let mut course = Self {
            stations: Vec::new(),
            bits: Vec::new(),
            first_of_demand: vec![NONE; problem.needs.len()],
            of_site: vec![NONE; problem.at_site.count()],
            words: 0,
        };
        for &demand in &order {
            course.first_of_demand[demand as usize] = course.stations.len() as u32;
            course.stations.extend((0..problem.needs[demand as usize]).map(|_| Station::Demand(demand)));
            for site in problem.servers.get(demand).iter().map(|&server| problem.sites[server as usize]) {
                if last_demands[site as usize] == demand && course.of_site[site as usize] == NONE {
                    course.of_site[site as usize] = course.stations.len() as u32;
                    course.stations.push(Station::Site(site));
                }
            }
        }
        course.assign_bits(problem);
        course
    }

    /// The stations of a demand, from station `from` on.
    pub fn of_demand(&self, problem: &Problem, demand: u32, from: usize) -> Range<usize> {
        let first = self.first_of_demand[demand as usize] as usize;
        first.max(from)..first + problem.needs[demand as usize] as usize
    }

    fn assign_bits(&mut self, problem: &Problem) {
        let mut bits = vec![NONE; self.stations.len()];
        let (mut free, mut count) = (Vec::new(), 0_u32);
        let mut opened = vec![false; problem.costs.len()];
        let mut touched = Vec::new();
        for (at, &station) in self.stations.iter().enumerate() {
            touched.push(at);
            if let Station::Demand(demand) = station {
                for &sibling in problem.siblings(demand) {
                    touched.extend(self.of_demand(problem, sibling, at));
                }
                for &server in problem.servers.get(demand) {
                    if !std::mem::replace(&mut opened[server as usize], true) {
                        touched.extend(problem.serves.get(server).iter().flat_map(|&d| self.of_demand(problem, d, at)));
                        let site = self.of_site[problem.sites[server as usize] as usize];
                        touched.extend((site != NONE).then_some(site as usize));
                    }
                }
            }
            for station in touched.drain(..) {
                if bits[station] == NONE {
                    bits[station] = free.pop().unwrap_or(count);
                    count = count.max(bits[station] + 1);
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
