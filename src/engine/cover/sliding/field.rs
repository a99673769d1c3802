//! A layout and the weighted demands under it. Reaches are runs of demands, cast on first use and then kept.

use std::ops::Range;

use crate::engine::cover::buckets::{Buckets, Place};
use crate::engine::cover::model::{Catalogue, Run};
use crate::engine::grid::Budget;
use crate::engine::solve::{IndexSet, Loss, NONE};

/// The kept reaches are forgotten once they hold this many runs.
const MAX_RUNS: usize = 12_000_000;

#[derive(Clone, Copy)]
struct Demand {
    /// How many pieces serve it beyond its need. This is negative while it is unmet.
    spare: i32,
    weight: i32,
}

pub struct Field<'a> {
    catalogue: Catalogue<'a>,
    /// For each entry, where its reach lies in `runs`. It starts at `NONE` if the entry has not been cast.
    reaches: Vec<Run>,
    runs: Vec<Run>,
    demands: Vec<Demand>,
    pub unmet: IndexSet,
    /// The demands whose weight is above 1.
    heavy: Vec<u32>,
    pub pieces: IndexSet,
    pub cost: Loss,
    by_corner: Buckets,
    pub work: u64,
}

fn span(run: &Run) -> Range<usize> {
    run.start as usize..run.end as usize
}

/// Visits the parts of the runs `kept` that lie outside the runs `cut`.
#[inline]
fn difference(kept: &[Run], cut: &[Run], mut visit: impl FnMut(Range<usize>)) {
    let mut next = 0;
    for run in kept {
        let mut start = run.start;
        while let Some(hole) = cut.get(next).filter(|hole| hole.start < run.end) {
            if hole.start > start {
                visit(span(&(start..hole.start)));
            }
            start = start.max(hole.end);
            if hole.end > run.end {
                break;
            }
            next += 1;
        }
        if start < run.end {
            visit(span(&(start..run.end)));
        }
    }
}

impl<'a> Field<'a> {
    pub fn new(catalogue: Catalogue<'a>) -> Self {
        let (needs, ground) = (
            &catalogue.demands.needs,
            catalogue
                .demands
                .bounds
                .hull(catalogue.sites.corners.bounds),
        );
        let mut unmet = IndexSet::new(needs.len());
        (0..needs.len() as u32).for_each(|demand| unmet.insert(demand));
        let sides = catalogue.job.extent().map_or([i128::MAX; 3], |all| {
            std::array::from_fn(|axis| all.end[axis] - all.low[axis])
        });
        Self {
            catalogue,
            reaches: vec![NONE..NONE; catalogue.count() as usize],
            runs: Vec::new(),
            demands: needs
                .iter()
                .map(|&need| Demand {
                    spare: -(need as i32),
                    weight: 1,
                })
                .collect(),
            unmet,
            heavy: Vec::new(),
            pieces: IndexSet::new(catalogue.count() as usize),
            cost: 0,
            by_corner: Buckets::new(
                sides,
                std::array::from_fn(|axis| ground.length(axis).into()),
            ),
            work: 0,
        }
    }

    /// Forgets the kept reaches if they have grown too large.
    pub fn tidy(&mut self) {
        if self.runs.len() > MAX_RUNS {
            self.runs.clear();
            self.reaches.fill(NONE..NONE);
        }
    }

    fn reach(&mut self, entry: u32) -> Range<usize> {
        if self.reaches[entry as usize].start == NONE {
            let (budget, mut served, start) = (
                Budget::new(None, &|| ()),
                Vec::new(),
                self.runs.len() as u32,
            );
            // Only a lack of memory can fail without a limit, and an entry that then serves nothing is never chosen.
            if self.catalogue.served(entry, &budget, &mut served).is_ok() {
                self.runs.append(&mut served);
            }
            self.reaches[entry as usize] = start..self.runs.len() as u32;
            // Casts that come one at a time miss the caches, and take about twice what the engine charges.
            self.work += 200 + 2 * budget.spent();
        }
        span(&self.reaches[entry as usize])
    }

    pub fn serves(&mut self, entry: u32, demand: u32) -> bool {
        let reach = self.reach(entry);
        let runs = &self.runs[reach];
        runs.get(runs.partition_point(|run| run.end <= demand))
            .is_some_and(|run| run.start <= demand)
    }

    /// The weight of the demands in an entry's reach that have no more than `spare` pieces to spare.
    fn weight_within(&mut self, entry: u32, spare: i32) -> i64 {
        let (reach, mut sum) = (self.reach(entry), 0);
        for run in &self.runs[reach] {
            sum += weight(&self.demands[span(run)], spare);
            self.work += 4 + run.len() as u64 / 2;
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
        let (from, to, mut worth, mut cells) = (&self.runs[from], &self.runs[to], 0, 0);
        for (kept, cut, spare, sign) in [(to, from, -1, 1), (from, to, 0, -1)] {
            difference(kept, cut, |rim| {
                cells += rim.len();
                worth += sign * weight(&self.demands[rim], spare);
            });
        }
        self.work += 30 + (3 * (from.len() + to.len()) + cells / 2) as u64;
        worth
    }

    /// Counts a piece in or out on the runs of `kept` that lie outside `cut`.
    fn count(&mut self, kept: Range<usize>, cut: Range<usize>, change: i32) {
        difference(&self.runs[kept], &self.runs[cut], |rim| {
            self.work += 6 + 2 * rim.len() as u64;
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

    fn corner(&self, entry: u32) -> Place {
        self.catalogue.addition(entry).cell.map(i64::from)
    }

    fn enlist(&mut self, entry: u32) {
        self.pieces.insert(entry);
        self.by_corner.insert(self.corner(entry), entry);
        self.cost += Loss::from(self.catalogue.cost(entry));
    }

    fn delist(&mut self, piece: u32) {
        self.pieces.remove(piece);
        self.by_corner.remove(self.corner(piece), piece);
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
        self.work += 100;
    }

    /// Visits the pieces whose reach could hold this place, and some further off.
    pub fn pieces_near(&mut self, place: Place, visit: impl FnMut(u32)) {
        self.work += self.by_corner.near(place, visit);
    }

    /// Whether an entry would overlap no piece but `leaving`.
    pub fn has_room(&mut self, entry: u32, leaving: u32) -> bool {
        let (catalogue, mut has_room) = (self.catalogue, true);
        let footprint = catalogue.footprint(entry);
        self.pieces_near(self.corner(entry), |piece| {
            has_room &= piece == leaving || catalogue.footprint(piece).meet(footprint).is_empty()
        });
        has_room
    }

    pub fn raise_unmet(&mut self) {
        for &demand in self.unmet.members() {
            let weight = &mut self.demands[demand as usize].weight;
            self.heavy.extend((*weight == 1).then_some(demand));
            *weight = weight.saturating_add(1);
        }
        self.work += 2 * self.unmet.members().len() as u64;
    }

    pub fn decay(&mut self) {
        self.work += 3 * self.heavy.len() as u64;
        self.heavy.retain(|&demand| {
            let weight = &mut self.demands[demand as usize].weight;
            *weight -= (*weight + 2) / 4;
            *weight > 1
        });
    }
}

#[inline]
fn weight(demands: &[Demand], spare: i32) -> i64 {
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
