//! Tiled's orthogonal and isometric maps, in XML or JSON. A tile's column is its x, and its row its y.

mod collision;
mod document;
mod element;
mod json;
mod map;
mod object;
mod projection;
mod shape;
mod tiles;
mod tileset;
mod xml;

pub use map::read;
