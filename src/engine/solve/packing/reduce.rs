//! Takes the candidates of a packing that are safe to take, and splits the rest into components.

use std::collections::VecDeque;
use std::mem::take;

use super::Packing;
use crate::engine::solve::collections::lists::Lists;
use crate::engine::solve::collections::numbering::Numbering;

/// Returns candidates that some best layout holds, and the components that are left.
///
/// Each component comes with the numbers that its candidates have in `packing`. Every site of a
/// component has at least two users.
pub fn reduce(packing: &Packing) -> (Vec<u32>, Vec<(Packing, Vec<u32>)>) {
    let users = packing.users();
    let mut reduction = PackingReduction {
        packing,
        live: vec![true; packing.values.len()],
        live_users: users.iter().map(|users| users.len() as u32).collect(),
        users,
    };
    let taken = reduction.take_safe_candidates();
    (taken, reduction.components())
}

struct PackingReduction<'a> {
    packing: &'a Packing,
    /// The candidates that use each site.
    users: Lists,
    /// Whether each candidate is still undecided.
    live: Vec<bool>,
    /// How many live candidates use each site.
    live_users: Vec<u32>,
}

impl PackingReduction<'_> {
    /// The sites of a candidate that several live candidates use.
    fn contested(&self, candidate: u32) -> impl Iterator<Item = u32> {
        let sites = self.packing.uses.get(candidate).iter().copied();
        sites.filter(|&site| self.live_users[site as usize] > 1)
    }

    /// The live candidates that use a site.
    fn living(&self, site: u32) -> impl Iterator<Item = u32> {
        let users = self.users.get(site).iter().copied();
        users.filter(|&user| self.live[user as usize])
    }

    /// A candidate is safe to take if it competes for at most one site, and no rival is worth more.
    fn take_safe_candidates(&mut self) -> Vec<u32> {
        let Packing { values, uses } = self.packing;
        let best_values: Vec<u64> = self
            .users
            .iter()
            .map(|users| self.packing.greatest_value(users))
            .collect();
        let mut taken = Vec::new();
        let mut queue: VecDeque<u32> = uses.indices().collect();
        while let Some(candidate) = queue.pop_front() {
            if !self.live[candidate as usize] {
                continue;
            }
            let contested: Vec<u32> = self.contested(candidate).take(2).collect();
            let decided: Vec<u32> = match contested[..] {
                [] => vec![candidate],
                [site] if best_values[site as usize] <= values[candidate as usize] => {
                    self.living(site).collect()
                }
                _ => continue,
            };
            taken.push(candidate);
            for &user in &decided {
                self.live[user as usize] = false;
            }
            for &site in decided.iter().flat_map(|&user| uses.get(user)) {
                self.live_users[site as usize] -= 1;
                if self.live_users[site as usize] == 1 {
                    queue.extend(self.living(site));
                }
            }
        }
        taken
    }

    fn components(&self) -> Vec<(Packing, Vec<u32>)> {
        let mut is_new = self.live.clone();
        let mut is_new_site = vec![true; self.users.count()];
        let mut numbering = Numbering::new(self.users.count());
        let mut components = Vec::new();
        for seed in self.packing.uses.indices() {
            if !take(&mut is_new[seed as usize]) {
                continue;
            }
            let mut members = vec![seed];
            let mut sites = Vec::new();
            let mut next = 0;
            while let Some(&member) = members.get(next) {
                next += 1;
                for site in self.contested(member) {
                    if take(&mut is_new_site[site as usize]) {
                        sites.push(site);
                        members.extend(
                            self.living(site)
                                .filter(|&user| take(&mut is_new[user as usize])),
                        );
                    }
                }
            }
            members.sort_unstable();
            // The sites keep their order, which is often the best one for the exact search.
            sites.sort_unstable();
            numbering.start_group();
            for site in sites {
                numbering.number(site);
            }
            components.push((self.restricted(&members, &mut numbering), members));
        }
        components
    }

    /// The packing that has only the candidates `members`, and only their contested sites.
    fn restricted(&self, members: &[u32], sites: &mut Numbering) -> Packing {
        let mut packing = Packing::default();
        for &member in members {
            let mut uses: Vec<u32> = self
                .contested(member)
                .map(|site| sites.number(site))
                .collect();
            uses.sort_unstable();
            packing.uses.push(uses);
            packing.values.push(self.packing.values[member as usize]);
        }
        packing
    }
}
