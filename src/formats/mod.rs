//! Reads and writes other programs' files. Each reader gives a plain description of a board, or an error with its place in the file.

mod allowance;
mod board;
mod collection;
mod export;
mod factorio;
mod fault;
mod format;
mod json;
mod ldtk;
mod level;
mod minecraft;
mod request;
mod sheet;
mod tiled;
mod unpack;

pub use allowance::Allowance;
pub use board::{ImportedBoard, Marking, ObjectProperties, Piece, Pieces};
pub use collection::{Choice, Level, choose, distinct_names, levels};
pub use export::{ExportFormat, Exported, FinalBoard, Placed, export};
pub use factorio::ImportedBlueprint;
pub use fault::{Fault, Spot};
pub use format::{BoardFormat, CollectionFormat, Format};
pub use level::inventory::{Bearer, Inventory};
pub use level::properties::Value;
pub use minecraft::{Build, Selection, landmarks, read_world};
pub use request::{File, Host, KindFacts, Legend, Matcher, Meaning, Request};
pub use sheet::{Axes, Sheet};

/// Reads a file that describes a whole board. Only a region file minds the selection.
pub fn read_board(
    format: BoardFormat,
    file: File,
    selection: Option<Selection>,
    request: &mut Request,
) -> Result<ImportedBoard, Fault> {
    match format {
        BoardFormat::Schematic => minecraft::read_schematic(file, request),
        BoardFormat::Region => minecraft::read_region(&file, selection, request),
        BoardFormat::Tiled => tiled::read(file, request),
    }
}
