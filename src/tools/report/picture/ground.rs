//! The colour of each cell's ground.

use std::collections::BTreeMap;

use super::canvas::{Canvas, Colour, Element, Panel};
use super::palette::REACHES;
use super::shades::Shades;
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::engine::grid::{Area, Cell};
use crate::lang::view::BoardView;

pub fn reach_colour(index: usize) -> Colour {
    REACHES[index % REACHES.len()]
}

/// Neighbouring cells of one colour are one box, which keeps an SVG small. A cell that several
/// kinds reach has a stripe for each.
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
