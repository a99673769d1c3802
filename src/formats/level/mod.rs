//! What the readers of level editors share: matching things with legends, and drawing them on a board.

pub mod drawing;
pub mod figure;
mod idle;
pub mod legends;
pub mod starter;
