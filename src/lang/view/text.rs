//! A view as text: plain, as `show` prints it, or with rulers for people to read.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::BoardView;
use crate::engine::grid::Cell;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::lang::diagnostic::{clip, printable};

impl BoardView {
    #[inline]
    pub fn write_cell(&self, cell: Cell, text: &mut String) {
        match self.value(cell) {
            None => text.push('#'),
            Some(value) if self.has_numbers() => text.push_str(itoa::Buffer::new().format(value)),
            Some(value) => text.push(match self.piece(cell) {
                Some(piece) => piece.character,
                None if value > 0 => '*',
                None => '.',
            }),
        }
    }

    /// Writes a line for each row, and a blank line between layers.
    pub fn write_plain(&self, text: &mut String) {
        for cell in self.area.cells() {
            match [LAYER, ROW, COLUMN].map(|axis| cell[axis] == self.area.low[axis]) {
                [true, true, true] => {}
                [_, true, true] => text.push_str("\n\n"),
                [_, _, true] => text.push('\n'),
                _ if self.has_numbers() => text.push(' '),
                _ => {}
            }
            self.write_cell(cell, text);
        }
    }

    /// The map with rulers, brackets round the marked cells, and a key to its zones.
    pub fn with_brackets(&self, marked: &[Cell]) -> String {
        self.with_characters(marked, |_| None)
    }

    /// The same, but `character` may give a cell a character in place of its usual one.
    pub fn with_characters(
        &self,
        marked: &[Cell],
        character: impl Fn(Cell) -> Option<char>,
    ) -> String {
        let text = |cell| self.cell_with_zones(cell, character(cell));
        let map = self.lay_out(1, Style::new(), text, |cell| {
            if marked.contains(&cell) {
                ["[", "]"]
            } else {
                [" ", " "]
            }
            .map(str::to_owned)
        });
        let key: Vec<String> = self
            .zones
            .iter()
            .map(|zone| format!("{} is {}", zone.character, clip(&zone.name)))
            .collect();
        if key.is_empty() {
            map
        } else {
            format!("{map}\nzones: {}", key.join(", "))
        }
    }

    /// Lays the cells out in even columns, with the board's numbers above and beside them.
    /// `surround` gives the texts before and after a cell, each of which is `margin` columns wide.
    pub fn with_rulers(
        &self,
        margin: usize,
        ruler: Style,
        surround: impl Fn(Cell) -> [String; 2],
    ) -> String {
        self.lay_out(
            margin,
            ruler,
            |cell| self.cell_with_zones(cell, None),
            surround,
        )
    }

    /// A zone's character stands before the cell's own, so that neither hides the other.
    fn cell_with_zones(&self, cell: Cell, character: Option<char>) -> String {
        let zones = self.zones.iter().filter(|zone| zone.cells.contains(cell));
        let mut text: String = zones.map(|zone| zone.character).take(2).collect();
        match character {
            Some(character) => text.push(character),
            None => self.write_cell(cell, &mut text),
        }
        text
    }

    /// The same as `with_rulers`, but `text` says what to write for each cell.
    pub fn lay_out(
        &self,
        margin: usize,
        ruler: Style,
        text: impl Fn(Cell) -> String,
        surround: impl Fn(Cell) -> [String; 2],
    ) -> String {
        let shown = |cell| printable(&text(cell)).into_owned();
        let width = self
            .area
            .cells()
            .map(|cell| shown(cell).width())
            .fold(1, usize::max);
        let gutter = self.widest_number(ROW);
        let top = self.column_ruler(gutter + 1 + margin + width, width + (2 * margin).max(1));
        let mut out = String::new();
        for layer in self.area.range(LAYER) {
            if !out.is_empty() {
                out.push('\n');
            }
            if self.frame.dimensions == 3 {
                let _ = writeln!(
                    out,
                    "{ruler}layer {}{ruler:#}",
                    self.frame.number(LAYER, layer)
                );
            }
            let _ = writeln!(out, "{ruler}{top}{ruler:#}");
            for row in self.area.range(ROW) {
                let _ = write!(
                    out,
                    "{ruler}{:>gutter$}{ruler:#} ",
                    self.frame.number(ROW, row)
                );
                for column in self.area.range(COLUMN) {
                    let cell = [layer, row, column];
                    let text = shown(cell);
                    let [before, after] = surround(cell);
                    let gap = usize::from(margin == 0 && column > self.area.low[COLUMN]);
                    let _ = write!(
                        out,
                        "{:1$}{before}{text}{after}",
                        "",
                        gap + width - text.width()
                    );
                }
                out.truncate(out.trim_end().len());
                out.push('\n');
            }
        }
        out.truncate(out.trim_end().len());
        out
    }

    /// How many characters the longest number along an axis has.
    pub fn widest_number(&self, axis: usize) -> usize {
        let length = |index| self.frame.number(axis, index).to_string().len();
        length(self.area.low[axis]).max(length(self.area.end[axis] - 1))
    }

    /// The line of column numbers. Where not all fit, it has every 2nd, 5th, 10th or 20th.
    /// The first column ends at `first_end`, and each next one `pitch` characters later.
    fn column_ruler(&self, first_end: usize, pitch: usize) -> String {
        let every = [1, 2, 5, 10]
            .into_iter()
            .find(|every| every * pitch > self.widest_number(COLUMN))
            .unwrap_or(20);
        let mut line = String::new();
        for (at, number) in self
            .area
            .range(COLUMN)
            .map(|column| self.frame.number(COLUMN, column))
            .enumerate()
        {
            if number % every as i64 == 0 || (at == 0 && self.area.length(COLUMN) < every as u32) {
                let text = number.to_string();
                let earliest = line.len() + usize::from(!line.is_empty());
                let start = (first_end + at * pitch)
                    .saturating_sub(text.len())
                    .max(earliest);
                let _ = write!(line, "{:1$}{text}", "", start - line.len());
            }
        }
        line
    }
}
