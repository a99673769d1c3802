//! The plain shapes that a picture is made of. Lengths are in pixels, from the top left.

use unicode_width::UnicodeWidthStr;

use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::engine::grid::{Area, Cell};

/// `0xRRGGBB`.
pub type Colour = u32;
pub type Position = [f32; 2];

/// How wide a character is for its size. It is nearly the same in all monospaced fonts.
const ADVANCE: f32 = 0.602;
/// How far a line's baseline is below the middle of its capitals, for its size.
const HALF_CAPITAL: f32 = 0.36;

pub enum Element {
    /// Each is left, top, width and height, in whole pixels.
    Boxes(Vec<[f32; 4]>),
    Triangle([Position; 3]),
    Disc {
        centre: Position,
        radius: f32,
    },
    /// Each runs through its points, and has square ends.
    Lines {
        lines: Vec<Vec<Position>>,
        width: f32,
    },
    /// `at` is on the baseline.
    Text {
        text: String,
        at: Position,
        size: f32,
        anchor: Anchor,
    },
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Default)]
pub struct Canvas {
    pub size: Position,
    /// For those who cannot see it.
    pub title: String,
    /// Where each layer of the board lies.
    pub panels: Vec<Panel>,
    /// The lowest first.
    pub elements: Vec<(Colour, Element)>,
}

/// In a smaller cell there is no room for a letter, or for an outline.
pub const LEGIBLE: f32 = 12.0;

/// One layer of a board, and where on the canvas it lies.
#[derive(Clone, Copy)]
pub struct Panel {
    pub area: Area,
    pub corner: Position,
    /// The side of a cell.
    pub side: f32,
}

impl Panel {
    /// The top left corner of a cell, which need not lie in the panel.
    pub fn corner_of(&self, cell: Cell) -> Position {
        let offset = |axis: usize| {
            (i64::from(cell[axis]) - i64::from(self.area.low[axis])) as f32 * self.side
        };
        [
            self.corner[0] + offset(COLUMN),
            self.corner[1] + offset(ROW),
        ]
    }

    /// The left, top, width and height of a box of cells.
    pub fn rectangle(&self, area: Area) -> [f32; 4] {
        let [left, top] = self.corner_of(area.low);
        [
            left,
            top,
            area.length(COLUMN) as f32 * self.side,
            area.length(ROW) as f32 * self.side,
        ]
    }

    /// The cell `down` rows and `across` columns from the given cell, if it lies in the panel.
    pub fn neighbour(&self, [layer, row, column]: Cell, [down, across]: [i32; 2]) -> Option<Cell> {
        Some([
            layer,
            row.checked_add_signed(down)?,
            column.checked_add_signed(across)?,
        ])
        .filter(|&cell| self.area.contains(cell))
    }

    /// The first and last cell of each longest run of cells that pass a test, in the direction of
    /// `step`.
    pub fn runs(&self, step: [i32; 2], holds: impl Fn(Cell) -> bool) -> Vec<[Cell; 2]> {
        let next = |cell, step| self.neighbour(cell, step).filter(|&next| holds(next));
        let starts = self
            .area
            .cells()
            .filter(|&cell| holds(cell) && next(cell, step.map(|part| -part)).is_none());
        let last = |first| {
            std::iter::successors(Some(first), |&cell| next(cell, step))
                .last()
                .unwrap_or(first)
        };
        starts.map(|first| [first, last(first)]).collect()
    }

    /// The lines along the sides of cells for which `is_border` holds. It is given a cell, and its
    /// neighbour beyond that side if the panel has one. The lines lie `inset` within the cell.
    pub fn borders(
        &self,
        inset: f32,
        is_border: impl Fn(Cell, Option<Cell>) -> bool,
    ) -> Vec<Vec<Position>> {
        let near = inset;
        let far = self.side - inset;
        let mut lines = Vec::new();
        for (outwards, along, from, to) in [
            ([-1, 0], [0, 1], [near, near], [far, near]),
            ([1, 0], [0, 1], [near, far], [far, far]),
            ([0, -1], [1, 0], [near, near], [near, far]),
            ([0, 1], [1, 0], [far, near], [far, far]),
        ] {
            let at =
                |cell, [x, y]: Position| [self.corner_of(cell)[0] + x, self.corner_of(cell)[1] + y];
            let runs = self.runs(along, |cell| {
                is_border(cell, self.neighbour(cell, outwards))
            });
            lines.extend(
                runs.into_iter()
                    .map(|[first, last]| vec![at(first, from), at(last, to)]),
            );
        }
        lines
    }
}

pub fn text_width(text: &str, size: f32) -> f32 {
    text.width() as f32 * ADVANCE * size
}

impl Canvas {
    pub fn add(&mut self, colour: Colour, shape: Element) {
        self.elements.push((colour, shape));
    }

    pub fn lines(&mut self, colour: Colour, lines: Vec<Vec<Position>>, width: f32) {
        if !lines.is_empty() {
            self.add(colour, Element::Lines { lines, width });
        }
    }

    /// `y` is the middle of the line.
    pub fn text(
        &mut self,
        colour: Colour,
        text: impl Into<String>,
        [x, y]: Position,
        size: f32,
        anchor: Anchor,
    ) {
        self.add(
            colour,
            Element::Text {
                text: text.into(),
                at: [x, y + HALF_CAPITAL * size],
                size,
                anchor,
            },
        );
    }
}
