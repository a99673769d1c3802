//! Finds what keeps a walk from a goal, for the report of a failed expectation.

use super::search::Quantifier;
use super::walker::{Walk, Walker};
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::region::NodeId;

pub struct Stoppage {
    pub starts: NodeId,
    pub reached: NodeId,
    /// The cells that may be entered, with the doors as the walk leaves them.
    pub enterable: NodeId,
    /// The cells one step from those reached that may not be entered.
    pub frontier: NodeId,
    /// Those of them that a walk may end on.
    pub dead_ends: NodeId,
    /// The cells where a key counts as found.
    pub found: NodeId,
    /// The numbers of the doors that stay shut.
    pub shut: Vec<usize>,
}

impl Walker<'_> {
    /// How far a walk gets.
    pub fn stoppage(&mut self, walk: &Walk) -> Budgeted<Stoppage> {
        let moves = self.moves(walk.moving.as_ref())?;
        let outcome = self.open_doors(walk, &moves)?;
        let reached = self.region.given(outcome.cells);
        let (enterable, others) = (outcome.terrain.enterable, self.region.not(reached));
        let frontier = self.landings(reached, enterable, others, &moves)?;
        let dead_ends = self.region.and(frontier, outcome.terrain.landable);
        let found = self.found(walk, reached, enterable, &moves)?;
        Ok(Stoppage {
            starts: outcome.terrain.starts,
            reached,
            enterable,
            frontier,
            dead_ends,
            found,
            shut: outcome.shut,
        })
    }

    /// The cell of the frontier that is nearest to a goal which the walk does not reach. If there is a way to the goal
    /// that no wall bars, what stands on that way is the better answer, so it is looked for first. `None` if
    /// the walk's moves would not lead there even on a bare board.
    pub fn obstacle(
        &mut self,
        walk: &Walk,
        stoppage: &Stoppage,
        goal: Cell,
    ) -> Budgeted<Option<Cell>> {
        let (walls, board, to) = (
            self.region.walls(),
            self.board.area(),
            self.region.boxes(&[Area::cell(goal)]),
        );
        let (from, through) = (stoppage.starts, Some(self.region.all()));
        let unhindered = Walk {
            from,
            through,
            avoiding: None,
            moving: walk.moving.clone(),
            doors: Vec::new(),
        };
        if walk.moving.is_some()
            && self.trial(|trial| trial.steps(&unhindered, to, Quantifier::Any)) == Some(None)
        {
            return Ok(None);
        }
        let open = self.region.not(walls);
        let unwalled = self
            .door_cells(walk, &stoppage.shut)
            .map_or(open, |doors| self.region.or(open, doors));
        let unwalled = self.region.or(unwalled, stoppage.enterable);
        let (from, through) = (
            self.region.and(stoppage.frontier, unwalled),
            self.region.except(unwalled, stoppage.reached),
        );
        let onward = Walk {
            from,
            through: Some(through),
            ..unhindered
        };
        let on_the_way = self.trial(|trial| {
            let route = trial.route(&onward, to)?;
            let first = trial.region.and(route, from);
            Ok(trial.cells_in(first, board)?.iter().next())
        });
        if let Some(cell) = on_the_way.flatten() {
            return Ok(Some(cell));
        }
        let frontier = self.cells_in(stoppage.frontier, board)?;
        self.budget.spend(frontier.bytes(), Task::Walking)?;
        let nearest = frontier.boxes().min_by_key(|area| area.distance(goal));
        Ok(nearest.map(|area| {
            std::array::from_fn(|axis| goal[axis].clamp(area.low[axis], area.end[axis] - 1))
        }))
    }
}
