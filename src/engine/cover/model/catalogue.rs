//! Numbers every piece that could be added, and works out what one would do only when asked.

use super::cell_list::Run;
use super::demands::Demands;
use super::job::{Addition, Job};
use super::sites::Sites;
use crate::engine::grid::geometry::{Extent, ONE_CELL};
use crate::engine::grid::{Area, Board, Budget, Budgeted, Cell, Cells, Figure, Shape, Task};

/// An *entry* is a choice on a corner. Entries are numbered by corner and then by choice, whether they fit or not.
#[derive(Clone, Copy)]
pub struct Catalogue<'a> {
    pub board: &'a Board,
    pub job: &'a Job,
    pub demands: &'a Demands,
    pub sites: &'a Sites,
    pub preferred: Option<&'a Cells>,
}

impl Catalogue<'_> {
    pub fn choices(&self) -> u32 {
        self.job.choices.len() as u32
    }

    pub fn count(&self) -> u32 {
        self.sites.fits.len() as u32
    }

    pub fn fits(&self, entry: u32) -> bool {
        self.sites.fits[entry as usize]
    }

    /// The entries that fit on a corner, given by its number.
    pub fn on_site(&self, site: u32) -> impl Iterator<Item = u32> {
        (site * self.choices()..(site + 1) * self.choices()).filter(|&entry| self.fits(entry))
    }

    #[inline]
    pub fn addition(&self, entry: u32) -> Addition {
        Addition {
            cell: self.sites.corners.cells[(entry / self.choices()) as usize],
            choice: (entry % self.choices()) as usize,
        }
    }

    /// The entry of a choice whose corner lies so far from a cell, if it fits there.
    pub fn entry_beside(&self, cell: Cell, offset: [i64; 3], choice: usize) -> Option<u32> {
        let [layer, row, column] =
            std::array::from_fn(|axis| u32::try_from(i64::from(cell[axis]) + offset[axis]).ok());
        let entry =
            self.sites.corners.number([layer?, row?, column?])? * self.choices() + choice as u32;
        self.fits(entry).then_some(entry)
    }

    pub fn footprint(&self, entry: u32) -> Area {
        self.job.footprint(self.addition(entry))
    }

    pub fn cost(&self, entry: u32) -> u64 {
        self.job.choices[(entry % self.choices()) as usize].cost
    }

    /// How many cells of its footprint lie outside the preferred region.
    pub fn off_preferred(&self, entry: u32) -> u64 {
        self.preferred.map_or(0, |preferred| {
            self.footprint(entry)
                .cells()
                .filter(|&cell| !preferred.contains(cell))
                .count() as u64
        })
    }

    /// Puts in `runs` the demands that an entry serves.
    pub fn served(&self, entry: u32, budget: &Budget, runs: &mut Vec<Run>) -> Budgeted<()> {
        self.demands
            .served(self.board, self.job, self.addition(entry), budget, runs)
    }

    /// Puts in `runs` the numbers of corners, among which are all those of the entries that serve this demand.
    pub fn sites_around(&self, demand: u32, budget: &Budget, runs: &mut Vec<Run>) -> Budgeted<()> {
        let (corners, target, mut cursor) = (&self.sites.corners, self.demands.area(demand), 0);
        let mut visit =
            |area: Area| budget.spend(corners.runs_within(area, &mut cursor, runs), Task::Covering);
        // Spreading goes both ways alike, and in a cave it reaches far fewer sites than the box round it holds.
        if let Some(shape) = self.common_spread().filter(|_| target.volume() == 1) {
            return self
                .board
                .caster(budget)
                .cast(shape, target.low, corners.bounds, &mut visit);
        }
        visit(self.job.extent().map_or(corners.bounds, |extent| {
            let Extent { low, end } = target.extent();
            let low = std::array::from_fn(|axis| low[axis] - (extent.end[axis] - 1));
            Extent {
                low,
                end: std::array::from_fn(|axis| end[axis] - extent.low[axis]),
            }
            .within(corners.bounds)
        }))
    }

    /// The longest shape, if every choice is a piece of one cell that only spreads from where it stands.
    fn common_spread(&self) -> Option<&Shape> {
        // Light and `spread` pass different cells, so neither holds the other.
        let (mut longest, mut are_lights) = (None, None);
        for design in self.job.choices.iter().map(|choice| &choice.design) {
            let Shape::Figure([0, 0, 0], Figure::Spread { steps, shines }) = design.shape else {
                return None;
            };
            if design.size != ONE_CELL
                || self.job.replaces_walls
                || *are_lights.get_or_insert(shines) != shines
            {
                return None;
            }
            longest = longest
                .filter(|&(most, _)| most >= steps)
                .or(Some((steps, &design.shape)));
        }
        longest.map(|(_, shape)| shape)
    }
}
