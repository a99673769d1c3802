//! A layout of the sliding search, and how well it meets each weighted demand.
//!
//! An entry's *reach* is the runs of demands that it serves. It is cast on first use, and cached.

use std::ops::Range;

use crate::engine::cover::buckets::Buckets;
use crate::engine::cover::model::{Catalogue, Run, indices};
use crate::engine::cover::{Coords, costs};
use crate::engine::grid::Budget;
use crate::engine::solve::{IndexSet, Loss, NONE, cache_miss};

/// The cache of reaches is cleared once it holds this many runs.
const MAX_RUNS: usize = 12_000_000;

#[derive(Clone, Copy)]
struct WeightedDemand {
    /// How many pieces serve the demand beyond its need. This is negative while it is unmet.
    spare: i32,
    weight: i32,
}

pub struct Coverage<'a> {
    catalogue: Catalogue<'a>,
    /// Where each entry's reach lies in `runs`, or `NONE..NONE` if the entry has not been cast.
    reaches: Vec<Run>,
    runs: Vec<Run>,
    demands: Vec<WeightedDemand>,
    pub unmet: IndexSet,
    /// The demands whose weight is above 1.
    heavy: Vec<u32>,
    pub pieces: IndexSet,
    pub cost: Loss,
    by_corner: Buckets,
    /// The price of a cache miss.
    miss_work: u64,
    pub work: u64,
}

/// Visits the parts of the runs `kept` that lie outside the runs `cut`.
#[inline]
fn difference(kept: &[Run], cut: &[Run], mut visit: impl FnMut(Range<usize>)) {
    let mut next = 0;
    for run in kept {
        let mut start = run.start;
        while let Some(hole) = cut.get(next).filter(|hole| hole.start < run.end) {
            if hole.start > start {
                visit(indices(&(start..hole.start)));
            }
            start = start.max(hole.end);
            if hole.end > run.end {
                break;
            }
            next += 1;
        }
        if start < run.end {
            visit(indices(&(start..run.end)));
        }
    }
}

impl<'a> Coverage<'a> {
    pub fn new(catalogue: Catalogue<'a>) -> Self {
        let needs = &catalogue.demands.needs;
        let ground = catalogue
            .demands
            .bounds
            .hull(catalogue.sites.corners.bounds);
        let sides = catalogue.job.extent().map_or([i128::MAX; 3], |all| {
            std::array::from_fn(|axis| all.end[axis] - all.low[axis])
        });
        Self {
            catalogue,
            reaches: vec![NONE..NONE; catalogue.count() as usize],
            runs: Vec::new(),
            demands: needs
                .iter()
                .map(|&need| WeightedDemand {
                    spare: -(need as i32),
                    weight: 1,
                })
                .collect(),
            unmet: IndexSet::full(needs.len()),
            heavy: Vec::new(),
            pieces: IndexSet::new(catalogue.count() as usize),
            cost: 0,
            by_corner: Buckets::new(
                sides,
                std::array::from_fn(|axis| ground.length(axis).into()),
            ),
            miss_work: cache_miss(2 * (u64::from(catalogue.count()) + needs.len() as u64)),
            work: 0,
        }
    }

    /// Clears the cache of reaches if it has grown too large.
    pub fn limit_cache(&mut self) {
        if self.runs.len() > MAX_RUNS {
            self.runs.clear();
            self.reaches.fill(NONE..NONE);
        }
    }

    fn reach(&mut self, entry: u32) -> Range<usize> {
        if self.reaches[entry as usize].start == NONE {
            let budget = Budget::new(None, &|| ());
            let start = self.runs.len() as u32;
            let mut served = Vec::new();
            // This can fail only for lack of memory. The entry then serves nothing, and is not
            // chosen.
            if self.catalogue.served(entry, &budget, &mut served).is_ok() {
                self.runs.append(&mut served);
            }
            self.reaches[entry as usize] = start..self.runs.len() as u32;
            self.work += costs::LONE_CAST.of(budget.spent() as usize);
        }
        let reach = indices(&self.reaches[entry as usize]);
        self.work += costs::REACH_MISSES.of(reach.len()) * self.miss_work;
        reach
    }

    pub fn serves(&mut self, entry: u32, demand: u32) -> bool {
        let reach = self.reach(entry);
        let runs = &self.runs[reach];
        runs.get(runs.partition_point(|run| run.end <= demand))
            .is_some_and(|run| run.start <= demand)
    }

    /// The weight of the demands in an entry's reach that have no more than `spare` pieces to
    /// spare.
    fn weight_within(&mut self, entry: u32, spare: i32) -> i64 {
        let reach = self.reach(entry);
        let mut sum = 0;
        for run in &self.runs[reach] {
            sum += weight(&self.demands[indices(run)], spare);
            self.work += costs::RUN_WEIGHT.of(run.len());
        }
        sum
    }

    /// The weight of the unmet demands that an entry would serve.
    pub fn gain(&mut self, entry: u32) -> i64 {
        self.weight_within(entry, -1)
    }

    /// The weight of the demands that cannot spare this piece.
    pub fn burden(&mut self, piece: u32) -> i64 {
        self.weight_within(piece, 0)
    }

    /// The weight that moving a piece would gain, less what it would lose.
    pub fn slide_worth(&mut self, piece: u32, entry: u32) -> i64 {
        let (from, to) = (self.reach(piece), self.reach(entry));
        let (from, to) = (&self.runs[from], &self.runs[to]);
        let mut worth = 0;
        let mut rim_size = 0;
        difference(to, from, |gained| {
            rim_size += gained.len();
            worth += weight(&self.demands[gained], -1);
        });
        difference(from, to, |lost| {
            rim_size += lost.len();
            worth -= weight(&self.demands[lost], 0);
        });
        self.work += costs::REACH_DIFFERENCE.of(from.len() + to.len());
        self.work += costs::RIM_WEIGHT.of(rim_size);
        worth
    }

    /// Counts a piece in or out on the runs of `kept` that lie outside `cut`.
    fn count(&mut self, kept: Range<usize>, cut: Range<usize>, change: i32) {
        difference(&self.runs[kept], &self.runs[cut], |rim| {
            self.work += costs::RUN_UPDATE.of(rim.len());
            for demand in rim {
                let spare = &mut self.demands[demand].spare;
                *spare += change;
                match (*spare, change) {
                    (0, 1) => self.unmet.remove(demand as u32),
                    (-1, -1) => self.unmet.insert(demand as u32),
                    _ => {}
                }
            }
        });
    }

    fn enlist(&mut self, entry: u32) {
        self.pieces.insert(entry);
        self.by_corner.insert(self.catalogue.corner(entry), entry);
        self.cost += Loss::from(self.catalogue.cost(entry));
    }

    fn delist(&mut self, piece: u32) {
        self.pieces.remove(piece);
        self.by_corner.remove(self.catalogue.corner(piece), piece);
        self.cost -= Loss::from(self.catalogue.cost(piece));
    }

    pub fn add(&mut self, entry: u32) {
        let reach = self.reach(entry);
        self.count(reach, 0..0, 1);
        self.enlist(entry);
    }

    pub fn remove(&mut self, piece: u32) {
        let reach = self.reach(piece);
        self.count(reach, 0..0, -1);
        self.delist(piece);
    }

    pub fn slide(&mut self, piece: u32, entry: u32) {
        let (from, to) = (self.reach(piece), self.reach(entry));
        self.count(to.clone(), from.clone(), 1);
        self.count(from, to, -1);
        self.delist(piece);
        self.enlist(entry);
        self.work += costs::SLIDE;
    }

    /// Visits the pieces whose reach could hold this point, and some further off.
    pub fn pieces_near(&mut self, point: Coords, visit: impl FnMut(u32)) {
        self.work += self.by_corner.near(point, visit);
        self.work += costs::NEARBY_PIECES_MISSES * self.miss_work;
    }

    /// Whether an entry would overlap no piece but `leaving`.
    pub fn has_room(&mut self, entry: u32, leaving: u32) -> bool {
        let catalogue = self.catalogue;
        let mut has_room = true;
        let footprint = catalogue.footprint(entry);
        self.pieces_near(self.catalogue.corner(entry), |piece| {
            has_room &= piece == leaving || catalogue.footprint(piece).meet(footprint).is_empty()
        });
        has_room
    }

    pub fn raise_unmet(&mut self) {
        for &demand in self.unmet.members() {
            let weight = &mut self.demands[demand as usize].weight;
            if *weight == 1 {
                self.heavy.push(demand);
            }
            *weight = weight.saturating_add(1);
        }
        self.work += costs::WEIGHT_RAISE.of(self.unmet.members().len());
    }

    /// Lowers each raised weight by about a quarter.
    pub fn decay(&mut self) {
        self.work += costs::WEIGHT_DECAY.of(self.heavy.len());
        self.heavy.retain(|&demand| {
            let weight = &mut self.demands[demand as usize].weight;
            *weight -= (*weight + 2) / 4;
            *weight > 1
        });
    }
}

/// The total weight of the demands that have no more than `spare` pieces to spare.
#[inline]
fn weight(demands: &[WeightedDemand], spare: i32) -> i64 {
    demands
        .iter()
        .map(|demand| {
            if demand.spare <= spare {
                i64::from(demand.weight)
            } else {
                0
            }
        })
        .sum()
}
