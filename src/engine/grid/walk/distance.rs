//! Questions about the number of steps. One search answers all that share a terrain, and is kept between them.

use super::cache::{Answer, Question};
use super::flood::wider;
use super::search::{Quantifier, Search};
use super::stepper::afford;
use super::walker::{Terrain, Walk, Walker};
use crate::engine::grid::budget::Budgeted;
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::Cells;
use crate::engine::grid::strategy;
use crate::engine::grid::thresholds::WIDEST_WINDOW_RADIUS;

impl Walker<'_> {
    /// The cells that a walk gets to in at most so many steps.
    pub fn within(&mut self, walk: &Walk, steps: u64) -> Budgeted<NodeId> {
        let terrain = self.terrain(walk);
        self.cells_within(
            walk,
            Terrain {
                landable: terrain.enterable,
                ..terrain
            },
            steps,
        )
    }

    /// As `within`, with the cells that a walk may end on but not enter.
    pub fn landed_within(&mut self, walk: &Walk, steps: u64) -> Budgeted<NodeId> {
        let terrain = self.terrain(walk);
        self.cells_within(walk, terrain, steps)
    }

    fn cells_within(&mut self, walk: &Walk, terrain: Terrain, steps: u64) -> Budgeted<NodeId> {
        let roots = [terrain.starts, terrain.enterable, terrain.landable];
        let key = self.key(Question::Within(steps), &roots, walk.moving.as_ref())?;
        self.cached_cells(key, |this| {
            let (starts, moves) = (
                this.cells_in(terrain.starts, this.board.area())?,
                this.moves(walk.moving.as_ref())?,
            );
            this.flood_cells(terrain, &starts, &moves, steps)
        })
    }

    /// The fewest steps to any cell of `to`, or to every one. `None` if there is no such walk.
    pub fn steps(
        &mut self,
        walk: &Walk,
        to: NodeId,
        quantifier: Quantifier,
    ) -> Budgeted<Option<u64>> {
        let needed = if quantifier == Quantifier::Every {
            self.count(to)?
        } else {
            1
        };
        if needed == 0 {
            return Ok(Some(0));
        }
        self.search_for(walk, to, quantifier, needed, |_, _, steps| Ok(steps))
    }

    /// The cells of all the shortest walks to `to`.
    pub fn route(&mut self, walk: &Walk, to: NodeId) -> Budgeted<NodeId> {
        let (
            Terrain {
                starts,
                enterable,
                landable,
            },
            budget,
        ) = (self.terrain(walk), self.budget);
        let key = self.key(
            Question::Route,
            &[starts, enterable, landable, to],
            walk.moving.as_ref(),
        )?;
        let trace = |search: &Search, goals, steps| search.route(goals, steps as usize, budget);
        self.cached_cells(key, |this| {
            Ok(this
                .search_for(walk, to, Quantifier::Any, 1, trace)?
                .unwrap_or_default())
        })
    }

    /// Searches until `needed` cells of `to` have been landed on. `finish` is given those in the window, and the steps.
    fn search_for<T>(
        &mut self,
        walk: &Walk,
        to: NodeId,
        quantifier: Quantifier,
        needed: u64,
        finish: impl FnOnce(&Search, Cells, u64) -> Budgeted<T>,
    ) -> Budgeted<Option<T>> {
        let (terrain, moving) = (self.terrain(walk), walk.moving.as_ref());
        let goal = self.region.and(to, terrain.landable);
        let key = self.key(
            Question::Search,
            &[terrain.starts, terrain.enterable, terrain.landable],
            moving,
        )?;
        let (mut search, mut radius) = match self.cache.take(&key) {
            Some(Answer::Search(search, radius)) => (Some(search), radius),
            Some(Answer::Cells(..) | Answer::Number(_)) | None => {
                (None, strategy::first_window_radius())
            }
        };
        loop {
            let mut current = match search.take() {
                Some(search) => search,
                None => {
                    let (starts, moves) = (
                        self.cells_in(terrain.starts, self.board.area())?,
                        self.moves(moving)?,
                    );
                    if starts.count() == 0 {
                        return Ok(None);
                    }
                    // No far goal is worth a search cell by cell if the boxes show that it cannot be reached.
                    let is_large = radius > WIDEST_WINDOW_RADIUS
                        || afford(starts.bounds(), &moves, self.budget).is_err();
                    if is_large && moves.contact(self.board.area()).is_some() {
                        let reached = self.flood(terrain, &moves)?;
                        let reached = self.region.given(reached);
                        let attained = self.landings(reached, terrain.enterable, goal, &moves)?;
                        if self.count(attained)? < needed {
                            return Ok(None);
                        }
                    }
                    Box::new(self.search(terrain, &starts, &moves, radius)?)
                }
            };
            let goals = self.cells_in(goal, current.area())?;
            let steps = if goals.count() >= needed {
                current.steps_to(&goals, quantifier, self.budget)?
            } else if current.area() == self.board.area() || self.count(goal)? < needed {
                self.cache.put(key, Answer::Search(current, radius));
                return Ok(None);
            } else {
                current.exhaust(self.budget).map(|()| None)?
            };
            if steps.is_some() || !current.has_escaped() {
                let answer = steps
                    .map(|steps| finish(&current, goals, steps))
                    .transpose()?;
                self.cache.put(key, Answer::Search(current, radius));
                return Ok(answer);
            }
            radius = wider(radius);
        }
    }
}
