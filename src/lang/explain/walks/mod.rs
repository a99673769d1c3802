//! Explains a failed expectation about a walk: where it starts, what it reaches, and what stops it.

mod map;
mod record;
mod story;

pub use record::{Asked, WalkRecord, no_start, no_walk};
pub use story::Investigator;
