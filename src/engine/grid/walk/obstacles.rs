//! Finds how far a walk gets and which cell is in its way, for the report of a failed expectation.

use super::search::Quantifier;
use super::walker::{Walk, Walker};
use super::ways::{Walked, Ways};
use crate::engine::grid::budget::Task;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::region::NodeId;

pub struct Stoppage {
    pub starts: NodeId,
    pub reached: NodeId,
    /// The cells that may be entered, with the doors as the walk leaves them.
    pub enterable: NodeId,
    /// The cells one step from those reached that may not be entered.
    pub frontier: NodeId,
    /// The cells of the frontier that a walk may end on.
    pub dead_ends: NodeId,
    /// The cells where a key counts as found.
    pub found: NodeId,
    /// The numbers of the doors that stay shut.
    pub shut: Vec<usize>,
}

/// The walk that failed, with its doors at rest and no costs, and what is known about it.
pub(super) struct FailedWalk {
    pub walk: Walk,
    pub reached: NodeId,
    pub enterable: NodeId,
    pub goal: NodeId,
}

impl Walker<'_> {
    /// How far a walk gets.
    pub fn stoppage(&mut self, walk: &Walk) -> Walked<Stoppage> {
        let (reached, frontier, shut) = if self.is_plain(&walk.ways) {
            let outcome = self.reach(walk)?;
            let reached = self.region.given(outcome.cells);
            let others = self.region.not(reached);
            let enterable = self.enterable_while_shut(walk, &outcome.shut);
            let moves = self.moves(walk.ways.moving.as_ref())?;
            let frontier = self.landings(reached, enterable, others, &moves)?;
            (reached, frontier, outcome.shut)
        } else {
            let mut uncounted = walk.clone();
            uncounted.ways.cost = None;
            let all = self.region.all();
            let flooded = self.flood_with_doors(&uncounted, all)?;
            let reached = self.region.given(flooded.entered);
            (reached, self.region.given(flooded.blocked), flooded.shut)
        };
        let terrain = self.terrain(walk);
        let levers = self.levers(walk);
        let pulled = self.region.and(frontier, levers);
        Ok(Stoppage {
            starts: terrain.starts,
            reached,
            enterable: self.enterable_while_shut(walk, &shut),
            frontier,
            dead_ends: self.region.and(frontier, terrain.landable),
            found: self.region.or(reached, pulled),
            shut,
        })
    }

    /// A walk with no doors that goes wherever `walk` does, now that its doors have come to rest.
    pub fn with_doors_at_rest(&mut self, walk: &Walk, stoppage: &Stoppage) -> Walk {
        if walk.doors.is_empty() {
            return walk.clone();
        }
        // A shut door is no floor, and neither is an avoided cell.
        let shut = self.door_cells(walk, stoppage.shut.iter().copied());
        let shut = shut.map(|doors| self.region.except(doors, stoppage.starts));
        let avoided = shut.into_iter().chain(walk.avoiding);
        Walk {
            from: stoppage.starts,
            through: Some(stoppage.enterable),
            avoiding: avoided.reduce(|a, b| self.region.or(a, b)),
            ways: walk.ways.clone(),
            doors: Vec::new(),
        }
    }

    /// The cell of the frontier that is nearest to a goal which the walk does not reach. If there
    /// is a way to the goal that no wall bars, what stands on that way is the better answer, so it
    /// is looked for first. `None` if the walk's moves would not lead there even on a bare board.
    pub(super) fn obstacle(
        &mut self,
        walk: &Walk,
        stoppage: &Stoppage,
        goal: Cell,
    ) -> Walked<Option<Cell>> {
        let to = self.region.boxes(&[Area::cell(goal)]);
        let ways = Ways {
            moving: walk.ways.moving.clone(),
            gaits: walk.ways.gaits.clone(),
            portals: walk.ways.portals,
            ..Ways::default()
        };
        let has_own_moves = ways.moving.is_some() || !ways.gaits.is_empty();
        let unhindered = Walk {
            through: Some(self.region.all()),
            ..Walk::new(stoppage.starts, ways)
        };
        if has_own_moves
            && self.trial(|trial| trial.steps(&unhindered, to, Quantifier::Any)) == Some(None)
        {
            return Ok(None);
        }
        let unwalled = self.unwalled(walk, stoppage);
        let onward = Walk {
            from: self.region.and(stoppage.frontier, unwalled),
            through: Some(self.region.except(unwalled, stoppage.reached)),
            ..unhindered
        };
        let board = self.board.area();
        let on_the_way = self.trial(|trial| {
            let route = trial.route(&onward, to)?;
            let first = trial.region.and(route, onward.from);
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

    /// The cells that a walk could enter if only walls stopped it.
    pub(super) fn unwalled(&mut self, walk: &Walk, stoppage: &Stoppage) -> NodeId {
        let walls = self.region.walls();
        let mut cells = self.region.not(walls);
        if let Some(doors) = self.door_cells(walk, stoppage.shut.iter().copied()) {
            cells = self.region.or(cells, doors);
        }
        self.region.or(cells, stoppage.enterable)
    }
}
