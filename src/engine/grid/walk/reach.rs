//! The cells that a walk can get to, with its doors opened as their keys are found.

use super::cache::Question;
use super::moves::Moves;
use super::walker::{Terrain, Walk, Walker};
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::Cells;

/// Where a walk with doors ends up.
pub struct Outcome {
    pub cells: Cells,
    /// With the doors as they are left.
    pub terrain: Terrain,
    /// The numbers of the doors that stay shut.
    pub shut: Vec<usize>,
}

impl Walker<'_> {
    pub fn reachable(&mut self, walk: &Walk) -> Budgeted<NodeId> {
        let terrain = self.terrain(walk);
        let mut roots = vec![terrain.starts, terrain.enterable];
        if !walk.doors.is_empty() {
            roots.extend([
                self.blocked(),
                walk.avoiding.unwrap_or_else(|| self.region.nothing()),
            ]);
            roots.extend(walk.doors.iter().flat_map(|door| [door.cells, door.key]));
        }
        let question =
            Question::Reach(walk.doors.iter().map(|door| door.needs_every_key).collect());
        let key = self.key(question, &roots, walk.moving.as_ref())?;
        self.cached_cells(key, |this| {
            Ok(this
                .open_doors(walk, &this.moves(walk.moving.as_ref())?)?
                .cells)
        })
    }

    /// Walks again whenever a door has opened, since that may also let a ray go further from a cell already passed.
    pub(super) fn open_doors(&mut self, walk: &Walk, moves: &Moves) -> Budgeted<Outcome> {
        let mut terrain = self.terrain(walk);
        let mut shut: Vec<usize> = (0..walk.doors.len()).collect();
        let with_doors = self.door_cells(walk, &shut).map(|doors| {
            let doors = self.not_avoided(doors, walk);
            self.region.or(terrain.enterable, doors)
        });
        loop {
            if let Some(all) = with_doors {
                terrain.enterable = self
                    .door_cells(walk, &shut)
                    .map_or(all, |shut| self.region.except(all, shut));
            }
            let cells = self.flood(terrain, moves)?;
            if shut.is_empty() {
                return Ok(Outcome {
                    cells,
                    terrain,
                    shut,
                });
            }
            // What one round has reached is of no use to the next, so it goes in a copy of the region.
            self.budget
                .spend(60 * self.region.size() as u64, Task::Walking)?;
            let mut round = Walker {
                region: &mut self.region.clone(),
                board: self.board,
                cache: self.cache,
                ..*self
            };
            let reached = round.region.given(cells.clone());
            let found = round.found(walk, reached, terrain.enterable, moves)?;
            let still_shut = round.still_shut(walk, &shut, found)?;
            if still_shut.len() == shut.len() {
                return Ok(Outcome {
                    cells,
                    terrain,
                    shut,
                });
            }
            shut = still_shut;
        }
    }

    pub(super) fn door_cells(&mut self, walk: &Walk, doors: &[usize]) -> Option<NodeId> {
        doors
            .iter()
            .map(|&door| walk.doors[door].cells)
            .reduce(|a, b| self.region.or(a, b))
    }

    /// The cells that are reached, and the walls and solid pieces one step from them, which may be levers.
    pub(super) fn found(
        &mut self,
        walk: &Walk,
        reached: NodeId,
        enterable: NodeId,
        moves: &Moves,
    ) -> Budgeted<NodeId> {
        let blocked = self.blocked();
        let levers = self.not_avoided(blocked, walk);
        let pulled = self.landings(reached, enterable, levers, moves)?;
        Ok(self.region.or(reached, pulled))
    }

    fn still_shut(&mut self, walk: &Walk, shut: &[usize], found: NodeId) -> Budgeted<Vec<usize>> {
        let mut still_shut = Vec::new();
        for &number in shut {
            let door = walk.doors[number];
            // It stays shut if some of its key is missing, or if none has been found.
            let telling = if door.needs_every_key {
                self.region.not(found)
            } else {
                found
            };
            let keys = self.region.and(door.key, telling);
            let has_any = self.cells_in(keys, self.board.area())?.count() > 0;
            still_shut.extend((has_any == door.needs_every_key).then_some(number));
        }
        Ok(still_shut)
    }
}
