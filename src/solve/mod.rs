//! Set cover over plain integers. Knows no grid and no clock.
//!
//! Work is counted in steps of about a nanosecond each, and the same steps always give the same result.

mod annealing;
mod course;
mod heap;
mod index_set;
mod lists;
mod order;
mod prices;
mod problem;
mod prover;
mod race;
mod reduce;
mod relaxation;
mod search;
mod split;
mod states;
mod sweep;
mod team;
#[cfg(test)]
mod tests;
mod weighting;

pub use problem::{Candidates, Layout, Loss, Problem, Quota};
pub use search::{DEFAULT_STEPS, Outcome, Standing, Verdict, Watcher, solve};
