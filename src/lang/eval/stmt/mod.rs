//! Runs statements. `flow` sends each to the file for its family.

mod blocks;
mod conditions;
mod covering;
mod edits;
mod expecting;
mod fields;
mod flow;
mod importing;
mod map_fields;
mod map_key;
mod maps;
mod printing;
mod reading;
mod reading_lines;
mod until;
mod verdicts;

pub use map_key::lone_character;
