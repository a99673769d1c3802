//! Other programs' files. Each format has a folder, with its reader, writer, pack and starter.

mod factorio;
mod format;
mod godot;
mod grid;
mod json;
mod ldtk;
mod level;
mod minecraft;
mod packs;
mod registry;
mod sheet;
mod starter;
mod starting;
mod tiled;
mod unpack;

pub use format::{Exported, Writer};
pub use registry::{all_packs, export_endings, host, level_rank, writer_for};
pub use starting::starter_for;
