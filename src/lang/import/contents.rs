//! What a writer is told of a board.

use std::any::Any;

use super::board::Attachment;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Budget, Cell, Cells, Facing};
use crate::lang::diagnostic::clip;

pub struct Placed<'a> {
    pub kind: &'a str,
    pub footprint: Area,
    pub facing: Facing,
    /// If the piece takes wires, the square of the longest, in half cells.
    pub links: Option<u128>,
    /// Whether `reaching` gave an added piece another shape than its kind has.
    pub has_own_reach: bool,
}

/// What the `cover` and `pack` statements on a board have done.
#[derive(Clone, Copy, Default)]
pub struct Searches {
    /// Whether a `linked` search has counted on the pieces being wired, even if it added none.
    pub any_linked: bool,
    /// Whether every layout is proven optimal, or `None` if no search has added a piece.
    pub all_proven: Option<bool>,
    /// The first wall that a new piece has taken the place of.
    pub replaced_wall: Option<Cell>,
}

/// A board as a scene leaves it. *The file* is the level, build or blueprint that the board was
/// imported from, if any. Pieces are listed in reading order.
pub struct BoardContents<'a> {
    /// The board's own coordinates of its lowest cell, as layer, row and column.
    pub lowest: [i64; 3],
    pub area: Area,
    pub has_layers: bool,
    /// Whether cells are written `x,y` or `x,y,z`.
    pub is_x_first: bool,
    /// Spells a cell as the scene does.
    pub written: Box<dyn Fn(Cell) -> String + 'a>,
    pub is_wall: Box<dyn Fn(Cell) -> bool + 'a>,
    /// The pieces that do not come from the file.
    pub added: Vec<Placed<'a>>,
    /// The file's pieces that still stand.
    pub imported: Vec<Placed<'a>>,
    /// The file's pieces that are gone.
    pub removed: Vec<Placed<'a>>,
    /// The walls that the file does not have.
    pub built_walls: Cells,
    /// The file's walls that are gone. With no file, this holds `Searches::replaced_wall`.
    pub opened_walls: Cells,
    /// Pairs of a legend's name and its kind, the latest first. Map characters are left out.
    pub legends: Vec<(&'a str, &'a str)>,
    /// What the reader has kept of the file.
    pub attachment: Option<&'a dyn Attachment>,
    pub searches: Searches,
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

    /// Names a piece for a message, as in `the Torch at 1,2,3`.
    pub fn describe(&self, piece: &Placed) -> String {
        let corner = (self.written)(piece.footprint.low);
        format!("the {} at {corner}", clip(piece.kind))
    }

    /// The name that a legend gives to a kind, for a format that has none of its own for it.
    pub fn legend_for(&self, kind: &str) -> Option<&'a str> {
        let found = self.legends.iter().find(|(_, own)| *own == kind);
        found.map(|(name, _)| *name)
    }
}
