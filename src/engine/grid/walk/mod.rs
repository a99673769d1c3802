//! Walks over a board: what can be reached, in how many steps and by which cells, and the parts of
//! a region.
//!
//! A walk is searched in a window round its starts, which grows only when the walk would leave it.
//! It therefore costs about what it visits.
//!
//! A *plain* walk takes the same steps from every cell, and each counts as 1. `search` follows it
//! on bitmaps, and `flood` a box at a time where it can. Every other walk is left to `graph`.

mod backwards;
mod cache;
mod distance;
mod flood;
mod graph;
mod hindrances;
mod moves;
mod obstacles;
mod parts;
mod reach;
mod search;
mod short_leap;
mod stepper;
mod walker;
mod ways;

pub use cache::WalkCache;
pub use graph::{Leg, Motion};
pub use hindrances::Hindrance;
pub use obstacles::Stoppage;
pub use search::Quantifier;
pub use short_leap::ShortLeap;
pub use walker::{Door, Walk, Walker};
pub use ways::{Gait, Jump, PortalUse, Slope, WalkError, Walked, Ways};
