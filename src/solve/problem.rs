//! A set cover problem, in which candidates (the sets) serve demands (the elements).

use super::collections::lists::{Lists, NONE};

/// The number to minimise. It is a layout's cost or, under a quota, the number of targets that it misses.
pub type Loss = u128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub loss: Loss,
    pub chosen: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Candidates {
    /// Each cost is from 1 to `i64::MAX`.
    pub costs: Vec<u64>,
    /// A layout holds at most one candidate of a site. Sites are numbered from 0.
    pub sites: Vec<u32>,
    /// The demands that each serves, in rising order. There are fewer than 2³¹ such pairs in all.
    pub serves: Lists,
}

impl Candidates {
    pub fn push(&mut self, cost: u64, site: u32, serves: impl IntoIterator<Item = u32>) {
        self.costs.push(cost);
        self.sites.push(site);
        self.serves.push(serves);
    }
}

/// Asks for the most targets done by at most `pieces` candidates, whatever they cost.
#[derive(Clone, Debug)]
pub struct Quota {
    pub pieces: u64,
    /// The target of each demand, numbered from 0 without gaps. A target is done when all its demands are met.
    pub targets: Vec<u32>,
}

#[derive(Debug)]
pub struct Problem {
    pub(super) costs: Vec<u64>,
    pub(super) sites: Vec<u32>,
    pub(super) serves: Lists,
    pub(super) needs: Vec<u32>,
    pub(super) quota: Option<Quota>,
    /// The candidates that serve each demand.
    pub(super) served_by: Lists,
    pub(super) at_site: Lists,
    /// The demands of each target. It is empty without a quota.
    pub(super) of_target: Lists,
}

impl Problem {
    /// Demand `d` is met by `needs[d]` chosen candidates, 1 or more. Without a quota all must be met, at least cost.
    pub fn new(candidates: Candidates, needs: Vec<u32>, mut quota: Option<Quota>) -> Self {
        let Candidates { mut costs, sites, serves } = candidates;
        let at_site = Lists::grouping(&sites);
        let mut of_target = Lists::default();
        if let Some(quota) = &mut quota {
            quota.pieces = quota.pieces.min(at_site.count() as u64);
            of_target = Lists::grouping(&quota.targets);
            costs.fill(1);
        }
        Self { served_by: serves.transposed(needs.len()), costs, sites, serves, needs, quota, at_site, of_target }
    }

    /// The demands that too few sites can serve.
    pub fn out_of_reach(&self) -> Vec<u32> {
        let mut seen_for = vec![NONE; self.at_site.count()];
        let short = |&demand: &u32| {
            let need = self.needs[demand as usize] as usize;
            let new_site = |&&candidate: &&u32| {
                std::mem::replace(&mut seen_for[self.sites[candidate as usize] as usize], demand) != demand
            };
            self.served_by.get(demand).iter().filter(new_site).take(need).count() < need
        };
        self.served_by.indices().filter(short).collect()
    }

    /// The candidates of this one's site, itself among them.
    pub(super) fn rivals(&self, candidate: u32) -> &[u32] {
        self.at_site.get(self.sites[candidate as usize])
    }

    /// The demands of this one's target, itself among them; none without a quota.
    pub(super) fn siblings(&self, demand: u32) -> &[u32] {
        self.quota.as_ref().map_or(&[], |quota| self.of_target.get(quota.targets[demand as usize]))
    }

    /// The work that one pass over the problem takes.
    pub(super) fn size(&self) -> u64 {
        (self.serves.total() + 4 * (self.costs.len() + self.needs.len())) as u64
    }

    /// A loss that is greater than that of any layout.
    pub(super) fn ceiling(&self) -> Loss {
        let dearest = |site: &[u32]| site.iter().map(|&rival| self.costs[rival as usize]).max().unwrap_or(0);
        1 + match self.quota {
            Some(_) => self.of_target.count() as Loss,
            None => self.at_site.iter().map(|site| Loss::from(dearest(site))).sum(),
        }
    }

    pub(super) fn cost(&self, chosen: &[u32]) -> Loss {
        chosen.iter().map(|&candidate| Loss::from(self.costs[candidate as usize])).sum()
    }

    /// Drops each candidate that changes nothing, the dearest first, and works out the loss afresh.
    pub(super) fn trimmed(&self, mut chosen: Vec<u32>) -> Layout {
        let mut spare: Vec<i64> = self.needs.iter().map(|&need| -i64::from(need)).collect();
        for &demand in chosen.iter().flat_map(|&candidate| self.serves.get(candidate)) {
            spare[demand as usize] += 1;
        }
        let mut missed = 0;
        for demands in self.of_target.iter() {
            if demands.iter().any(|&demand| spare[demand as usize] < 0) {
                missed += 1;
                demands.iter().for_each(|&demand| spare[demand as usize] = -1);
            }
        }
        chosen.sort_unstable_by_key(|&candidate| std::cmp::Reverse((self.costs[candidate as usize], candidate)));
        chosen.retain(|&candidate| {
            let demands = self.serves.get(candidate);
            let needed = demands.iter().any(|&demand| spare[demand as usize] == 0);
            if !needed {
                demands.iter().for_each(|&demand| spare[demand as usize] -= 1);
            }
            needed
        });
        chosen.sort_unstable();
        Layout { loss: if self.quota.is_some() { missed } else { self.cost(&chosen) }, chosen }
    }
}
