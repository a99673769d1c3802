//! The cells that a walk can get to, with its doors opened as their keys are found.

use std::sync::Arc;

use super::cache::Question;
use super::graph::Flooded;
use super::moves::Moves;
use super::walker::{Terrain, Walk, Walker};
use super::ways::{PortalUse, Walked};
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::Cells;
use crate::engine::grid::strategy::{self, Strategy};

/// What copying one node of a region costs.
const NODE_WORK: u64 = 60;
/// What it costs to ask whether the key of one door has been found.
const DOOR_WORK: u64 = 500;

/// Where a walk with doors ends up.
pub struct Outcome {
    pub cells: Cells,
    /// The numbers of the doors that stay shut.
    pub shut: Vec<usize>,
}

impl Walker<'_> {
    pub fn reachable(&mut self, walk: &Walk) -> Walked<NodeId> {
        let walk = &walk.uncounted();
        let terrain = self.terrain(walk).without_dead_ends();
        let mut others = Vec::new();
        if !walk.doors.is_empty() {
            others.push(self.blocked());
            others.push(walk.avoiding.unwrap_or_else(|| self.region.nothing()));
            others.extend(walk.doors.iter().flat_map(|door| [door.cells, door.key]));
        }
        let needs_every_key = walk.doors.iter().map(|door| door.needs_every_key);
        let question = Question::Reach(needs_every_key.collect());
        let key = self.walk_key(question, walk, terrain, &others)?;
        self.cached_cells(key, |this| Ok(this.reach(walk)?.cells))
    }

    /// The plain flood works on a board of any size, but starts again after each door or portal.
    /// With many of those, the general search is the quicker if its window can be afforded.
    pub(super) fn reach(&mut self, walk: &Walk) -> Walked<Outcome> {
        let ways = &walk.ways;
        let portals = match ways.portals {
            PortalUse::Never => 0,
            PortalUse::Optional | PortalUse::Forced => self.board.inner_portals().count(),
        };
        let is_forced_on = ways.portals == PortalUse::Forced && portals > 0;
        if !ways.is_uniform() || is_forced_on || !strategy::walks_plainly() {
            return self.reach_by_graph(walk);
        }
        if !strategy::walks_in_rounds(walk.doors.len() + portals)
            && let Some(outcome) = self.trial(|this| this.reach_by_graph(walk))
        {
            return Ok(outcome);
        }
        Ok(self.reach_in_rounds(walk)?)
    }

    fn reach_by_graph(&mut self, walk: &Walk) -> Walked<Outcome> {
        Strategy::WalkGraph.runs();
        let mut landable = self.terrain(walk).enterable;
        if let Some(doors) = self.door_cells(walk, 0..walk.doors.len()) {
            let keys: Vec<NodeId> = walk.doors.iter().map(|door| door.key).collect();
            let watched = self
                .union(&keys)
                .map_or(doors, |keys| self.region.or(doors, keys));
            let watched = self.not_avoided(watched, walk);
            landable = self.region.or(landable, watched);
        }
        let Flooded { entered, shut, .. } = self.flood_with_doors(walk, landable)?;
        Ok(Outcome {
            cells: entered,
            shut,
        })
    }

    pub(super) fn flood_with_doors(&mut self, walk: &Walk, landable: NodeId) -> Walked<Flooded> {
        let all_shut: Vec<usize> = (0..walk.doors.len()).collect();
        let terrain = Terrain {
            starts: self.terrain(walk).starts,
            enterable: self.enterable_while_shut(walk, &all_shut),
            landable,
        };
        self.flood_graph(walk, terrain)
    }

    /// The cells that may be entered while the doors of these numbers are shut, and the rest open.
    pub(super) fn enterable_while_shut(&mut self, walk: &Walk, shut: &[usize]) -> NodeId {
        let mut enterable = self.terrain(walk).enterable;
        if let Some(doors) = self.door_cells(walk, 0..walk.doors.len()) {
            let doors = self.not_avoided(doors, walk);
            enterable = self.region.or(enterable, doors);
        }
        match self.door_cells(walk, shut.iter().copied()) {
            Some(doors) => self.region.except(enterable, doors),
            None => enterable,
        }
    }

    /// Walks again whenever a door has opened or a portal has been met, since a door may also let a
    /// ray go further from a cell that has been passed.
    fn reach_in_rounds(&mut self, walk: &Walk) -> Budgeted<Outcome> {
        Strategy::WalkRounds.runs();
        let moves = self.moves(walk.ways.moving.as_ref())?;
        let own_starts = self.terrain(walk).starts;
        let mut shut: Vec<usize> = (0..walk.doors.len()).collect();
        let mut landings: Vec<Area> = Vec::new();
        loop {
            let enterable = self.enterable_while_shut(walk, &shut);
            let landed = self.region.boxes(&landings);
            let landed = self.region.and(landed, enterable);
            let terrain = Terrain {
                starts: self.region.or(own_starts, landed),
                enterable,
                landable: enterable,
            };
            let cells = self.flood(terrain, &moves)?;
            let known_landings = landings.len();
            landings = self.landings_of_portals(walk, &cells)?;
            let still_shut = self.still_shut(walk, &shut, &cells, enterable, &moves, &landings)?;
            if still_shut.len() == shut.len() && landings.len() == known_landings {
                return Ok(Outcome { cells, shut });
            }
            shut = still_shut;
        }
    }

    /// The landing of each portal that the walk can take from `reached`.
    fn landings_of_portals(&self, walk: &Walk, reached: &Cells) -> Budgeted<Vec<Area>> {
        let mut landings = Vec::new();
        if walk.ways.portals != PortalUse::Never {
            for (from, to) in self.board.inner_portals() {
                self.budget.spend(NODE_WORK + from.bytes(), Task::Walking)?;
                if from.boxes().any(|area| reached.meets(area)) {
                    landings.push(Area::cell(to));
                }
            }
        }
        Ok(landings)
    }

    pub(super) fn door_cells(
        &mut self,
        walk: &Walk,
        doors: impl Iterator<Item = usize>,
    ) -> Option<NodeId> {
        let cells: Vec<NodeId> = doors.map(|door| walk.doors[door].cells).collect();
        self.union(&cells)
    }

    /// Joins regions by halves, so that a long list costs little more than its parts.
    fn union(&mut self, regions: &[NodeId]) -> Option<NodeId> {
        if regions.len() < 2 {
            return regions.first().copied();
        }
        let (first, second) = regions.split_at(regions.len() / 2);
        let first = self.union(first)?;
        let second = self.union(second)?;
        Some(self.region.or(first, second))
    }

    /// Those of the `shut` doors whose keys a round has not found.
    fn still_shut(
        &mut self,
        walk: &Walk,
        shut: &[usize],
        reached: &Cells,
        enterable: NodeId,
        moves: &Moves,
        portal_landings: &[Area],
    ) -> Budgeted<Vec<usize>> {
        if shut.is_empty() {
            return Ok(Vec::new());
        }
        // What one round has reached is of no use to the next, so it goes in a copy of the region.
        self.budget
            .spend(NODE_WORK * self.region.size() as u64, Task::Walking)?;
        let mut round = Walker {
            region: &mut self.region.clone(),
            board: self.board,
            cache: self.cache,
            ..*self
        };
        let reached = round.region.given(reached.clone());
        let levers = round.levers(walk);
        let stepped_on = round.landings(reached, enterable, levers, moves)?;
        let landed_on = round.region.boxes(portal_landings);
        let landed_on = round.region.and(landed_on, levers);
        let pulled = round.region.or(stepped_on, landed_on);
        let found = round.region.or(reached, pulled);
        let found = Arc::new(round.cells_in(found, round.board.area())?);
        let mut still_shut = Vec::new();
        for &number in shut {
            let door = walk.doors[number];
            // A region with many doors is large, and each key is a small part of it.
            let (mut nodes, roots) = self.region.excerpt(&[door.key]);
            self.budget
                .spend(DOOR_WORK + NODE_WORK * nodes.size() as u64, Task::Walking)?;
            let found = nodes.given(found.clone());
            let stays_shut = if door.needs_every_key {
                let missing = nodes.except(roots[0], found);
                self.board.count(&nodes, missing, self.budget)? > 0
            } else {
                let held = nodes.and(roots[0], found);
                self.board.count(&nodes, held, self.budget)? == 0
            };
            if stays_shut {
                still_shut.push(number);
            }
        }
        Ok(still_shut)
    }

    pub fn has_cells(&mut self, node: NodeId) -> Budgeted<bool> {
        Ok(self.cells_in(node, self.board.area())?.count() > 0)
    }
}
