//! The questions about all the walks that lead to one goal.

use super::cheapest::CheapestFirst;
use super::flood::Flood;
use super::layout::Layout;
use super::reverse::ReverseGraph;
use super::state::{Graph, Halt, STANDING, State};
use super::steps::StepGraph;
use super::uncounted::UncountedGraph;
use crate::engine::grid::budget::Budgeted;
use crate::engine::grid::geometry::Area;
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::Cells;
use crate::engine::grid::walk::walker::{Terrain, Walk, Walker};
use crate::engine::grid::walk::ways::{PortalUse, Walked};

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

impl Walker<'_> {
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
        let mut search = CheapestFirst::new(reverse, None, goals, self.budget)?;
        search
            .settle_up_to(u64::MAX, self.budget)
            .map_err(Halt::without_escape)?;
        let counts = (0..layout.elsewhere)
            .map(|start| search.count(State::standing(start)))
            .collect();
        Ok(CountsToGoal { layout, counts })
    }
}
