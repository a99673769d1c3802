//! Minecraft Java Edition's builds and worlds. A block's layer is its y, its row its z, and its column its x.

mod blocks;
mod build;
mod canvas;
mod chunk;
mod folder;
mod landmarks;
mod litematic;
mod lz4;
mod marking;
mod nbt;
mod palette;
pub(super) mod refusal;
mod region;
mod schematic;
mod selection;
mod sponge;
mod spots;
mod state;
mod world;
mod write;

pub use build::Build;
pub use landmarks::landmarks;
pub use schematic::read_schematic;
pub use selection::Selection;
pub use world::{read_region, read_world};
pub use write::{write_function, write_litematic, write_sponge};
