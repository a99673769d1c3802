//! Zones and marked regions. Each has an outline and a hatch of its own, or a character in their
//! place.

use super::canvas::{Anchor, Canvas, Colour, Element, LEGIBLE, Panel};
use super::palette::{PAPER, ZONES};
use crate::engine::grid::{Area, Cell};
use crate::lang::view::ZoneView;

/// The directions, as rows and columns, of the lines that each hatch draws through a cell.
const HATCHES: [&[[i32; 2]]; 6] = [
    &[[-1, 1]],
    &[[1, 1]],
    &[[0, 1]],
    &[[1, 0]],
    &[[-1, 1], [1, 1]],
    &[[0, 1], [1, 0]],
];
/// The size of the largest zone that is marked by a character, which makes a spawn easy to find.
const MAX_LETTERED_CELLS: u64 = 6;

pub struct ZoneStyle {
    pub colour: Colour,
    hatch: &'static [[i32; 2]],
    letter: Option<String>,
    /// Which of three tracks its outline takes, so that zones with a common border are all seen.
    track: usize,
}

impl ZoneStyle {
    /// A style for each zone. `side` is that of the board's cells. The plainest hatches are given
    /// out first.
    pub fn all(zones: &[ZoneView], side: f32, can_write: &dyn Fn(&str) -> bool) -> Vec<Self> {
        let mut hatched = 0;
        let styles = zones
            .iter()
            .zip(ZONES.into_iter().cycle())
            .map(|(zone, colour)| {
                let is_lettered =
                    side >= LEGIBLE && (1..=MAX_LETTERED_CELLS).contains(&zone.cells.count());
                let letter = Some(zone.character.to_string())
                    .filter(|letter| is_lettered && can_write(letter));
                let hatch = HATCHES[hatched % HATCHES.len()];
                let track = hatched % 3;
                hatched += usize::from(letter.is_none());
                Self {
                    colour,
                    hatch,
                    letter,
                    track,
                }
            });
        styles.collect()
    }

    pub fn is_lettered(&self) -> bool {
        self.letter.is_some()
    }

    /// `is_bare` tells whether a cell has room for the zone's character.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        panel: Panel,
        holds: &dyn Fn(Cell) -> bool,
        is_bare: &dyn Fn(Cell) -> bool,
    ) {
        let side = panel.side;
        let width = (panel.side / 14.0).max(1.0);
        if let Some(letter) = &self.letter {
            for cell in panel
                .area
                .cells()
                .filter(|&cell| holds(cell) && is_bare(cell))
            {
                let [x, y, ..] = panel.rectangle(Area::cell(cell));
                let inset = (side * 0.2).round();
                canvas.add(
                    self.colour,
                    Element::Boxes(vec![[
                        x + inset,
                        y + inset,
                        side - 2.0 * inset + 1.0,
                        side - 2.0 * inset + 1.0,
                    ]]),
                );
                canvas.text(
                    PAPER,
                    letter,
                    [x + side / 2.0 + 0.5, y + side / 2.0 + 0.5],
                    side * 0.52,
                    Anchor::Middle,
                );
            }
        } else {
            for &step @ [down, across] in self.hatch {
                let end = |cell, way: f32| {
                    let [x, y] = panel.corner_of(cell);
                    [
                        x + side * (0.5 + 0.45 * way * across as f32),
                        y + side * (0.5 + 0.45 * way * down as f32),
                    ]
                };
                let lines = panel
                    .runs(step, holds)
                    .into_iter()
                    .map(|[first, last]| vec![end(first, -1.0), end(last, 1.0)]);
                canvas.lines(self.colour, lines.collect(), (width * 0.5).max(0.7));
            }
        }
        let inset = width
            * if side >= LEGIBLE {
                0.75 + 0.7 * self.track as f32
            } else {
                0.5
            };
        let is_outlined = |cell| holds(cell) && !(self.is_lettered() && is_bare(cell));
        let outline = panel.borders(inset, |cell, beyond| {
            is_outlined(cell) && !beyond.is_some_and(is_outlined)
        });
        canvas.lines(self.colour, outline, width);
    }
}
