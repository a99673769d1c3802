//! The colour of each cell's ground.

use std::collections::BTreeMap;

use super::canvas::{Canvas, Colour, Element, Panel};
use super::palette::{COVERED, HEAT, REACHES, UNCOVERED, WALL};
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::engine::grid::{Area, Cell};
use crate::lang::diagnostic::grouped;
use crate::lang::view::BoardView;

/// Sorts the values of cells into a few shades.
pub struct Shades {
    has_numbers: bool,
    pub highest: u64,
}

impl Shades {
    pub fn new(view: &BoardView) -> Self {
        Self {
            has_numbers: view.has_numbers(),
            highest: view
                .tiles()
                .filter_map(|tile| tile.value)
                .fold(view.top_of_scale, u64::max),
        }
    }

    fn values_a_shade(&self) -> u64 {
        self.highest.div_ceil(HEAT.len() as u64).max(1)
    }

    pub fn colour(&self, value: Option<u64>) -> Colour {
        let shade = |value: u64| ((value - 1) / self.values_a_shade()) as usize;
        match value {
            None => WALL,
            Some(0) => UNCOVERED,
            Some(_) if !self.has_numbers || self.highest == 1 => COVERED,
            Some(value) => HEAT[shade(value) * (HEAT.len() - 1) / shade(self.highest)],
        }
    }

    /// Each shade of open ground, with its meaning.
    pub fn key(&self) -> Vec<(Colour, String)> {
        if !self.has_numbers {
            return vec![(COVERED, "covered".into()), (UNCOVERED, "uncovered".into())];
        }
        let step = self.values_a_shade();
        let ranges = (0..self.highest.div_ceil(step))
            .map(|at| (at * step + 1, ((at + 1) * step).min(self.highest)));
        let label = |low, high| {
            if low == high {
                grouped(low)
            } else {
                format!("{}–{}", grouped(low), grouped(high))
            }
        };
        [(0, 0)]
            .into_iter()
            .chain(ranges)
            .map(|(low, high)| (self.colour(Some(low)), label(low, high)))
            .collect()
    }
}

pub fn reach_colour(index: usize) -> Colour {
    REACHES[index % REACHES.len()]
}

/// Neighbouring cells of one colour are one box, which keeps an SVG small. A cell that several kinds reach has a
/// stripe for each.
pub fn draw(canvas: &mut Canvas, view: &BoardView, shades: &Shades, panel: Panel) {
    let colours = |cell: Cell| -> Vec<Colour> {
        let reaches = view
            .reaches
            .iter()
            .enumerate()
            .filter(|(_, (_, cells))| cells.contains(cell));
        let stripes: Vec<Colour> = reaches.map(|(index, _)| reach_colour(index)).collect();
        if stripes.is_empty() {
            vec![shades.colour(view.value(cell))]
        } else {
            stripes
        }
    };
    let mut boxes = BTreeMap::<_, Vec<_>>::new();
    for row in panel.area.range(ROW) {
        let cells: Vec<_> = panel
            .area
            .with_range(ROW, row..row + 1)
            .cells()
            .map(|cell| (cell, colours(cell)))
            .collect();
        for run in cells.chunk_by(|a, b| a.1 == b.1) {
            let (first, stripes) = &run[0];
            let [x, y, width, height] = panel.rectangle(
                Area::cell(*first)
                    .with_range(COLUMN, first[COLUMN]..first[COLUMN] + run.len() as u32),
            );
            let edge = |stripe: usize| y + (height * stripe as f32 / stripes.len() as f32).round();
            for (stripe, &colour) in stripes.iter().enumerate() {
                boxes.entry(colour).or_default().push([
                    x,
                    edge(stripe),
                    width,
                    edge(stripe + 1) - edge(stripe),
                ]);
            }
        }
    }
    boxes
        .into_iter()
        .for_each(|(colour, boxes)| canvas.add(colour, Element::Boxes(boxes)));
}
