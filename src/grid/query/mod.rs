//! The questions that a board answers. Those about many cells go to the strategy that is estimated to cost least.

mod cache;
mod crossings;
mod paint;
mod probe;
mod reasons;
mod scan;

pub use reasons::Shortfall;

use crate::grid::board::{Blockers, Board, Piece};
use crate::grid::budget::{Budget, Budgeted, Task, WORK_LIMIT};
use crate::grid::cast::{Caster, Flood};
use crate::grid::geometry::{Area, Cell, ROW};
use crate::grid::region::{Among, NodeId, Painted, Region, RegionBounds, pruned};
use crate::grid::set::{Cells, Field};
use paint::{Painting, shortlist};
use scan::Scan;

impl Board {
    pub fn caster<'a>(&'a self, budget: &'a Budget<'a>) -> Caster<'a> {
        Caster { blockers: &self.blockers, budget }
    }

    pub fn count(&mut self, region: &Region, root: NodeId, budget: &Budget) -> Budgeted<u64> {
        let (region, root) = pruned(region, root, &self.pieces);
        match crossings::candidates(self, &region, root) {
            sets if sets.is_empty() => Scan::new(self, &region, root, self.area(), budget)?.count(),
            sets => crossings::count(self, &region, root, &sets, budget),
        }
    }

    pub fn cells(&mut self, region: &Region, root: NodeId, budget: &Budget) -> Budgeted<Cells> {
        self.cells_in(region, root, self.area(), budget)
    }

    pub fn cells_in(&mut self, region: &Region, root: NodeId, window: Area, budget: &Budget) -> Budgeted<Cells> {
        let (region, root) = pruned(region, root, &self.pieces);
        Scan::new(self, &region, root, window, budget)?.cells()
    }

    /// Up to `most` cells of a region, to show as examples. On a vast board only the top rows are searched.
    pub fn first_cells(&mut self, region: &Region, root: NodeId, most: usize, budget: &Budget) -> Budgeted<Vec<Cell>> {
        let bounds = RegionBounds::new(self, region, root).bounds();
        let mut rows = if bounds.volume() <= 1 << 32 { bounds.length(ROW) } else { 1 };
        let mut found = Vec::new();
        // Examples are not worth the rest of the run's budget.
        budget.trial(budget.left().min(WORK_LIMIT) / 8, |budget| {
            loop {
                let window = bounds.with_range(ROW, bounds.low[ROW]..bounds.low[ROW] + rows);
                found = self.cells_in(region, root, window, budget)?.iter().take(most).collect();
                if found.len() == most || window == bounds {
                    return Ok(());
                }
                rows = rows.saturating_mul(16).min(bounds.length(ROW));
            }
        });
        Ok(found)
    }

    /// Whether any piece reaches an open cell.
    pub fn is_covered(&mut self, cell: Cell, budget: &Budget) -> Budgeted<bool> {
        let paint = |board: &mut Self, budget: &Budget| {
            let mut region = Region::default();
            let covered = region.covered(Among::All, 1..=u64::MAX);
            board.cells(&region, covered, budget)
        };
        cache::recall(self, |caches| &mut caches.covered, cell, Cells::contains, probe::is_covered, paint, budget)
    }

    pub fn level(&mut self, cell: Cell, budget: &Budget) -> Budgeted<u64> {
        let paint = |board: &mut Self, budget: &Budget| board.levels(board.area(), budget);
        cache::recall(self, |caches| &mut caches.levels, cell, Field::get, probe::level, paint, budget)
    }

    /// The pieces that stand in a box, in the order placed.
    pub fn pieces_in(&mut self, window: Area, budget: &Budget) -> Budgeted<Vec<Piece>> {
        let Some(mut ids) = shortlist(self, &Painted::Standing(Among::All), window, budget)? else {
            budget.spend(4 * self.pieces.list.len() as u64, Task::Pieces)?;
            return Ok(self.pieces().filter(|piece| window.contains(piece.cell)).copied().collect());
        };
        ids.sort_unstable();
        Ok(ids.into_iter().map(|id| *self.pieces.get(id)).collect())
    }

    /// How many pieces reach each cell of a box. A wall's figure means nothing.
    pub fn counts(&mut self, window: Area, budget: &Budget) -> Budgeted<Field<u32>> {
        let (mut field, query) = (Field::new(window, budget)?, Painted::Times(Among::All, 1..=u64::MAX));
        let painting = Painting::new(self, &query, window, budget)?;
        // A few rows at a time, so that the boxes of a busy board need not all be held at once.
        let rows = (u64::from(window.length(ROW)) / (painting.load.boxes >> 20).max(1)).max(1) as u32;
        for top in window.range(ROW).step_by(rows as usize) {
            let strip = window.with_range(ROW, top..top.saturating_add(rows).min(window.end[ROW]));
            painting
                .sweep(strip, self.caster(budget))?
                .depths(|area, depth| area.cells().for_each(|cell| *field.at(cell) = depth))?;
        }
        Ok(field)
    }

    /// The level of each cell of a box.
    pub fn levels(&mut self, window: Area, budget: &Budget) -> Budgeted<Field<u64>> {
        let mut field = Field::<u64>::new(window, budget)?;
        budget.spend(8 * self.pieces.list.len() as u64, Task::Pieces)?;
        let mut sources: Vec<_> = self.pieces().filter_map(|piece| probe::light_of(self, piece)).collect();
        if self.blockers.is_empty() {
            // With nothing in the way, light from far off may as well start at the nearest cell of the box.
            sources.retain(|source| window.distance(source.cell) <= source.steps);
            for source in &mut sources {
                source.steps -= window.distance(source.cell);
                source.cell =
                    std::array::from_fn(|axis| source.cell[axis].clamp(window.low[axis], window.end[axis] - 1));
            }
        }
        let confined = Blockers::new(window);
        let blockers = if self.blockers.is_empty() { &confined } else { &self.blockers };
        Flood { window, blockers, budget }
            .steps_left(sources, |cell, left| *field.at(cell) = field.get(cell).max(left + 1))?;
        Ok(field)
    }
}
