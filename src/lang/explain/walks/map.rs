//! Draws a walk on a small part of the board.

use std::array::from_fn;

use anstyle::Style;

use crate::engine::grid::geometry::LAYER;
use crate::engine::grid::{Area, Cell, Cells};
use crate::lang::view::BoardView;

/// The most layers, rows and columns that a map shows.
const MAP_SIZE: Cell = [1, 15, 24];

/// The box to draw: round `wanted` along each axis where all of that fits, and otherwise round
/// `focus`.
pub fn frame(focus: Cell, wanted: Area, board: Area) -> Area {
    let size: Cell = from_fn(|axis| MAP_SIZE[axis].min(board.length(axis)));
    let low: Cell = from_fn(|axis| {
        let shown = if wanted.length(axis) <= size[axis] {
            wanted
        } else {
            Area::cell(focus)
        };
        shown.low[axis]
            .saturating_sub((size[axis] - shown.length(axis)) / 2)
            .min(board.end[axis] - size[axis])
    });
    Area {
        low,
        end: from_fn(|axis| low[axis] + size[axis]),
    }
    .with_range(LAYER, focus[LAYER]..focus[LAYER] + 1)
}

/// Cells that are drawn with one character.
pub struct Marking {
    pub character: char,
    pub meaning: &'static str,
    pub cells: Cells,
    /// Whether it is drawn in place of a wall or a piece, and not only on bare floor.
    pub hides_contents: bool,
}

pub struct WalkMap {
    pub area: Area,
    /// The first that holds a cell is the one drawn there.
    pub markings: Vec<Marking>,
    /// The cells in brackets.
    pub obstacles: Vec<Cell>,
}

impl WalkMap {
    /// The map, and under it a key to the characters that it uses.
    pub fn draw(&self, view: &BoardView) -> String {
        let contents = |cell| {
            view.value(cell)
                .map_or(Some('#'), |_| view.piece(cell).map(|piece| piece.character))
        };
        let marking = |cell: Cell| {
            let is_bare = contents(cell).is_none();
            self.markings.iter().position(|marking| {
                (is_bare || marking.hides_contents) && marking.cells.contains(cell)
            })
        };
        let character = |cell| {
            marking(cell)
                .map(|at| self.markings[at].character)
                .or(contents(cell))
                .unwrap_or('.')
        };
        let brackets = |cell| {
            if self.obstacles.contains(&cell) {
                ["[", "]"]
            } else {
                [" ", " "]
            }
            .map(str::to_owned)
        };
        let map = view.lay_out(1, Style::new(), |cell| character(cell).into(), brackets);
        let used = self
            .markings
            .iter()
            .enumerate()
            .filter(|(at, _)| self.area.cells().any(|cell| marking(cell) == Some(*at)));
        let mut key: Vec<String> = used
            .map(|(_, marking)| format!("{} {}", marking.character, marking.meaning))
            .collect();
        key.extend(
            self.obstacles
                .iter()
                .any(|&cell| self.area.contains(cell))
                .then(|| "[ ] stops it".into()),
        );
        format!("{map}\n\n{}", key.join("   "))
    }
}
