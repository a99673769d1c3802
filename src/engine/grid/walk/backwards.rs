//! Follows walks back from their goal: to find all that leads there, and to answer many starts
//! with one search.

use super::cache::{Answer, Key, Question};
use super::distance::PlainQuestion;
use super::graph::CountsToGoal;
use super::moves::Moves;
use super::search::Quantifier;
use super::walker::{Terrain, Walk, Walker};
use super::ways::{Walked, Ways};
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::Cells;
use crate::engine::grid::strategy::{self, Strategy};

const START_WORK: u64 = 6;

impl Moves {
    /// The moves that undo these, if they are only offsets and rays.
    fn reversed(mut self) -> Option<Self> {
        for offset in &mut self.offsets {
            *offset = offset.map(|part| -part);
        }
        self.offsets.sort_unstable();
        for ray in &mut self.rays {
            ray.step = ray.step.map(|part| -part);
        }
        self.shapes.is_empty().then_some(self)
    }
}

impl Walker<'_> {
    /// The plain moves that undo the steps of these ways, if there are such.
    fn reversed_moves(&self, ways: &Ways) -> Budgeted<Option<Moves>> {
        if !self.is_plain(ways) {
            return Ok(None);
        }
        Ok(self.moves(ways.moving.as_ref())?.reversed())
    }

    /// The cells from which a walk leads to the region `walk.from`, which here is its goal.
    pub fn leading_into(&mut self, walk: &Walk) -> Walked<NodeId> {
        let walk = &walk.uncounted();
        let terrain = self.terrain(walk);
        let key = self.walk_key(Question::LeadingInto, walk, terrain, &[])?;
        self.cached_cells(key, |this| {
            if this.count(terrain.starts)? == 0 {
                return Ok(Cells::default());
            }
            let Some(moves) = this.reversed_moves(&walk.ways)? else {
                return this.graph_leading_into(walk, terrain, terrain.starts);
            };
            let entered = this.flood(terrain, &moves)?;
            if terrain.landable == terrain.enterable {
                return Ok(entered);
            }
            // A walk may start on a cell that it could not enter.
            let entered = this.region.given(entered);
            let cells = this.landings(entered, terrain.enterable, terrain.landable, &moves)?;
            Ok(this.cells_in(cells, this.board.area())?)
        })
    }

    /// The fewest steps to any cell of `goal`, where no search from the starts is kept under `key`.
    ///
    /// Once the searches from other starts have cost enough, one search back from the goal is
    /// tried. Its allowance is a multiple of their cost, so a failure wastes only a share of it.
    pub(super) fn steps_either_way(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
        key: Key,
        goal: NodeId,
    ) -> Walked<Option<u64>> {
        let from_goal = Terrain {
            starts: goal,
            ..terrain
        };
        let back_key = self.walk_key(Question::SearchBack, walk, from_goal, &[])?;
        let goal_id = back_key.history_id();
        let start_history = self.cache.history(key.history_id());
        let start_recurs = std::mem::replace(&mut start_history.was_asked, true);
        let is_kept = self.cache.holds(&back_key);
        let history = self.cache.history(goal_id);
        let work = history.work_forwards;
        if is_kept || (!start_recurs && strategy::walks_back(work, history.work_at_last_try)) {
            let steps = self.trial_within(strategy::walk_back_allowance(work), |this| {
                this.steps_backwards(walk, from_goal, back_key, terrain.starts)
            });
            match steps {
                Some(steps) => return Ok(steps),
                None => self.cache.history(goal_id).work_at_last_try = work,
            }
        }
        let spent_before = self.budget.spent();
        let steps = self.steps_forwards(walk, terrain, key, goal, Quantifier::Any)?;
        self.cache.history(goal_id).work_forwards += self.budget.spent() - spent_before;
        Ok(steps)
    }

    fn steps_backwards(
        &mut self,
        walk: &Walk,
        from_goal: Terrain,
        key: Key,
        starts: NodeId,
    ) -> Walked<Option<u64>> {
        Strategy::WalkBack.runs();
        if let Some(moves) = self.reversed_moves(&walk.ways)? {
            let question = PlainQuestion {
                key,
                terrain: from_goal,
                moves: &|_| Ok(moves.clone()),
                goal: starts,
                quantifier: Quantifier::Any,
            };
            return Ok(self.search_for(question, |_, _, steps| Ok(steps))?);
        }
        let counts = match self.cache.take_general::<CountsToGoal>(&key) {
            Some(counts) => counts,
            None if self.count(from_goal.starts)? == 0 => return Ok(None),
            None => Box::new(self.counts_to_goal(walk, from_goal, from_goal.starts)?),
        };
        let starts = self.cells_in(starts, self.board.area())?;
        self.budget
            .spend(START_WORK.saturating_mul(starts.count()), Task::Walking)?;
        let least = counts.least(&starts);
        let bytes = counts.bytes();
        self.cache.put(key, Answer::General(counts, bytes));
        Ok(least)
    }
}
