//! Runs statements. `flow` sends each to the file for its family.

mod blocks;
mod covering;
mod edits;
mod expecting;
mod flow;
mod importing;
mod maps;
mod printing;
mod reading;
mod reading_lines;

pub use expecting::Failure;
pub use maps::lone_character;
