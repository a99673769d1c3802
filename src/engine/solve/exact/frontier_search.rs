//! The exact search, which is dynamic programming along a frontier. It meets the demands in order, and branches on the
//! candidate that serves the first unmet one. It merges partial layouts that leave the same things undone, and drops
//! those that the duals show cannot win.
//!
//! Only the best `width` states go on from a step. If that drops none, the search is a proof. Otherwise it is a beam
//! search, and the least bound that it dropped still bounds the optimum.

use std::ops::Range;

use super::frontier::{Frontier, Step};
use super::states::{Link, States};
use crate::engine::solve::bound::duals::{Duals, Grain, SCALE};
use crate::engine::solve::collections::lists::NONE;
use crate::engine::solve::problem::{Layout, Problem};

/// A way past the present step, which either chooses a candidate or gives up a target.
struct Move {
    candidate: u32,
    /// What the bound rises by if none of what it serves is met already.
    rise: i128,
    /// The bits that it sets, and is charged for if they are set already.
    mask: Vec<u64>,
    /// The steps of each demand that needs several candidates. The move sets the first clear bit of each.
    tallies: Vec<Range<usize>>,
    /// The bits of its sites, which must all be clear, as pairs of a word and a mask.
    sites: Vec<(usize, u64)>,
}

pub struct FrontierSearch<'a> {
    problem: &'a Problem,
    frontier: Frontier,
    duals: Duals,
    grain: Grain,
    width: usize,
    /// A key is the frontier's bits and, under a quota, a word that counts the pieces.
    key_words: usize,
    waiting: Vec<States>,
    step: usize,
    present: States,
    expanded: usize,
    moves: Vec<Move>,
    bit_duals: Vec<i128>,
    trail: Vec<Link>,
    least_dropped: i128,
    /// The states that are present or waiting.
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
            grain: Grain::of(problem),
            width,
            key_words,
            waiting: (0..=frontier.steps.len())
                .map(|_| States::default())
                .collect(),
            step: 0,
            present: States::default(),
            expanded: 0,
            moves: Vec::new(),
            bit_duals: vec![0; 64 * frontier.words],
            trail: Vec::new(),
            least_dropped: i128::MAX,
            held: 1,
            work: 6 * problem.size(),
            frontier,
            duals,
        };
        search.waiting[0].push(
            &vec![0; key_words],
            search.duals.bound,
            Link {
                earlier: NONE,
                candidate: NONE,
            },
        );
        search
    }

    pub fn bytes(&self) -> usize {
        self.held * (8 * self.key_words + size_of::<i128>() + size_of::<Link>())
            + self.trail.len() * size_of::<Link>()
    }

    /// Searches until `work` reaches `until`, and puts any better layout in `best`. After the last step it gives
    /// a scaled bound on every layout that beats `best`.
    pub fn advance(&mut self, until: u64, best: &mut Layout) -> Option<i128> {
        let mut child = vec![0; self.key_words];
        let cutoff = self.grain.cutoff(best.loss);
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
        if let Step::Demand(demand) = self.frontier.steps[self.step] {
            self.moves = self
                .problem
                .served_by
                .get(demand)
                .iter()
                .map(|&candidate| self.choosing(candidate))
                .collect();
            if self.problem.quota.is_some() {
                let giving_up = self.giving_up(demand);
                self.moves.push(giving_up);
            }
            self.moves.sort_by_key(|option| option.rise);
        }
        true
    }

    fn thin(&mut self, step: usize) {
        let states = &mut self.waiting[step];
        self.work += states.count() as u64 * (25 + 2 * self.key_words as u64);
        self.held -= states.count();
        states.thin(self.width, self.key_words);
        self.held += states.count();
        self.least_dropped = self.least_dropped.min(states.dropped.unwrap_or(i128::MAX));
    }

    fn blank_move(&self, candidate: u32, rise: i128) -> Move {
        Move {
            candidate,
            rise,
            mask: vec![0; self.frontier.words],
            tallies: Vec::new(),
            sites: Vec::new(),
        }
    }

    fn choosing(&mut self, candidate: u32) -> Move {
        let problem = self.problem;
        let mut option = self.blank_move(candidate, self.duals.charge(problem, candidate));
        for &demand in problem.serves.get(candidate) {
            let steps = self.frontier.of_demand(problem, demand, self.step);
            if steps.is_empty() {
                continue;
            }
            let dual = self.duals.demands[demand as usize];
            let last_bit = self.frontier.bits[steps.end - 1];
            self.bit_duals[last_bit as usize] = dual;
            option.rise -= dual;
            if steps.len() == 1 {
                toggle(&mut option.mask, last_bit)
            } else {
                option.tallies.push(steps)
            }
        }
        for bit in self
            .frontier
            .of_sites(problem, candidate)
            .map(|step| self.frontier.bits[step] as usize)
        {
            match option.sites.iter_mut().find(|(word, _)| *word == bit / 64) {
                Some((_, mask)) => *mask |= 1 << (bit % 64),
                None => option.sites.push((bit / 64, 1 << (bit % 64))),
            }
        }
        self.work += 56
            + 4 * (problem.serves.get(candidate).len() + problem.uses.get(candidate).len()) as u64;
        option
    }

    fn giving_up(&mut self, demand: u32) -> Move {
        let mut option = self.blank_move(NONE, i128::from(self.problem.miss()) * SCALE);
        for &sibling in self.problem.siblings(demand) {
            let dual = self.duals.demands[sibling as usize];
            for step in self.frontier.of_demand(self.problem, sibling, self.step) {
                toggle(&mut option.mask, self.frontier.bits[step]);
                self.bit_duals[self.frontier.bits[step] as usize] = dual;
                option.rise -= dual;
            }
        }
        option
    }

    fn expand(&mut self, present: &States, cutoff: i128, child: &mut [u64]) {
        let (key, bound) = (
            present.key(self.expanded, self.key_words),
            present.bounds[self.expanded],
        );
        let link = present.links[self.expanded];
        let quota_is_used = self
            .problem
            .quota
            .as_ref()
            .is_some_and(|quota| key[self.frontier.words] >= quota.pieces);
        let mut earlier = if link.candidate == NONE {
            Some(link.earlier)
        } else {
            None
        };
        self.work += 10;
        for index in 0..self.moves.len() {
            let option = &self.moves[index];
            if bound + option.rise > cutoff {
                break;
            }
            self.work += 2;
            if (quota_is_used && option.candidate != NONE)
                || option
                    .sites
                    .iter()
                    .any(|&(word, mask)| key[word] & mask != 0)
            {
                continue;
            }
            let candidate = option.candidate;
            self.work += 10 + 2 * self.key_words as u64 + 4 * option.tallies.len() as u64;
            let Some(bound) = self.apply(option, key, bound, cutoff, child) else {
                continue;
            };
            let (step, bound) = self.walk_on(child, bound);
            self.work += 15 + 2 * (step - self.step) as u64;
            let states = &mut self.waiting[step];
            if bound > cutoff || states.dropped.is_some_and(|dropped| bound >= dropped) {
                continue;
            }
            let earlier = *earlier.get_or_insert_with(|| {
                self.trail.push(link);
                self.trail.len() as u32 - 1
            });
            states.push(child, bound, Link { earlier, candidate });
            self.held += 1;
            if states.count() / 3 > self.width {
                self.thin(step);
            }
        }
    }

    /// Writes the state after the move to `child` and gives its bound, unless that is above `cutoff`.
    fn apply(
        &self,
        option: &Move,
        key: &[u64],
        bound: i128,
        cutoff: i128,
        child: &mut [u64],
    ) -> Option<i128> {
        let mut bound = bound + option.rise;
        for (word, ((&mask, &key), child)) in
            option.mask.iter().zip(key).zip(&mut *child).enumerate()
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
        for steps in &option.tallies {
            let bits = &self.frontier.bits[steps.clone()];
            match bits.iter().find(|&&bit| !is_set(key, bit)) {
                Some(&bit) => toggle(child, bit),
                None => bound += self.bit_duals[bits[bits.len() - 1] as usize],
            }
        }
        option
            .sites
            .iter()
            .for_each(|&(word, mask)| child[word] |= mask);
        if let Some(pieces) = child.get_mut(self.frontier.words) {
            *pieces = key[self.frontier.words] + u64::from(option.candidate != NONE);
        }
        Some(bound)
    }

    /// Goes on to the next unmet demand, freeing the bits on the way. A site left empty forfeits its rent.
    fn walk_on(&self, key: &mut [u64], mut bound: i128) -> (usize, i128) {
        for (at, &bit) in self.frontier.bits.iter().enumerate().skip(self.step) {
            match self.frontier.steps[at] {
                _ if is_set(key, bit) => toggle(key, bit),
                Step::Site(site) => bound += self.duals.rents[site as usize],
                Step::Demand(_) => return (at, bound),
            }
        }
        (self.frontier.steps.len(), bound)
    }

    fn collect(&mut self, best: &mut Layout) {
        let end = self.frontier.steps.len();
        self.thin(end);
        for &last in &self.waiting[end].links {
            let links = std::iter::successors(Some(last), |link| {
                self.trail.get(link.earlier as usize).copied()
            });
            let layout = self.problem.trimmed(
                links
                    .map(|link| link.candidate)
                    .filter(|&c| c != NONE)
                    .collect(),
            );
            if layout.loss < best.loss {
                *best = layout;
            }
        }
    }
}
