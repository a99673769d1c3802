//! Explains a failed expectation about a walk: where it starts, what it reaches, and what stops it.

mod culprit;
mod hindrances;
mod investigator;
mod map;
mod markings;
mod picture;
mod record;
mod story;

pub use investigator::Investigator;
pub use record::{Asked, WalkRecord, WalkSpans, keyless_door, no_start, no_walk};
