//! Questions about the number of steps. One search answers all that share a terrain, and is kept
//! between them.

use super::cache::{Answer, Key, Question};
use super::flood::wider;
use super::moves::Moves;
use super::search::{Quantifier, Search};
use super::stepper::afford;
use super::walker::{Terrain, Walk, Walker};
use super::ways::{WalkError, Walked};
use crate::engine::grid::budget::Budgeted;
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::Cells;
use crate::engine::grid::strategy;
use crate::engine::grid::thresholds::WIDEST_WINDOW_RADIUS;

/// A question for the plain search.
pub struct PlainQuestion<'a> {
    pub key: Key,
    pub terrain: Terrain,
    /// Works out the moves, which a kept search does not need.
    pub moves: &'a dyn Fn(&Walker) -> Budgeted<Moves>,
    /// The cells of the goal that a step may land on.
    pub goal: NodeId,
    pub quantifier: Quantifier,
}

impl Walker<'_> {
    /// The cells that a walk gets to in at most so many steps.
    pub fn within(&mut self, walk: &Walk, steps: u64) -> Walked<NodeId> {
        let terrain = self.terrain(walk).without_dead_ends();
        self.cells_within(walk, terrain, steps)
    }

    /// As `within`, with the cells that a walk may end on but not enter.
    pub fn landed_within(&mut self, walk: &Walk, steps: u64) -> Walked<NodeId> {
        let terrain = self.terrain(walk);
        self.cells_within(walk, terrain, steps)
    }

    fn cells_within(&mut self, walk: &Walk, terrain: Terrain, steps: u64) -> Walked<NodeId> {
        let key = self.walk_key(Question::Within(steps), walk, terrain, &[])?;
        self.cached_cells(key, |this| {
            if !this.is_plain(&walk.ways) {
                return this.graph_within(walk, terrain, steps);
            }
            let starts = this.cells_in(terrain.starts, this.board.area())?;
            let moves = this.moves(walk.ways.moving.as_ref())?;
            Ok(this.flood_cells(terrain, &starts, &moves, steps)?)
        })
    }

    /// The fewest steps to any cell of `to`, or to every one. `None` if there is no such walk.
    pub fn steps(
        &mut self,
        walk: &Walk,
        to: NodeId,
        quantifier: Quantifier,
    ) -> Walked<Option<i64>> {
        let terrain = self.terrain(walk);
        let goal = self.region.and(to, terrain.landable);
        let key = self.search_key(walk, terrain)?;
        let steps = match quantifier {
            Quantifier::Any if !self.cache.holds(&key) => {
                self.steps_either_way(walk, terrain, key, goal)?
            }
            Quantifier::Any => self.steps_forwards(walk, terrain, key, goal, quantifier)?,
            Quantifier::Every => match self.count(to)? {
                0 => Some(0),
                size if self.count(goal)? < size => None,
                _ => self.steps_forwards(walk, terrain, key, goal, quantifier)?,
            },
        };
        let as_number = |steps: u64| steps.try_into().map_err(|_| WalkError::TotalOverflows);
        steps.map(as_number).transpose()
    }

    pub(super) fn steps_forwards(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
        key: Key,
        goal: NodeId,
        quantifier: Quantifier,
    ) -> Walked<Option<u64>> {
        if !self.is_plain(&walk.ways) {
            return self.graph_steps(walk, terrain, key, goal, quantifier);
        }
        let question = PlainQuestion {
            key,
            terrain,
            moves: &|walker| walker.moves(walk.ways.moving.as_ref()),
            goal,
            quantifier,
        };
        Ok(self.search_for(question, |_, _, steps| Ok(steps))?)
    }

    /// The cells of all the shortest walks to `to`.
    pub fn route(&mut self, walk: &Walk, to: NodeId) -> Walked<NodeId> {
        let terrain = self.terrain(walk);
        let key = self.walk_key(Question::Route, walk, terrain, &[to])?;
        self.cached_cells(key, |this| {
            if !this.is_plain(&walk.ways) {
                return this.graph_route(walk, to);
            }
            let question = PlainQuestion {
                key: this.search_key(walk, terrain)?,
                terrain,
                moves: &|walker| walker.moves(walk.ways.moving.as_ref()),
                goal: this.region.and(to, terrain.landable),
                quantifier: Quantifier::Any,
            };
            let budget = this.budget;
            let trace = |search: &Search, goals, steps| search.route(goals, steps as usize, budget);
            Ok(this.search_for(question, trace)?.unwrap_or_default())
        })
    }

    /// Searches until enough of the goal has been landed on. `finish` is given the goal's cells in
    /// the window, and the steps.
    pub(super) fn search_for<T>(
        &mut self,
        question: PlainQuestion,
        finish: impl FnOnce(&Search, Cells, u64) -> Budgeted<T>,
    ) -> Budgeted<Option<T>> {
        let needed = match question.quantifier {
            Quantifier::Any => 1,
            Quantifier::Every => self.count(question.goal)?,
        };
        let mut radius = strategy::first_window_radius();
        let mut kept = None;
        if let Some(Answer::Search(search, kept_radius)) = self.cache.take(&question.key) {
            radius = kept_radius;
            kept = Some(search);
        }
        loop {
            let mut search = match kept.take() {
                Some(search) => search,
                None => match self.begin_plain_search(&question, needed, radius)? {
                    Some(search) => Box::new(search),
                    None => return Ok(None),
                },
            };
            let goals = self.cells_in(question.goal, search.area())?;
            let steps = if goals.count() >= needed {
                search.steps_to(&goals, question.quantifier, self.budget)?
            } else if search.area() == self.board.area() || self.count(question.goal)? < needed {
                self.cache.put(question.key, Answer::Search(search, radius));
                return Ok(None);
            } else {
                search.exhaust(self.budget)?;
                None
            };
            if steps.is_some() || !search.has_escaped() {
                let answer = steps
                    .map(|steps| finish(&search, goals, steps))
                    .transpose()?;
                self.cache.put(question.key, Answer::Search(search, radius));
                return Ok(answer);
            }
            radius = wider(radius);
        }
    }

    /// Gives `None` if it is clear without a search that fewer than `needed` goals can be reached.
    fn begin_plain_search(
        &mut self,
        question: &PlainQuestion,
        needed: u64,
        radius: u64,
    ) -> Budgeted<Option<Search>> {
        let terrain = question.terrain;
        let starts = self.cells_in(terrain.starts, self.board.area())?;
        let moves = (question.moves)(self)?;
        if starts.count() == 0 {
            return Ok(None);
        }
        // No far goal is worth a search cell by cell if the boxes show that it cannot be reached.
        let is_large =
            radius > WIDEST_WINDOW_RADIUS || afford(starts.bounds(), &moves, self.budget).is_err();
        if is_large && moves.contact(self.board.area()).is_some() {
            let reached = self.flood(terrain, &moves)?;
            let reached = self.region.given(reached);
            let attained = self.landings(reached, terrain.enterable, question.goal, &moves)?;
            if self.count(attained)? < needed {
                return Ok(None);
            }
        }
        self.search(terrain, &starts, &moves, radius).map(Some)
    }
}
