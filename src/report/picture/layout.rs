//! Lays a view out: a title, a numbered panel for each layer, and the key.

use std::collections::BTreeMap;

use super::canvas::{Anchor, Canvas, Element, Position, text_width};
use super::key;
use super::palette::{FAINT_INK, GRID, INK};
use super::symbols::{self, Badge, LEGIBLE, Shades};
use crate::diagnostic::clip;
use crate::grid::KindId;
use crate::grid::geometry::{COLUMN, LAYER, ROW};
use crate::report::one_line;
use crate::view::{BoardView, Tile};

const MARGIN: f32 = 16.0;
const TITLE: f32 = 14.0;
const RULER: f32 = 11.0;
/// Cells shrink to keep the board about this large, and layers stand side by side for at least `ROW_WIDTH`.
const BOARD_SIDE: f32 = 1600.0;
const ROW_WIDTH: f32 = 1100.0;

struct Panels<'a> {
    view: &'a BoardView,
    shades: Shades,
    badges: BTreeMap<KindId, Badge>,
    /// The side of a cell.
    side: f32,
    /// The size of the number in each cell of a heat map, if there is room for one.
    digits: Option<f32>,
}

/// `can_write` tells whether the font has all of a text.
pub fn lay_out(view: &BoardView, title: &[&str], can_write: &dyn Fn(&str) -> bool) -> Canvas {
    let [layers, rows, columns] = [LAYER, ROW, COLUMN].map(|axis| view.area.length(axis) as f32);
    let (shades, is_heat) = (Shades::new(view), view.has_numbers());
    let extent = rows.max(columns).max((layers * rows * columns).sqrt());
    let side = (BOARD_SIDE / extent).floor().clamp(4.0, if is_heat { 32.0 } else { 28.0 });
    let digits = (side * 0.4).min(side * 0.85 / text_width(&shades.highest.to_string(), 1.0));
    let digits = Some(digits).filter(|&size| is_heat && size >= 7.0);
    let layout = Panels { view, shades, badges: symbols::badges(view, can_write), side, digits };

    let parts = title.iter().map(|part| one_line(&clip(part)));
    let title = parts.filter(|part| can_write(part)).collect::<Vec<_>>().join(": ");
    let mut canvas = Canvas { size: [MARGIN + text_width(&title, TITLE), MARGIN], ..Canvas::default() };
    if !title.is_empty() {
        canvas.text(INK, &title, [MARGIN, MARGIN + TITLE / 2.0], TITLE, Anchor::Start);
        canvas.size[1] += TITLE + 12.0;
    }
    canvas.title = title;
    layout.panels(&mut canvas);
    let corner = [MARGIN, canvas.size[1] + MARGIN];
    key::draw(&mut canvas, view, &layout.shades, &layout.badges, corner, side);
    canvas.size = canvas.size.map(|length| (length + MARGIN).ceil());
    canvas
}

impl Panels<'_> {
    fn number(&self, axis: usize, offset: u32) -> i64 {
        self.view.frame.number(axis, self.view.area.low[axis] + offset)
    }

    fn widest_number(&self, axis: usize) -> f32 {
        text_width(&"0".repeat(self.view.widest_number(axis)), RULER).ceil()
    }

    /// The rows or columns to number, and where their middles are: round numbers, as many as have `room`.
    fn ticks(&self, axis: usize, room: f32) -> impl Iterator<Item = (String, f32)> {
        let every = [1, 2, 5, 10, 20, 50].into_iter().find(|&every| every as f32 * self.side >= room).unwrap_or(100);
        let length = self.view.area.length(axis);
        let is_shown = move |&offset: &u32| {
            if length <= every { offset == 0 } else { self.number(axis, offset) % i64::from(every) == 0 }
        };
        (0..length)
            .filter(is_shown)
            .map(move |offset| (self.number(axis, offset).to_string(), (offset as f32 + 0.5) * self.side))
    }

    /// Draws them below what the canvas holds, the lowest layer first.
    fn panels(&self, canvas: &mut Canvas) {
        let (BoardView { area, frame, .. }, tiles) = (self.view, self.view.tiles().collect::<Vec<_>>());
        let [width, height] = [COLUMN, ROW].map(|axis| area.length(axis) as f32 * self.side);
        let overhang = ((self.widest_number(COLUMN) - self.side) / 2.0).max(0.0).ceil();
        let (heading, heading_width) = if frame.dimensions == 3 {
            (20.0, text_width("layer ", RULER) + self.widest_number(LAYER))
        } else {
            (0.0, 0.0)
        };
        let lead = [overhang.max(self.widest_number(ROW) + 6.0), heading + RULER + 6.0];
        let size = [lead[0] + (width + overhang).max(heading_width.ceil()), lead[1] + height];
        let pitch = size.map(|length| length + MARGIN);
        let layers = area.length(LAYER);
        let squarish = (layers as f32 * pitch[1] / pitch[0]).sqrt().ceil();
        let most_across = ((ROW_WIDTH / pitch[0]).max(squarish) as u32).max(2);
        let (across, top) = (layers.div_ceil(layers.div_ceil(most_across)), canvas.size[1]);
        for (layer, tiles) in (0..).zip(tiles.chunks(tiles.len() / layers as usize)) {
            let [x, y] = [MARGIN + (layer % across) as f32 * pitch[0], top + (layer / across) as f32 * pitch[1]];
            if frame.dimensions == 3 {
                canvas.text(
                    INK,
                    format!("layer {}", self.number(LAYER, layer)),
                    [x + lead[0], y + 8.0],
                    RULER,
                    Anchor::Start,
                );
            }
            let corner = [x + lead[0], y + lead[1]];
            self.ground(canvas, tiles, corner);
            self.rulers(canvas, corner, [width, height]);
            self.contents(canvas, tiles, corner);
            canvas.size = [canvas.size[0].max(x + size[0]), y + size[1]];
        }
    }

    fn rows<'t>(&self, tiles: &'t [Tile], top: f32) -> impl Iterator<Item = (f32, &'t [Tile])> {
        let (side, columns) = (self.side, self.view.area.length(COLUMN) as usize);
        tiles.chunks(columns).enumerate().map(move |(row, tiles)| (top + row as f32 * side, tiles))
    }

    /// Cells of one colour that follow each other are one box, which keeps an SVG small.
    fn ground(&self, canvas: &mut Canvas, tiles: &[Tile], [left, top]: Position) {
        let (mut boxes, colour) = (BTreeMap::<_, Vec<_>>::new(), |tile: &Tile| self.shades.colour(tile.value));
        for (y, row) in self.rows(tiles, top) {
            let mut x = left;
            for run in row.chunk_by(|a, b| colour(a) == colour(b)) {
                let width = run.len() as f32 * self.side;
                boxes.entry(colour(&run[0])).or_default().push([x, y, width, self.side]);
                x += width;
            }
        }
        boxes.into_iter().for_each(|(colour, boxes)| canvas.add(colour, Element::Boxes(boxes)));
    }

    /// The numbers, and the lines between cells, or only round them all if they are small.
    fn rulers(&self, canvas: &mut Canvas, [left, top]: Position, [width, height]: Position) {
        let lines = |length: f32| {
            let step = if self.side >= LEGIBLE { self.side } else { length };
            (0..=(length / step) as u32).map(move |at| at as f32 * step)
        };
        let mut boxes: Vec<_> = lines(width).map(|x| [left + x, top, 1.0, height + 1.0]).collect();
        boxes.extend(lines(height).map(|y| [left, top + y, width, 1.0]));
        for (number, x) in self.ticks(COLUMN, self.widest_number(COLUMN) + 5.0) {
            canvas.text(FAINT_INK, number, [left + x, top - 10.0], RULER, Anchor::Middle);
            boxes.push([left + x.floor(), top - 3.0, 1.0, 3.0]);
        }
        for (number, y) in self.ticks(ROW, RULER + 3.0) {
            canvas.text(FAINT_INK, number, [left - 6.0, top + y], RULER, Anchor::End);
            boxes.push([left - 3.0, top + y.floor(), 3.0, 1.0]);
        }
        canvas.add(GRID, Element::Boxes(boxes));
    }

    fn contents(&self, canvas: &mut Canvas, tiles: &[Tile], [left, top]: Position) {
        // The lines between cells take the first pixel of each.
        let (side, inset) = (self.side, if self.side >= LEGIBLE { 0.5 } else { 0.0 });
        let placed = || {
            self.rows(tiles, top + inset).flat_map(move |(y, row)| {
                row.iter().enumerate().map(move |(column, tile)| ([left + inset + column as f32 * side, y], tile))
            })
        };
        let number = |tile: &Tile| self.digits.zip(tile.value);
        let failed = placed().filter(|(_, tile)| tile.has_failed);
        let failed: Vec<_> =
            failed.map(|(corner, tile)| (corner, tile.piece.is_none() && number(tile).is_none())).collect();
        symbols::failures(canvas, &failed, side);
        for (corner, tile) in placed() {
            let along_diagonal = |share: f32| corner.map(|start| start + share * side);
            // A piece and a number share their cell, in opposite corners.
            let is_shared = tile.piece.is_some() && number(tile).is_some();
            if let Some((badge, facing)) =
                tile.piece.and_then(|piece| Some((self.badges.get(&piece.kind)?, piece.facing)))
            {
                let (share, size) = if is_shared { (0.31, 0.68) } else { (0.5, 1.0) };
                symbols::piece(canvas, badge, facing, along_diagonal(share), side * size);
            }
            if let Some((size, value)) = number(tile) {
                let [x, y] = along_diagonal(if is_shared { 0.78 } else { 0.5 });
                let (x, size, anchor) = if is_shared {
                    (corner[0] + 0.94 * side, size * 0.85, Anchor::End)
                } else {
                    (x, size, Anchor::Middle)
                };
                canvas.text(if value == 0 { FAINT_INK } else { INK }, value.to_string(), [x, y], size, anchor);
            }
        }
    }
}
