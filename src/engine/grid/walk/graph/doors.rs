//! Opens doors in the middle of a flood, so that a chain of them costs no more than one walk.

use rustc_hash::FxHashMap;

use super::flood::Flood;
use super::layout::{Layout, Position};
use super::state::{BLOCKED, HASHED_STATE_BYTES, STANDING, Searched, State};
use super::uncounted::UncountedGraph;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::region::NodeId;
use crate::engine::grid::walk::walker::{Walk, Walker};

const CELL_WORK: u64 = 60;

struct Lock {
    cells: Vec<Position>,
    /// How many more cells of its key must be found.
    missing: u64,
    is_open: bool,
}

#[derive(Default)]
struct DoorCell {
    /// How many doors on the cell are still shut.
    shut: usize,
    /// The states whose steps the cell has stopped.
    stopped: Vec<State>,
}

#[derive(Default)]
struct KeyCell {
    doors: Vec<usize>,
    /// Whether a step that the cell stops finds the key, as with a lever in a wall.
    is_lever: bool,
}

/// The doors of a walk and their keys, within one window.
#[derive(Default)]
pub struct Locks {
    locks: Vec<Lock>,
    doors: FxHashMap<Position, DoorCell>,
    /// The keys that have not been found.
    keys: FxHashMap<Position, KeyCell>,
    /// Marks the positions in `doors` and `keys`.
    is_watched: Vec<bool>,
}

impl Walker<'_> {
    pub(super) fn locks(&mut self, walk: &Walk, layout: &Layout) -> Budgeted<Locks> {
        let mut locks = Locks {
            is_watched: vec![false; layout.positions()],
            ..Locks::default()
        };
        let mut entries = 0;
        let mut positions = |this: &mut Self, node: NodeId| -> Budgeted<Vec<Position>> {
            // A region with many doors is large, and each of them is a small part of it.
            let (excerpt, roots) = this.region.excerpt(&[node]);
            let cells = this
                .board
                .cells_in(&excerpt, roots[0], layout.area, this.budget)?;
            entries += cells.count();
            this.budget
                .hold(3 * HASHED_STATE_BYTES * entries, Task::Walking)?;
            this.budget
                .spend(CELL_WORK * cells.count(), Task::Walking)?;
            Ok(layout.positions_of(&cells).collect())
        };
        let levers = self.levers(walk);
        for (number, door) in walk.doors.iter().enumerate() {
            let cells = self.not_avoided(door.cells, walk);
            let cells = positions(self, cells)?;
            for &position in &cells {
                locks.doors.entry(position).or_default().shut += 1;
            }
            for position in positions(self, door.key)? {
                locks.keys.entry(position).or_default().doors.push(number);
            }
            let key_levers = self.region.and(door.key, levers);
            for position in positions(self, key_levers)? {
                locks.keys.entry(position).or_default().is_lever = true;
            }
            let missing = if door.needs_every_key {
                self.count(door.key)?
            } else {
                1
            };
            locks.locks.push(Lock {
                cells,
                missing,
                is_open: false,
            });
        }
        for &position in locks.doors.keys().chain(locks.keys.keys()) {
            locks.is_watched[position as usize] = true;
        }
        Ok(locks)
    }
}

impl Locks {
    /// Floods from `starts`, and goes on through each door whose key is found.
    /// Gives the numbers of the doors that stay shut.
    pub fn flood(
        mut self,
        flood: &mut Flood,
        graph: &mut UncountedGraph,
        starts: &[State],
        budget: &Budget,
    ) -> Searched<Vec<usize>> {
        let mut unlocked: Vec<usize> = (0..self.locks.len())
            .filter(|&door| self.locks[door].missing == 0)
            .collect();
        for &start in starts {
            self.observe(start, start, &mut unlocked);
        }
        loop {
            flood.run(graph, budget, |from, to, _| {
                self.observe(from, to, &mut unlocked)
            })?;
            if unlocked.is_empty() {
                let doors = 0..self.locks.len();
                return Ok(doors.filter(|&door| !self.locks[door].is_open).collect());
            }
            for door in unlocked.drain(..) {
                self.open(door, flood, graph, budget)?;
            }
            if graph.ground().doors_cast_shadows() {
                let layout = graph.ground().layout;
                budget.spend(layout.positions() as u64, Task::Walking)?;
                for position in 0..layout.elsewhere {
                    if flood.has_seen(position, STANDING) {
                        flood.start_from(State::standing(position));
                    }
                }
            }
        }
    }

    /// Notes a step, and adds to `unlocked` the doors whose key it completes.
    #[inline]
    fn observe(&mut self, from: State, to: State, unlocked: &mut Vec<usize>) {
        if self.is_watched[to.position as usize] {
            self.observe_watched(from, to, unlocked);
        }
    }

    fn observe_watched(&mut self, from: State, to: State, unlocked: &mut Vec<usize>) {
        let is_stopped = to.mode == BLOCKED;
        if is_stopped
            && let Some(door) = self.doors.get_mut(&to.position)
            && door.stopped.last() != Some(&from)
        {
            door.stopped.push(from);
        }
        let Some(key) = self.keys.get_mut(&to.position) else {
            return;
        };
        if is_stopped && !key.is_lever {
            return;
        }
        for door in key.doors.drain(..) {
            let lock = &mut self.locks[door];
            if lock.missing == 1 {
                unlocked.push(door);
            }
            lock.missing = lock.missing.saturating_sub(1);
        }
    }

    fn open(
        &mut self,
        door: usize,
        flood: &mut Flood,
        graph: &mut UncountedGraph,
        budget: &Budget,
    ) -> Budgeted<()> {
        let lock = &mut self.locks[door];
        lock.is_open = true;
        for &position in &lock.cells {
            let cell = self.doors.entry(position).or_default();
            cell.shut -= 1;
            if cell.shut == 0 {
                graph.ground_mut().open(position, budget)?;
                for state in cell.stopped.drain(..) {
                    flood.start_from(state);
                }
            }
        }
        Ok(())
    }
}
