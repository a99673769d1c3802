//! Turns a job on a board into a problem for `solve`, and its answer into pieces on the board.

mod demands;
mod job;
mod lattice;
mod plan;
mod sites;
mod starts;

pub use job::{Choice, Job};
pub use plan::{Plan, Size, Unplanned};
