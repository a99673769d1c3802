//! The exact search, which is dynamic programming along a frontier.
//!
//! The search meets the demands in order, and branches on the candidate that serves the first unmet
//! demand. Partial layouts that leave the same things undone are merged into one *state*. A state
//! is dropped if the duals show that it cannot beat the best layout.
//!
//! Only the best `width` states go on from a step. If that drops none, the search is a proof.
//! Otherwise it is a beam search, and the least bound that it dropped still bounds the optimum.

use std::ops::Range;

use super::frontier::{Frontier, FrontierStep};
use super::states::{Backlink, States};
use crate::engine::solve::bound::duals::{Duals, Granularity, SCALE};
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::costs;
use crate::engine::solve::problem::{Layout, Problem};

/// A way past the present step, which either chooses a candidate or gives up a target.
struct Branch {
    /// The chosen candidate, or `NONE` if the target is given up.
    candidate: u32,
    /// How much the bound rises if none of the candidate's demands is met already.
    rise: i128,
    /// The bits that the branch sets. Each that is set already raises the bound by its dual.
    mask: Vec<u64>,
    /// The steps of each demand that needs several candidates. The first clear bit of each is set.
    counters: Vec<Range<usize>>,
    /// The bits of the candidate's sites, which must all be clear, as pairs of a word and a mask.
    sites: Vec<(usize, u64)>,
}

pub struct FrontierSearch<'a> {
    problem: &'a Problem,
    frontier: Frontier,
    duals: Duals,
    granularity: Granularity,
    width: usize,
    /// A key is the frontier's bits and, under a quota, a word that counts the pieces.
    key_words: usize,
    /// The states that have arrived at each later step.
    waiting: Vec<States>,
    step: usize,
    /// The states of the present step, and how many of them have been expanded.
    present: States,
    expanded: usize,
    branches: Vec<Branch>,
    /// The dual of the demand that each bit now stands for.
    bit_duals: Vec<i128>,
    /// The earlier choices of all states, from which a layout is read backwards.
    trail: Vec<Backlink>,
    least_dropped: i128,
    /// The number of states that are present or waiting.
    held: usize,
    pub work: u64,
}

fn is_set(key: &[u64], bit: u32) -> bool {
    key[bit as usize / 64] >> (bit % 64) & 1 == 1
}

fn toggle(key: &mut [u64], bit: u32) {
    key[bit as usize / 64] ^= 1 << (bit % 64);
}

impl<'a> FrontierSearch<'a> {
    pub fn new(problem: &'a Problem, order: &[u32], duals: Duals, width: usize) -> Self {
        let frontier = Frontier::new(problem, order, &duals);
        let key_words = frontier.words + usize::from(problem.quota.is_some());
        let mut search = Self {
            problem,
            granularity: Granularity::of(problem),
            width,
            key_words,
            waiting: (0..=frontier.steps.len())
                .map(|_| States::default())
                .collect(),
            step: 0,
            present: States::default(),
            expanded: 0,
            branches: Vec::new(),
            bit_duals: vec![0; 64 * frontier.words],
            trail: Vec::new(),
            least_dropped: i128::MAX,
            held: 1,
            work: costs::FRONTIER_PASSES * problem.size(),
            frontier,
            duals,
        };
        search.waiting[0].push(
            &vec![0; key_words],
            search.duals.bound,
            Backlink {
                earlier: NONE,
                candidate: NONE,
            },
        );
        search
    }

    pub fn bytes(&self) -> usize {
        self.held * (8 * self.key_words + size_of::<i128>() + size_of::<Backlink>())
            + self.trail.len() * size_of::<Backlink>()
    }

    /// Searches until `work` reaches `until`, and puts any better layout in `best`. Once the search
    /// is over, returns a scaled lower bound on every layout that beats `best`.
    pub fn advance(&mut self, until: u64, best: &mut Layout) -> Option<i128> {
        let mut child = vec![0; self.key_words];
        let cutoff = self.granularity.cutoff(best.loss);
        while self.work < until {
            if self.expanded < self.present.count() {
                let present = std::mem::take(&mut self.present);
                while self.expanded < present.count() && self.work < until {
                    self.expand(&present, cutoff, &mut child);
                    self.expanded += 1;
                }
                self.present = present;
            } else if !self.open_next_step() {
                self.collect(best);
                return Some(self.least_dropped);
            }
        }
        None
    }

    fn open_next_step(&mut self) -> bool {
        let end = self.frontier.steps.len();
        self.held -= self.present.count();
        self.step = (self.step..end)
            .find(|&at| self.waiting[at].count() > 0)
            .unwrap_or(end);
        if self.step == end {
            return false;
        }
        self.thin(self.step);
        self.present = std::mem::take(&mut self.waiting[self.step]);
        self.expanded = 0;
        if let FrontierStep::Demand(demand) = self.frontier.steps[self.step] {
            let candidates = self.problem.served_by.get(demand).iter();
            self.branches = candidates
                .map(|&candidate| self.choosing(candidate))
                .collect();
            if self.problem.quota.is_some() {
                let giving_up = self.giving_up(demand);
                self.branches.push(giving_up);
            }
            self.branches.sort_by_key(|branch| branch.rise);
        }
        true
    }

    fn thin(&mut self, step: usize) {
        let states = &mut self.waiting[step];
        self.work += states.count() as u64 * costs::THINNED_STATE.of(self.key_words);
        self.held -= states.count();
        states.thin(self.width, self.key_words);
        self.held += states.count();
        self.least_dropped = self.least_dropped.min(states.dropped.unwrap_or(i128::MAX));
    }

    fn blank_branch(&self, candidate: u32, rise: i128) -> Branch {
        Branch {
            candidate,
            rise,
            mask: vec![0; self.frontier.words],
            counters: Vec::new(),
            sites: Vec::new(),
        }
    }

    fn choosing(&mut self, candidate: u32) -> Branch {
        let problem = self.problem;
        let mut branch = self.blank_branch(candidate, self.duals.charge(problem, candidate));
        for &demand in problem.serves.get(candidate) {
            let steps = self.frontier.of_demand(problem, demand, self.step);
            if steps.is_empty() {
                continue;
            }
            let dual = self.duals.demands[demand as usize];
            let last_bit = self.frontier.bits[steps.end - 1];
            self.bit_duals[last_bit as usize] = dual;
            branch.rise -= dual;
            if steps.len() == 1 {
                toggle(&mut branch.mask, last_bit)
            } else {
                branch.counters.push(steps)
            }
        }
        for step in self.frontier.of_sites(problem, candidate) {
            let bit = self.frontier.bits[step] as usize;
            match branch.sites.iter_mut().find(|(word, _)| *word == bit / 64) {
                Some((_, mask)) => *mask |= 1 << (bit % 64),
                None => branch.sites.push((bit / 64, 1 << (bit % 64))),
            }
        }
        let pairs = problem.serves.get(candidate).len() + problem.uses.get(candidate).len();
        self.work += costs::BRANCH.of(pairs);
        branch
    }

    fn giving_up(&mut self, demand: u32) -> Branch {
        let mut branch = self.blank_branch(NONE, i128::from(self.problem.miss()) * SCALE);
        for &sibling in self.problem.siblings(demand) {
            let dual = self.duals.demands[sibling as usize];
            for step in self.frontier.of_demand(self.problem, sibling, self.step) {
                toggle(&mut branch.mask, self.frontier.bits[step]);
                self.bit_duals[self.frontier.bits[step] as usize] = dual;
                branch.rise -= dual;
            }
        }
        branch
    }

    fn expand(&mut self, present: &States, cutoff: i128, child: &mut [u64]) {
        let key = present.key(self.expanded, self.key_words);
        let bound = present.bounds[self.expanded];
        let link = present.links[self.expanded];
        let quota = self.problem.quota.as_ref();
        let quota_is_used = quota.is_some_and(|quota| key[self.frontier.words] >= quota.pieces);
        // The state enters the trail with its first child, unless its last branch chose nothing.
        let mut earlier = (link.candidate == NONE).then_some(link.earlier);
        self.work += costs::EXPANSION;
        for index in 0..self.branches.len() {
            let branch = &self.branches[index];
            if bound + branch.rise > cutoff {
                break;
            }
            self.work += costs::BRANCH_TEST;
            let is_taken = |&(word, mask): &(usize, u64)| key[word] & mask != 0;
            if (quota_is_used && branch.candidate != NONE) || branch.sites.iter().any(is_taken) {
                continue;
            }
            let candidate = branch.candidate;
            self.work += costs::CHILD.of(self.key_words);
            self.work += costs::CHILD_COUNTERS.of(branch.counters.len());
            let Some(bound) = self.apply(branch, key, bound, cutoff, child) else {
                continue;
            };
            let (step, bound) = self.walk_on(child, bound);
            self.work += costs::CHILD_ADVANCE.of(step - self.step);
            let states = &mut self.waiting[step];
            if bound > cutoff || states.dropped.is_some_and(|dropped| bound >= dropped) {
                continue;
            }
            let earlier = *earlier.get_or_insert_with(|| {
                self.trail.push(link);
                self.trail.len() as u32 - 1
            });
            states.push(child, bound, Backlink { earlier, candidate });
            self.held += 1;
            if states.count() / 3 > self.width {
                self.thin(step);
            }
        }
    }

    /// Writes the key after a branch to `child`, and returns its bound unless that is above
    /// `cutoff`.
    fn apply(
        &self,
        branch: &Branch,
        key: &[u64],
        bound: i128,
        cutoff: i128,
        child: &mut [u64],
    ) -> Option<i128> {
        let mut bound = bound + branch.rise;
        for (word, ((&mask, &key), child)) in
            branch.mask.iter().zip(key).zip(&mut *child).enumerate()
        {
            let mut wasted = mask & key;
            while wasted != 0 {
                bound += self.bit_duals[64 * word + wasted.trailing_zeros() as usize];
                wasted &= wasted - 1;
            }
            if bound > cutoff {
                return None;
            }
            *child = key | mask;
        }
        for steps in &branch.counters {
            let bits = &self.frontier.bits[steps.clone()];
            match bits.iter().find(|&&bit| !is_set(key, bit)) {
                Some(&bit) => toggle(child, bit),
                None => bound += self.bit_duals[bits[bits.len() - 1] as usize],
            }
        }
        for &(word, mask) in branch.sites.iter() {
            child[word] |= mask;
        }
        if let Some(pieces) = child.get_mut(self.frontier.words) {
            *pieces = key[self.frontier.words] + u64::from(branch.candidate != NONE);
        }
        Some(bound)
    }

    /// Moves a state on to its next unmet demand and clears the bits on the way. Each site that is
    /// left empty adds its rent to the bound. Returns the new step and bound.
    fn walk_on(&self, key: &mut [u64], mut bound: i128) -> (usize, i128) {
        for (at, &bit) in self.frontier.bits.iter().enumerate().skip(self.step) {
            match self.frontier.steps[at] {
                _ if is_set(key, bit) => toggle(key, bit),
                FrontierStep::Site(site) => bound += self.duals.rents[site as usize],
                FrontierStep::Demand(_) => return (at, bound),
            }
        }
        (self.frontier.steps.len(), bound)
    }

    /// Reads the layouts of the states that passed every step, and puts any better one in `best`.
    fn collect(&mut self, best: &mut Layout) {
        let end = self.frontier.steps.len();
        self.thin(end);
        for &last in &self.waiting[end].links {
            let links = std::iter::successors(Some(last), |link| {
                self.trail.get(link.earlier as usize).copied()
            });
            let chosen = links
                .map(|link| link.candidate)
                .filter(|&candidate| candidate != NONE);
            let layout = self.problem.trimmed(chosen.collect());
            if layout.loss < best.loss {
                *best = layout;
            }
        }
    }
}
