//! A set cover problem, in which candidates (the sets) serve demands (the elements).

use super::collections::lists::{Lists, NONE};

/// The number to minimise. It is a layout's cost, and under a quota also the price of the targets that it misses.
pub type Loss = u128;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub loss: Loss,
    pub chosen: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Candidates {
    /// Each cost is from 1 to `i64::MAX`. Under a quota it may also be 0.
    pub costs: Vec<u64>,
    /// The sites that each uses, one or more and none twice. No two candidates of a layout use the same site. A site is
    /// a cell of the board, or stands for any other reason why some candidates exclude each other.
    pub uses: Lists,
    /// The demands that each serves, in rising order. There are fewer than 2³¹ such pairs in all.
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
    /// The target of each demand, numbered from 0 without gaps. A target is done when all its demands are met.
    pub targets: Vec<u32>,
}

#[derive(Debug)]
pub struct Problem {
    pub costs: Vec<u64>,
    pub uses: Lists,
    pub serves: Lists,
    pub needs: Vec<u32>,
    pub quota: Option<Quota>,
    /// The candidates that serve each demand.
    pub served_by: Lists,
    /// The candidates that use each site.
    pub at_site: Lists,
    /// The demands of each target. It is empty without a quota.
    pub(super) of_target: Lists,
    /// Whether this is a packing problem, recast by `packing::partition`.
    pub(super) is_partition: bool,
}

impl Problem {
    /// Demand `d` is met by `needs[d]` chosen candidates, 1 or more. Without a quota all must be met, at least cost.
    pub fn new(candidates: Candidates, needs: Vec<u32>, mut quota: Option<Quota>) -> Self {
        let Candidates {
            costs,
            uses,
            serves,
        } = candidates;
        let (served_by, at_site) = (
            serves.transposed(needs.len()),
            uses.transposed(uses.item_limit()),
        );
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

    /// The first site that a candidate uses.
    pub(super) fn home(&self, candidate: u32) -> u32 {
        self.uses.get(candidate)[0]
    }

    /// The demands whose candidates have too few homes between them.
    pub(super) fn out_of_reach(&self) -> Vec<u32> {
        let mut seen_for = vec![NONE; self.at_site.count()];
        let short = |&demand: &u32| {
            let need = self.needs[demand as usize] as usize;
            let new_site = |&&c: &&u32| {
                std::mem::replace(&mut seen_for[self.home(c) as usize], demand) != demand
            };
            self.served_by
                .get(demand)
                .iter()
                .filter(new_site)
                .take(need)
                .count()
                < need
        };
        self.served_by.indices().filter(short).collect()
    }

    /// The other candidates that share a site with this one, once for each site that they share.
    pub fn rivals(&self, candidate: u32) -> impl Iterator<Item = u32> {
        let users = self
            .uses
            .get(candidate)
            .iter()
            .flat_map(|&site| self.at_site.get(site));
        users.copied().filter(move |&user| user != candidate)
    }

    pub(super) fn is_contested(&self, site: u32) -> bool {
        self.at_site.get(site).len() > 1
    }

    /// What a missed target adds to the loss. It is 0 without a quota, where none may be missed.
    pub(super) fn miss(&self) -> u64 {
        self.quota.as_ref().map_or(0, |quota| quota.miss)
    }

    /// The demands of this one's target, itself among them; none without a quota.
    pub(super) fn siblings(&self, demand: u32) -> &[u32] {
        self.quota.as_ref().map_or(&[], |quota| {
            self.of_target.get(quota.targets[demand as usize])
        })
    }

    /// The work that one pass over the problem takes.
    pub fn size(&self) -> u64 {
        (self.serves.total() + self.uses.total() + 3 * self.costs.len() + 4 * self.needs.len())
            as u64
    }

    /// A loss that is greater than that of any layout.
    pub(super) fn ceiling(&self) -> Loss {
        let dearest = |site: &[u32]| {
            site.iter()
                .map(|&rival| self.costs[rival as usize])
                .max()
                .unwrap_or(0)
        };
        let costs: Loss = self
            .at_site
            .iter()
            .map(|site| Loss::from(dearest(site)))
            .sum();
        1 + costs + self.of_target.count() as Loss * Loss::from(self.miss())
    }

    pub fn cost(&self, chosen: &[u32]) -> Loss {
        chosen
            .iter()
            .map(|&candidate| Loss::from(self.costs[candidate as usize]))
            .sum()
    }

    /// Drops each candidate that changes nothing, the dearest first, and works out the loss afresh.
    pub(super) fn trimmed(&self, mut chosen: Vec<u32>) -> Layout {
        let mut spare: Vec<i64> = self.needs.iter().map(|&need| -i64::from(need)).collect();
        for &demand in chosen
            .iter()
            .flat_map(|&candidate| self.serves.get(candidate))
        {
            spare[demand as usize] += 1;
        }
        let mut missed: Loss = 0;
        for demands in self.of_target.iter() {
            if demands.iter().any(|&demand| spare[demand as usize] < 0) {
                missed += 1;
                demands
                    .iter()
                    .for_each(|&demand| spare[demand as usize] = -1);
            }
        }
        chosen.sort_unstable_by_key(|&candidate| {
            std::cmp::Reverse((self.costs[candidate as usize], candidate))
        });
        chosen.retain(|&candidate| {
            let demands = self.serves.get(candidate);
            let needed = demands.iter().any(|&demand| spare[demand as usize] == 0);
            if !needed {
                demands
                    .iter()
                    .for_each(|&demand| spare[demand as usize] -= 1);
            }
            needed
        });
        chosen.sort_unstable();
        Layout {
            loss: missed * Loss::from(self.miss()) + self.cost(&chosen),
            chosen,
        }
    }
}
