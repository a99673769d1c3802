//! Does `cover` and `pack`: turns a job on a board into a search, and has the board confirm the
//! layout that is found.
//!
//! `model` says what is to be done and what may be added, and `plan` sets that up for one job.
//! `search` then chooses among the methods: a `table` for `solve`, the `sliding` search for long
//! reach, and the `linked` search for wires.

mod bounds;
mod buckets;
mod conflicts;
mod costs;
mod lattice;
mod linked;
mod method;
mod model;
mod plan;
mod sample;
mod search;
mod sliding;
mod solution;
mod starts;
mod supply;
mod table;
#[cfg(test)]
mod tests;
mod verify;

pub use model::{Addition, Choice, Goal, Job};
pub use plan::{Plan, Size, Unplanned};
pub use search::search;
pub use solution::{Finding, Obstacle, Solution};
pub use verify::verify;

/// A layer, a row and a column with signs: an offset, or a position counted from any origin.
type Coords = [i64; 3];
