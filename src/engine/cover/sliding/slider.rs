//! One worker of the sliding search.
//!
//! For the least cost, it drops a piece whenever every demand is met, and slides the others towards the hole. Demands
//! that stay unmet grow heavier, so the hole wanders until it closes. Under a quota it anneals.

use super::field::Field;
use crate::engine::cover::model::{Catalogue, Goal};
use crate::engine::grid::geometry::Extent;
use crate::engine::grid::{Budget, Cell};
use crate::engine::solve::{Layout, Loss, NONE, Racer, accepts, draw};

/// What the first layout may cost, and so may the trial of the lattices.
const GREEDY_WORK: u64 = 500_000_000;
const MAX_GREEDY_TRIES: u64 = 64;
const NEAREST_PIECES: usize = 3;
/// How many pieces are weighed when one must go.
const DROP_SAMPLE: usize = 128;
/// How many steps each of the nearest pieces tries.
const STEPS_TRIED: u32 = 3;
/// After so many raises of the weights, they decay, and a piece may leap.
const RAISES_PER_DECAY: u64 = 1000;
const RAISES_PER_LEAP: u64 = 200;

pub struct Setting<'a> {
    pub catalogue: Catalogue<'a>,
    /// For each demand, some entry that serves it, or `NONE`.
    pub witnesses: &'a [u32],
    pub starts: &'a [Vec<u32>],
    /// About what it costs to try one more entry for each piece of a layout.
    pub work_per_try: u64,
}

pub struct Slider<'a> {
    setting: &'a Setting<'a>,
    catalogue: Catalogue<'a>,
    field: Field<'a>,
    random: fastrand::Rng,
    /// For each choice, twice the offset from its corner to the middle of its reach.
    middles: Vec<[i64; 3]>,
    /// The steps from a site to its neighbours.
    steps: Vec<[i64; 3]>,
    tries: u64,
    best: Layout,
    moves: u64,
    raises: u64,
}

impl<'a> Slider<'a> {
    pub fn new(setting: &'a Setting<'a>, worker: u64, bound: Loss) -> Self {
        let (catalogue, corners) = (setting.catalogue, setting.catalogue.sites.corners.bounds);
        let middle = |Extent { low, end }| {
            std::array::from_fn(|axis| {
                Some(low[axis] + end[axis] - 1)
                    .filter(|twice: &i128| twice.abs() < 1 << 20)
                    .unwrap_or(0) as i64
            })
        };
        let steps = (0..27).map(|code| [code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1]);
        let is_possible = |step: &[i64; 3]| {
            *step != [0; 3] && (0..3).all(|axis| step[axis] == 0 || corners.length(axis) > 1)
        };
        let mut slider = Self {
            setting,
            catalogue,
            field: Field::new(catalogue),
            random: fastrand::Rng::with_seed(worker),
            middles: catalogue
                .job
                .choices
                .iter()
                .map(|choice| choice.extent().map_or([0; 3], middle))
                .collect(),
            steps: steps.filter(is_possible).collect(),
            tries: (GREEDY_WORK / 4 / setting.work_per_try.max(1)).clamp(2, MAX_GREEDY_TRIES),
            best: Layout {
                loss: Loss::MAX,
                chosen: Vec::new(),
            },
            moves: 0,
            raises: 0,
        };
        slider.start(worker, bound);
        slider
    }

    /// Begins with the best of some lattices, or with a greedy layout.
    fn start(&mut self, worker: u64, bound: Loss) {
        let mut starts: Vec<&[u32]> = self
            .setting
            .starts
            .iter()
            .skip(worker as usize)
            .step_by(2)
            .map(Vec::as_slice)
            .collect();
        starts.sort_by_cached_key(|_| self.random.u32(..));
        starts.insert(starts.len().min(1), &[]);
        for start in starts {
            self.lay_out(start);
            self.complete();
            self.record();
            if self.field.work > GREEDY_WORK || self.best.loss <= bound {
                break;
            }
        }
        if self.best.loss < Loss::MAX {
            self.lay_out(&self.best.chosen.clone());
        }
    }

    fn quota(&self) -> Option<usize> {
        if let Goal::Most(pieces) = self.catalogue.job.goal {
            Some(usize::try_from(pieces).unwrap_or(usize::MAX))
        } else {
            None
        }
    }

    fn lay_out(&mut self, entries: &[u32]) {
        while let Some(&piece) = self.field.pieces.members().last() {
            self.field.remove(piece);
        }
        for &entry in entries {
            self.field.tidy();
            if self.field.has_room(entry, NONE) {
                self.field.add(entry);
            }
        }
        if let Some(quota) = self.quota() {
            let mut pieces = self.field.pieces.members().to_vec();
            pieces.sort_by_cached_key(|&piece| -self.field.burden(piece));
            pieces
                .into_iter()
                .skip(quota)
                .for_each(|piece| self.field.remove(piece));
        }
    }

    /// Adds pieces greedily: for each unmet demand in reading order, or under a quota wherever they do most.
    fn complete(&mut self) {
        let Some(quota) = self.quota() else {
            for demand in 0..self.setting.witnesses.len() as u32 {
                while self.field.unmet.contains(demand) {
                    let Some(entry) = self.best_for(demand, self.tries, true) else {
                        return;
                    };
                    self.field.add(entry);
                }
            }
            return;
        };
        let mut failures = 0;
        while self.field.pieces.members().len() < quota && failures < MAX_GREEDY_TRIES {
            let mut best = (0, NONE);
            for _ in 0..self.tries.div_ceil(8) {
                let Some(demand) = self.field.unmet.draw(&mut self.random) else {
                    return;
                };
                best = self
                    .best_for(demand, 8, false)
                    .map_or(best, |entry| best.max((self.field.gain(entry), entry)));
            }
            failures = if best.1 == NONE { failures + 1 } else { 0 };
            if best.1 != NONE {
                self.field.add(best.1);
            }
        }
    }

    /// A good entry for a demand: the best of some that are drawn, moved uphill. If it `must_serve` the demand and none
    /// of them does, every site is tried.
    fn best_for(&mut self, demand: u32, tries: u64, must_serve: bool) -> Option<u32> {
        self.field.tidy();
        let (catalogue, budget, mut runs) = (self.catalogue, Budget::new(None, &|| ()), Vec::new());
        catalogue.sites_around(demand, &budget, &mut runs).ok()?;
        let ends: Vec<u32> = runs
            .iter()
            .scan(0, |sum, run| {
                Some(*sum + run.len() as u32).inspect(|&end| *sum = end)
            })
            .collect();
        self.field.work += budget.spent();
        let mut best = (0.0, NONE);
        let mut consider = |this: &mut Self, entry: u32| {
            let is_usable = entry != NONE
                && catalogue.fits(entry)
                && (!must_serve || this.field.serves(entry, demand));
            let price = if must_serve && is_usable {
                catalogue.cost(entry) as f64
            } else {
                1.0
            };
            let worth = if is_usable {
                this.field.gain(entry) as f64 / price
            } else {
                0.0
            };
            if worth > best.0 && this.field.has_room(entry, NONE) {
                best = (worth, entry);
            }
            best.1
        };
        let mut found = consider(self, self.setting.witnesses[demand as usize]);
        for _ in 0..if ends.is_empty() { 0 } else { tries } {
            let at = self.random.u32(..ends[ends.len() - 1]);
            let run = ends.partition_point(|&end| end <= at);
            let entry = (runs[run].end - (ends[run] - at)) * catalogue.choices()
                + self.random.u32(..catalogue.choices());
            found = consider(self, entry);
        }
        let mut every = runs
            .into_iter()
            .flatten()
            .flat_map(|site| catalogue.on_site(site));
        while found == NONE && must_serve {
            self.field.tidy();
            found = consider(self, every.next()?);
        }
        let mut failures = 0;
        while found != NONE && failures < tries.min(2 * self.steps.len() as u64) {
            // A step that paid is taken again, for as long as it goes on paying.
            let step = self.steps[self.random.u32(..self.steps.len() as u32) as usize];
            failures += 1;
            while let Some(next) = self
                .moved(found, step)
                .filter(|&next| consider(self, next) == next)
            {
                (found, failures) = (next, failures.min(tries / 2));
            }
        }
        (found != NONE).then_some(found)
    }

    fn moved(&self, entry: u32, step: [i64; 3]) -> Option<u32> {
        let addition = self.catalogue.addition(entry);
        self.catalogue
            .entry_beside(addition.cell, step, addition.choice)
    }

    fn record(&mut self) {
        if self.quota().is_none() && self.field.unmet.members().is_empty() {
            for piece in self.field.pieces.members().to_vec() {
                if self.moves == 0 && self.field.burden(piece) == 0 {
                    self.field.remove(piece);
                }
            }
        }
        let loss = match (self.quota(), self.field.unmet.members().len()) {
            (Some(_), missed) => missed as Loss,
            (None, 0) => self.field.cost,
            (None, _) => Loss::MAX,
        };
        if loss < self.best.loss {
            self.best = Layout {
                loss,
                chosen: self.field.pieces.members().to_vec(),
            };
            self.field.work += self.best.chosen.len() as u64;
        }
    }

    /// Of some pieces other than `spared`, the one that does least for its cost, with its burden for that cost.
    fn most_dispensable(&mut self, spared: u32) -> Option<(f64, u32)> {
        let count = self.field.pieces.members().len();
        let first = self.random.u32(..count.max(1) as u32) as usize;
        let mut least: Option<(f64, u32)> = None;
        for at in first..first + count.min(DROP_SAMPLE) {
            let piece = self.field.pieces.members()[at % count];
            let burden = self.field.burden(piece) as f64 / self.catalogue.cost(piece) as f64;
            if piece != spared && least.is_none_or(|least| burden < least.0) {
                least = Some((burden, piece));
            }
        }
        least
    }

    /// Twice the offset from the middle of a piece's reach to a cell.
    fn offset(catalogue: Catalogue, middles: &[[i64; 3]], piece: u32, cell: Cell) -> [i64; 3] {
        let addition = catalogue.addition(piece);
        std::array::from_fn(|axis| {
            2 * (i64::from(cell[axis]) - i64::from(addition.cell[axis]))
                - middles[addition.choice][axis]
        })
    }

    /// The best slide towards a cell by one of the pieces nearest to it, as its worth, the piece and its new entry.
    fn best_slide(&mut self, cell: Cell) -> Option<(i64, u32, u32)> {
        let (catalogue, mut nearest) = (self.catalogue, [(f64::MAX, NONE); NEAREST_PIECES + 1]);
        self.field.pieces_near(cell.map(i64::from), |piece| {
            let distance = Self::offset(catalogue, &self.middles, piece, cell)
                .iter()
                .map(|&part| part as f64 * part as f64)
                .sum();
            let place = nearest[..NEAREST_PIECES].partition_point(|near| near.0 <= distance);
            nearest[place..].rotate_right(1);
            nearest[place] = (distance, piece);
        });
        let mut best: Option<(i64, u32, u32)> = None;
        for (_, piece) in nearest
            .into_iter()
            .take(NEAREST_PIECES)
            .filter(|near| near.1 != NONE)
        {
            let (offset, mut tried) = (Self::offset(catalogue, &self.middles, piece, cell), 0);
            let first = self.random.u32(..self.steps.len().max(1) as u32) as usize;
            // A stride that shares no factor with 2, 8 or 26 visits each step once.
            for turn in 0..self.steps.len() {
                let step = self.steps[(first + 5 * turn) % self.steps.len()];
                let is_nearer = (0..3).map(|axis| step[axis] * offset[axis]).sum::<i64>() > 0;
                let Some(entry) = is_nearer.then(|| self.moved(piece, step)).flatten() else {
                    continue;
                };
                let worth = self.field.slide_worth(piece, entry);
                self.field.work += 40;
                if best.is_none_or(|best| worth > best.0) {
                    best = Some((worth, piece, entry));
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
        if self.field.unmet.members().is_empty() {
            self.record();
        }
        while self.field.cost >= self.best.loss {
            let Some((_, piece)) = self.most_dispensable(NONE) else {
                return;
            };
            self.field.remove(piece);
        }
        let Some(demand) = self.field.unmet.draw(&mut self.random) else {
            return;
        };
        let slide = self.best_slide(self.catalogue.demands.area(demand).low);
        let slide =
            slide.filter(|&(worth, piece, entry)| worth >= 0 && self.field.has_room(entry, piece));
        if let Some((_, piece, entry)) = slide {
            self.field.slide(piece, entry);
        }
        if slide.is_none_or(|(worth, ..)| worth == 0) {
            self.field.raise_unmet();
            self.raises += 1;
            if self.raises.is_multiple_of(RAISES_PER_DECAY) {
                self.field.decay();
            }
            if self.raises.is_multiple_of(RAISES_PER_LEAP) && self.field.unmet.contains(demand) {
                self.leap(demand);
            }
        }
    }

    /// Brings a piece from anywhere to a demand, if that gains weight. Nothing slides into a closed room.
    fn leap(&mut self, demand: u32) {
        let Some(entry) = self.best_for(demand, 2, true) else {
            return;
        };
        let (gain, cost) = (
            self.field.gain(entry) as f64 / self.catalogue.cost(entry) as f64,
            self.catalogue.cost(entry),
        );
        self.field.add(entry);
        if self.field.cost >= self.best.loss {
            let lighter = self
                .most_dispensable(entry)
                .filter(|&(burden, _)| burden < gain);
            let is_enough =
                |&(_, piece): &(f64, u32)| self.catalogue.cost(piece) >= cost || self.random.bool();
            self.field
                .remove(lighter.filter(is_enough).map_or(entry, |(_, piece)| piece));
        }
    }

    fn step_under_quota(&mut self) {
        let Some(piece) = draw(self.field.pieces.members(), &mut self.random) else {
            return self.complete();
        };
        let entry = match self
            .field
            .unmet
            .draw(&mut self.random)
            .filter(|_| self.moves.is_multiple_of(256))
        {
            Some(demand) => self.best_for(demand, 4, false),
            None if self.steps.is_empty() => None,
            None => {
                let step = self.steps[self.random.u32(..self.steps.len() as u32) as usize];
                self.moved(piece, step)
            }
        };
        let Some(entry) = entry else { return };
        // Each cooling is twice as long as the last.
        let cooled = self.moves as f64 / (1_u64 << self.moves.ilog2()) as f64 - 1.0;
        let worth = self.field.slide_worth(piece, entry);
        if (worth >= 0 || accepts(-worth as f64, 2.2 - 2.0 * cooled, &mut self.random))
            && self.field.has_room(entry, piece)
        {
            self.field.slide(piece, entry);
            self.record();
        }
    }
}

impl Racer for Slider<'_> {
    fn advance(&mut self, until: u64, bound: Loss) {
        while self.field.work < until && self.best.loss > bound {
            self.field.tidy();
            (self.moves, self.field.work) = (self.moves + 1, self.field.work + 50);
            if self.quota().is_some() {
                self.step_under_quota()
            } else {
                self.step_towards_cover()
            }
        }
    }

    fn work(&self) -> u64 {
        self.field.work
    }

    fn best(&self) -> &Layout {
        &self.best
    }
}
