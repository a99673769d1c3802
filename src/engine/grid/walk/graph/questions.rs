//! Answers a walker's questions by the general search, in a window that grows with the walk.

use super::cheapest::CheapestFirst;
use super::flood::Flood;
use super::layout::{Layout, Position};
use super::reverse::ReverseGraph;
use super::route::Leg;
use super::state::{BLOCKED, Graph, Halt, STANDING, Searched, State};
use super::steps::StepGraph;
use super::uncounted::UncountedGraph;
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::Cells;
use crate::engine::grid::strategy::{self, Strategy};
use crate::engine::grid::walk::cache::{Answer, Key};
use crate::engine::grid::walk::flood::wider;
use crate::engine::grid::walk::search::Quantifier;
use crate::engine::grid::walk::walker::{Terrain, Walk, Walker};
use crate::engine::grid::walk::ways::{PortalUse, WalkError, Walked};

const POSITION_WORK: u64 = 6;

type StepSearch = CheapestFirst<StepGraph>;

/// A search that is kept between questions.
pub struct WindowSearch {
    search: StepSearch,
    /// How far its window goes round the starts.
    radius: u64,
}

impl WindowSearch {
    pub fn bytes(&self) -> u64 {
        self.search.bytes() + self.search.graph.ground.bytes()
    }
}

/// For each cell, the least count of a walk from there to one goal.
pub struct CountsToGoal {
    layout: Layout,
    counts: Vec<Option<u64>>,
}

impl CountsToGoal {
    pub fn bytes(&self) -> u64 {
        size_of_val(&self.counts[..]) as u64
    }

    pub fn least(&self, starts: &Cells) -> Option<u64> {
        let positions = self.layout.positions_of(starts);
        positions
            .filter_map(|start| self.counts[start as usize])
            .min()
    }
}

/// Where a flood ends up.
#[derive(Default)]
pub struct Flooded {
    pub entered: Cells,
    /// The landable cells that a step ends on, although they may not be entered.
    pub blocked: Cells,
    /// The numbers of the doors that stay shut.
    pub shut: Vec<usize>,
}

impl Walker<'_> {
    fn positions(&mut self, node: NodeId, layout: &Layout) -> Budgeted<Vec<Position>> {
        let cells = self.cells_in(node, layout.area)?;
        self.budget
            .spend(POSITION_WORK * cells.count(), Task::Walking)?;
        Ok(layout.positions_of(&cells).collect())
    }

    /// The cells that a walk gets to in any number of steps, with its doors opened as their keys
    /// are found. No door is enterable in `terrain`, and every door and lever is landable.
    pub(in crate::engine::grid::walk) fn flood_graph(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
    ) -> Walked<Flooded> {
        let centre = self.cells_in(terrain.starts, self.board.area())?.bounds();
        if centre.is_empty() {
            return Ok(Flooded {
                shut: (0..walk.doors.len()).collect(),
                ..Flooded::default()
            });
        }
        let mut radius = strategy::first_window_radius();
        loop {
            match self.flood_window(walk, terrain, self.window(centre, radius)) {
                Ok(flooded) => return Ok(flooded),
                Err(Halt::Escaped) => radius = wider(radius),
                Err(Halt::Failed(error)) => return Err(error),
            }
        }
    }

    fn flood_window(&mut self, walk: &Walk, terrain: Terrain, window: Area) -> Searched<Flooded> {
        let budget = self.budget;
        let mut graph = UncountedGraph::new(self.ground(walk, terrain, window)?);
        let layout = graph.ground().layout;
        let starts = self.positions(terrain.starts, &layout)?;
        let starts: Vec<State> = starts.into_iter().map(State::standing).collect();
        let mut flood = Flood::new(&graph, budget)?;
        for &start in &starts {
            flood.start_from(start);
        }
        let mut flooded = Flooded::default();
        if walk.doors.is_empty() {
            flood.run(&mut graph, budget, |_, _, _| ())?;
        } else {
            let locks = self.locks(walk, &layout)?;
            flooded.shut = locks.flood(&mut flood, &mut graph, &starts, budget)?;
        }
        flooded.entered = layout.cells_where(|at| flood.has_entered(at), budget)?;
        if terrain.landable != terrain.enterable {
            let is_blocked = |at| flood.has_seen(at, BLOCKED) && !flood.has_entered(at);
            flooded.blocked = layout.cells_where(is_blocked, budget)?;
        }
        Ok(flooded)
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
        if let Some(Answer::WindowSearch(search)) = self.cache.take(&key) {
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
                    self.cache.put(key, Answer::WindowSearch(current));
                    return Ok(Some(answer));
                }
                Err(Halt::Escaped) => radius = wider(radius),
                Err(Halt::Failed(error)) => return Err(error),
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
        CheapestFirst::new(StepGraph::new(ground), starts, self.budget).map(Some)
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

    /// Calls `visit` with each cell of `wanted` that a walk enters or starts on, and its count.
    pub(in crate::engine::grid::walk) fn each_count(
        &mut self,
        walk: &Walk,
        wanted: Area,
        mut visit: impl FnMut(Cell, i64),
    ) -> Walked<()> {
        let terrain = self.terrain(walk).without_dead_ends();
        let key = self.search_key(walk, terrain)?;
        let wanted_cells = self.region.boxes(&[wanted]);
        let goal = self.region.and(wanted_cells, terrain.enterable);
        let size = self.count(goal)?;
        self.ask_search(walk, terrain, key, |this, search, layout| {
            let goals = this.positions(goal, &layout)?;
            if (goals.len() as u64) < size {
                search.settle_up_to(u64::MAX, this.budget)?;
            } else {
                search.count_to(&goals, Quantifier::Every, this.budget)?;
            }
            let shared = wanted.meet(layout.area);
            this.budget
                .spend(2 * POSITION_WORK * shared.volume(), Task::Walking)?;
            for cell in shared.cells() {
                if let Some(count) = search.count_entering(layout.position(cell)) {
                    let count = count.try_into().map_err(|_| WalkError::TotalOverflows)?;
                    visit(cell, count);
                }
            }
            Ok(())
        })?;
        Ok(())
    }

    /// The box round every cell that a walk could land on, or try to.
    fn landable_bounds(&mut self, walk: &Walk, terrain: Terrain) -> Budgeted<Area> {
        let mut bounds = self.cells_in(terrain.landable, self.board.area())?.bounds();
        if walk.ways.portals != PortalUse::Never {
            let landings = self.board.inner_portals().map(|(_, to)| Area::cell(to));
            bounds = landings.fold(bounds, Area::hull);
        }
        Ok(bounds)
    }

    fn reverse(
        &mut self,
        graph: &mut impl Graph,
        layout: &Layout,
        terrain: Terrain,
        goal: NodeId,
        keeps_costs: bool,
    ) -> Walked<ReverseGraph> {
        let starts = self.positions(terrain.landable, layout)?.into_iter();
        let goal = self.positions(goal, layout)?.into_iter();
        ReverseGraph::new(graph, starts, goal, keeps_costs, self.budget)
            .map_err(Halt::without_escape)
    }

    /// The cells from which a walk leads to `goal`, which has cells, all of them landable.
    pub(in crate::engine::grid::walk) fn graph_leading_into(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
        goal: NodeId,
    ) -> Walked<Cells> {
        let window = self.landable_bounds(walk, terrain)?;
        let mut graph = UncountedGraph::new(self.ground(walk, terrain, window)?);
        let layout = graph.ground().layout;
        let mut reverse = self.reverse(&mut graph, &layout, terrain, goal, false)?;
        let mut flood = Flood::new(&reverse, self.budget)?;
        for &goal in &reverse.goals {
            flood.start_from(goal);
        }
        flood
            .run(&mut reverse, self.budget, |_, _, _| ())
            .map_err(Halt::without_escape)?;
        Ok(layout.cells_where(|at| flood.has_seen(at, STANDING), self.budget)?)
    }

    /// The least count from every cell to `goal`, which has cells, all of them landable.
    pub(in crate::engine::grid::walk) fn counts_to_goal(
        &mut self,
        walk: &Walk,
        terrain: Terrain,
        goal: NodeId,
    ) -> Walked<CountsToGoal> {
        let window = self.landable_bounds(walk, terrain)?;
        let mut graph = StepGraph::new(self.ground(walk, terrain, window)?);
        let layout = graph.ground.layout;
        let mut reverse = self.reverse(&mut graph, &layout, terrain, goal, true)?;
        let goals = std::mem::take(&mut reverse.goals).into_iter();
        let mut search = CheapestFirst::new(reverse, goals, self.budget)?;
        search
            .settle_up_to(u64::MAX, self.budget)
            .map_err(Halt::without_escape)?;
        let counts = (0..layout.elsewhere)
            .map(|start| search.count(State::standing(start)))
            .collect();
        Ok(CountsToGoal { layout, counts })
    }
}
