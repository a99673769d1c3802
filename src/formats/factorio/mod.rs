//! Factorio's blueprint strings. A board is in the blueprint's own coordinates, with a margin round it.

mod blueprint;
mod board;
mod entities;
mod export;
mod object;
mod plan;
mod string;
mod wires;

pub use blueprint::{Blueprint, blueprints};
pub use board::{ImportedBlueprint, read};
pub use export::write;
