//! What stops rays, sight and spreading: walls and solid pieces.

use std::borrow::Cow;

use super::faces::Faces;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell, Point, Step};
use crate::engine::grid::set::{Cells, Operator, Store};
use crate::engine::grid::thresholds::SHORT_SPREAD;

#[derive(Debug)]
pub struct Blockers {
    pub board: Area,
    pub walls: Store,
    pub solids: Store,
    pub faces: Faces,
}

impl Blockers {
    pub fn new(board: Area) -> Self {
        Self {
            board,
            walls: Store::new(board),
            solids: Store::new(board),
            faces: Faces::none(board),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.walls.is_empty() && self.solids.is_empty() && self.faces.cells.is_empty()
    }

    /// Returns false only if no blocker outside `footprint` lies within `steps` of it. A spread
    /// from there is then a plain diamond.
    pub fn any_within(&self, steps: u64, footprint: Area, budget: &Budget) -> Budgeted<bool> {
        let is_near = |area: Area| area.gap(footprint) <= steps && area.meet(footprint) != area;
        if self.faces.cells.meets(footprint, budget)? {
            return Ok(true);
        }
        for store in [&self.walls, &self.solids, &self.faces.cells]
            .into_iter()
            .filter(|store| !store.is_empty() && is_near(store.bounds()))
        {
            let within = |radius: u64| footprint.extent().grown(radius).within(self.board);
            if store.is_bitmap() && steps <= SHORT_SPREAD {
                // Among dense blockers, following a short spread is quicker than an exact test.
                budget.spend(costs::BITMAP_PEEK, Task::Spreading)?;
                if store.meets(within(steps.min(1)), budget)?
                    || store.meets(within(steps), budget)?
                {
                    return Ok(true);
                }
                budget.spend(
                    costs::BITMAP_PEEK_WORD * within(steps).words(),
                    Task::Spreading,
                )?;
                continue;
            }
            // Most pieces have a blocker close by, so the search starts small.
            let wider =
                |&radius: &u64| (radius < steps).then(|| steps.min(radius.saturating_mul(8)));
            for radius in std::iter::successors(Some(steps.min(2)), wider) {
                budget.spend(costs::BLOCKER_SEARCH, Task::Spreading)?;
                if store.view(within(radius), budget)?.boxes().any(is_near) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The blockers within `window`, except those in `hole`.
    pub fn without(&self, hole: Area, window: Area, budget: &Budget) -> Budgeted<Self> {
        let mut rest = Self::new(self.board);
        rest.walls.set(self.view(window, budget)?, true, budget)?;
        rest.walls.set(Cells::of(hole), false, budget)?;
        Ok(rest)
    }

    /// The cell at `point`, if a ray, sight or spread can start there: on the board, and no wall.
    pub fn origin(&self, point: Point) -> Option<Cell> {
        self.board
            .cell_at(point)
            .filter(|&cell| !self.walls.contains(cell))
    }

    pub fn view(&self, window: Area, budget: &Budget) -> Budgeted<Cells> {
        let walls = self.walls.view(window, budget)?;
        if self.solids.is_empty() {
            return Ok(walls);
        }
        Cells::zip(
            Cow::Owned(walls),
            Operator::Or,
            &self.solids.view(window, budget)?,
            window,
            budget,
        )
    }

    /// The cells that light cannot enter from any side.
    pub fn opaque(&self, window: Area, budget: &Budget) -> Budgeted<Cells> {
        let faced = self.faces.cells.view(window, budget)?;
        Cells::zip(
            Cow::Owned(self.view(window, budget)?),
            Operator::Except,
            &faced,
            window,
            budget,
        )
    }

    /// The number of clear cells in a line from `from` to the first blocker, up to `most`.
    #[inline]
    pub fn clear_run(&self, from: Cell, step: Step, most: u32, meter: &mut Meter) -> Budgeted<u32> {
        // Walls and solids are searched in growing stretches, so that a long search of the walls
        // does not run far past a solid that is near.
        let mut stretch = if self.solids.is_empty() || self.walls.is_empty() {
            most
        } else {
            most.min(16)
        };
        loop {
            let before_wall = self.walls.run(from, step, stretch, false, meter)?;
            let clear = self.solids.run(from, step, before_wall, false, meter)?;
            if clear < stretch || stretch == most {
                return Ok(clear);
            }
            stretch = most.min(stretch.saturating_mul(8));
        }
    }

    /// The length of the line of walls, or of solids, that starts at `from`, up to `most`.
    pub fn blocked_run(
        &self,
        from: Cell,
        step: Step,
        most: u32,
        meter: &mut Meter,
    ) -> Budgeted<u32> {
        let walls = self.walls.run(from, step, most, true, meter)?;
        let solids = self.solids.run(from, step, most, true, meter)?;
        Ok(walls.max(solids))
    }
}
