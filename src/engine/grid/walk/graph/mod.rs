//! The general search, for every walk whose steps differ from cell to cell.
//!
//! A walk is a path in a graph of states. A state is a cell, and what the walker is doing there:
//! standing, sliding in some direction, or at some point of a leap. A slide is paid for as it
//! begins and goes on for free, so a cell's count is always the least count of its states.
//!
//! `steps`, `sweep` and `reverse` are the graphs. `flood` and `cheapest` search any of them.
//! `reach`, `counting` and `backwards` put a walker's questions to those searches.

mod backwards;
mod cheapest;
mod counting;
mod doors;
mod flood;
mod ground;
mod layout;
mod leaps;
mod parts;
mod queue;
mod reach;
mod reverse;
mod route;
mod state;
mod steps;
mod sweep;
mod tolls;
mod uncounted;
mod values;

pub use backwards::CountsToGoal;
pub use parts::GraphParts;
pub use reach::Flooded;
pub use route::{Leg, Motion};
