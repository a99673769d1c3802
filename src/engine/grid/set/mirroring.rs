//! Reverses the order of a board's layers, rows or columns in a set of cells.

use super::bits::Bits;
use super::cells::Cells;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::geometry::Area;

/// What it costs to find a run in a bitmap and to fill it in another, apart from its words.
const RUN_WORK: u64 = 12;

impl Cells {
    /// The mirror image along `axis`, on a board that is `length` cells long that way.
    pub fn mirrored(&self, axis: usize, length: u32, budget: &Budget) -> Budgeted<Self> {
        let mirror =
            |area: Area| area.with_range(axis, length - area.end[axis]..length - area.low[axis]);
        let Self::Bits(bits) = self else {
            return Self::union(self.boxes().map(mirror), budget);
        };
        let mut image = Bits::new(mirror(bits.area()), budget)?;
        let mut meter = Meter::new(budget, Task::Sets);
        for run in bits.runs() {
            meter.add(RUN_WORK + run.words())?;
            image.fill(mirror(run));
        }
        Ok(Self::Bits(image))
    }
}
