//! One worker of the sliding search.
//!
//! To find the least cost, the worker drops a piece whenever every demand is met, and slides other
//! pieces towards the hole. Demands that stay unmet grow heavier, so the hole wanders until it
//! closes. Under a quota, the worker anneals instead.

use std::array::from_fn;

use super::SlidingJob;
use super::coverage::Coverage;
use crate::engine::cover::model::{Catalogue, Choice};
use crate::engine::cover::{Coords, costs};
use crate::engine::grid::{Area, Cell};
use crate::engine::solve::{Layout, LocalSearch, Loss, NONE, accepts};

/// The most sites that are drawn for one new piece.
pub const MAX_TRIES: u64 = 64;

/// The work that the first layout may take. No further start is tried after this much.
const GREEDY_WORK: u64 = 500_000_000;
/// This many of the pieces nearest to a hole try to slide towards it.
const NEAREST_PIECES: usize = 3;
/// Each of those pieces tries this many steps.
const STEPS_TRIED: u32 = 3;
/// This many pieces are compared when one must be dropped.
const DROP_SAMPLE: usize = 128;
/// The weights decay each time that they have been raised this often.
const RAISES_PER_DECAY: u64 = 1000;
/// A piece may leap to a hole each time that the weights have been raised this often.
const RAISES_PER_LEAP: u64 = 200;
/// Under a quota, one move in this many is a leap.
const MOVES_PER_LEAP: u64 = 256;
// Under a quota, temperatures are in targets.
const HOTTEST: f64 = 2.2;
const COOLING_RANGE: f64 = 2.0;

pub struct Slider<'a> {
    pub(super) job: &'a SlidingJob<'a>,
    pub(super) catalogue: Catalogue<'a>,
    pub(super) quota: Option<usize>,
    pub(super) coverage: Coverage<'a>,
    pub(super) random: fastrand::Rng,
    /// The steps from a site to its neighbours.
    pub(super) steps: Vec<Coords>,
    /// How many sites are drawn for each piece of a greedy layout.
    pub(super) tries: u64,
    /// The result of `doubled_middle` for each choice.
    middles: Vec<Coords>,
    best: Layout,
    moves: u64,
    raises: u64,
}

#[derive(Clone, Copy)]
struct Slide {
    piece: u32,
    to: u32,
    /// The weight gained, less the weight lost.
    worth: i64,
}

/// Twice the offset from a piece's corner to the middle of its reach, or 0 where that is far away.
fn doubled_middle(choice: &Choice) -> Coords {
    let Some(extent) = choice.extent() else {
        return [0; 3];
    };
    from_fn(|axis| {
        let doubled = extent.low[axis] + extent.end[axis] - 1;
        if doubled.abs() < 1 << 20 {
            doubled as i64
        } else {
            0
        }
    })
}

/// The steps to the 26 neighbours of a cell, less those along an axis on which `sites` is flat.
fn steps_within(sites: Area) -> Vec<Coords> {
    let is_possible = |step: &Coords| {
        *step != [0; 3] && (0..3).all(|axis| step[axis] == 0 || sites.length(axis) > 1)
    };
    let all = (0..27).map(|code| [code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1]);
    all.filter(is_possible).collect()
}

impl<'a> Slider<'a> {
    pub fn new(job: &'a SlidingJob<'a>, worker: u64, bound: Loss) -> Self {
        let catalogue = job.catalogue;
        let quota = catalogue.job.goal.quota();
        let mut slider = Self {
            job,
            catalogue,
            quota: quota.map(|pieces| usize::try_from(pieces).unwrap_or(usize::MAX)),
            coverage: Coverage::new(catalogue),
            random: fastrand::Rng::with_seed(worker),
            steps: steps_within(catalogue.sites.corners.bounds),
            tries: (GREEDY_WORK / 4 / job.work_per_try.max(1)).clamp(2, MAX_TRIES),
            middles: catalogue.job.choices.iter().map(doubled_middle).collect(),
            best: Layout::to_beat(Loss::MAX),
            moves: 0,
            raises: 0,
        };
        slider.try_starts(worker, bound);
        slider
    }

    /// Tries this worker's half of the starts and an empty start, and lays out the best result.
    fn try_starts(&mut self, worker: u64, bound: Loss) {
        let own_starts = self.job.starts.iter().skip(worker as usize).step_by(2);
        let mut starts: Vec<&[u32]> = own_starts.map(Vec::as_slice).collect();
        starts.sort_by_cached_key(|_| self.random.u32(..));
        starts.insert(starts.len().min(1), &[]);
        let mut best = Layout::to_beat(Loss::MAX);
        for start in starts {
            self.restart(start);
            if self.best.loss < best.loss {
                best = self.best.clone();
            }
            if self.coverage.work > GREEDY_WORK || best.loss <= bound {
                break;
            }
        }
        if best.loss < Loss::MAX {
            self.lay_out(&best.chosen);
        }
        self.best = best;
    }

    /// Replaces the layout with those of `entries` that have room and fit in the quota.
    fn lay_out(&mut self, entries: &[u32]) {
        while let Some(&piece) = self.coverage.pieces.members().last() {
            self.coverage.remove(piece);
        }
        for &entry in entries {
            self.coverage.limit_cache();
            if self.coverage.has_room(entry, NONE) {
                self.coverage.add(entry);
            }
        }
        if let Some(quota) = self.quota {
            let mut pieces = self.coverage.pieces.members().to_vec();
            pieces.sort_by_cached_key(|&piece| -self.coverage.burden(piece));
            for piece in pieces.into_iter().skip(quota) {
                self.coverage.remove(piece);
            }
        }
    }

    /// The entry one step from `entry`, if it fits there.
    pub(super) fn moved(&self, entry: u32, step: Coords) -> Option<u32> {
        let addition = self.catalogue.addition(entry);
        self.catalogue
            .entry_beside(addition.cell, step, addition.choice)
    }

    /// There must be at least one step.
    pub(super) fn random_step(&mut self) -> Coords {
        self.steps[self.random.u32(..self.steps.len() as u32) as usize]
    }

    fn is_complete(&self) -> bool {
        self.coverage.unmet.members().is_empty()
    }

    fn remove_idle_pieces(&mut self) {
        for piece in self.coverage.pieces.members().to_vec() {
            if self.coverage.burden(piece) == 0 {
                self.coverage.remove(piece);
            }
        }
    }

    fn record(&mut self) {
        let loss = match self.quota {
            Some(_) => self.coverage.unmet.members().len() as Loss,
            None if self.is_complete() => self.coverage.cost,
            None => return,
        };
        if loss < self.best.loss {
            let chosen = self.coverage.pieces.members().to_vec();
            self.coverage.work += chosen.len() as u64;
            self.best = Layout { loss, chosen };
        }
    }

    /// Among a sample of the pieces other than `spared`, finds the one with the least burden for
    /// its cost. Returns that ratio and the piece.
    fn most_dispensable(&mut self, spared: u32) -> Option<(f64, u32)> {
        let count = self.coverage.pieces.members().len();
        let first = self.random.u32(..count.max(1) as u32) as usize;
        let mut least: Option<(f64, u32)> = None;
        for at in first..first + count.min(DROP_SAMPLE) {
            let piece = self.coverage.pieces.members()[at % count];
            let ratio = self.coverage.burden(piece) as f64 / self.catalogue.cost(piece) as f64;
            if piece != spared && least.is_none_or(|(least_ratio, _)| ratio < least_ratio) {
                least = Some((ratio, piece));
            }
        }
        least
    }

    /// Twice the offset from the middle of a piece's reach to a cell.
    fn offset(catalogue: Catalogue, middles: &[Coords], piece: u32, cell: Cell) -> Coords {
        let corner = catalogue.corner(piece);
        let middle = middles[catalogue.addition(piece).choice];
        from_fn(|axis| 2 * (i64::from(cell[axis]) - corner[axis]) - middle[axis])
    }

    /// The pieces whose reach is centred nearest to a cell, the nearest first.
    fn nearest_pieces(&mut self, cell: Cell) -> impl Iterator<Item = u32> + use<> {
        // The last slot takes the piece that drops out.
        let mut nearest = [(f64::MAX, NONE); NEAREST_PIECES + 1];
        self.coverage.pieces_near(cell.map(i64::from), |piece| {
            let offset = Self::offset(self.catalogue, &self.middles, piece, cell);
            let distance = offset.iter().map(|&part| part as f64 * part as f64).sum();
            let place = nearest[..NEAREST_PIECES].partition_point(|&(other, _)| other <= distance);
            nearest[place..].rotate_right(1);
            nearest[place] = (distance, piece);
        });
        let pieces = nearest.into_iter().map(|(_, piece)| piece);
        pieces.take(NEAREST_PIECES).filter(|&piece| piece != NONE)
    }

    /// The best of some slides towards a cell, by the pieces nearest to it.
    fn best_slide(&mut self, cell: Cell) -> Option<Slide> {
        let mut best: Option<Slide> = None;
        for piece in self.nearest_pieces(cell) {
            let offset = Self::offset(self.catalogue, &self.middles, piece, cell);
            let first = self.random.u32(..self.steps.len().max(1) as u32) as usize;
            let mut tried = 0;
            for turn in 0..self.steps.len() {
                // There are 2, 8 or 26 steps, so a stride of 5 visits each step once.
                let step = self.steps[(first + 5 * turn) % self.steps.len()];
                let approach: i64 = (0..3).map(|axis| step[axis] * offset[axis]).sum();
                if approach <= 0 {
                    continue;
                }
                let Some(to) = self.moved(piece, step) else {
                    continue;
                };
                let worth = self.coverage.slide_worth(piece, to);
                self.coverage.work += costs::NEIGHBOUR_SITE;
                if best.is_none_or(|best| worth > best.worth) {
                    best = Some(Slide { piece, to, worth });
                }
                tried += 1;
                if tried == STEPS_TRIED {
                    break;
                }
            }
        }
        best
    }

    fn step_towards_cover(&mut self) {
        self.record();
        while self.coverage.cost >= self.best.loss {
            let Some((_, piece)) = self.most_dispensable(NONE) else {
                return;
            };
            self.coverage.remove(piece);
        }
        let Some(demand) = self.coverage.unmet.draw(&mut self.random) else {
            return;
        };
        if let Some(slide) = self.best_slide(self.catalogue.demands.area(demand).low)
            && slide.worth >= 0
            && self.coverage.has_room(slide.to, slide.piece)
        {
            self.coverage.slide(slide.piece, slide.to);
            if slide.worth > 0 {
                return;
            }
        }
        self.coverage.raise_unmet();
        self.raises += 1;
        if self.raises.is_multiple_of(RAISES_PER_DECAY) {
            self.coverage.decay();
        }
        if self.raises.is_multiple_of(RAISES_PER_LEAP) && self.coverage.unmet.contains(demand) {
            self.leap(demand);
        }
    }

    /// Brings a piece from anywhere to a demand, if that gains weight. Sliding alone would never
    /// get a piece into a closed room.
    fn leap(&mut self, demand: u32) {
        let Some(entry) = self.best_for(demand, 2, true) else {
            return;
        };
        let cost = self.catalogue.cost(entry);
        let gain_ratio = self.coverage.gain(entry) as f64 / cost as f64;
        self.coverage.add(entry);
        if self.coverage.cost < self.best.loss {
            return;
        }
        // A cheaper piece does not pay for the new one, so it goes only half the time.
        if let Some((burden_ratio, piece)) = self.most_dispensable(entry)
            && burden_ratio < gain_ratio
            && (self.catalogue.cost(piece) >= cost || self.random.bool())
        {
            self.coverage.remove(piece);
        } else {
            self.coverage.remove(entry);
        }
    }

    /// Where a piece tries to go under a quota: usually one step, and sometimes to an unmet demand.
    fn destination(&mut self, piece: u32) -> Option<u32> {
        if let Some(demand) = self.coverage.unmet.draw(&mut self.random)
            && self.moves.is_multiple_of(MOVES_PER_LEAP)
        {
            return self.best_for(demand, 4, false);
        }
        if self.steps.is_empty() {
            return None;
        }
        let step = self.random_step();
        self.moved(piece, step)
    }

    fn step_under_quota(&mut self) {
        let Some(piece) = self.coverage.pieces.draw(&mut self.random) else {
            return self.complete();
        };
        let Some(entry) = self.destination(piece) else {
            return;
        };
        // A cooling runs from one power of two to the next, so each is twice as long as the last.
        let cooled = self.moves as f64 / (1_u64 << self.moves.ilog2()) as f64 - 1.0;
        let temperature = HOTTEST - COOLING_RANGE * cooled;
        let worth = self.coverage.slide_worth(piece, entry);
        let is_accepted = worth >= 0 || accepts(-worth as f64, temperature, &mut self.random);
        if is_accepted && self.coverage.has_room(entry, piece) {
            self.coverage.slide(piece, entry);
            self.record();
        }
    }
}

impl LocalSearch for Slider<'_> {
    fn restart(&mut self, start: &[u32]) {
        self.lay_out(start);
        self.complete();
        if self.quota.is_none() && self.is_complete() {
            self.remove_idle_pieces();
        }
        self.best = Layout::to_beat(Loss::MAX);
        self.record();
    }

    fn step(&mut self) {
        self.coverage.limit_cache();
        self.coverage.work += costs::SLIDING_STEP;
        self.moves += 1;
        if self.quota.is_some() {
            self.step_under_quota()
        } else {
            self.step_towards_cover()
        }
    }

    fn work(&self) -> u64 {
        self.coverage.work
    }

    fn best_loss(&self) -> Loss {
        self.best.loss
    }

    fn best(&self) -> Layout {
        self.best.clone()
    }
}
