//! A picture of the board as a run leaves it, small enough for a terminal.

use super::picture::Rulers;
use super::{Coordinates, Machine};
use crate::grid::Cell;
use crate::grid::geometry::{COLUMN, LAYER, ROW};
use crate::lower::program::View;

/// How many layers, rows and columns are shown.
const WINDOW: Cell = [3, 20, 20];

impl Machine<'_> {
    /// Draws the board for a sink that wants it: round `cell`, which is put in brackets, or else round a piece.
    #[cold]
    pub(super) fn offer_glimpse(&mut self, cell: Option<Coordinates>) {
        let frame = self.stage.frame;
        if frame.dimensions == 0 || self.sink.room_for_glimpse().is_none() {
            return;
        }
        let marked = cell.and_then(|cell| frame.cell(cell));
        let centre = marked.or_else(|| self.stage.board.pieces().next().map(|piece| piece.cell)).unwrap_or_default();
        let area = [LAYER, ROW, COLUMN].into_iter().fold(frame.area(), |area, axis| {
            // Brackets are placed by row and column alone.
            let length = if axis == LAYER && marked.is_some() { 1 } else { WINDOW[axis].min(frame.size[axis]) };
            let first = centre[axis].saturating_sub(length / 2).min(frame.size[axis] - length);
            area.with_range(axis, first..first + length)
        });
        let mut plain = String::new();
        if self.write_picture(View::Board, area, &mut plain).is_err() {
            return;
        }
        let mut picture = Rulers::new(&frame, area, false).with_brackets(&plain, area, marked.as_slice());
        if area != frame.area() {
            let [first, last] = frame.corners();
            picture += &format!("\n(a part; the board runs from {first} to {last})");
        }
        if let Some(room) = self.sink.room_for_glimpse() {
            *room = Some(picture);
        }
    }
}
