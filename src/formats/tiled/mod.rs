//! Tiled's orthogonal maps, in XML or JSON. A tile's column is its x, and its row its y.

mod document;
mod drawing;
mod element;
mod figure;
mod json;
mod map;
mod names;
mod object;
mod tiles;
mod tileset;
mod xml;

pub use map::read;
