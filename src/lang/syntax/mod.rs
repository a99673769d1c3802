//! Turns scene text into a flat list of items with spans, or into tokens for the formatter and for
//! editors.
#![deny(clippy::wildcard_enum_match_arm)]

pub mod ast;
mod build;
mod chunks;
mod completions;
mod expected;
mod format;
mod grammar;
pub mod limits;
mod mistakes;
mod outline;
mod parentheses;
mod parse;
mod skeletons;
mod tree;
pub mod words;

pub use build::Parsed;
pub use chunks::{Chunk, chunks};
pub use completions::completions;
pub use format::format;
pub use mistakes::{Guess, advice_on_name};
pub use outline::{Class, OutlineItem, Role, is_keyword, outline};
pub use parse::parse_chunk;
