//! What a writer is told of a board.

use std::any::Any;

use super::board::Attachment;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Budget, Cell, Facing};

pub struct Placed<'a> {
    pub kind: &'a str,
    pub footprint: Area,
    pub facing: Facing,
    /// If it takes wires, the square of the longest, in half cells.
    pub links: Option<u128>,
}

/// A board as a scene leaves it.
pub struct BoardContents<'a> {
    /// The board's own coordinates of its lowest cell, as layer, row and column.
    pub lowest: [i64; 3],
    pub area: Area,
    pub is_wall: Box<dyn Fn(Cell) -> bool + 'a>,
    pub has_layers: bool,
    /// Whether its cells are written `x,y` or `x,y,z`.
    pub is_x_first: bool,
    /// The pieces that came from no `import`, in reading order.
    pub added: Vec<Placed<'a>>,
    /// The pieces that came from one, and still stand.
    pub imported: Vec<Placed<'a>>,
    /// Pairs of a legend's name and its kind, the latest first. Map characters are left out.
    pub legends: Vec<(&'a str, &'a str)>,
    /// What the `import` that made the board has kept of its file.
    pub attachment: Option<&'a dyn Attachment>,
    /// Whether a `linked` search has counted on the pieces being wired, even if it added none.
    pub has_linked_search: bool,
    pub budget: &'a Budget<'a>,
}

impl<'a> BoardContents<'a> {
    /// The attachment, if it is of this type.
    pub fn attached<T: Attachment>(&self) -> Option<&'a T> {
        (self.attachment? as &dyn Any).downcast_ref()
    }

    /// The board's own coordinates of a cell, as layer, row and column.
    pub fn coordinates(&self, cell: Cell) -> [i64; 3] {
        [LAYER, ROW, COLUMN].map(|axis| self.lowest[axis] + i64::from(cell[axis]))
    }

    /// The name that a legend gives to a kind, for a format that has none of its own for it.
    pub fn legend_for(&self, kind: &str) -> Option<&str> {
        self.legends
            .iter()
            .find(|(_, own)| *own == kind)
            .map(|(name, _)| *name)
    }
}
