//! The questions that a board answers. Each goes to the strategy with the least estimated cost.

mod cache;
mod crossings;
mod obstacle;
mod paint;
mod pointwise;
mod probe;
mod reasons;
mod scan;
mod tally;

pub use obstacle::Obstacle;
pub use reasons::Shortfall;

use crate::engine::grid::board::{Blockers, Board, Piece};
use crate::engine::grid::budget::{Budget, Budgeted, Task, WORK_LIMIT};
use crate::engine::grid::cast::{Caster, Flood};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell, ROW};
use crate::engine::grid::region::{Among, NodeId, Painted, Region, normal_form};
use crate::engine::grid::set::{Array3, Cells};
use crate::engine::grid::strategy::stores_bitmap;
use paint::{Painting, shortlist};
use pointwise::Narrowed;
use probe::Spreads;
use scan::Scan;

/// `first_cells` searches a box of up to this many cells in one go.
const MAX_CELLS_AT_ONCE: u64 = 1 << 32;
/// `counts` sweeps about this many boxes at a time, to bound its memory.
const BOXES_A_STRIP: u64 = 1 << 20;

impl Board {
    pub fn caster<'a>(&'a self, budget: &'a Budget<'a>) -> Caster<'a> {
        Caster {
            blockers: &self.blockers,
            budget,
        }
    }

    fn normal_form(&self, region: &Region, root: NodeId) -> (Region, NodeId) {
        normal_form(region, root, self.area(), &self.pieces.variants, |marks| {
            self.has_any(marks)
        })
    }

    pub fn count(&mut self, region: &Region, root: NodeId, budget: &Budget) -> Budgeted<u64> {
        if let Some(count) = pointwise::count_by_lookup(self, region, root, budget)? {
            return Ok(count);
        }
        let (region, root) = self.normal_form(region, root);
        let afresh = |board: &mut Self| {
            let window = match pointwise::find(board, &region, root, board.area(), budget)? {
                Narrowed::Cells(cells) => return Ok(cells.count()),
                Narrowed::Within(window) => window,
            };
            let sets = crossings::ray_sets(board, &region, root, budget)?;
            if sets.is_empty() {
                Scan::new(board, &region, root, window, budget)?.count()
            } else {
                crossings::count(board, &region, root, &sets, budget)
            }
        };
        tally::count(self, &region, root, afresh, budget)
    }

    pub fn cells(&mut self, region: &Region, root: NodeId, budget: &Budget) -> Budgeted<Cells> {
        self.cells_in(region, root, self.area(), budget)
    }

    pub fn cells_in(
        &mut self,
        region: &Region,
        root: NodeId,
        window: Area,
        budget: &Budget,
    ) -> Budgeted<Cells> {
        let (region, root) = self.normal_form(region, root);
        match pointwise::find(self, &region, root, window, budget)? {
            Narrowed::Cells(cells) => Ok(cells),
            Narrowed::Within(window) => Scan::new(self, &region, root, window, budget)?.cells(),
        }
    }

    /// Up to `most` cells of a region, as examples. Of a vast board, only the top rows are
    /// searched.
    pub fn first_cells(
        &mut self,
        region: &Region,
        root: NodeId,
        most: usize,
        budget: &Budget,
    ) -> Budgeted<Vec<Cell>> {
        let bounds = self.bounded(region, root).bounds();
        let mut rows = if bounds.volume() <= MAX_CELLS_AT_ONCE {
            bounds.length(ROW)
        } else {
            1
        };
        let mut found = Vec::new();
        // Examples are not worth the rest of the run's budget.
        budget.trial(budget.left().min(WORK_LIMIT) / 8, |budget| {
            loop {
                let window = bounds.with_range(ROW, bounds.low[ROW]..bounds.low[ROW] + rows);
                found = self
                    .cells_in(region, root, window, budget)?
                    .iter()
                    .take(most)
                    .collect();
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
        cache::recall(
            self,
            |caches| &mut caches.covered,
            cell,
            Cells::contains,
            probe::is_covered,
            paint,
            budget,
        )
    }

    /// The light level of a cell. A wall has level 0, even if light crosses it.
    pub fn level(&mut self, cell: Cell, budget: &Budget) -> Budgeted<u64> {
        if self.is_wall(cell) {
            return Ok(0);
        }
        let paint = |board: &mut Self, budget: &Budget| board.levels(board.area(), budget);
        cache::recall(
            self,
            |caches| &mut caches.levels,
            cell,
            Array3::get,
            probe::level,
            paint,
            budget,
        )
    }

    /// The pieces that have a cell in a box, in the order placed.
    pub fn pieces_in(&mut self, window: Area, budget: &Budget) -> Budgeted<Vec<Piece>> {
        let Some(ids) = shortlist(self, &Painted::Standing(Among::All), window, budget)? else {
            budget.spend(
                costs::PIECE_LISTING * self.pieces.list.len() as u64,
                Task::Pieces,
            )?;
            return Ok(self
                .pieces()
                .filter(|piece| !window.meet(self.footprint(piece)).is_empty())
                .copied()
                .collect());
        };
        Ok(ids.into_iter().map(|id| *self.pieces.get(id)).collect())
    }

    /// The pieces that have a cell among `cells`, in the order placed.
    pub fn pieces_on(&mut self, cells: &Cells, budget: &Budget) -> Budgeted<Vec<Piece>> {
        Ok(self
            .ids_on(cells, budget)?
            .into_iter()
            .map(|id| *self.pieces.get(id))
            .collect())
    }

    /// The pieces that have a cell in a region. The region is worked out only where pieces stand.
    pub fn pieces_on_region(
        &mut self,
        region: &mut Region,
        root: NodeId,
        budget: &Budget,
    ) -> Budgeted<Vec<Piece>> {
        let among = if stores_bitmap(self.pieces.bounds, self.pieces.live as u64) {
            region.boxes(&[self.pieces.bounds])
        } else {
            region.standing(Among::All)
        };
        let root = region.and(root, among);
        let cells = self.cells(region, root, budget)?;
        self.pieces_on(&cells, budget)
    }

    /// Every cell of these pieces.
    pub fn footprints(&self, pieces: &[Piece], budget: &Budget) -> Budgeted<Cells> {
        Cells::of_boxes(pieces.iter().map(|piece| self.footprint(piece)), budget)
    }

    /// How many pieces reach each cell of a box. The numbers on walls mean nothing.
    pub fn counts(&mut self, among: Among, window: Area, budget: &Budget) -> Budgeted<Array3<u32>> {
        let mut field = Array3::new(window, budget)?;
        let query = Painted::Times(among, 1..=u64::MAX);
        let painting = Painting::new(self, &query, window, budget)?;
        let strips = (painting.load.boxes / BOXES_A_STRIP).max(1);
        let rows = (u64::from(window.length(ROW)) / strips).max(1) as u32;
        for top in window.range(ROW).step_by(rows as usize) {
            let strip = window.with_range(ROW, top..top.saturating_add(rows).min(window.end[ROW]));
            painting
                .sweep(strip, self.caster(budget))?
                .depths(|area, depth| area.cells().for_each(|cell| *field.at(cell) = depth))?;
        }
        Ok(field)
    }

    /// The light level of each cell of a box. The numbers on walls mean nothing.
    pub fn levels(&mut self, window: Area, budget: &Budget) -> Budgeted<Array3<u64>> {
        let mut field = Array3::<u64>::new(window, budget)?;
        budget.spend(
            costs::LIGHT_LISTING * self.pieces.list.len() as u64,
            Task::Pieces,
        )?;
        let Spreads { clear, hindered } = Spreads::of_lights(self, self.pieces(), window, budget)?;
        for (sources, blockers) in [(clear, &Blockers::new(window)), (hindered, &self.blockers)] {
            Flood {
                window,
                blockers,
                budget,
            }
            .steps_left(sources, |cell, left| {
                *field.at(cell) = field.get(cell).max(left + 1)
            })?;
        }
        Ok(field)
    }
}
