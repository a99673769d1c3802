//! The key below the board.

use std::collections::BTreeSet;

use super::canvas::{Anchor, Canvas, Colour, Element, LEGIBLE, Panel, Position, text_width};
use super::palette::{FAINT_INK, GRID, INK, UNCOVERED, WALL, WIRE};
use super::pieces::{self, Look};
use super::walks::Sign;
use super::{failures, ground, style::Style};
use crate::engine::grid::geometry::LAYER;
use crate::engine::grid::{Area, Facing, KindId};
use crate::lang::diagnostic::clip;
use crate::lang::view::{BoardView, Values};
use crate::tools::report::one_line;

const SWATCH: f32 = 20.0;
const LINE: f32 = 28.0;
const NOTE_LINE: f32 = 17.0;
const TEXT: f32 = 12.0;
const MAX_KINDS: usize = 100;
const MAX_LISTED: usize = 1000;

/// Puts entries side by side, in as many lines as they need.
struct KeyWriter<'a> {
    canvas: &'a mut Canvas,
    left: f32,
    right: f32,
    at: Position,
    /// How far apart the lines are.
    line: f32,
}

impl KeyWriter<'_> {
    fn end_line(&mut self) {
        if self.at[0] > self.left {
            self.at = [self.left, self.at[1] + self.line];
        }
    }

    /// Writes a label after `room` for a symbol, and gives that room's top left corner.
    fn entry(&mut self, room: f32, colour: Colour, label: &str) -> Position {
        let width = (room + text_width(label, TEXT)).ceil();
        if self.at[0] + width > self.right {
            self.end_line();
        }
        let [x, y] = self.at;
        self.canvas.text(
            colour,
            label,
            [x + room, y + SWATCH / 2.0],
            TEXT,
            Anchor::Start,
        );
        self.canvas.size = [self.canvas.size[0].max(x + width), y + SWATCH];
        self.at[0] += width + 16.0;
        [x, y]
    }

    /// Writes a text in lines of its own. A word that the font lacks becomes an ellipsis.
    fn paragraph(&mut self, text: &str, can_write: &dyn Fn(&str) -> bool) {
        let mut lines = vec![String::new()];
        for word in text.split_whitespace() {
            let word = if can_write(word) {
                one_line(word)
            } else {
                "…".into()
            };
            match lines.last_mut() {
                Some(line)
                    if text_width(line, TEXT) + text_width(&word, TEXT)
                        < self.right - self.left =>
                {
                    *line += &format!("{word} ");
                }
                _ => lines.push(format!("{word} ")),
            }
        }
        for line in lines {
            self.entry(0.0, INK, line.trim_end());
            self.end_line();
        }
    }

    fn swatch(&mut self, colour: Colour, label: &str) -> Position {
        let [x, y] = self.entry(SWATCH + 6.0, INK, label);
        self.canvas
            .add(GRID, Element::Boxes(vec![[x, y, SWATCH, SWATCH]]));
        self.canvas.add(
            colour,
            Element::Boxes(vec![[x + 1.0, y + 1.0, SWATCH - 2.0, SWATCH - 2.0]]),
        );
        [x, y]
    }
}

/// Draws it from `corner` down, and makes the canvas large enough.
pub fn draw(
    canvas: &mut Canvas,
    view: &BoardView,
    style: &Style,
    corner: Position,
    can_write: &dyn Fn(&str) -> bool,
) {
    let right = canvas.size[0].max(420.0);
    let mut key = KeyWriter {
        canvas,
        left: corner[0],
        right,
        at: corner,
        line: LINE,
    };
    key.grounds(view, style, can_write);
    key.end_line();
    for (zone, zone_style) in view.zones.iter().zip(&style.zones) {
        let name = Some(one_line(&clip(&zone.name)))
            .filter(|name| can_write(name))
            .unwrap_or_else(|| "a zone".into());
        let corner = key.swatch(
            UNCOVERED,
            &(name
                + if zone.cells.count() == 0 {
                    " (no cell)"
                } else {
                    ""
                }),
        );
        zone_style.draw(
            key.canvas,
            Panel {
                area: Area::cell([0; 3]),
                corner,
                side: SWATCH,
            },
            &|_| true,
            &|_| true,
        );
    }
    let has_tips = key.pieces(view, style);
    for (sign, meaning) in Sign::used_in(view) {
        let corner = key.entry(SWATCH + 8.0, INK, meaning);
        sign.draw_sample(key.canvas, corner, SWATCH);
    }
    key.end_line();
    key.line = NOTE_LINE;
    for sentence in view.walks.iter().flat_map(|walk| &walk.caption) {
        key.paragraph(sentence, can_write);
    }
    key.entry(
        0.0,
        FAINT_INK,
        &format!("Coordinates are {}.", view.frame.order_as_written()),
    );
    let is_striped = view.area.cells().any(|cell| {
        view.reaches
            .iter()
            .filter(|(_, cells)| cells.contains(cell))
            .count()
            > 1
    });
    let lacks_layers =
        view.heights.is_none() && style.layers.len() < view.area.length(LAYER) as usize;
    for (is_needed, note) in [
        (has_tips, "A piece faces where its tip points."),
        (
            is_striped,
            "A cell that several kinds reach has a stripe for each.",
        ),
        (
            view.heights.is_some(),
            "Seen from above. A grey number is a cell's height.",
        ),
        (lacks_layers, "Layers that are all wall are left out."),
    ] {
        if is_needed {
            key.entry(0.0, FAINT_INK, note);
        }
    }
    key.coordinates(view, can_write);
}

impl KeyWriter<'_> {
    fn grounds(&mut self, view: &BoardView, style: &Style, can_write: &dyn Fn(&str) -> bool) {
        if let Values::Numbers(_, title) = &view.values {
            let title = if can_write(title) { title } else { "field" };
            self.entry(0.0, INK, &format!("{title}:"));
        }
        for (index, (kind, _)) in view.reaches.iter().enumerate() {
            self.swatch(
                ground::reach_colour(index),
                &format!("covered by {}", pieces::label(&view.kinds[kind], can_write)),
            );
        }
        for (colour, label) in style
            .shades
            .key()
            .into_iter()
            .filter(|&(colour, _)| view.reaches.is_empty() || colour == UNCOVERED)
        {
            self.swatch(colour, &label);
        }
        if view.tiles().any(|tile| tile.value.is_none()) {
            self.swatch(WALL, "wall");
        }
        if view.tiles().any(|tile| tile.has_failed) {
            let corner = self.swatch(UNCOVERED, "failed an expectation");
            let side = if style.side < LEGIBLE {
                SWATCH / 2.0
            } else {
                SWATCH
            };
            failures::draw(
                self.canvas,
                &[(corner.map(|start| start + (SWATCH - side) / 2.0), true)],
                side,
            );
        }
    }

    /// Lists the cells of the new pieces, a kind at a time.
    fn coordinates(&mut self, view: &BoardView, can_write: &dyn Fn(&str) -> bool) {
        let shown = &view.listed[..view.listed.len().min(MAX_LISTED)];
        for of_kind in shown.chunk_by(|a, b| a.0 == b.0) {
            self.end_line();
            let kind = pieces::label(&view.kinds[&of_kind[0].0], can_write);
            self.entry(0.0, FAINT_INK, &format!("New {kind} at"));
            for &(_, cell) in of_kind {
                self.entry(0.0, INK, &view.frame.written(cell).to_string());
            }
        }
        if let more @ 1.. = view.listed.len() - shown.len() {
            self.entry(
                0.0,
                FAINT_INK,
                &format!("and {more} more, which `scene run` prints"),
            );
        }
    }

    /// Tells whether any piece has a tip.
    fn pieces(&mut self, view: &BoardView, style: &Style) -> bool {
        let seen = || view.tiles().filter_map(|tile| tile.piece);
        let pointing: BTreeSet<KindId> = seen()
            .filter(|piece| piece.facing.is_some())
            .map(|piece| piece.kind)
            .collect();
        let large: BTreeSet<KindId> = seen()
            .filter(|piece| piece.footprint.volume() > 1)
            .map(|piece| piece.kind)
            .collect();
        for (id, badge) in style.badges.iter().take(MAX_KINDS) {
            let look = Look {
                facing: pointing.contains(id).then_some(Facing::EAST),
                ..Look::default()
            };
            let [x, y] = self.entry(SWATCH + 8.0, INK, &badge.label);
            match large.contains(id) {
                true => badge.draw_block(
                    self.canvas,
                    look,
                    [x - 2.0, y - 2.0, SWATCH + 4.0, SWATCH + 4.0],
                    LEGIBLE,
                ),
                false => badge.draw_disc(
                    self.canvas,
                    look,
                    [x, y].map(|start| start + SWATCH / 2.0),
                    SWATCH + 4.0,
                ),
            }
        }
        if let Some(more @ 1..) = style.badges.len().checked_sub(MAX_KINDS) {
            self.entry(0.0, FAINT_INK, &format!("and {more} more"));
        }
        if seen().any(|piece| piece.is_found) {
            let centre = self
                .entry(SWATCH + 8.0, INK, "added by cover or pack")
                .map(|start| start + SWATCH / 2.0);
            pieces::found_ring(self.canvas, centre, 7.0, SWATCH);
        }
        if !view.wires.is_empty() {
            let [x, y] = self.entry(SWATCH + 8.0, INK, "wire");
            self.canvas.lines(
                WIRE,
                vec![vec![
                    [x + 1.0, y + SWATCH / 2.0],
                    [x + SWATCH, y + SWATCH / 2.0],
                ]],
                2.0,
            );
        }
        !pointing.is_empty()
    }
}
