//! Numbers the cells of a box, so that a step is one addition.

use std::array::from_fn;
use std::ops::Range;

use crate::engine::grid::budget::{Budget, Budgeted, OverBudget, Resource, Task};
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW};
use crate::engine::grid::set::{Bits, Cells};
use crate::engine::grid::walk::moves::Offset;

pub type Position = u32;

/// The memory that the tables of the leanest search take for each position.
const LEAST_BYTES: u64 = 4;

/// The cells of `area` in reading order, within a border of positions that are no cells. A step
/// that is no longer than the border needs no range check.
#[derive(Clone, Copy)]
pub struct Layout {
    pub area: Area,
    border: Cell,
    /// How far apart the positions of neighbours are, along each axis.
    pub pitch: [Position; 3],
    /// The last position, which stands for all the cells outside the area.
    pub elsewhere: Position,
}

impl Layout {
    pub fn new(area: Area, border: Cell, budget: &Budget) -> Budgeted<Self> {
        let size: [u64; 3] =
            from_fn(|axis| u64::from(area.length(axis)) + 2 * u64::from(border[axis]));
        let volume = size.into_iter().fold(1, u64::saturating_mul);
        budget.hold(volume.saturating_mul(LEAST_BYTES), Task::Walking)?;
        if volume >= Position::MAX.into() {
            return Err(OverBudget {
                resource: Resource::Memory,
                task: Task::Walking,
            });
        }
        Ok(Self {
            area,
            border,
            pitch: [size[ROW] * size[COLUMN], size[COLUMN], 1].map(|pitch| pitch as Position),
            elsewhere: volume as Position,
        })
    }

    pub fn positions(&self) -> usize {
        self.elsewhere as usize + 1
    }

    /// `cell` lies in the area.
    #[inline]
    pub fn position(&self, cell: Cell) -> Position {
        let along = |axis: usize| cell[axis] - self.area.low[axis] + self.border[axis];
        along(LAYER) * self.pitch[LAYER] + along(ROW) * self.pitch[ROW] + along(COLUMN)
    }

    /// `position` is that of a cell.
    pub fn cell(&self, position: Position) -> Cell {
        let [layer, row, _] = self.pitch;
        let along = [position / layer, position % layer / row, position % row];
        from_fn(|axis| self.area.low[axis] + (along[axis] - self.border[axis]))
    }

    /// What a step adds to a position, wrapping round.
    pub fn delta(&self, offset: Offset) -> Position {
        let along = |axis: usize| offset[axis] * i64::from(self.pitch[axis]);
        (along(LAYER) + along(ROW) + along(COLUMN)) as Position
    }

    /// The step between the cells at two positions.
    pub fn offset(&self, from: Position, to: Position) -> Offset {
        let [from, to] = [from, to].map(|position| self.cell(position));
        from_fn(|axis| i64::from(to[axis]) - i64::from(from[axis]))
    }

    /// The positions of each row of a box within the area.
    pub fn rows(&self, area: Area) -> impl Iterator<Item = Range<usize>> {
        let first_column = area.low[COLUMN]..area.low[COLUMN] + 1;
        area.with_range(COLUMN, first_column)
            .cells()
            .map(move |first| {
                let start = self.position(first) as usize;
                start..start + area.length(COLUMN) as usize
            })
    }

    /// The positions of those of `cells` that lie in the area.
    pub fn positions_of(&self, cells: &Cells) -> impl Iterator<Item = Position> {
        cells
            .boxes()
            .flat_map(|area| self.rows(area.meet(self.area)))
            .flatten()
            .map(|position| position as Position)
    }

    /// Sets `flag` in the slot of each of `cells`, which lie in the area.
    pub fn paint(
        &self,
        cells: &Cells,
        flag: u8,
        slots: &mut [u8],
        budget: &Budget,
    ) -> Budgeted<()> {
        if cells.is_surely_empty() {
            return Ok(());
        }
        budget.spend(self.area.volume(), Task::Walking)?;
        let bits = cells.as_bits(self.area, budget)?;
        let mut words = bits.words().iter();
        for row in self.rows(self.area) {
            for (slots, &word) in slots[row].chunks_mut(64).zip(&mut words) {
                for (bit, slot) in slots.iter_mut().enumerate() {
                    *slot |= flag * (word >> bit & 1) as u8;
                }
            }
        }
        Ok(())
    }

    /// The cells whose positions pass `test`.
    pub fn cells_where(&self, test: impl Fn(Position) -> bool, budget: &Budget) -> Budgeted<Cells> {
        budget.spend(2 * self.area.volume(), Task::Walking)?;
        let mut words = Vec::with_capacity(self.area.words() as usize);
        for row in self.rows(self.area) {
            for first in row.clone().step_by(64) {
                let positions = first..row.end.min(first + 64);
                words.push(
                    positions.rfold(0, |word, at| word << 1 | u64::from(test(at as Position))),
                );
            }
        }
        if words.iter().all(|&word| word == 0) {
            return Ok(Cells::default());
        }
        Ok(Cells::Bits(Bits::from_words(self.area, words)))
    }
}
