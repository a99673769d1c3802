//! Minecraft Java Edition's builds and worlds. A block's layer is its y, its row its z, and its column its x.

mod blocks;
mod canvas;
mod chunk;
mod litematic;
mod lz4;
mod nbt;
mod palette;
pub(super) mod refusal;
mod region;
mod schematic;
mod sponge;
mod state;

pub use region::read_region;
pub use schematic::read_schematic;
