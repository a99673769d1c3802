//! Other programs' files. Each format has a folder, with its reader, writer, pack and starter.

mod factorio;
mod format;
mod json;
mod ldtk;
mod level;
mod minecraft;
mod packs;
mod registry;
mod sheet;
mod starter;
mod tiled;
mod unpack;

pub use format::{Exported, Writer};
pub use registry::{all_packs, host, starter_for, writer_for};
