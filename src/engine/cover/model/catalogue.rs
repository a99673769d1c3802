//! Numbers every piece that could be added. What a piece would serve is worked out on request.

use super::cell_list::Run;
use super::demands::Demands;
use super::job::{Addition, Job};
use super::sites::{Sites, corners_reaching};
use crate::engine::cover::Coords;
use crate::engine::grid::geometry::ONE_CELL;
use crate::engine::grid::{
    Area, Board, Budget, Budgeted, Cell, Cells, Figure, KindId, Shape, Task,
};

/// An *entry* is a choice on a site, which is a possible corner of a footprint. Entries are
/// numbered by site and then by choice, whether they fit or not.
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

    pub fn entry(&self, site: u32, choice: u32) -> u32 {
        site * self.choices() + choice
    }

    /// The entries that fit on a site.
    pub fn on_site(&self, site: u32) -> impl Iterator<Item = u32> {
        (self.entry(site, 0)..self.entry(site + 1, 0)).filter(|&entry| self.fits(entry))
    }

    #[inline]
    pub fn corner(&self, entry: u32) -> Coords {
        self.addition(entry).cell.map(i64::from)
    }

    pub fn kind(&self, entry: u32) -> KindId {
        self.job.choices[self.addition(entry).choice].design.kind
    }

    #[inline]
    pub fn addition(&self, entry: u32) -> Addition {
        Addition {
            cell: self.sites.corners.cells[(entry / self.choices()) as usize],
            choice: (entry % self.choices()) as usize,
        }
    }

    /// The entry of a choice whose corner lies at `offset` from a cell, if it fits there.
    pub fn entry_beside(&self, cell: Cell, offset: Coords, choice: usize) -> Option<u32> {
        let [layer, row, column] =
            std::array::from_fn(|axis| u32::try_from(i64::from(cell[axis]) + offset[axis]).ok());
        let site = self.sites.corners.number([layer?, row?, column?])?;
        let entry = self.entry(site, choice as u32);
        self.fits(entry).then_some(entry)
    }

    pub fn footprint(&self, entry: u32) -> Area {
        self.job.footprint(self.addition(entry))
    }

    pub fn cost(&self, entry: u32) -> u64 {
        self.job.choices[(entry % self.choices()) as usize].cost
    }

    /// How many cells of an entry's footprint lie outside the preferred region.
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

    /// Appends to `runs` every site that could serve a demand, and perhaps some that could not.
    pub fn sites_around(&self, demand: u32, budget: &Budget, runs: &mut Vec<Run>) -> Budgeted<()> {
        let corners = &self.sites.corners;
        let target = self.demands.area(demand);
        let mut cursor = 0;
        let mut visit =
            |area: Area| budget.spend(corners.runs_within(area, &mut cursor, runs), Task::Covering);
        // Spreading is symmetric, and in a cave it reaches far fewer sites than its box holds.
        if target.volume() == 1
            && let Some(shape) = self.common_spread()
        {
            let caster = self.board.caster(budget);
            return caster.cast(shape, target.low, corners.bounds, &mut visit);
        }
        visit(match self.job.extent() {
            Some(extent) => corners_reaching(target, extent).within(corners.bounds),
            None => corners.bounds,
        })
    }

    /// The longest shape, if every choice is a one-cell piece that only spreads from its own cell.
    fn common_spread(&self) -> Option<&Shape> {
        let mut longest: Option<(u64, &Shape)> = None;
        let mut are_lights = None;
        for design in self.job.choices.iter().map(|choice| &choice.design) {
            let Shape::Figure([0, 0, 0], Figure::Spread { steps, shines }) = design.shape else {
                return None;
            };
            // Light and `spread` pass through different cells, so neither holds the other.
            let is_mixed = *are_lights.get_or_insert(shines) != shines;
            if design.size != ONE_CELL || self.job.replaces_walls || is_mixed {
                return None;
            }
            if longest.is_none_or(|(most, _)| steps > most) {
                longest = Some((steps, &design.shape));
            }
        }
        longest.map(|(_, shape)| shape)
    }
}
