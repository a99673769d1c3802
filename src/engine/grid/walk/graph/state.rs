//! The states of a walker, the interface that gives the next steps from one, and tables of them.

use rustc_hash::FxHashMap;

use super::layout::Position;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, OverBudget, Task};
use crate::engine::grid::walk::ways::WalkError;

/// What a walker is doing on a cell.
pub type Mode = u32;

/// Free to take any step. With a jump, a leap begins here.
pub const STANDING: Mode = 0;
/// Landed on a cell that may not be entered, where the walk ends.
pub const BLOCKED: Mode = 1;
/// On a portal's start, and bound to take it.
pub const IN_PORTAL: Mode = 2;
/// On a cell that a leap passes. The state only records that, and no step leads on from it.
pub const PASSING: Mode = 3;
/// A graph numbers its slides, or the phases of its leaps, from here on.
pub const FIRST_MOVING_MODE: Mode = 4;

/// What one entry of a hash table of states takes, with its share of the empty slots.
pub const HASHED_STATE_BYTES: u64 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct State {
    pub position: Position,
    pub mode: Mode,
}

impl State {
    #[inline]
    pub fn new(position: Position, mode: Mode) -> Self {
        Self { position, mode }
    }

    #[inline]
    pub fn standing(position: Position) -> Self {
        Self::new(position, STANDING)
    }

    #[inline]
    pub fn is_final(self) -> bool {
        self.mode == BLOCKED || self.mode == PASSING
    }
}

/// Why a search cannot go on.
#[derive(Debug)]
pub enum Halt {
    /// A step leaves the window, so the search must begin again in a larger one.
    Escaped,
    /// The error is boxed, so that the results of a hot loop fit in registers.
    Failed(Box<WalkError>),
}

impl Halt {
    /// The error of a search whose window holds every cell that a walk could land on.
    pub fn without_escape(self) -> WalkError {
        match self {
            Self::Failed(error) => *error,
            Self::Escaped => unreachable!("no landable cell lies outside the window"),
        }
    }
}

impl From<OverBudget> for Halt {
    #[cold]
    fn from(refusal: OverBudget) -> Self {
        WalkError::from(refusal).into()
    }
}

impl From<WalkError> for Halt {
    #[cold]
    fn from(error: WalkError) -> Self {
        Self::Failed(Box::new(error))
    }
}

pub type Searched<T> = Result<T, Halt>;

/// The run's budget, with a meter for the many small charges of a search.
pub struct Account<'a> {
    pub budget: &'a Budget<'a>,
    pub meter: Meter<'a>,
}

impl<'a> Account<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self {
            budget,
            meter: Meter::new(budget, Task::Walking),
        }
    }
}

pub trait Graph {
    /// Calls `visit` with each state that one step from `from` leads to, and that step's cost.
    fn next_steps(
        &mut self,
        from: State,
        account: &mut Account,
        visit: impl FnMut(State, u64),
    ) -> Searched<()>;

    /// The positions of all states lie below this.
    fn positions(&self) -> usize;

    /// The modes below this are common enough to be worth a table with a slot for every position.
    fn dense_modes(&self) -> Mode;

    /// Returns true if a cheaper state can do all that `state` can. A search that asks does so
    /// for each state that it expands, in rising order of `count`.
    fn is_outdone(&mut self, _state: State, _count: u64) -> bool {
        false
    }
}

/// A number for each state, which is 0 until it is set.
pub struct StateTable<T> {
    positions: usize,
    /// One for each dense mode. A plane stays empty until a state of its mode is set.
    planes: Vec<Vec<T>>,
    hashed: FxHashMap<State, T>,
}

impl<T: Copy + Default + PartialEq> StateTable<T> {
    pub fn new(graph: &impl Graph, budget: &Budget) -> Budgeted<Self> {
        let positions = graph.positions();
        let moving_modes = graph.dense_modes() - FIRST_MOVING_MODE;
        let bytes = (positions * size_of::<T>()) as u64 * u64::from(1 + moving_modes);
        budget.hold(bytes, Task::Walking)?;
        budget.spend(bytes / 4, Task::Walking)?;
        Ok(Self {
            positions,
            planes: vec![Vec::new(); graph.dense_modes() as usize],
            hashed: FxHashMap::default(),
        })
    }

    #[inline]
    pub fn get(&self, state: State) -> T {
        let found = match self.planes.get(state.mode as usize) {
            Some(plane) => plane.get(state.position as usize),
            None => self.hashed.get(&state),
        };
        found.copied().unwrap_or_default()
    }

    #[inline(always)]
    pub fn slot(&mut self, state: State) -> &mut T {
        match self.planes.get_mut(state.mode as usize) {
            Some(plane) => {
                if plane.is_empty() {
                    *plane = zeroed(self.positions);
                }
                &mut plane[state.position as usize]
            }
            None => hashed_slot(&mut self.hashed, state),
        }
    }

    /// The modes that have a slot for every position.
    pub fn dense_modes(&self) -> std::ops::Range<Mode> {
        0..self.planes.len() as Mode
    }

    /// The states that have been set.
    pub fn iter(&self) -> impl Iterator<Item = (State, T)> {
        let dense = (0..).zip(&self.planes).flat_map(|(mode, plane)| {
            (0..)
                .zip(plane)
                .map(move |(position, &value)| (State::new(position, mode), value))
        });
        let hashed = self.hashed.iter().map(|(&state, &value)| (state, value));
        dense
            .chain(hashed)
            .filter(|(_, value)| *value != T::default())
    }

    #[inline]
    pub fn hashed_bytes(&self) -> u64 {
        HASHED_STATE_BYTES * self.hashed.len() as u64
    }

    pub fn bytes(&self) -> u64 {
        let slots: usize = self.planes.iter().map(Vec::len).sum();
        (slots * size_of::<T>()) as u64 + self.hashed_bytes()
    }
}

#[inline(never)]
fn hashed_slot<T: Default>(hashed: &mut FxHashMap<State, T>, state: State) -> &mut T {
    hashed.entry(state).or_default()
}

#[cold]
fn zeroed<T: Copy + Default>(length: usize) -> Vec<T> {
    vec![T::default(); length]
}
