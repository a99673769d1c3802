//! Shrinks a problem without changing its optimum. It takes what must be taken, and drops what is dominated.

use std::collections::VecDeque;

use crate::engine::solve::collections::lists::{Lists, NONE};
use crate::engine::solve::problem::Problem;

/// A look at so many of a member's partners rules out most others. Looking each one up would miss the cache.
const SAMPLED_PARTNERS: usize = 8;

/// The candidates or the demands that are still in play.
pub struct Side {
    pub live: Vec<bool>,
    /// How many live members of the other side each is paired with.
    degrees: Vec<u32>,
    queue: VecDeque<u32>,
    queued: Vec<bool>,
}

impl Side {
    fn new(pairs: &Lists) -> Self {
        let all = vec![true; pairs.count()];
        let degrees = pairs.iter().map(|list| list.len() as u32).collect();
        Self {
            live: all.clone(),
            degrees,
            queue: pairs.indices().collect(),
            queued: all,
        }
    }

    fn revisit(&mut self, member: u32) {
        if !std::mem::replace(&mut self.queued[member as usize], true) {
            self.queue.push_back(member);
        }
    }

    fn lose_partner(&mut self, members: &[u32]) {
        for &member in members {
            self.degrees[member as usize] -= 1;
            self.revisit(member);
        }
    }

    fn next(&mut self) -> Option<u32> {
        while let Some(member) = self.queue.pop_front() {
            self.queued[member as usize] = false;
            if self.live[member as usize] {
                return Some(member);
            }
        }
        None
    }

    pub fn living<'a>(&'a self, members: &'a [u32]) -> impl DoubleEndedIterator<Item = u32> + 'a {
        members
            .iter()
            .copied()
            .filter(|&member| self.live[member as usize])
    }

    /// The live members, other than `member`, that may well be paired with every one of `partners`.
    fn likely_supersets(
        &self,
        member: u32,
        partners: &[u32],
        paired_with: &Lists,
        work: &mut u64,
    ) -> Vec<u32> {
        let Some((&first, others)) = partners.split_first() else {
            return Vec::new();
        };
        let mut found: Vec<u32> = self.living(paired_with.get(first)).collect();
        found.retain(|&other| {
            other != member && self.degrees[other as usize] as usize >= partners.len()
        });
        *work += 100 + 3 * (partners.len() + paired_with.get(first).len()) as u64;
        // The two ends of a list have the least in common, so the last goes first.
        for &partner in others
            .iter()
            .rev()
            .step_by(others.len().div_ceil(SAMPLED_PARTNERS).max(1))
        {
            if found.is_empty() {
                break;
            }
            *work += 10 + 16 * found.len() as u64;
            found.retain(|other| paired_with.get(partner).binary_search(other).is_ok());
        }
        found
    }
}

/// Whether `outer` holds all of `inner`. Both lists are in rising order.
fn holds_all(outer: &[u32], inner: impl IntoIterator<Item = u32>, work: &mut u64) -> bool {
    let mut rest = outer.iter();
    let holds = inner
        .into_iter()
        .all(|item| rest.find(|&&own| own >= item) == Some(&item));
    *work += 20 + (outer.len() - rest.len()) as u64;
    holds
}

pub struct Reduction<'a> {
    pub problem: &'a Problem,
    pub candidates: Side,
    pub demands: Side,
    /// What each demand needs beyond the taken candidates.
    pub needs: Vec<u32>,
    pub taken: Vec<u32>,
    /// For a dominated candidate, the one that does its job.
    stand_ins: Vec<u32>,
    pub impossible: bool,
    pub work: u64,
}

impl<'a> Reduction<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut reduction = Self {
            problem,
            candidates: Side::new(&problem.serves),
            demands: Side::new(&problem.served_by),
            needs: problem.needs.clone(),
            taken: Vec::new(),
            stand_ins: vec![NONE; problem.costs.len()],
            impossible: false,
            work: 0,
        };
        let out_of_reach = problem.out_of_reach();
        let Some(quota) = &problem.quota else {
            reduction.impossible = !out_of_reach.is_empty();
            return reduction;
        };
        let beyond_quota = problem
            .served_by
            .indices()
            .filter(|&d| u64::from(problem.needs[d as usize]) > quota.pieces);
        for lost in out_of_reach.into_iter().chain(beyond_quota) {
            for &demand in problem.of_target.get(quota.targets[lost as usize]) {
                reduction.drop_demand(demand);
            }
        }
        reduction
    }

    /// Applies the rules until `work` reaches `until`, and says whether any are left to try.
    pub fn advance(&mut self, until: u64) -> bool {
        while self.work < until && !self.impossible {
            let demand = if self.problem.quota.is_none() {
                self.demands.next()
            } else {
                None
            };
            if let Some(demand) = demand {
                self.examine_demand(demand);
            }
            match self.candidates.next() {
                Some(candidate) => self.examine_candidate(candidate),
                None if demand.is_none() => return false,
                None => {}
            }
        }
        !self.impossible
    }

    /// How many pairs of a live candidate and a live demand are left.
    pub fn pairs(&self) -> u64 {
        let live = self
            .candidates
            .degrees
            .iter()
            .zip(&self.candidates.live)
            .filter(|(_, live)| **live);
        live.map(|(&degree, _)| u64::from(degree)).sum()
    }

    /// The live candidate that does this one's job, if any.
    pub fn stand_in(&self, candidate: u32) -> Option<u32> {
        let next = |&candidate: &u32| {
            Some(self.stand_ins[candidate as usize]).filter(|&next| next != NONE)
        };
        std::iter::successors(Some(candidate), next)
            .find(|&candidate| self.candidates.live[candidate as usize])
    }

    fn examine_demand(&mut self, demand: u32) {
        let candidates: Vec<u32> = self
            .candidates
            .living(self.problem.served_by.get(demand))
            .collect();
        let need = self.needs[demand as usize];
        if candidates.len() < need as usize {
            self.impossible = true;
        } else if candidates.len() == need as usize {
            candidates
                .into_iter()
                .for_each(|candidate| self.take(candidate));
        } else {
            for wider in self.demands.likely_supersets(
                demand,
                &candidates,
                &self.problem.serves,
                &mut self.work,
            ) {
                if self.needs[wider as usize] <= need
                    && holds_all(
                        self.problem.served_by.get(wider),
                        candidates.iter().copied(),
                        &mut self.work,
                    )
                {
                    self.drop_demand(wider);
                }
            }
        }
    }

    fn examine_candidate(&mut self, candidate: u32) {
        let problem = self.problem;
        let served: Vec<u32> = self.demands.living(problem.serves.get(candidate)).collect();
        if served.is_empty() {
            return self.drop_candidate(candidate);
        }
        // Where a demand needs several, the better candidate may be wanted as well as this one.
        let once_is_enough = served
            .iter()
            .all(|&demand| self.needs[demand as usize] == 1);
        for wider in
            self.candidates
                .likely_supersets(candidate, &served, &problem.served_by, &mut self.work)
        {
            let fits_in_its_place = problem
                .uses
                .get(wider)
                .iter()
                .all(|site| problem.uses.get(candidate).contains(site));
            self.work += problem.uses.get(candidate).len() as u64;
            if problem.costs[wider as usize] <= problem.costs[candidate as usize]
                && (fits_in_its_place || (once_is_enough && self.has_one_contested_site(wider)))
                && holds_all(
                    problem.serves.get(wider),
                    served.iter().copied(),
                    &mut self.work,
                )
                && (fits_in_its_place || self.nests_with_rivals(wider))
            {
                self.stand_ins[candidate as usize] = wider;
                return self.drop_candidate(candidate);
            }
        }
    }

    fn has_one_contested_site(&self, candidate: u32) -> bool {
        self.problem
            .uses
            .get(candidate)
            .iter()
            .filter(|&&site| self.problem.is_contested(site))
            .nth(1)
            .is_none()
    }

    /// Whether it and each rival for its site serve nested sets. Then one of the two can always do the job of both.
    fn nests_with_rivals(&mut self, candidate: u32) -> bool {
        let (problem, demands) = (self.problem, &self.demands);
        let mut within = |inner: u32, outer: u32| {
            holds_all(
                problem.serves.get(outer),
                demands.living(problem.serves.get(inner)),
                &mut self.work,
            )
        };
        let mut rivals = problem
            .rivals(candidate)
            .filter(|&rival| self.candidates.live[rival as usize]);
        rivals.all(|rival| within(rival, candidate) || within(candidate, rival))
    }

    fn take(&mut self, candidate: u32) {
        if !self.candidates.live[candidate as usize] {
            self.impossible = true;
            return;
        }
        self.taken.push(candidate);
        let problem = self.problem;
        problem
            .rivals(candidate)
            .chain([candidate])
            .for_each(|gone| self.drop_candidate(gone));
        for &demand in self.problem.serves.get(candidate) {
            let need = &mut self.needs[demand as usize];
            *need = need.saturating_sub(1);
            if *need == 0 {
                self.drop_demand(demand);
            }
        }
    }

    fn drop_candidate(&mut self, candidate: u32) {
        if std::mem::take(&mut self.candidates.live[candidate as usize]) {
            self.work += 2 * self.problem.serves.get(candidate).len() as u64;
            self.demands
                .lose_partner(self.problem.serves.get(candidate));
        }
    }

    fn drop_demand(&mut self, demand: u32) {
        if std::mem::take(&mut self.demands.live[demand as usize]) {
            self.work += 2 * self.problem.served_by.get(demand).len() as u64;
            self.candidates
                .lose_partner(self.problem.served_by.get(demand));
        }
    }
}
