//! The questions that count steps. A search answers them in a window that grows with the walk.

use std::sync::Arc;

use super::cheapest::CheapestFirst;
use super::layout::{Layout, Position};
use super::route::Leg;
use super::state::{Halt, Searched, State};
use super::steps::StepGraph;
use super::tolls::Tolls;
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::field::{Field, Numbers};
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::{Array3, Cells};
use crate::engine::grid::strategy::{self, Strategy};
use crate::engine::grid::walk::cache::{Answer, Key, Question};
use crate::engine::grid::walk::flood::wider;
use crate::engine::grid::walk::search::Quantifier;
use crate::engine::grid::walk::walker::{Terrain, Walk, Walker};
use crate::engine::grid::walk::ways::{WalkError, Walked};

const POSITION_WORK: u64 = 6;

type StepSearch = CheapestFirst<StepGraph>;

/// A search that is kept between questions.
struct WindowSearch {
    search: StepSearch,
    /// How far its window goes round the starts.
    radius: u64,
}

impl WindowSearch {
    pub fn bytes(&self) -> u64 {
        self.search.bytes() + self.search.graph.ground.bytes()
    }
}

impl Walker<'_> {
    pub(super) fn positions(&mut self, node: NodeId, layout: &Layout) -> Budgeted<Vec<Position>> {
        let cells = self.cells_in(node, layout.area)?;
        self.budget
            .spend(POSITION_WORK * cells.count(), Task::Walking)?;
        Ok(layout.positions_of(&cells).collect())
    }

    /// Puts a question to the search that `key` stands for. Gives `None` if the walk has no start.
    fn ask_search<T>(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
        key: Key,
        mut ask: impl FnMut(&mut Self, &mut StepSearch, Layout) -> Searched<T>,
    ) -> Walked<Option<T>> {
        Strategy::WalkGraph.runs();
        let mut radius = strategy::first_window_radius();
        let mut kept = None;
        if let Some(search) = self.cache.take_general::<WindowSearch>(&key) {
            radius = search.radius;
            kept = Some(search);
        }
        loop {
            let mut current = match kept.take() {
                Some(search) => search,
                None => match self.begin_search(walk, terrain, radius)? {
                    Some(search) => Box::new(WindowSearch { search, radius }),
                    None => return Ok(None),
                },
            };
            let layout = current.search.graph.ground.layout;
            match ask(self, &mut current.search, layout) {
                Ok(answer) => {
                    let bytes = current.bytes();
                    self.cache.put(key, Answer::General(current, bytes));
                    return Ok(Some(answer));
                }
                Err(Halt::Escaped) => radius = wider(radius),
                Err(Halt::Failed(error)) => return Err(*error),
            }
        }
    }

    fn begin_search(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
        radius: u64,
    ) -> Budgeted<Option<StepSearch>> {
        let centre = self.cells_in(terrain.starts, self.board.area())?.bounds();
        if centre.is_empty() {
            return Ok(None);
        }
        let ground = self.ground(walk, terrain, self.window(centre, radius))?;
        let starts = self.positions(terrain.starts, &ground.layout)?;
        let starts = starts.into_iter().map(State::standing);
        let tolls = Tolls::new(&ground, self.budget)?;
        CheapestFirst::new(StepGraph::new(ground), tolls, starts, self.budget).map(Some)
    }

    /// The landable cells that a walk gets to at a count of at most `most`.
    pub(in crate::engine::grid::walk) fn graph_within(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
        most: u64,
    ) -> Walked<Cells> {
        let key = self.search_key(walk, terrain)?;
        let cells = self.ask_search(walk, terrain, key, |this, search, layout| {
            search.settle_up_to(most, this.budget)?;
            this.budget
                .spend(POSITION_WORK * layout.area.volume(), Task::Walking)?;
            let is_within = |at| search.count_landing(at).is_some_and(|count| count <= most);
            Ok(layout.cells_where(is_within, this.budget)?)
        })?;
        Ok(cells.unwrap_or_default())
    }

    /// The least count of a walk to any cell of `goal`, or to every one. Those are all landable.
    pub(in crate::engine::grid::walk) fn graph_steps(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
        key: Key,
        goal: NodeId,
        quantifier: Quantifier,
    ) -> Walked<Option<u64>> {
        let size = self.count(goal)?;
        if size == 0 {
            return Ok(None);
        }
        let count = self.ask_search(walk, terrain, key, |this, search, layout| {
            let goals = this.positions(goal, &layout)?;
            if quantifier == Quantifier::Every && (goals.len() as u64) < size {
                search.settle_up_to(u64::MAX, this.budget)?;
                return Ok(None);
            }
            search.count_to(&goals, quantifier, this.budget)
        })?;
        Ok(count.flatten())
    }

    /// Has `trace` follow the cheapest walks to `to`, if there are any. It is given the positions
    /// of the goal, and their least count.
    fn trace<T: Default>(
        &mut self,
        walk: &Walk,
        to: NodeId,
        trace: impl Fn(&mut Self, &mut StepSearch, &[Position], u64) -> Searched<T>,
    ) -> Walked<T> {
        let terrain = self.terrain(walk);
        let goal = self.region.and(to, terrain.landable);
        if self.count(goal)? == 0 {
            return Ok(T::default());
        }
        let key = self.search_key(walk, terrain)?;
        let traced = self.ask_search(walk, terrain, key, |this, search, layout| {
            let goals = this.positions(goal, &layout)?;
            match search.count_to(&goals, Quantifier::Any, this.budget)? {
                Some(least) if i64::try_from(least).is_err() => {
                    Err(WalkError::TotalOverflows.into())
                }
                Some(least) => trace(this, search, &goals, least),
                None => Ok(T::default()),
            }
        })?;
        Ok(traced.unwrap_or_default())
    }

    pub(in crate::engine::grid::walk) fn graph_route(
        &mut self,
        walk: &Walk,
        to: NodeId,
    ) -> Walked<Cells> {
        self.trace(walk, to, |this, search, goals, least| {
            search.route(goals, least, this.budget)
        })
    }

    /// One of the cheapest walks to `to`. It has no legs if there is none, or if it starts there.
    pub fn itinerary(&mut self, walk: &Walk, to: NodeId) -> Walked<Vec<Leg>> {
        let starts = self.terrain(walk).starts;
        self.trace(walk, to, |this, search, goals, least| {
            let starts = this.positions(starts, &search.graph.ground.layout)?;
            search.itinerary(&starts, goals, least, this.budget)
        })
    }

    /// One more than the least count of each cell that a walk enters or starts on, and 0 elsewhere.
    pub fn step_counts(&mut self, walk: &Walk) -> Walked<Arc<Field>> {
        let terrain = self.terrain(walk).without_dead_ends();
        let key = self.walk_key(Question::StepCounts, walk, terrain, &[])?;
        let field = match self.cache.take_general::<Arc<Field>>(&key) {
            Some(field) => *field,
            None => Arc::new(self.count_every_cell(walk, terrain)?),
        };
        self.cache
            .put(key, Answer::General(Box::new(field.clone()), field.bytes()));
        Ok(field)
    }

    fn count_every_cell(&mut self, walk: &Walk, terrain: Terrain) -> Walked<Field> {
        let mut field = Field::new(self.board.area());
        let key = self.search_key(walk, terrain)?;
        self.ask_search(walk, terrain, key, |this, search, layout| {
            search.settle_up_to(u64::MAX, this.budget)?;
            this.budget
                .spend(POSITION_WORK * layout.area.volume(), Task::Walking)?;
            let mut counts = Array3::<i64>::new(layout.area, this.budget)?;
            let positions = layout.rows(layout.area).flatten();
            for (slot, position) in counts.values_mut().iter_mut().zip(positions) {
                if let Some(count) = search.count_entering(position as Position) {
                    *slot = (count + 1)
                        .try_into()
                        .map_err(|_| WalkError::TotalOverflows)?;
                }
            }
            Ok(field.write(&Numbers::narrowed(&counts), None, this.budget)?)
        })?;
        Ok(field)
    }
}
