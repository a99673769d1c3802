//! Follows a walk over fixed terrain, in a window that grows until the walk stays inside it.

use std::borrow::Cow;

use super::moves::Moves;
use super::search::Search;
use super::stepper::{Stepper, afford};
use super::walker::{Terrain, Walker};
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::costs::search_work;
use crate::engine::grid::geometry::{Area, Step, stride};
use crate::engine::grid::region::{Node, NodeId};
use crate::engine::grid::set::{Cells, Contact, Operator};
use crate::engine::grid::strategy::{self, Strategy};
use crate::engine::grid::thresholds::WIDEST_WINDOW_RADIUS;

impl Walker<'_> {
    /// The box that goes `radius` cells round `centre`, or the whole board if that is not much
    /// larger.
    pub(super) fn window(&self, centre: Area, radius: u64) -> Area {
        let board = self.board.area();
        let window = centre.extent().grown(radius).within(board);
        if strategy::walks_in_window(window, board) {
            window
        } else {
            board
        }
    }

    /// A search that has not yet taken a step. `starts` has cells.
    pub(super) fn search(
        &mut self,
        terrain: Terrain,
        starts: &Cells,
        moves: &Moves,
        radius: u64,
    ) -> Budgeted<Search> {
        let board = self.board.area();
        let window = self.window(starts.bounds(), radius);
        let area = moves.surroundings(window, board);
        Strategy::WalkCells.runs();
        afford(area, moves, self.budget)?;
        let mut stepper = Stepper::new(
            area,
            &self.cells_in(terrain.enterable, area)?,
            moves,
            board,
            self.budget,
        )?;
        if moves.sees_far_from(window) {
            stepper.fence_in(self.budget)?;
        }
        let landable =
            (terrain.landable != terrain.enterable).then(|| self.cells_in(terrain.landable, area));
        Search::new(
            stepper,
            if area == board { area } else { window },
            starts,
            landable.transpose()?,
            self.budget,
        )
    }

    /// The starts, and the enterable cells that a walk gets to in any number of steps.
    pub(super) fn flood(&mut self, terrain: Terrain, moves: &Moves) -> Budgeted<Cells> {
        let starts = self.cells_in(terrain.starts, self.board.area())?;
        match self.box_contact(moves) {
            Some(contact) => self.flood_boxes(terrain, &starts, contact),
            None => self.flood_cells(terrain.without_dead_ends(), &starts, moves, u64::MAX),
        }
    }

    /// Which cells touch, if these moves are to be followed a box at a time.
    fn box_contact(&self, moves: &Moves) -> Option<Contact> {
        if strategy::walks_by_boxes() {
            moves.contact(self.board.area())
        } else {
            None
        }
    }

    fn flood_boxes(
        &mut self,
        terrain: Terrain,
        starts: &Cells,
        contact: Contact,
    ) -> Budgeted<Cells> {
        let board = self.board.area();
        let centre = starts.bounds();
        let budget = self.budget;
        let mut radius = strategy::first_window_radius();
        Strategy::WalkBoxes.runs();
        while !centre.is_empty() {
            let window = if radius > WIDEST_WINDOW_RADIUS {
                board
            } else {
                self.window(centre, radius)
            };
            let enterable = self.cells_in(terrain.enterable, window)?;
            let is_within = starts.count() == 1 && enterable.contains(centre.low);
            let passable = if is_within {
                enterable
            } else {
                Cells::zip(Cow::Owned(enterable), Operator::Or, starts, window, budget)?
            };
            let passable = passable.into_bands(budget)?;
            let labels = passable.components(contact, budget)?.into_labels();
            let mut is_reached = vec![false; labels.len()];
            for start in starts.boxes() {
                budget.spend(20 + search_work(passable.size()) / 4, Task::Walking)?;
                if let Some(at) = passable.box_at(start.low) {
                    is_reached[labels[at as usize] as usize] = true;
                }
            }
            let reached = Cells::Bands(
                passable.filter(|at| is_reached[labels[at as usize] as usize], budget)?,
            );
            let stays_inside = || {
                reached
                    .bounds()
                    .extent()
                    .grown(1)
                    .within(board)
                    .hull(window)
                    == window
            };
            if window == board || stays_inside() {
                return Ok(reached);
            }
            radius = wider(radius);
        }
        Ok(Cells::default())
    }

    /// The cells that a walk from `starts` lands on in at most so many steps.
    pub(super) fn flood_cells(
        &mut self,
        terrain: Terrain,
        starts: &Cells,
        moves: &Moves,
        steps: u64,
    ) -> Budgeted<Cells> {
        let centre = starts.bounds();
        let mut radius = strategy::first_window_radius();
        while !centre.is_empty() {
            let alone = self.window(Area::cell(centre.low), radius);
            if strategy::splits_starts(self.window(centre, radius), alone, starts.count()) {
                return self.flood_halves(terrain, starts, moves, steps);
            }
            if let Some(cells) = self
                .search(terrain, starts, moves, radius)?
                .within(steps, self.budget)?
            {
                return Ok(cells);
            }
            radius = wider(radius);
        }
        Ok(Cells::default())
    }

    /// Starts that lie far apart each get a window of their own.
    fn flood_halves(
        &mut self,
        terrain: Terrain,
        starts: &Cells,
        moves: &Moves,
        steps: u64,
    ) -> Budgeted<Cells> {
        let bounds = starts.bounds();
        let budget = self.budget;
        let axis = (0..3).max_by_key(|&axis| bounds.length(axis)).unwrap_or(0);
        let middle = bounds.low[axis] + bounds.length(axis) / 2;
        let mut half = |range| {
            self.flood_cells(
                terrain,
                &starts.clip(bounds.with_range(axis, range), budget)?,
                moves,
                steps,
            )
        };
        let first = half(bounds.low[axis]..middle)?;
        let second = half(middle..bounds.end[axis])?;
        first
            .into_bands(budget)?
            .zip(Operator::Or, &second.into_bands(budget)?, budget)
            .map(Cells::Bands)
    }

    /// The cells of `onto` that lie in `from`, or that one step from there lands on.
    pub(super) fn landings(
        &mut self,
        from: NodeId,
        enterable: NodeId,
        onto: NodeId,
        moves: &Moves,
    ) -> Budgeted<NodeId> {
        let landed = if self.box_contact(moves).is_some() {
            moves.offsets.iter().fold(from, |cells, offset| {
                let step: Step = offset.map(|part| part as i8);
                let moved = self.region.node(Node::Shifted(from, stride(step, 1)));
                self.region.or(cells, moved)
            })
        } else {
            let terrain = Terrain {
                starts: from,
                enterable,
                landable: self.region.or(enterable, onto),
            };
            let starts = self.cells_in(from, self.board.area())?;
            let cells = self.flood_cells(terrain, &starts, moves, 1)?;
            self.region.given(cells)
        };
        Ok(self.region.and(landed, onto))
    }
}

/// The radius of the next window, after a walk has left one.
pub fn wider(radius: u64) -> u64 {
    Strategy::WalkWindows.runs();
    radius
        .saturating_mul(if radius < WIDEST_WINDOW_RADIUS { 8 } else { 4 })
        .max(1)
}
