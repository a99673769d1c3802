//! Branch and bound for a small linked job. It branches on the candidates of an unmet demand, and once all are met, on
//! the candidates that are linked to one of the groups, since every layout that joins that group holds one of them.

use super::wiring::Wiring;
use crate::engine::solve::{Layout, Loss, NONE, Occupants, Problem};

/// A larger job is not tried. This also limits the depth of the recursion.
const MAX_TERMINALS: usize = 1000;

struct Search<'a> {
    wiring: &'a Wiring<'a>,
    problem: &'a Problem,
    best: &'a mut Layout,
    occupants: Occupants<'a>,
    lacking: Vec<i64>,
    chosen: Vec<u32>,
    /// The candidates whose branches have been searched, and which later branches therefore leave out.
    is_excluded: Vec<bool>,
    cheapest: Loss,
    widest: u64,
    work_left: u64,
}

/// Puts any better layout in `best`, and says whether the search was finished within `allowance`.
pub fn search(
    wiring: &Wiring,
    problem: &Problem,
    best: &mut Layout,
    allowance: u64,
    work: &mut u64,
) -> bool {
    if wiring.terminals.len() > MAX_TERMINALS {
        return false;
    }
    let mut search = Search {
        wiring,
        problem,
        best,
        occupants: Occupants::new(problem),
        lacking: problem.needs.iter().map(|&need| need.into()).collect(),
        chosen: Vec::new(),
        is_excluded: vec![false; problem.costs.len()],
        cheapest: problem.costs.iter().min().map_or(0, |&cost| cost.into()),
        widest: problem
            .serves
            .iter()
            .map(|serves| serves.len() as u64)
            .fold(1, u64::max),
        work_left: allowance,
    };
    search.branch(0);
    *work += allowance - search.work_left;
    search.work_left > 0
}

impl Search<'_> {
    fn spend(&mut self, work: usize) {
        self.work_left = self.work_left.saturating_sub(work as u64);
    }

    fn is_open(&self, candidate: u32) -> bool {
        !self.is_excluded[candidate as usize] && self.occupants.has_room(candidate)
    }

    fn branch(&mut self, cost: Loss) {
        self.spend(50 + 2 * self.lacking.len());
        let lacking = || self.lacking.iter().map(|&lacking| lacking.max(0) as u64);
        let pieces = lacking()
            .sum::<u64>()
            .div_ceil(self.widest)
            .max(lacking().max().unwrap_or(0));
        if cost + Loss::from(pieces) * self.cheapest >= self.best.loss {
            return;
        }
        let unmet = self
            .problem
            .served_by
            .indices()
            .filter(|&demand| self.lacking[demand as usize] > 0);
        let options: Vec<u32> =
            match unmet.min_by_key(|&demand| self.problem.served_by.get(demand).len()) {
                Some(demand) => self.problem.served_by.get(demand).to_vec(),
                None => match self.lone_group() {
                    None => {
                        return *self.best = Layout {
                            loss: cost,
                            chosen: self.chosen.clone(),
                        };
                    }
                    Some(_) if cost + self.cheapest >= self.best.loss => return,
                    Some(group) => {
                        self.spend(4 * group.len() * self.problem.costs.len());
                        let is_linked = |&candidate: &u32| {
                            group
                                .iter()
                                .any(|&member| self.wiring.are_linked(member, candidate))
                        };
                        self.problem.serves.indices().filter(is_linked).collect()
                    }
                },
            };
        let options: Vec<u32> = options
            .into_iter()
            .filter(|&candidate| self.is_open(candidate))
            .collect();
        for &candidate in &options {
            if self.work_left > 0 {
                self.flip(candidate, true);
                self.branch(cost + Loss::from(self.problem.costs[candidate as usize]));
                self.flip(candidate, false);
            }
            self.is_excluded[candidate as usize] = true;
        }
        options
            .into_iter()
            .for_each(|candidate| self.is_excluded[candidate as usize] = false);
    }

    fn flip(&mut self, candidate: u32, adds: bool) {
        self.occupants
            .set(candidate, if adds { candidate } else { NONE });
        self.problem
            .serves
            .get(candidate)
            .iter()
            .for_each(|&demand| self.lacking[demand as usize] -= if adds { 1 } else { -1 });
        if adds {
            self.chosen.push(candidate)
        } else {
            _ = self.chosen.pop()
        }
        self.spend(10 + self.problem.serves.get(candidate).len());
    }

    /// One of the networks, if there are several.
    fn lone_group(&mut self) -> Option<Vec<u32>> {
        let mut rest: Vec<u32> = self
            .wiring
            .old_networks
            .iter()
            .flatten()
            .chain(&self.chosen)
            .copied()
            .collect();
        self.spend(4 * rest.len() * rest.len());
        let (mut group, mut next) = (vec![rest.pop()?], 0);
        while let Some(&member) = group.get(next) {
            next += 1;
            group.extend(rest.extract_if(.., |&mut other| self.wiring.are_linked(member, other)));
        }
        // Both the group and all the rest need a new neighbour, and the smaller has fewer to try.
        (!rest.is_empty()).then_some(if rest.len() < group.len() {
            rest
        } else {
            group
        })
    }
}
