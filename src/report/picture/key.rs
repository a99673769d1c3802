//! The key below the board.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::{Anchor, Canvas, Colour, Element, Position, text_width};
use super::palette::{FAINT_INK, GRID, INK, UNCOVERED, WALL};
use super::symbols::{self, Badge, Shades};
use crate::grid::{Facing, KindId};
use crate::view::{BoardView, Values};

const SWATCH: f32 = 20.0;
const LINE: f32 = 28.0;
const TEXT: f32 = 12.0;
const MOST_KINDS: usize = 100;

/// Puts entries side by side, in as many lines as they need.
struct KeyWriter<'a> {
    canvas: &'a mut Canvas,
    left: f32,
    right: f32,
    at: Position,
}

impl KeyWriter<'_> {
    fn end_line(&mut self) {
        if self.at[0] > self.left {
            self.at = [self.left, self.at[1] + LINE];
        }
    }

    /// Writes a label after `room` for a symbol, and gives that room's top left corner.
    fn entry(&mut self, room: f32, colour: Colour, label: &str) -> Position {
        let width = (room + text_width(label, TEXT)).ceil();
        if self.at[0] + width > self.right {
            self.end_line();
        }
        let [x, y] = self.at;
        self.canvas.text(colour, label, [x + room, y + SWATCH / 2.0], TEXT, Anchor::Start);
        self.canvas.size = [self.canvas.size[0].max(x + width), y + SWATCH];
        self.at[0] += width + 16.0;
        [x, y]
    }

    fn swatch(&mut self, colour: Colour, label: &str) -> Position {
        let [x, y] = self.entry(SWATCH + 6.0, INK, label);
        self.canvas.add(GRID, Element::Boxes(vec![[x, y, SWATCH, SWATCH]]));
        self.canvas.add(colour, Element::Boxes(vec![[x + 1.0, y + 1.0, SWATCH - 2.0, SWATCH - 2.0]]));
        [x, y]
    }
}

/// Draws it from `corner` down, and makes the canvas large enough. `cell` is the side of the board's cells.
pub fn draw(
    canvas: &mut Canvas,
    view: &BoardView,
    shades: &Shades,
    badges: &BTreeMap<KindId, Badge>,
    corner: Position,
    cell: f32,
) {
    let right = canvas.size[0].max(420.0);
    let mut key = KeyWriter { canvas, left: corner[0], right, at: corner };
    if view.has_numbers() {
        key.entry(0.0, INK, if matches!(view.values, Values::Counts(_)) { "pieces that reach it:" } else { "level:" });
    }
    for (colour, label) in shades.key() {
        key.swatch(colour, &label);
    }
    if view.tiles().any(|tile| tile.value.is_none()) {
        key.swatch(WALL, "wall");
    }
    if view.tiles().any(|tile| tile.has_failed) {
        let [x, y] = key.swatch(UNCOVERED, "failed an expectation");
        let side = if cell < symbols::LEGIBLE { SWATCH / 2.0 } else { SWATCH };
        symbols::failures(key.canvas, &[([x, y].map(|start| start + (SWATCH - side) / 2.0), true)], side);
    }
    key.end_line();
    let pointing: BTreeSet<KindId> = view
        .tiles()
        .filter_map(|tile| tile.piece.filter(|piece| piece.facing.is_some()))
        .map(|piece| piece.kind)
        .collect();
    for (id, badge) in badges.iter().take(MOST_KINDS) {
        let points = pointing.contains(id);
        let centre = key.entry(SWATCH + 8.0, INK, &badge.label).map(|start| start + SWATCH / 2.0);
        symbols::piece(key.canvas, badge, points.then_some(Facing::EAST), centre, SWATCH + 4.0);
    }
    if let Some(more @ 1..) = badges.len().checked_sub(MOST_KINDS) {
        key.entry(0.0, FAINT_INK, &format!("and {more} more"));
    }
    key.end_line();
    key.entry(0.0, FAINT_INK, &format!("Coordinates are {}.", view.frame.order()));
    if !pointing.is_empty() {
        key.entry(0.0, FAINT_INK, "A piece faces where its tip points.");
    }
}
