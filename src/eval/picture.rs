//! Puts rulers round the plain text of a picture, for people to read.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::Frame;
use crate::grid::geometry::{COLUMN, LAYER, ROW};
use crate::grid::{Area, Cell};

/// How a picture's cells are numbered and written.
#[derive(Clone, Copy, Debug)]
pub struct Rulers {
    /// The numbers of its first layer, row and column.
    first: [i64; 3],
    has_layers: bool,
    /// Whether its cells are numbers parted by spaces, rather than characters.
    is_numbers: bool,
}

impl Rulers {
    pub fn new(frame: &Frame, area: Area, is_numbers: bool) -> Self {
        Self {
            first: std::array::from_fn(|axis| frame.number(axis, area.low[axis])),
            has_layers: frame.dimensions == 3,
            is_numbers,
        }
    }

    fn cells<'t>(&self, row: &'t str) -> Vec<&'t str> {
        if self.is_numbers { row.split(' ').collect() } else { row.split_inclusive(|_| true).collect() }
    }

    /// Lays out the picture of `area`, with brackets round the marked cells of its first layer.
    pub fn with_brackets(&self, plain: &str, area: Area, marked: &[Cell]) -> String {
        self.around(plain, 1, str::to_owned, |_, row, column| {
            let cell = [area.low[LAYER], area.low[ROW] + row as u32, area.low[COLUMN] + column as u32];
            if marked.contains(&cell) { ["[", "]"] } else { [" ", " "] }.map(str::to_owned)
        })
    }

    /// Lays out `plain` in even columns. `ruler` styles the numbers. `cell` gives what is put before and after a
    /// cell, from its text and its row and column in the picture; `margin` is how wide each of those is.
    pub fn around(
        &self,
        plain: &str,
        margin: usize,
        ruler: impl Fn(&str) -> String,
        cell: impl Fn(&str, usize, usize) -> [String; 2],
    ) -> String {
        let layers: Vec<Vec<Vec<&str>>> =
            plain.split("\n\n").map(|layer| layer.split('\n').map(|row| self.cells(row)).collect()).collect();
        let label = |axis: usize, at: usize| (self.first[axis] + at as i64).to_string();
        let widest_label =
            |axis: usize, count: usize| label(axis, 0).len().max(label(axis, count.saturating_sub(1)).len());
        let (rows, columns) = (layers[0].len(), layers[0][0].len());
        let width = layers.iter().flatten().flatten().map(|text| text.width()).fold(1, usize::max);
        let (gutter, pitch) = (widest_label(ROW, rows), width + (2 * margin).max(1));
        // Columns are numbered as often as there is room for, at round numbers.
        let every =
            [1, 2, 5, 10, 20].into_iter().find(|every| every * pitch > widest_label(COLUMN, columns)).unwrap_or(20);
        let mut top = String::new();
        for column in (0..columns).filter(|&column| {
            (self.first[COLUMN] + column as i64) % every as i64 == 0 || columns < every && column == 0
        }) {
            let (text, end) = (label(COLUMN, column), gutter + 1 + column * pitch + margin + width);
            let start = end.saturating_sub(text.len()).max(top.len() + usize::from(!top.is_empty()));
            let _ = write!(top, "{:1$}{text}", "", start - top.len());
        }
        let mut out = String::new();
        for (layer, lines) in layers.iter().enumerate() {
            if self.has_layers {
                let _ = writeln!(
                    out,
                    "{}{}",
                    if layer > 0 { "\n" } else { "" },
                    ruler(&format!("layer {}", label(LAYER, layer)))
                );
            }
            let _ = writeln!(out, "{}", ruler(&top));
            for (row, cells) in lines.iter().enumerate() {
                let _ = write!(out, "{} ", ruler(&format!("{:>gutter$}", label(ROW, row))));
                for (column, text) in cells.iter().enumerate() {
                    let ([before, after], gap) = (cell(text, row, column), usize::from(margin == 0 && column > 0));
                    let _ = write!(out, "{:1$}{before}{text}{after}", "", gap + width - text.width());
                }
                out.truncate(out.trim_end().len());
                out.push('\n');
            }
        }
        out.truncate(out.trim_end().len());
        out
    }
}
