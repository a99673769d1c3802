//! Walks over a board: what can be reached, in how many steps and by which cells, and the parts of a region.
//!
//! A walk is searched in a window round its starts, which grows only when the walk would leave it. It therefore costs
//! about what it visits. With plain moves and no count of steps, it is followed a box at a time.

mod cache;
mod distance;
mod flood;
mod moves;
mod obstacles;
mod parts;
mod reach;
mod search;
mod stepper;
mod walker;

pub use cache::WalkCache;
pub use obstacles::Stoppage;
pub use search::Quantifier;
pub use walker::{Door, Walk, Walker};
