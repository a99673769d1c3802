//! Solves set cover and set packing over plain integers. This module knows no grid and no clock.
//!
//! Effort is counted in units of work, each about a nanosecond. The same effort always gives the
//! same result.

mod bound;
mod collections;
mod costs;
mod exact;
mod local;
mod occupants;
mod pace;
mod packing;
mod portfolio;
mod presolve;
mod problem;
mod search;
#[cfg(test)]
mod tests;

pub use collections::index_set::IndexSet;
pub use collections::lists::{Lists, NONE};
pub use costs::{Price, cache_miss};
pub use local::race::race;
pub use local::{LocalSearch, accepts};
pub use occupants::Occupants;
pub use pace::{DEFAULT_WORK, Effort, MappedWatcher, Outcome, Standing, Verdict, Watcher};
pub use packing::{Packing, cliques, pack};
pub use problem::{Candidates, Layout, Loss, Problem, Quota};
pub use search::{Hints, solve};
