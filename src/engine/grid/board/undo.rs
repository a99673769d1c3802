//! The log of changes that lets a scenario be undone without a copy of the board.

use super::pieces::PieceId;
use crate::engine::grid::field::Fields;
use crate::engine::grid::geometry::Cell;
use crate::engine::grid::region::Marks;
use crate::engine::grid::set::Cells;

#[derive(Debug)]
pub enum Change {
    Cell(Marks, Cell, bool),
    Cells(Marks, Box<Cells>, bool),
    /// These cells lost their faces.
    Faces(Box<Cells>),
    Removed(PieceId),
}

impl Change {
    /// What the change adds to `Board::other_bytes` while it is in the log.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Cell(..) => size_of::<Self>() as u64,
            Self::Cells(_, cells, _) | Self::Faces(cells) => {
                size_of::<Self>() as u64 + 100 + cells.bytes()
            }
            Self::Removed(_) => 0,
        }
    }
}

#[derive(Debug)]
pub struct Savepoint {
    /// The length of the list of pieces when the savepoint was made.
    pub(super) pieces: usize,
    /// How many of those pieces are still live.
    pub(super) live: usize,
    /// How many portals there were.
    pub(super) portals: usize,
    pub(super) changes: Vec<Change>,
    pub(super) fields: Fields,
}
