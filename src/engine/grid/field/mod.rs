//! Stored fields: a whole number for each cell, kept in tiles and as narrowly as the numbers allow.

mod fields;
mod interval;
mod lane;
mod numbers;
mod stored;
mod tile;

pub use fields::{FieldId, Fields};
pub use interval::Interval;
pub use lane::{Lane, Width, zip_rows};
pub use numbers::Numbers;
pub use stored::Field;
