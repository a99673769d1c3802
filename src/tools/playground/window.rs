//! Chooses the part of a large board that is drawn.

use super::protocol::{Sight, Window};
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Cell};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::Inspector;
use crate::lang::view::{Coordinates, Frame};

/// A view from above has to show a whole region of a world.
const MAX_CELLS: u64 = 256 * 256;
const MAX_CELLS_FROM_ABOVE: u64 = 512 * 512;
const MAX_SIDE: u32 = 1024;
pub const MAX_LAYERS: u32 = 512;

pub fn is_from_above(frame: &Frame, sight: &Sight) -> bool {
    frame.dimensions == 3 && sight.layer.is_none()
}

fn parse_cell(text: &str, frame: &Frame) -> Result<Cell, Diagnostic> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok());
    let numbers: Option<Vec<i64>> = numbers.collect();
    let written = match numbers.as_deref() {
        Some(&[first, second]) => Coordinates::new(first, second, None),
        Some(&[first, second, third]) => Coordinates::new(first, second, Some(third)),
        _ => {
            let order = frame.order_as_written();
            return Err(Diagnostic::error(format!(
                "write the cell to go to as {order}"
            )));
        }
    };
    let cell = frame.cell(written);
    cell.ok_or_else(|| frame.not_a_cell(written, Span::NOWHERE))
}

fn size(frame: &Frame, is_from_above: bool) -> Cell {
    let (layers, cells) = if is_from_above {
        (frame.size[LAYER].min(MAX_LAYERS), MAX_CELLS_FROM_ABOVE)
    } else {
        (1, MAX_CELLS)
    };
    let [rows, columns] = [ROW, COLUMN].map(|axis| frame.size[axis].min(MAX_SIDE));
    let rows = rows.min((cells / u64::from(columns)).max(cells.isqrt()) as u32);
    [layers, rows, columns.min((cells / u64::from(rows)) as u32)]
}

pub fn of(inspector: &Inspector, sight: &Sight) -> Result<Area, Diagnostic> {
    let frame = inspector.frame();
    let size = size(&frame, is_from_above(&frame, sight));
    let first_piece = inspector.board().pieces().next();
    let mut centre = first_piece.map_or([0; 3], |piece| piece.cell);
    match &sight.window {
        Window::AroundFirstPiece => {}
        Window::Around(text) => centre = parse_cell(text, &frame)?,
        Window::From(corner) => {
            centre[ROW] = corner.row.saturating_add(size[ROW] / 2);
            centre[COLUMN] = corner.column.saturating_add(size[COLUMN] / 2);
        }
    }
    centre[LAYER] = sight.layer.unwrap_or(centre[LAYER]);
    let corner = [LAYER, ROW, COLUMN].map(|axis| {
        let first = centre[axis].saturating_sub(size[axis] / 2);
        first.min(frame.size[axis] - size[axis])
    });
    Ok(Area::at(corner, size))
}
