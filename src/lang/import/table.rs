//! A file that lists pieces, one in each row.

use std::ops::Range;

use super::fault::{Fault, Location};

/// The columns that give a row's cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axes {
    RowColumn,
    RowColumnLayer,
    Xy,
    Xyz,
}

pub trait Table {
    fn axes(&self) -> Axes;

    fn header_location(&self) -> Location;

    /// The name of a column that is ignored, although it seems meant to turn the pieces.
    fn column_like_facing(&self) -> Option<&str>;

    fn rows(&self) -> Box<dyn Rows + '_>;
}

pub trait Rows {
    /// The next row that names a piece.
    fn next_row(&mut self) -> Result<Option<Row<'_>>, Fault>;
}

pub struct Row<'a> {
    pub kind: &'a str,
    /// The numbers under the columns that `Axes` names, in its order. A missing third is 0.
    pub numbers: [i64; 3],
    /// Empty if none is given.
    pub facing: &'a str,
    /// Whether `kind` is a word such as `Total`, which a spreadsheet puts in front of sums.
    pub is_like_total: bool,
    /// The row's bytes in the file.
    pub range: Range<usize>,
    /// The first line within this row's quotes that looks like a row of its own.
    pub swallowed: Option<Range<usize>>,
}

impl Fault {
    pub fn row_of_totals() -> Self {
        Self::new("it has a row of totals, which is no piece")
            .help("delete that row, or move its cells to other columns")
    }
}
