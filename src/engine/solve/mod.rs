//! Solves set cover and set packing over plain integers. This module knows no grid and no clock.
//!
//! Effort is counted in work units of about a nanosecond each, and the same effort always gives the same result.

mod bound;
mod collections;
mod exact;
mod local;
mod occupants;
mod pace;
mod packing;
mod presolve;
mod problem;
mod search;
#[cfg(test)]
mod tests;
mod workers;

pub use collections::index_set::{IndexSet, draw};
pub use collections::lists::{Lists, NONE};
pub use local::annealing::accepts;
pub use local::race::{Racer, race};
pub use occupants::Occupants;
pub use pace::{DEFAULT_WORK, Effort, MappedWatcher, Outcome, Standing, Verdict, Watcher};
pub use packing::{Packing, cliques, pack};
pub use problem::{Candidates, Layout, Loss, Problem, Quota};
pub use search::{Hints, solve};
