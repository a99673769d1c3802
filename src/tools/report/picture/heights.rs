//! The heights of a view from above: a line where they change, and their numbers.

use super::canvas::{Anchor, Canvas, Panel, text_width};
use super::palette::{FAINT_INK, INK};
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Cell};
use crate::lang::view::BoardView;

const SMALLEST_TEXT: f32 = 7.0;

/// `None` for a wall, which stands for a column with no open cell.
fn height(view: &BoardView, cell: Cell) -> Option<i64> {
    view.value(cell)
        .map(|_| view.frame.number(LAYER, view.shown_cell(cell)[LAYER]))
}

pub fn draw_contours(canvas: &mut Canvas, view: &BoardView, panel: Panel) {
    let is_step = |cell, beyond: Option<Cell>| {
        beyond
            .and_then(|beyond| height(view, beyond))
            .is_some_and(|lower| height(view, cell) > Some(lower))
    };
    canvas.lines(
        FAINT_INK,
        panel.borders(0.0, is_step),
        (panel.side / 16.0).max(0.5),
    );
}

/// Every cell gets its number if there is room, and else only level ground does, at intervals.
pub fn draw_numbers(canvas: &mut Canvas, view: &BoardView, panel: Panel) {
    let longest = panel
        .area
        .cells()
        .filter_map(|cell| height(view, cell))
        .map(|height| height.to_string().len())
        .max();
    let unit_width = text_width(&"0".repeat(longest.unwrap_or(1)), 1.0);
    let size = (panel.side * 0.34).min(panel.side * 0.8 / unit_width);
    if size >= SMALLEST_TEXT {
        for (cell, height) in panel
            .area
            .cells()
            .filter_map(|cell| Some((cell, height(view, cell)?)))
        {
            let ([x, y], is_piece) = (panel.corner_of(cell), view.piece(cell).is_some());
            let at = [x + 0.9 * panel.side, y + 0.92 * panel.side - 0.45 * size];
            canvas.text(
                if is_piece { INK } else { FAINT_INK },
                height.to_string(),
                at,
                size,
                Anchor::End,
            );
        }
        return;
    }
    let cells = (10.0 * unit_width.max(1.0) / panel.side).ceil() as u32;
    let is_corner = |cell: &Cell| {
        [ROW, COLUMN]
            .into_iter()
            .all(|axis| (cell[axis] - panel.area.low[axis]).is_multiple_of(2 * cells))
    };
    for first @ [layer, row, column] in panel.area.cells().filter(is_corner) {
        let block = Area::between(first, [layer, row + cells - 1, column + cells - 1]);
        let is_level = |cell| {
            panel.area.contains(cell)
                && height(view, cell) == height(view, first)
                && view.piece(cell).is_none()
        };
        if let Some(height) = height(view, first)
            && block.cells().all(is_level)
        {
            let [x, y, width, depth] = panel.rectangle(block);
            canvas.text(
                INK,
                height.to_string(),
                [x + width / 2.0, y + depth / 2.0],
                9.0,
                Anchor::Middle,
            );
        }
    }
}
