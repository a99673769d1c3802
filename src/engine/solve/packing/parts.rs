//! A packing problem, and its reduction to independent parts.

use std::collections::VecDeque;

use crate::engine::solve::collections::lists::{Lists, NONE};
use crate::engine::solve::presolve::split::Numbering;
use crate::engine::solve::problem::Loss;

#[derive(Clone, Debug, Default)]
pub struct Packing {
    /// Each value is 1 or more, and fits in 62 bits when multiplied by the candidate's number of sites.
    pub values: Vec<u64>,
    /// The sites that each candidate uses, none twice.
    pub uses: Lists,
}

impl Packing {
    pub fn value(&self, chosen: &[u32]) -> Loss {
        chosen
            .iter()
            .map(|&candidate| Loss::from(self.values[candidate as usize]))
            .sum()
    }

    /// The candidates that use each site.
    pub(super) fn users(&self) -> Lists {
        self.uses.transposed(self.uses.item_limit())
    }

    /// Candidates that some best layout holds, and the parts that are left, each with the numbers that its candidates
    /// have here. Every site of a part has at least two users.
    pub(super) fn reduced(&self) -> (Vec<u32>, Vec<(Self, Vec<u32>)>) {
        let users = self.users();
        let mut reduction = Reduction {
            packing: self,
            live: vec![true; self.values.len()],
            live_users: users.iter().map(|users| users.len() as u32).collect(),
            users,
        };
        (reduction.take_safe_candidates(), reduction.parts())
    }
}

struct Reduction<'a> {
    packing: &'a Packing,
    users: Lists,
    live: Vec<bool>,
    live_users: Vec<u32>,
}

impl Reduction<'_> {
    fn contested(&self, candidate: u32) -> impl Iterator<Item = u32> {
        self.packing
            .uses
            .get(candidate)
            .iter()
            .copied()
            .filter(|&site| self.live_users[site as usize] > 1)
    }

    fn living(&self, site: u32) -> impl Iterator<Item = u32> {
        self.users
            .get(site)
            .iter()
            .copied()
            .filter(|&user| self.live[user as usize])
    }

    /// A candidate is safe to take if it competes for only one site, and nothing there is worth more.
    fn take_safe_candidates(&mut self) -> Vec<u32> {
        let Packing { values, uses } = self.packing;
        let most_valuable = |users: &[u32]| {
            users
                .iter()
                .map(|&user| values[user as usize])
                .max()
                .unwrap_or(0)
        };
        let best_values: Vec<u64> = self.users.iter().map(most_valuable).collect();
        let (mut taken, mut queue) = (Vec::new(), uses.indices().collect::<VecDeque<u32>>());
        while let Some(candidate) = queue.pop_front() {
            let contested: Vec<u32> = self.contested(candidate).take(2).collect();
            let is_outbid = |&site: &u32| best_values[site as usize] > values[candidate as usize];
            if !self.live[candidate as usize]
                || contested.len() > 1
                || contested.iter().any(is_outbid)
            {
                continue;
            }
            taken.push(candidate);
            let gone: Vec<u32> = contested
                .first()
                .map_or(vec![candidate], |&site| self.living(site).collect());
            gone.iter()
                .for_each(|&gone| self.live[gone as usize] = false);
            for &site in gone.iter().flat_map(|&gone| uses.get(gone)) {
                self.live_users[site as usize] -= 1;
                if self.live_users[site as usize] == 1 {
                    queue.extend(self.living(site));
                }
            }
        }
        taken
    }

    fn parts(&self) -> Vec<(Packing, Vec<u32>)> {
        let (mut is_new, mut is_new_site) = (self.live.clone(), vec![true; self.users.count()]);
        let mut site_numbers = vec![NONE; self.users.count()];
        let mut parts = Vec::new();
        for seed in self.packing.uses.indices() {
            let mut members =
                Vec::from_iter(std::mem::take(&mut is_new[seed as usize]).then_some(seed));
            let mut next = 0;
            while let Some(&member) = members.get(next) {
                next += 1;
                for site in self
                    .contested(member)
                    .filter(|&site| std::mem::take(&mut is_new_site[site as usize]))
                {
                    members.extend(
                        self.living(site)
                            .filter(|&user| std::mem::take(&mut is_new[user as usize])),
                    );
                }
            }
            if members.is_empty() {
                continue;
            }
            members.sort_unstable();
            // Sites keep their order, which the exact search often finds to be the best one.
            let mut sites: Vec<u32> = members
                .iter()
                .flat_map(|&member| self.contested(member))
                .collect();
            sites.sort_unstable();
            let mut numbering = Numbering {
                numbers: &mut site_numbers,
                next: 0,
            };
            sites
                .into_iter()
                .for_each(|site| _ = numbering.number(site));
            let mut part = Packing::default();
            for &member in &members {
                let mut uses: Vec<u32> = self
                    .contested(member)
                    .map(|site| numbering.number(site))
                    .collect();
                uses.sort_unstable();
                part.uses.push(uses);
                part.values.push(self.packing.values[member as usize]);
            }
            parts.push((part, members));
        }
        parts
    }
}
