//! Lays boxes of one size side by side, as `place … on` does with pieces of several cells.

use std::collections::BTreeMap;

use super::cells::Cells;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{COLUMN, Cell, ROW};

/// Takes each of `corners`, in reading order, whose box of `size` overlaps no box taken before.
pub fn tiling(corners: &Cells, size: Cell, budget: &Budget) -> Budgeted<Vec<Cell>> {
    let mut taken = Vec::new();
    let mut meter = Meter::new(budget, Task::Pieces);
    // Maps the first column of each recent box to its layer and its end row.
    let mut recent: BTreeMap<u32, (u32, u32)> = BTreeMap::new();
    for run in corners.runs() {
        let [layer, row, mut column] = run.low;
        while column < run.end[COLUMN] {
            meter.add(costs::TILING_STEP)?;
            match recent
                .range(column.saturating_sub(size[COLUMN] - 1)..column + size[COLUMN])
                .next_back()
            {
                Some((&first, &end)) if end > (layer, row) => column = first + size[COLUMN],
                Some((&first, _)) => drop(recent.remove(&first)),
                None => {
                    taken.push([layer, row, column]);
                    recent.insert(column, (layer, row + size[ROW]));
                    column += size[COLUMN];
                }
            }
        }
    }
    Ok(taken)
}
