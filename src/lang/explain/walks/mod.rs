//! Explains a failed expectation about a walk: where it starts, what it reaches, and what stops it.

mod culprit;
mod hindrances;
mod investigator;
mod map;
mod markings;
mod record;
mod story;

pub use record::{Asked, WalkRecord, WalkSpans, no_start, no_walk};
pub use investigator::Investigator;
