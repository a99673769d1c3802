//! Writes a map whose marks have been chosen.

use crate::engine::grid::Cell;
use crate::engine::grid::geometry::{COLUMN, ROW};
use crate::lang::eval::Mark;

/// The mark of a large piece spreads over its whole block, or gives way to the first mark if there
/// is no room for that.
pub fn map_text(chosen: &[usize], size: Cell, marks: &[Mark]) -> String {
    let [rows, width] = [size[ROW], size[COLUMN]].map(|side| side as usize);
    let mut cells: Vec<Option<char>> = vec![None; chosen.len()];
    for (at, &place) in chosen.iter().enumerate() {
        let mark = marks[place];
        let [_, high, wide] = mark.block.map(|side| side as usize);
        let block = || (0..high).flat_map(|row| at + row * width..at + row * width + wide);
        let fits = at / width % rows + high <= rows && at % width + wide <= width;
        if fits && block().all(|cell| cells[cell].is_none()) {
            block().for_each(|cell| cells[cell] = Some(mark.character));
        }
    }
    let mut text = String::new();
    for row in cells.chunks(width) {
        text.extend(row.iter().map(|cell| cell.unwrap_or(marks[0].character)));
        text.push('\n');
    }
    text
}
