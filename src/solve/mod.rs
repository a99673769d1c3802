//! Solves set cover over plain integers. This module knows no grid and no clock.
//!
//! Effort is counted in work units of about a nanosecond each, and the same effort always gives the same result.

mod bound;
mod collections;
mod exact;
mod local;
mod presolve;
mod problem;
mod search;
#[cfg(test)]
mod tests;
mod workers;

pub use problem::{Candidates, Layout, Loss, Problem, Quota};
pub use search::{DEFAULT_STEPS, Outcome, Standing, Verdict, Watcher, solve};
