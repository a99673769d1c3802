//! Converts between a board's own numbering and the engine's.

use std::fmt;

use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Cell, MAX_CELLS, MAX_SIDE};
use crate::lang::diagnostic::{Cause, Diagnostic, Span};

/// A cell as the scene writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coordinates {
    numbers: [i64; 3],
    length: usize,
}

impl Coordinates {
    pub fn new(first: i64, second: i64, third: Option<i64>) -> Self {
        Self {
            numbers: [first, second, third.unwrap_or(0)],
            length: 2 + usize::from(third.is_some()),
        }
    }

    pub fn numbers(&self) -> &[i64] {
        &self.numbers[..self.length]
    }

    pub fn write_to(&self, text: &mut String) {
        for (at, number) in self.numbers().iter().enumerate() {
            if at > 0 {
                text.push(',');
            }
            text.push_str(itoa::Buffer::new().format(*number));
        }
    }
}

impl fmt::Display for Coordinates {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.write_to(&mut text);
        formatter.write_str(&text)
    }
}

pub const AXIS_NAMES: [&str; 3] = ["layer", "row", "column"];

/// How a board numbers its cells.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// 2 or 3, or 0 before there is a board.
    pub dimensions: usize,
    /// The engine's axis for each number of a written cell. On a flat board the third is the layer.
    axes: [usize; 3],
    /// The numbers of the first layer, row and column.
    pub low: [i64; 3],
    pub size: Cell,
    /// The statement that made the board.
    pub span: Span,
}

impl Frame {
    pub const NONE: Self = Self {
        dimensions: 0,
        axes: [0, 1, 2],
        low: [0; 3],
        size: [1; 3],
        span: Span::NOWHERE,
    };

    /// `size` and `low` have the same length. An error points at `size_span`.
    pub fn new(
        size: Coordinates,
        low: Coordinates,
        is_x_first: bool,
        span: Span,
        size_span: Span,
    ) -> Result<Self, Diagnostic> {
        let axes = match (size.length, is_x_first) {
            (2, false) => [ROW, COLUMN, LAYER],
            (2, true) => [COLUMN, ROW, LAYER],
            (_, false) => [LAYER, ROW, COLUMN],
            (_, true) => [COLUMN, LAYER, ROW],
        };
        let mut frame = Self {
            dimensions: size.length,
            axes,
            span,
            ..Self::NONE
        };
        let refuse = |message: &str| {
            Err(Diagnostic::error(message).label(
                size_span,
                format!("this is {}", size.to_string().replace(',', " x ")),
            ))
        };
        for ((&axis, &side), &first) in axes.iter().zip(size.numbers()).zip(low.numbers()) {
            match side {
                ..1 => return refuse("each side of a board must be 1 or more"),
                _ if side > MAX_SIDE.into() => {
                    return refuse("this board passes the limit of 3,000,000,000 cells a side");
                }
                _ if first.checked_add(side - 1).is_none() => {
                    return refuse(
                        "this board's far corner passes the limit of 64-bit coordinates",
                    );
                }
                _ => {}
            }
            frame.size[axis] = side as u32;
            frame.low[axis] = first;
        }
        if frame.area().volume() > MAX_CELLS {
            return refuse("this board passes the limit of 9 × 10¹⁸ cells in all");
        }
        Ok(frame)
    }

    pub fn area(&self) -> Area {
        Area::sized(self.size)
    }

    /// The engine's number for a layer, row or column, if the board has it.
    #[inline]
    pub fn index(&self, axis: usize, number: i64) -> Option<u32> {
        // The far corner fits in 64 bits, so a number off the board never wraps to a valid index.
        let index = number.wrapping_sub(self.low[axis]) as u64;
        (index < self.size[axis].into()).then_some(index as u32)
    }

    pub fn number(&self, axis: usize, index: u32) -> i64 {
        self.low[axis] + i64::from(index)
    }

    #[inline(always)]
    pub fn cell(&self, written: Coordinates) -> Option<Cell> {
        let [first, second, third] = written.numbers;
        let [layer, row, column] = match self.axes {
            [ROW, ..] => [third, first, second],
            [LAYER, ..] => [first, second, third],
            [_, ROW, _] => [third, second, first],
            _ => [second, third, first],
        };
        let cell = [
            self.index(LAYER, layer)?,
            self.index(ROW, row)?,
            self.index(COLUMN, column)?,
        ];
        (written.length == self.dimensions).then_some(cell)
    }

    pub fn written(&self, cell: Cell) -> Coordinates {
        self.in_written_order([LAYER, ROW, COLUMN].map(|axis| self.number(axis, cell[axis])))
    }

    /// The lowest cell and the highest.
    pub fn corners(&self) -> [Coordinates; 2] {
        [[0; 3], self.size.map(|side| side - 1)].map(|corner| self.written(corner))
    }

    /// Puts the numbers of a layer, a row and a column in the order that the scene writes them.
    pub fn in_written_order(&self, numbers: [i64; 3]) -> Coordinates {
        Coordinates {
            numbers: self.axes.map(|axis| numbers[axis]),
            length: self.dimensions,
        }
    }

    /// Whether cells are written `x,y` or `x,y,z`.
    pub fn is_x_first(&self) -> bool {
        self.axes[0] == COLUMN
    }

    /// Such as `row, column`.
    pub fn order(&self) -> String {
        self.axes[..self.dimensions]
            .iter()
            .map(|&axis| AXIS_NAMES[axis])
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The same as `order`, but `x, y` for a board that is declared `as x,y`.
    pub fn order_as_written(&self) -> String {
        if self.is_x_first() {
            ["x", "y", "z"][..self.dimensions].join(", ")
        } else {
            self.order()
        }
    }

    pub fn require(&self, span: Span) -> Result<(), Diagnostic> {
        if self.dimensions > 0 {
            return Ok(());
        }
        Err(Diagnostic::error("there is no board yet")
            .label(span, "this needs one")
            .help("make one first, with `grid 5x5`, `lawn 5x10`, `world 5x5` or a `map`"))
    }

    /// Refuses `up`, `down` and `layer` on a flat board.
    pub fn require_layers(&self, span: Span) -> Result<(), Diagnostic> {
        if self.dimensions == 3 {
            return Ok(());
        }
        Err(
            Diagnostic::error("a 2D board has no layers, no `up` and no `down`")
                .label(span, "this needs a 3D board")
                .help(
                    "`north` is the way to the row above; \
                 a size of three numbers, such as `2x5x5`, makes a 3D board",
                ),
        )
    }

    /// Whether two boards have the same cells, and write them alike.
    pub fn has_same_cells(&self, other: &Self) -> bool {
        let cells = |frame: &Self| (frame.dimensions, frame.axes, frame.low, frame.size);
        cells(self) == cells(other)
    }

    /// Says why `cell` gave `None`.
    #[cold]
    pub fn not_a_cell(&self, written: Coordinates, span: Span) -> Diagnostic {
        if let Err(error) = self.require(span) {
            return error;
        }
        let dimensions = self.dimensions;
        let order = self.order();
        if written.length != dimensions {
            return Diagnostic::error(format!(
                "{written} has {} numbers, but the board is {dimensions}D",
                written.length
            ))
            .label(span, format!("{dimensions} numbers are needed"))
            .help(format!("a cell of this board is {order}"));
        }
        let outside = self
            .axes
            .into_iter()
            .zip(written.numbers)
            .find(|&(axis, number)| self.index(axis, number).is_none());
        let (axis, number) = outside.unwrap_or_default();
        let [first, last] = self.corners();
        let counts_from_one = if first.numbers().iter().all(|&low| low == 1) {
            "; this board counts from 1"
        } else {
            ""
        };
        Diagnostic::error(format!("{written} is off the board"))
            .label(span, format!("there is no {} {number}", AXIS_NAMES[axis]))
            .help(format!(
                "its cells run from {first} to {last} ({order}){counts_from_one}"
            ))
            .caused_by(Cause::OutOfRange)
    }

    /// Says why `index` gave `None`.
    pub fn not_a_line(&self, axis: usize, number: i64, span: Span) -> Diagnostic {
        let name = AXIS_NAMES[axis];
        let first = self.low[axis];
        let last = self.number(axis, self.size[axis] - 1);
        let counts_from_one = if first == 1 {
            "; this board counts from 1"
        } else {
            ""
        };
        Diagnostic::error(format!("{name} {number} is off the board"))
            .label(span, format!("there is no {name} {number}"))
            .help(format!(
                "its {name}s run from {first} to {last}{counts_from_one}"
            ))
            .caused_by(Cause::OutOfRange)
    }
}
