//! The questions that count no steps. A flood answers them in a window that grows with the walk.

use super::flood::Flood;
use super::state::{Account, BLOCKED, Graph, Halt, Searched, State};
use super::sweep::LeapGraph;
use super::uncounted::UncountedGraph;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::Cells;
use crate::engine::grid::strategy;
use crate::engine::grid::walk::flood::wider;
use crate::engine::grid::walk::walker::{Terrain, Walk, Walker};
use crate::engine::grid::walk::ways::Walked;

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
                Err(Halt::Failed(error)) => return Err(*error),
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

    /// Returns true if a single leap of a walk that jumps gets from one cell to another.
    pub(in crate::engine::grid::walk) fn leap_gets_to(
        &mut self,
        walk: &Walk,
        from: Cell,
        to: Cell,
    ) -> Walked<bool> {
        let Some(jump) = walk.ways.jump else {
            return Ok(false);
        };
        let terrain = self.terrain(walk);
        let ends = Area::between(from, to);
        let mut radius = strategy::first_window_radius();
        loop {
            let ground = self.ground(walk, terrain, self.window(ends, radius))?;
            let [start, end] = [from, to].map(|cell| ground.layout.position(cell));
            let mut gets_there = false;
            let leapt = LeapGraph::new(ground, jump).next_steps(
                State::standing(start),
                &mut Account::new(self.budget),
                |state, _| gets_there |= state.position == end,
            );
            match leapt {
                Err(Halt::Failed(error)) => return Err(*error),
                Err(Halt::Escaped) if !gets_there => radius = wider(radius),
                Ok(()) | Err(Halt::Escaped) => return Ok(gets_there),
            }
        }
    }
}
