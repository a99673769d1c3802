//! Other programs' files as plain descriptions of a board, or errors with their place in the file. No I/O.

mod allowance;
mod cells;
mod fault;
mod format;
mod layout;
mod minecraft;
mod request;
mod sheet;
mod tiled;
mod unpack;

pub use allowance::Allowance;
pub use cells::Cells;
pub use fault::{Fault, Spot};
pub use format::{BoardFormat, Format};
pub use layout::{Area, Layout, Piece, Pieces};
pub use request::{File, Host, Legend, Meaning, Request};
pub use sheet::{Axes, Sheet};

/// Reads a file that describes a whole board.
pub fn read_board(format: BoardFormat, file: File, request: &mut Request) -> Result<Layout, Fault> {
    match format {
        BoardFormat::Schematic => minecraft::read_schematic(file, request),
        BoardFormat::Region => minecraft::read_region(&file, request),
        BoardFormat::Tiled => tiled::read(file, request),
    }
}
