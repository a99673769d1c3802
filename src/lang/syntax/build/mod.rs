//! Turns pest's pairs into the syntax tree. Each file adds the methods for one topic of the grammar
//! to `Builder`.
//!
//! A method gives `None` when it cannot build its part. A `match` on pest's `Rule` cannot list
//! every rule, so its last arm must give `None` too, and never build something. `Builder::item`
//! then reports the statement.
#![allow(
    clippy::wildcard_enum_match_arm,
    reason = "these matches are on pest's `Rule`"
)]

mod board;
mod builder;
mod conditions;
mod cover;
mod definitions;
mod flow;
mod formulas;
mod levels;
mod numbers;
mod operators;
mod questions;
mod regions;
mod shapes;
mod statements;
mod terms;
mod tokens;
mod walks;

pub use builder::{Builder, Parsed};
