//! A set cover problem, in which candidates (the sets) serve demands (the elements).

use std::cmp::Reverse;
use std::mem::replace;
use std::ops::Range;

use super::collections::lists::{Lists, NONE};

/// The number to minimise: a layout's cost, plus the price of the targets missed under a quota.
pub type Loss = u128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub loss: Loss,
    pub chosen: Vec<u32>,
}

impl Layout {
    /// A placeholder, which a search replaces if it finds a layout that loses less than `loss`.
    pub fn to_beat(loss: Loss) -> Self {
        Self {
            loss,
            chosen: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Candidates {
    /// Each cost is from 1 to `i64::MAX`. Under a quota it may also be 0.
    pub costs: Vec<u64>,
    /// The sites that each candidate uses: at least one, and none twice.
    ///
    /// No two candidates of a layout use the same site. A site is a cell of the board, or stands
    /// for any other reason why some candidates exclude each other.
    pub uses: Lists,
    /// The demands that each candidate serves, in rising order. There are fewer than 2³¹ in all.
    pub serves: Lists,
}

impl Candidates {
    pub fn push(
        &mut self,
        cost: u64,
        uses: impl IntoIterator<Item = u32>,
        serves: impl IntoIterator<Item = u32>,
    ) {
        self.costs.push(cost);
        self.uses.push(uses);
        self.serves.push(serves);
    }
}

/// Allows at most `pieces` candidates, and lets targets be missed at a price.
#[derive(Clone, Debug)]
pub struct Quota {
    pub pieces: u64,
    /// What each missed target adds to the loss, from 1 to `i64::MAX`.
    pub miss: u64,
    /// The target of each demand, numbered from 0 without gaps. A target is done when all its
    /// demands are met.
    pub targets: Vec<u32>,
}

#[derive(Debug)]
pub struct Problem {
    pub costs: Vec<u64>,
    pub uses: Lists,
    pub serves: Lists,
    /// How many chosen candidates must serve each demand. Each need is at least 1.
    pub needs: Vec<u32>,
    pub quota: Option<Quota>,
    /// The candidates that serve each demand.
    pub served_by: Lists,
    /// The candidates that use each site.
    pub at_site: Lists,
    /// The demands of each target. There are no targets without a quota.
    pub(super) of_target: Lists,
    /// Whether this is a packing problem, recast by `packing::partition`.
    pub(super) is_partition: bool,
}

impl Problem {
    /// Without a quota, the problem is to meet every demand at the least cost.
    pub fn new(candidates: Candidates, needs: Vec<u32>, mut quota: Option<Quota>) -> Self {
        let Candidates {
            costs,
            uses,
            serves,
        } = candidates;
        let served_by = serves.transposed(needs.len());
        let at_site = uses.transposed(uses.item_limit());
        let mut of_target = Lists::default();
        if let Some(quota) = &mut quota {
            quota.pieces = quota.pieces.min(at_site.count() as u64);
            of_target = Lists::grouping(&quota.targets);
        }
        Self {
            costs,
            uses,
            serves,
            needs,
            quota,
            served_by,
            at_site,
            of_target,
            is_partition: false,
        }
    }

    pub fn candidates(&self) -> Range<u32> {
        self.serves.indices()
    }

    pub fn demands(&self) -> Range<u32> {
        self.served_by.indices()
    }

    /// A candidate's home is the first site that it uses.
    pub(super) fn home(&self, candidate: u32) -> u32 {
        self.uses.get(candidate)[0]
    }

    /// The demands that cannot be met, because their candidates have too few different homes.
    pub(super) fn out_of_reach(&self) -> Vec<u32> {
        let mut last_counted_for = vec![NONE; self.at_site.count()];
        let is_short = |&demand: &u32| {
            let need = self.needs[demand as usize] as usize;
            let homes = self
                .served_by
                .get(demand)
                .iter()
                .map(|&candidate| self.home(candidate));
            let different = homes
                .filter(|&home| replace(&mut last_counted_for[home as usize], demand) != demand);
            different.take(need).count() < need
        };
        self.demands().filter(is_short).collect()
    }

    /// The other candidates that share a site with `candidate`, once for each shared site.
    pub fn rivals(&self, candidate: u32) -> impl Iterator<Item = u32> {
        let sites = self.uses.get(candidate);
        let users = sites.iter().flat_map(|&site| self.at_site.get(site));
        users.copied().filter(move |&user| user != candidate)
    }

    /// Whether several candidates use a site.
    pub(super) fn is_contested(&self, site: u32) -> bool {
        self.at_site.get(site).len() > 1
    }

    /// What a missed target adds to the loss. This is 0 without a quota, where none may be missed.
    pub(super) fn miss(&self) -> u64 {
        self.quota.as_ref().map_or(0, |quota| quota.miss)
    }

    /// All the demands of the target that has `demand`. There are none without a quota.
    pub(super) fn siblings(&self, demand: u32) -> &[u32] {
        match &self.quota {
            Some(quota) => self.of_target.get(quota.targets[demand as usize]),
            None => &[],
        }
    }

    /// The work that one pass over the problem takes.
    pub fn size(&self) -> u64 {
        let pairs = self.serves.total() + self.uses.total();
        (pairs + 3 * self.costs.len() + 4 * self.needs.len()) as u64
    }

    /// A loss that is greater than that of any layout.
    pub(super) fn ceiling(&self) -> Loss {
        let dearest = |users: &[u32]| {
            let costs = users.iter().map(|&user| self.costs[user as usize]);
            Loss::from(costs.max().unwrap_or(0))
        };
        let costs: Loss = self.at_site.iter().map(dearest).sum();
        1 + costs + self.of_target.count() as Loss * Loss::from(self.miss())
    }

    pub fn cost(&self, chosen: &[u32]) -> Loss {
        chosen
            .iter()
            .map(|&candidate| Loss::from(self.costs[candidate as usize]))
            .sum()
    }

    /// Drops the candidates that no demand needs, the dearest first, and works out the loss afresh.
    pub(super) fn trimmed(&self, mut chosen: Vec<u32>) -> Layout {
        let mut spare: Vec<i64> = self.needs.iter().map(|&need| -i64::from(need)).collect();
        for &candidate in &chosen {
            for &demand in self.serves.get(candidate) {
                spare[demand as usize] += 1;
            }
        }
        let mut missed: Loss = 0;
        for demands in self.of_target.iter() {
            if demands.iter().any(|&demand| spare[demand as usize] < 0) {
                missed += 1;
                // A missed target needs none of its candidates.
                for &demand in demands {
                    spare[demand as usize] = -1;
                }
            }
        }
        chosen.sort_unstable_by_key(|&candidate| {
            Reverse((self.costs[candidate as usize], candidate))
        });
        chosen.retain(|&candidate| {
            let demands = self.serves.get(candidate);
            let is_needed = demands.iter().any(|&demand| spare[demand as usize] == 0);
            if !is_needed {
                for &demand in demands {
                    spare[demand as usize] -= 1;
                }
            }
            is_needed
        });
        chosen.sort_unstable();
        Layout {
            loss: missed * Loss::from(self.miss()) + self.cost(&chosen),
            chosen,
        }
    }
}
