//! Branch and bound for a small linked job.
//!
//! The search branches on the candidates of an unmet demand. Once all demands are met, it branches
//! on the candidates that are linked to one group, since any layout that joins the group needs one.

use super::wiring::Wiring;
use crate::engine::cover::costs;
use crate::engine::solve::{Layout, Loss, Occupants, Problem};

/// A job with more terminals is not tried. This also limits the depth of the recursion.
const MAX_TERMINALS: usize = 1000;

struct BranchAndBound<'a> {
    wiring: &'a Wiring<'a>,
    problem: &'a Problem,
    best: &'a mut Layout,
    occupants: Occupants<'a>,
    /// How many candidates each demand still lacks. This is negative when it has some to spare.
    lacking: Vec<i64>,
    chosen: Vec<u32>,
    /// The candidates whose branches have been searched, and which later branches leave out.
    is_excluded: Vec<bool>,
    cheapest: Loss,
    /// The most demands that one candidate serves.
    widest: u64,
    work_left: u64,
}

/// Puts any better layout in `best`. Returns true if the search finished within `allowance`.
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
    let reaches = problem.serves.iter().map(|serves| serves.len() as u64);
    let mut search = BranchAndBound {
        wiring,
        problem,
        best,
        occupants: Occupants::new(problem),
        lacking: problem.needs.iter().map(|&need| need.into()).collect(),
        chosen: Vec::new(),
        is_excluded: vec![false; problem.costs.len()],
        cheapest: problem.costs.iter().min().map_or(0, |&cost| cost.into()),
        widest: reaches.fold(1, u64::max),
        work_left: allowance,
    };
    search.branch(0);
    *work += allowance - search.work_left;
    search.work_left > 0
}

impl BranchAndBound<'_> {
    fn spend(&mut self, work: u64) {
        self.work_left = self.work_left.saturating_sub(work);
    }

    /// A lower bound on the number of pieces that the unmet demands still need.
    fn fewest_more_pieces(&self) -> u64 {
        let lacking = || self.lacking.iter().map(|&lacking| lacking.max(0) as u64);
        let by_total = lacking().sum::<u64>().div_ceil(self.widest);
        lacking().fold(by_total, u64::max)
    }

    /// Searches all completions of the chosen candidates, which cost `cost`.
    fn branch(&mut self, cost: Loss) {
        self.spend(costs::EXACT_BRANCH.of(self.lacking.len()));
        if cost + Loss::from(self.fewest_more_pieces()) * self.cheapest >= self.best.loss {
            return;
        }
        let problem = self.problem;
        let unmet = problem
            .demands()
            .filter(|&demand| self.lacking[demand as usize] > 0);
        let scarcest = unmet
            .map(|demand| problem.served_by.get(demand))
            .min_by_key(|candidates| candidates.len());
        if let Some(candidates) = scarcest {
            self.try_each(candidates.to_vec(), cost);
        } else if let Some(group) = self.lone_group() {
            if cost + self.cheapest < self.best.loss {
                let relays = self.linked_to(&group);
                self.try_each(relays, cost);
            }
        } else {
            *self.best = Layout {
                loss: cost,
                chosen: self.chosen.clone(),
            };
        }
    }

    fn try_each(&mut self, mut candidates: Vec<u32>, cost: Loss) {
        candidates.retain(|&candidate| {
            !self.is_excluded[candidate as usize] && self.occupants.has_room(candidate)
        });
        for &candidate in &candidates {
            if self.work_left > 0 {
                self.chosen.push(candidate);
                self.occupants.occupy(candidate);
                self.shift_lacking(candidate, -1);
                self.branch(cost + Loss::from(self.problem.costs[candidate as usize]));
                self.shift_lacking(candidate, 1);
                self.occupants.vacate(candidate);
                self.chosen.pop();
            }
            self.is_excluded[candidate as usize] = true;
        }
        for candidate in candidates {
            self.is_excluded[candidate as usize] = false;
        }
    }

    fn shift_lacking(&mut self, candidate: u32, change: i64) {
        let demands = self.problem.serves.get(candidate);
        for &demand in demands {
            self.lacking[demand as usize] += change;
        }
        self.spend(costs::EXACT_FLIP.of(demands.len()));
    }

    /// The candidates that would be linked to some terminal of a group.
    fn linked_to(&mut self, group: &[u32]) -> Vec<u32> {
        self.spend(costs::LINK_TESTS.of(group.len() * self.problem.costs.len()));
        let is_linked = |&candidate: &u32| {
            group
                .iter()
                .any(|&member| self.wiring.are_linked(member, candidate))
        };
        self.problem.candidates().filter(is_linked).collect()
    }

    /// Some terminals that have no link to the others, or `None` if the layout is one network.
    fn lone_group(&mut self) -> Option<Vec<u32>> {
        let mut rest = self.wiring.old_networks.concat();
        rest.extend(&self.chosen);
        self.spend(costs::LINK_TESTS.of(rest.len() * rest.len()));
        let mut group = vec![rest.pop()?];
        let mut next = 0;
        while let Some(&member) = group.get(next) {
            next += 1;
            group.extend(rest.extract_if(.., |&mut other| self.wiring.are_linked(member, other)));
        }
        if rest.is_empty() {
            return None;
        }
        // Both the group and the rest need a new neighbour, and the smaller has fewer to try.
        Some(if rest.len() < group.len() {
            rest
        } else {
            group
        })
    }
}
