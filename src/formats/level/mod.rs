//! What the readers of levels share: matching things with legends, and drawing them on a board.

pub mod drawing;
pub mod figure;
mod idle;
pub mod legends;
mod names;
pub mod starter;
pub mod thin;
mod typos;
