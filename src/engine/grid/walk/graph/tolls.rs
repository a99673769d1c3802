//! Lets the cheapest-first search take most steps by one byte for each cell.
//!
//! Where a cell costs the same from every side, the first step onto it is the cheapest, since the
//! search expands the cheapest states first. One byte can then say both whether a step matters and
//! what it costs, and a large search stays in the cache. On 2,000 × 2,000 random costs that is
//! about four times as fast as comparing counts.

use super::ground::{ENTERABLE, Ground, LANDABLE, OUTSIDE, PORTAL};
use super::layout::Position;
use super::state::{STANDING, State};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::strategy::{self, Strategy};

/// No step onto the cell can lead to anything new.
const CLOSED: u8 = 0;
/// Only the graph knows the steps onto the cell and from it. All other cells are *ordinary*.
const SPECIAL: u8 = 128;

/// Steps are taken from this many states at a time, so that their ends stay in the cache.
const BATCH_STATES: usize = 256;
const STEP_WORK: u64 = 2;

pub struct Tolls {
    /// What each step adds to a position.
    deltas: Vec<Position>,
    /// For each position, one of the marks above, or else one more than the cost of a step there.
    tolls: Vec<u8>,
    /// Room for the ends of one batch's steps, each with its toll.
    ends: Vec<(Position, u8)>,
}

impl Tolls {
    /// `None` unless every cell has the same steps, and costs the same however it is entered.
    pub fn new(ground: &Ground, budget: &Budget) -> Budgeted<Option<Self>> {
        if !ground.has_uniform_steps() || !ground.judges_steps_by_end() {
            return Ok(None);
        }
        if !strategy::walks_by_tolls() {
            Strategy::WalkSteps.runs();
            return Ok(None);
        }
        budget.spend(ground.layout.positions() as u64, Task::Walking)?;
        let mut tolls = ground.small_costs();
        for (toll, &flags) in tolls.iter_mut().zip(ground.all_flags()) {
            let is_ordinary = (flags & (ENTERABLE | PORTAL) == ENTERABLE) & (*toll < SPECIAL - 1);
            *toll = if is_ordinary {
                *toll + 1
            } else if flags & (ENTERABLE | LANDABLE | OUTSIDE | PORTAL) == 0 {
                CLOSED
            } else {
                SPECIAL
            };
        }
        let offsets = ground.gaits[0].offsets.iter();
        Ok(Some(Self {
            deltas: offsets.map(|&offset| ground.layout.delta(offset)).collect(),
            tolls,
            ends: Vec::new(),
        }))
    }

    pub fn bytes(&self) -> u64 {
        (self.tolls.len() + size_of_val(&self.ends[..])) as u64
    }

    /// The work of `take_steps` for each state.
    pub fn state_work(&self) -> u64 {
        STEP_WORK * self.deltas.len() as u64
    }

    /// Closes an ordinary cell, and says whether this was the first step onto it. `None` for a
    /// special cell.
    pub fn close(&mut self, position: Position) -> Option<bool> {
        let toll = &mut self.tolls[position as usize];
        (*toll != SPECIAL).then(|| std::mem::replace(toll, CLOSED) != CLOSED)
    }

    /// Calls `visit` with the end and the cost of each step from `level` that is the first onto an
    /// ordinary cell. Leaves in `level` the states whose steps the graph must still be asked for.
    #[inline]
    pub fn take_steps(&mut self, level: &mut Vec<State>, mut visit: impl FnMut(Position, u64)) {
        let mut unfinished = Vec::new();
        for batch in level.chunks(BATCH_STATES) {
            let room = batch.len() * self.deltas.len();
            if self.ends.len() < room {
                self.ends.resize(room, (0, CLOSED));
            }
            let tolls = &mut self.tolls[..];
            let ends = &mut self.ends[..];
            let mut found = 0;
            for &from in batch.iter().filter(|state| state.mode == STANDING) {
                // No branch here depends on a toll, since none could be predicted.
                let mut seen = tolls[from.position as usize];
                for &delta in &self.deltas {
                    let to = from.position.wrapping_add(delta);
                    let toll = tolls[to as usize];
                    tolls[to as usize] = toll & SPECIAL;
                    seen |= toll;
                    ends[found] = (to, toll);
                    found += usize::from(toll & !SPECIAL != CLOSED);
                }
                if seen & SPECIAL != 0 {
                    unfinished.push(from);
                }
            }
            for &(to, toll) in &ends[..found] {
                visit(to, u64::from(toll - 1));
            }
        }
        level.clone_from(&unfinished);
    }
}
