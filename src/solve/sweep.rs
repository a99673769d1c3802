//! The exact search. It meets the demands in order, branching on who serves the first unmet one; merges partial layouts
//! that leave the same things undone; and drops those that the prices show cannot win.
//!
//! Only the best `width` states go on from a station. If that drops none the sweep is a proof. Otherwise it is a beam
//! search, and the least bound that it dropped still bounds the optimum.

use std::ops::Range;

use super::course::{Course, Station};
use super::prices::{Grain, Prices, SCALE};
use super::problem::{Layout, NONE, Problem};
use super::states::{Link, States};

/// A way past the present station: choosing a candidate, or giving up a target.
struct Move {
    candidate: u32,
    /// What the bound rises by if none of what it serves is met already.
    rise: i128,
    /// The bits that it sets, and is charged for if they are set already.
    mask: Vec<u64>,
    /// The stations of each demand that needs several servers; it sets the first clear bit of each.
    tallies: Vec<Range<usize>>,
    site_bit: Option<u32>,
}

pub struct Sweep<'a> {
    problem: &'a Problem,
    course: Course,
    prices: Prices,
    grain: Grain,
    width: usize,
    /// A key is the course's bits and, under a quota, a word that counts the pieces.
    key_words: usize,
    waiting: Vec<States>,
    station: usize,
    present: States,
    expanded: usize,
    moves: Vec<Move>,
    bit_prices: Vec<i128>,
    trail: Vec<Link>,
    least_dropped: i128,
    /// The states that are present or waiting.
    held: usize,
    pub steps: u64,
}

fn is_set(key: &[u64], bit: u32) -> bool {
    key[bit as usize / 64] >> (bit % 64) & 1 == 1
}

fn toggle(key: &mut [u64], bit: u32) {
    key[bit as usize / 64] ^= 1 << (bit % 64);
}

impl<'a> Sweep<'a> {
    pub fn new(problem: &'a Problem, order: &[u32], prices: Prices, width: usize) -> Self {
        let course = Course::new(problem, order, &prices);
        let key_words = course.words + usize::from(problem.quota.is_some());
        let mut sweep = Self {
            problem,
            grain: Grain::of(problem),
            width,
            key_words,
            waiting: (0..=course.stations.len()).map(|_| States::default()).collect(),
            station: 0,
            present: States::default(),
            expanded: 0,
            moves: Vec::new(),
            bit_prices: vec![0; 64 * course.words],
            trail: Vec::new(),
            least_dropped: i128::MAX,
            held: 1,
            steps: 6 * problem.size(),
            course,
            prices,
        };
        sweep.waiting[0].push(&vec![0; key_words], sweep.prices.bound, Link { earlier: NONE, candidate: NONE });
        sweep
    }

    pub fn bytes(&self) -> usize {
        self.held * (8 * self.key_words + size_of::<i128>() + size_of::<Link>()) + self.trail.len() * size_of::<Link>()
    }

    /// Searches until `steps` reaches `until`, and puts any better layout in `best`. At the end of the course it gives
    /// a scaled bound on every layout that beats `best`.
    pub fn advance(&mut self, until: u64, best: &mut Layout) -> Option<i128> {
        let mut child = vec![0; self.key_words];
        let cutoff = self.grain.cutoff(best.loss);
        while self.steps < until {
            if self.expanded < self.present.count() {
                let present = std::mem::take(&mut self.present);
                while self.expanded < present.count() && self.steps < until {
                    self.expand(&present, cutoff, &mut child);
                    self.expanded += 1;
                }
                self.present = present;
            } else if !self.open_next_station() {
                self.collect(best);
                return Some(self.least_dropped);
            }
        }
        None
    }

    fn open_next_station(&mut self) -> bool {
        let end = self.course.stations.len();
        self.held -= self.present.count();
        self.station = (self.station..end).find(|&at| self.waiting[at].count() > 0).unwrap_or(end);
        if self.station == end {
            return false;
        }
        self.thin(self.station);
        self.present = std::mem::take(&mut self.waiting[self.station]);
        self.expanded = 0;
        if let Station::Demand(demand) = self.course.stations[self.station] {
            self.moves = self.problem.servers.get(demand).iter().map(|&server| self.choosing(server)).collect();
            if self.problem.quota.is_some() {
                let giving_up = self.giving_up(demand);
                self.moves.push(giving_up);
            }
            self.moves.sort_by_key(|option| option.rise);
        }
        true
    }

    fn thin(&mut self, station: usize) {
        let states = &mut self.waiting[station];
        self.steps += states.count() as u64 * (25 + 2 * self.key_words as u64);
        self.held -= states.count();
        states.thin(self.width, self.key_words);
        self.held += states.count();
        self.least_dropped = self.least_dropped.min(states.dropped.unwrap_or(i128::MAX));
    }

    fn blank_move(&self, candidate: u32, rise: i128) -> Move {
        Move { candidate, rise, mask: vec![0; self.course.words], tallies: Vec::new(), site_bit: None }
    }

    fn choosing(&mut self, candidate: u32) -> Move {
        let problem = self.problem;
        let mut option = self.blank_move(candidate, self.prices.charge(problem, candidate));
        for &demand in problem.serves.get(candidate) {
            let stations = self.course.of_demand(problem, demand, self.station);
            if stations.is_empty() {
                continue;
            }
            let price = self.prices.demands[demand as usize];
            let last_bit = self.course.bits[stations.end - 1];
            self.bit_prices[last_bit as usize] = price;
            option.rise -= price;
            if stations.len() == 1 { toggle(&mut option.mask, last_bit) } else { option.tallies.push(stations) }
        }
        let site = problem.sites[candidate as usize] as usize;
        option.site_bit = self.course.bits.get(self.course.of_site[site] as usize).copied();
        option.rise += self.prices.profits[site];
        self.steps += 60 + 4 * problem.serves.get(candidate).len() as u64;
        option
    }

    fn giving_up(&mut self, demand: u32) -> Move {
        let mut option = self.blank_move(NONE, SCALE);
        for &sibling in self.problem.siblings(demand) {
            let price = self.prices.demands[sibling as usize];
            for station in self.course.of_demand(self.problem, sibling, self.station) {
                toggle(&mut option.mask, self.course.bits[station]);
                self.bit_prices[self.course.bits[station] as usize] = price;
                option.rise -= price;
            }
        }
        option
    }

    fn expand(&mut self, present: &States, cutoff: i128, child: &mut [u64]) {
        let (key, bound) = (present.key(self.expanded, self.key_words), present.bounds[self.expanded]);
        let link = present.links[self.expanded];
        let quota_is_used = self.problem.quota.as_ref().is_some_and(|quota| key[self.course.words] >= quota.pieces);
        let mut earlier = if link.candidate == NONE { Some(link.earlier) } else { None };
        self.steps += 10;
        for index in 0..self.moves.len() {
            let option = &self.moves[index];
            if bound + option.rise > cutoff {
                break;
            }
            self.steps += 2;
            if (quota_is_used && option.candidate != NONE) || option.site_bit.is_some_and(|bit| is_set(key, bit)) {
                continue;
            }
            let candidate = option.candidate;
            self.steps += 10 + 2 * self.key_words as u64 + 4 * option.tallies.len() as u64;
            let Some(bound) = self.apply(option, key, bound, cutoff, child) else { continue };
            let (station, bound) = self.walk_on(child, bound);
            self.steps += 15 + 2 * (station - self.station) as u64;
            let states = &mut self.waiting[station];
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
                self.thin(station);
            }
        }
    }

    /// Writes the state after the move to `child` and gives its bound, unless that is above `cutoff`.
    fn apply(&self, option: &Move, key: &[u64], bound: i128, cutoff: i128, child: &mut [u64]) -> Option<i128> {
        let mut bound = bound + option.rise;
        for (word, ((&mask, &key), child)) in option.mask.iter().zip(key).zip(&mut *child).enumerate() {
            let mut wasted = mask & key;
            while wasted != 0 {
                bound += self.bit_prices[64 * word + wasted.trailing_zeros() as usize];
                wasted &= wasted - 1;
            }
            if bound > cutoff {
                return None;
            }
            *child = key | mask;
        }
        for stations in &option.tallies {
            let bits = &self.course.bits[stations.clone()];
            match bits.iter().find(|&&bit| !is_set(key, bit)) {
                Some(&bit) => toggle(child, bit),
                None => bound += self.bit_prices[bits[bits.len() - 1] as usize],
            }
        }
        if let Some(bit) = option.site_bit {
            toggle(child, bit);
        }
        if let Some(pieces) = child.get_mut(self.course.words) {
            *pieces = key[self.course.words] + u64::from(option.candidate != NONE);
        }
        Some(bound)
    }

    /// Goes on to the next unmet demand, freeing the bits on the way. A site left empty forfeits its profit.
    fn walk_on(&self, key: &mut [u64], mut bound: i128) -> (usize, i128) {
        for (at, &bit) in self.course.bits.iter().enumerate().skip(self.station) {
            match self.course.stations[at] {
                _ if is_set(key, bit) => toggle(key, bit),
                Station::Site(site) => bound += self.prices.profits[site as usize],
                Station::Demand(_) => return (at, bound),
            }
        }
        (self.course.stations.len(), bound)
    }

    fn collect(&mut self, best: &mut Layout) {
        let end = self.course.stations.len();
        self.thin(end);
        for &last in &self.waiting[end].links {
            let links = std::iter::successors(Some(last), |link| self.trail.get(link.earlier as usize).copied());
            let layout = self.problem.trimmed(links.map(|link| link.candidate).filter(|&c| c != NONE).collect());
            if layout.loss < best.loss {
                *best = layout;
            }
        }
    }
}
