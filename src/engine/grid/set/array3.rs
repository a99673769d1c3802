//! A number for each cell of a box.

use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW};

#[derive(Debug, Default)]
pub struct Array3<T> {
    area: Area,
    values: Vec<T>,
}

impl<T: Copy + Default> Array3<T> {
    pub fn new(area: Area, budget: &Budget) -> Budgeted<Self> {
        budget.hold(
            area.volume().saturating_mul(size_of::<T>() as u64),
            Task::Sets,
        )?;
        budget.spend(costs::ARRAY_CELL * area.volume(), Task::Sets)?;
        Ok(Self {
            area,
            values: vec![T::default(); area.volume() as usize],
        })
    }

    fn position(&self, cell: Cell) -> usize {
        [LAYER, ROW, COLUMN].into_iter().fold(0, |at, axis| {
            at * self.area.length(axis) as usize + (cell[axis] - self.area.low[axis]) as usize
        })
    }

    pub fn get(&self, cell: Cell) -> T {
        self.values[self.position(cell)]
    }

    pub fn at(&mut self, cell: Cell) -> &mut T {
        let position = self.position(cell);
        &mut self.values[position]
    }
}
