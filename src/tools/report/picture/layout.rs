//! Lays a view out: a title, a numbered panel for each layer, and the key.

use std::collections::BTreeSet;

use super::canvas::{Anchor, Canvas, Element, LEGIBLE, Panel, Position, text_width};
use super::palette::{FAINT_INK, FAINT_LIGHT_INK, GRID, INK, LIGHT_INK, PAPER, WIRE};
use super::style::Style;
use super::{failures, ground, heights, key, walks};
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Cell};
use crate::lang::diagnostic::clip;
use crate::lang::view::BoardView;
use crate::tools::report::one_line;

const MARGIN: f32 = 16.0;
const TITLE: f32 = 14.0;
const RULER: f32 = 11.0;
/// Layers stand side by side for at least this width.
const ROW_WIDTH: f32 = 1100.0;

struct Panels<'a> {
    view: &'a BoardView,
    style: Style,
}

/// `can_write` tells whether the font has all of a text.
pub fn lay_out(view: &BoardView, title: &[&str], can_write: &dyn Fn(&str) -> bool) -> Canvas {
    let layout = Panels {
        view,
        style: Style::new(view, can_write),
    };
    let parts = title.iter().map(|part| one_line(&clip(part)));
    let title = parts
        .filter(|part| can_write(part))
        .collect::<Vec<_>>()
        .join(": ");
    let mut canvas = Canvas {
        size: [MARGIN + text_width(&title, TITLE), MARGIN],
        ..Canvas::default()
    };
    if !title.is_empty() {
        canvas.text(
            INK,
            &title,
            [MARGIN, MARGIN + TITLE / 2.0],
            TITLE,
            Anchor::Start,
        );
        canvas.size[1] += TITLE + 12.0;
    }
    canvas.title = title;
    layout.panels(&mut canvas);
    let corner = [MARGIN, canvas.size[1] + MARGIN];
    key::draw(&mut canvas, view, &layout.style, corner, can_write);
    canvas.size = canvas.size.map(|length| (length + MARGIN).ceil());
    canvas
}

/// Makes the rulers and the words of the key legible on dark paper. The board keeps its colours.
pub fn lighten_labels(canvas: &mut Canvas) {
    let is_on_board = |[x, y]: Position| {
        let mut boxes = canvas
            .panels
            .iter()
            .map(|panel| panel.rectangle(panel.area));
        boxes.any(|[left, top, width, height]| {
            (left..left + width).contains(&x) && (top..top + height).contains(&y)
        })
    };
    for (colour, element) in &mut canvas.elements {
        match (*colour, &*element) {
            (_, Element::Text { at, .. }) if is_on_board(*at) => {}
            (FAINT_INK, Element::Text { .. }) => *colour = FAINT_LIGHT_INK,
            // The letter on a piece is centred, and keeps its colour.
            (
                INK,
                Element::Text {
                    anchor: Anchor::Start,
                    ..
                },
            ) => *colour = LIGHT_INK,
            _ => {}
        }
    }
}

impl Panels<'_> {
    fn number(&self, axis: usize, offset: u32) -> i64 {
        self.view
            .frame
            .number(axis, self.view.area.low[axis] + offset)
    }

    fn widest_number(&self, axis: usize) -> f32 {
        text_width(&"0".repeat(self.view.widest_number(axis)), RULER).ceil()
    }

    /// The rows or columns to number, and where their middles are: round numbers, as many as have
    /// `room`.
    fn ticks(&self, axis: usize, room: f32) -> impl Iterator<Item = (String, f32)> {
        let every = [1, 2, 5, 10, 20, 50]
            .into_iter()
            .find(|&every| every as f32 * self.style.side >= room)
            .unwrap_or(100);
        let length = self.view.area.length(axis);
        let is_shown = move |&offset: &u32| {
            if length <= every {
                offset == 0
            } else {
                self.number(axis, offset) % i64::from(every) == 0
            }
        };
        (0..length).filter(is_shown).map(move |offset| {
            (
                self.number(axis, offset).to_string(),
                (offset as f32 + 0.5) * self.style.side,
            )
        })
    }

    /// Draws them below what the canvas holds, the lowest layer first.
    fn panels(&self, canvas: &mut Canvas) {
        let BoardView { area, frame, .. } = self.view;
        let has_headings = frame.dimensions == 3 && self.view.heights.is_none();
        let [width, height] = [COLUMN, ROW].map(|axis| area.length(axis) as f32 * self.style.side);
        let overhang = ((self.widest_number(COLUMN) - self.style.side) / 2.0)
            .max(0.0)
            .ceil();
        let (heading, heading_width) = if has_headings {
            (
                20.0,
                text_width("layer ", RULER) + self.widest_number(LAYER),
            )
        } else {
            (0.0, 0.0)
        };
        let lead = [
            overhang.max(self.widest_number(ROW) + 6.0),
            heading + RULER + 6.0,
        ];
        let size = [
            lead[0] + (width + overhang).max(heading_width.ceil()),
            lead[1] + height,
        ];
        let pitch = size.map(|length| length + MARGIN);
        let layers = self.style.layers.len() as u32;
        let squarish = (layers as f32 * pitch[1] / pitch[0]).sqrt().ceil();
        let most_across = ((ROW_WIDTH / pitch[0]).max(squarish) as u32).max(2);
        let across = layers.div_ceil(layers.div_ceil(most_across));
        let top = canvas.size[1];
        for (layer, &area) in (0..).zip(&self.style.layers) {
            let [x, y] = [
                MARGIN + (layer % across) as f32 * pitch[0],
                top + (layer / across) as f32 * pitch[1],
            ];
            if has_headings {
                canvas.text(
                    INK,
                    format!("layer {}", frame.number(LAYER, area.low[LAYER])),
                    [x + lead[0], y + 8.0],
                    RULER,
                    Anchor::Start,
                );
            }
            let panel = Panel {
                area,
                corner: [x + lead[0], y + lead[1]],
                side: self.style.side,
            };
            ground::draw(canvas, self.view, &self.style.shades, panel);
            walks::draw_reached(canvas, self.view, panel);
            self.rulers(canvas, panel.corner, [width, height]);
            self.contents(canvas, panel);
            canvas.panels.push(panel);
            canvas.size = [canvas.size[0].max(x + size[0]), y + size[1]];
        }
    }

    /// The numbers, and the lines between cells, or only round them all if they are small.
    fn rulers(&self, canvas: &mut Canvas, [left, top]: Position, [width, height]: Position) {
        let lines = |length: f32| {
            let step = if self.style.side >= LEGIBLE {
                self.style.side
            } else {
                length
            };
            (0..=(length / step) as u32).map(move |at| at as f32 * step)
        };
        let mut boxes: Vec<_> = lines(width)
            .map(|x| [left + x, top, 1.0, height + 1.0])
            .collect();
        boxes.extend(lines(height).map(|y| [left, top + y, width, 1.0]));
        for (number, x) in self.ticks(COLUMN, self.widest_number(COLUMN) + 5.0) {
            canvas.text(
                FAINT_INK,
                number,
                [left + x, top - 10.0],
                RULER,
                Anchor::Middle,
            );
            boxes.push([left + x.floor(), top - 3.0, 1.0, 3.0]);
        }
        for (number, y) in self.ticks(ROW, RULER + 3.0) {
            canvas.text(FAINT_INK, number, [left - 6.0, top + y], RULER, Anchor::End);
            boxes.push([left - 3.0, top + y.floor(), 3.0, 1.0]);
        }
        canvas.add(GRID, Element::Boxes(boxes));
    }

    /// Draws what lies on the ground, with what is small and important last.
    fn contents(&self, canvas: &mut Canvas, panel: Panel) {
        let view = self.view;
        // The lines between cells take the first pixel of each.
        let inset = if panel.side >= LEGIBLE { 0.5 } else { 0.0 };
        let inner = Panel {
            corner: panel.corner.map(|start| start + inset),
            ..panel
        };
        let is_bare = |cell| view.piece(cell).is_none() && self.number_on(cell).is_none();
        if view.heights.is_some() {
            heights::draw_contours(canvas, view, inner);
        }
        let mut zones: Vec<_> = view.zones.iter().zip(&self.style.zones).collect();
        zones.sort_by_key(|(_, style)| style.is_lettered());
        for (zone, style) in &zones {
            style.draw(canvas, inner, &|cell| zone.cells.contains(cell), &is_bare);
        }
        let shown: BTreeSet<u32> = panel
            .area
            .cells()
            .filter_map(|cell| view.occupants.get(cell).checked_sub(1))
            .collect();
        let pieces = shown.into_iter().map(|index| view.pieces[index as usize]);
        let (blocks, discs): (Vec<_>, Vec<_>) =
            pieces.partition(|piece| piece.footprint.volume() > 1);
        for piece in blocks {
            let rectangle = panel.rectangle(piece.footprint.meet(panel.area));
            self.style.badges[&piece.kind].draw_block(canvas, piece.into(), rectangle, panel.side);
        }
        let is_lettered = |cell| {
            zones
                .iter()
                .any(|(zone, style)| style.is_lettered() && zone.cells.contains(cell))
        };
        let failed = panel
            .area
            .cells()
            .filter(|&cell| view.failed.contains(cell));
        let failed: Vec<_> = failed
            .map(|cell| {
                (
                    inner.corner_of(cell),
                    !self.is_shared(cell) && is_bare(cell) && !is_lettered(cell),
                )
            })
            .collect();
        failures::draw(canvas, &failed, panel.side);
        for piece in discs {
            let (share, size) = if self.is_shared(piece.footprint.low) {
                (0.33, 0.7)
            } else {
                (0.5, 1.0)
            };
            let centre = inner
                .corner_of(piece.footprint.low)
                .map(|start| start + share * panel.side);
            self.style.badges[&piece.kind].draw_disc(
                canvas,
                piece.into(),
                centre,
                panel.side * size,
            );
        }
        self.wires(canvas, inner);
        walks::draw(canvas, view, inner);
        self.numbers(canvas, inner);
        if view.heights.is_some() {
            heights::draw_numbers(canvas, view, inner);
        }
    }

    /// The size and the value of a heat map's number on a cell. A piece of several cells hides
    /// those under it.
    fn number_on(&self, cell: Cell) -> Option<(f32, i64)> {
        let is_hidden = self
            .view
            .piece(cell)
            .is_some_and(|piece| piece.footprint.volume() > 1 || self.view.heights.is_some());
        if is_hidden {
            return None;
        }
        self.style.digits.zip(self.view.value(cell))
    }

    /// Whether a cell holds a number, so that a piece there has to keep to a corner.
    fn is_shared(&self, cell: Cell) -> bool {
        self.number_on(cell).is_some() || (self.view.heights.is_some() && self.style.side >= 20.0)
    }

    fn numbers(&self, canvas: &mut Canvas, panel: Panel) {
        for (cell, (size, value)) in panel
            .area
            .cells()
            .filter_map(|cell| Some((cell, self.number_on(cell)?)))
        {
            let (x, y, size, anchor) = match self.view.piece(cell) {
                Some(_) => (0.94, 0.78, size * 0.85, Anchor::End),
                None if self.view.heights.is_some() => (0.1, 0.3, size, Anchor::Start),
                None => (0.5, 0.5, size, Anchor::Middle),
            };
            let [left, top] = panel.corner_of(cell);
            let colour = if value == 0 && self.view.heights.is_none() {
                FAINT_INK
            } else {
                INK
            };
            canvas.text(
                colour,
                value.to_string(),
                [left + x * panel.side, top + y * panel.side],
                size,
                anchor,
            );
        }
    }

    /// Draws those whose ends both lie in the panel. They stop short of the middle of a piece,
    /// where its letter is.
    fn wires(&self, canvas: &mut Canvas, panel: Panel) {
        let centre = |footprint: Area| {
            let [left, top, width, height] = panel.rectangle(footprint.meet(panel.area));
            [left + width / 2.0, top + height / 2.0]
        };
        let seen = self
            .view
            .wires
            .iter()
            .filter(|ends| ends.iter().all(|end| !end.meet(panel.area).is_empty()));
        let shortened = seen.map(|ends| {
            let [from, to] = ends.map(centre);
            let share = (0.45 * panel.side / (to[0] - from[0]).hypot(to[1] - from[1])).min(0.5);
            [share, 1.0 - share]
                .map(|share| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])))
                .to_vec()
        });
        let (lines, width): (Vec<_>, _) = (shortened.collect(), (panel.side / 14.0).max(1.0));
        canvas.lines(PAPER, lines.clone(), 1.8 * width);
        canvas.lines(WIRE, lines, width);
    }
}
