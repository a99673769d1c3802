//! A number for each cell of a box.

use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW, Step};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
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

    /// The caller pays for the work and the memory.
    pub fn filled(area: Area, value: T) -> Self {
        Self::from_values(area, vec![value; area.volume() as usize])
    }

    /// `values` has one number for each cell, in reading order.
    pub fn from_values(area: Area, values: Vec<T>) -> Self {
        debug_assert_eq!(area.volume(), values.len() as u64);
        Self { area, values }
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Array3<U> {
        Array3 {
            area: self.area,
            values: self.values.into_iter().map(convert).collect(),
        }
    }

    pub fn area(&self) -> Area {
        self.area
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The numbers of `length` cells of a row, from `start` on.
    #[inline]
    pub fn run(&self, start: Cell, length: usize) -> &[T] {
        &self.values[self.position(start)..][..length]
    }

    #[inline]
    pub fn run_mut(&mut self, start: Cell, length: usize) -> &mut [T] {
        let position = self.position(start);
        &mut self.values[position..][..length]
    }

    /// How far apart two cells are in `values`, if `step` leads forwards from one to the other. The
    /// result is at least 1, even if the step does not fit in the box.
    pub fn pitch(&self, step: Step) -> usize {
        let pitch = [LAYER, ROW, COLUMN].into_iter().fold(0, |pitch, axis| {
            pitch * i64::from(self.area.length(axis)) + i64::from(step[axis])
        });
        pitch.max(1) as usize
    }

    #[inline]
    pub fn position(&self, cell: Cell) -> usize {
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
