//! The one description of a board that every reader gives.

use super::fault::{Fault, Spot};
use crate::grid::{Cell, Cells};

pub struct ImportedBoard {
    /// The file's own coordinates of the lowest cell, as layer, row and column.
    pub lowest: [i64; 3],
    pub size: Cell,
    pub markings: Vec<(Marking, Cells)>,
    /// They are placed after the walls are built.
    pub pieces: Vec<Pieces>,
    pub warnings: Vec<Fault>,
}

/// What a set of cells is on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Marking {
    Walls,
    Spawnable,
    /// The zone of the legend with this index.
    Zone(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    /// A shining block, as a kind of the `minecraft` pack.
    Light { kind: &'static str, level: u8 },
    /// The piece of the legend with this index.
    Legend(usize),
}

#[derive(Debug)]
pub struct Pieces {
    pub piece: Piece,
    pub cells: Vec<Cell>,
    /// The object or layer that they come from.
    pub spot: Option<Spot>,
}
