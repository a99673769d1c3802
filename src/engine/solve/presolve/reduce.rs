//! Shrinks a problem without changing its optimum.
//!
//! Candidates that every layout needs are taken. Dominated candidates and demands are dropped.

use std::cmp::Ordering;
use std::collections::VecDeque;

use crate::engine::solve::collections::lists::{Lists, NONE};
use crate::engine::solve::costs;
use crate::engine::solve::problem::Problem;

/// A possible superset is first tested on this many partners, which rules out most of them cheaply.
const SAMPLED_PARTNERS: usize = 8;

/// The candidates, or the demands. A member's *partners* are what it serves, or what serves it.
pub struct LiveSet {
    pub live: Vec<bool>,
    /// How many live partners each member has.
    degrees: Vec<u32>,
    /// The members that are still to be examined.
    queue: VecDeque<u32>,
    queued: Vec<bool>,
}

impl LiveSet {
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

    /// The live members, other than `member`, that may have all of `partners`. The caller must
    /// check each. `paired_with` lists the members of this side for each member of the other.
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
        *work += costs::SUPERSET_LISTING.of(partners.len() + paired_with.get(first).len());
        let stride = others.len().div_ceil(SAMPLED_PARTNERS).max(1);
        // The two ends of a list have the least in common, so the last goes first.
        for &partner in others.iter().rev().step_by(stride) {
            if found.is_empty() {
                break;
            }
            *work += costs::SUPERSET_FILTER.of(found.len());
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
    *work += costs::SUBSET_TEST.of(outer.len() - rest.len());
    holds
}

pub struct Reduction<'a> {
    pub problem: &'a Problem,
    pub candidates: LiveSet,
    pub demands: LiveSet,
    /// What each demand needs beyond the taken candidates.
    pub needs: Vec<u32>,
    pub taken: Vec<u32>,
    /// For each dominated candidate, the candidate that dominates it. For others, `NONE`.
    stand_ins: Vec<u32>,
    pub is_impossible: bool,
    pub work: u64,
}

impl<'a> Reduction<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut reduction = Self {
            problem,
            candidates: LiveSet::new(&problem.serves),
            demands: LiveSet::new(&problem.served_by),
            needs: problem.needs.clone(),
            taken: Vec::new(),
            stand_ins: vec![NONE; problem.costs.len()],
            is_impossible: false,
            work: 0,
        };
        let out_of_reach = problem.out_of_reach();
        let Some(quota) = &problem.quota else {
            reduction.is_impossible = !out_of_reach.is_empty();
            return reduction;
        };
        let needs_too_many =
            |&demand: &u32| u64::from(problem.needs[demand as usize]) > quota.pieces;
        let beyond_quota = problem.demands().filter(needs_too_many);
        for lost in out_of_reach.into_iter().chain(beyond_quota) {
            for &demand in problem.siblings(lost) {
                reduction.drop_demand(demand);
            }
        }
        reduction
    }

    /// Applies the rules until `work` reaches `until`, and returns true if more is left to examine.
    pub fn advance(&mut self, until: u64) -> bool {
        while self.work < until && !self.is_impossible {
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
        !self.is_impossible
    }

    /// How many pairs of a live candidate and a live demand are left.
    pub fn pairs(&self) -> u64 {
        let live = self
            .problem
            .candidates()
            .filter(|&candidate| self.candidates.live[candidate as usize]);
        live.map(|candidate| u64::from(self.candidates.degrees[candidate as usize]))
            .sum()
    }

    /// `candidate` itself if it is live, or else a live candidate that dominates it, if there is
    /// one.
    pub fn stand_in(&self, candidate: u32) -> Option<u32> {
        let next = |&candidate: &u32| {
            Some(self.stand_ins[candidate as usize]).filter(|&next| next != NONE)
        };
        std::iter::successors(Some(candidate), next)
            .find(|&candidate| self.candidates.live[candidate as usize])
    }

    fn examine_demand(&mut self, demand: u32) {
        let problem = self.problem;
        let candidates: Vec<u32> = self
            .candidates
            .living(problem.served_by.get(demand))
            .collect();
        let need = self.needs[demand as usize];
        match candidates.len().cmp(&(need as usize)) {
            Ordering::Less => self.is_impossible = true,
            Ordering::Equal => {
                for candidate in candidates {
                    self.take(candidate);
                }
            }
            Ordering::Greater => self.drop_implied_demands(demand, &candidates),
        }
    }

    /// Drops the demands that are met whenever `demand` is. `candidates` are those that serve it.
    fn drop_implied_demands(&mut self, demand: u32, candidates: &[u32]) {
        let problem = self.problem;
        let others =
            self.demands
                .likely_supersets(demand, candidates, &problem.serves, &mut self.work);
        for other in others {
            let theirs = problem.served_by.get(other);
            if self.needs[other as usize] <= self.needs[demand as usize]
                && holds_all(theirs, candidates.iter().copied(), &mut self.work)
            {
                self.drop_demand(other);
            }
        }
    }

    /// Drops a candidate if another serves as much, costs no more, and can always take its place.
    fn examine_candidate(&mut self, candidate: u32) {
        let problem = self.problem;
        let served: Vec<u32> = self.demands.living(problem.serves.get(candidate)).collect();
        if served.is_empty() {
            return self.drop_candidate(candidate);
        }
        // Where a demand needs several candidates, a layout may want both the better and the worse.
        let once_is_enough = served
            .iter()
            .all(|&demand| self.needs[demand as usize] == 1);
        let sites = problem.uses.get(candidate);
        let others = self.candidates.likely_supersets(
            candidate,
            &served,
            &problem.served_by,
            &mut self.work,
        );
        for other in others {
            let fits_in_its_place = problem
                .uses
                .get(other)
                .iter()
                .all(|site| sites.contains(site));
            self.work += sites.len() as u64;
            if problem.costs[other as usize] <= problem.costs[candidate as usize]
                && (fits_in_its_place || (once_is_enough && self.has_one_contested_site(other)))
                && holds_all(
                    problem.serves.get(other),
                    served.iter().copied(),
                    &mut self.work,
                )
                && (fits_in_its_place || self.nests_with_rivals(other))
            {
                self.stand_ins[candidate as usize] = other;
                return self.drop_candidate(candidate);
            }
        }
    }

    /// Returns true if at most one of a candidate's sites has other users.
    fn has_one_contested_site(&self, candidate: u32) -> bool {
        let sites = self.problem.uses.get(candidate).iter();
        let mut contested = sites.filter(|&&site| self.problem.is_contested(site));
        contested.nth(1).is_none()
    }

    /// Returns true if a candidate and each of its rivals serve nested sets of demands. A layout
    /// then loses nothing by having only one of the two.
    fn nests_with_rivals(&mut self, candidate: u32) -> bool {
        let problem = self.problem;
        let mut within = |inner: u32, outer: u32| {
            holds_all(
                problem.serves.get(outer),
                self.demands.living(problem.serves.get(inner)),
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
            self.is_impossible = true;
            return;
        }
        self.taken.push(candidate);
        let problem = self.problem;
        for decided in problem.rivals(candidate).chain([candidate]) {
            self.drop_candidate(decided);
        }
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
            self.work += costs::DROP.of(self.problem.serves.get(candidate).len());
            self.demands
                .lose_partner(self.problem.serves.get(candidate));
        }
    }

    fn drop_demand(&mut self, demand: u32) {
        if std::mem::take(&mut self.demands.live[demand as usize]) {
            self.work += costs::DROP.of(self.problem.served_by.get(demand).len());
            self.candidates
                .lose_partner(self.problem.served_by.get(demand));
        }
    }
}
