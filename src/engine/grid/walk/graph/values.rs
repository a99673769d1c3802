//! The values of a cost or a height, by the positions of a layout.

use super::layout::{Layout, Position};
use super::state::{Halt, Searched};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::field::{Lane, Numbers, Width};
use crate::engine::grid::formula::{Operand, Values};
use crate::engine::grid::geometry::COLUMN;
use crate::engine::grid::set::Array3;
use crate::engine::grid::walk::ways::WalkError;

/// A search reads these in no order, so a narrow table saves it many misses of the cache.
enum Table {
    Narrow(Vec<i8>),
    Wide(Vec<i64>),
}

pub struct ValueTable {
    operand: Operand,
    layout: Layout,
    table: Table,
    /// Marks the positions that have no value. It is empty if all have one.
    is_faulty: Vec<bool>,
}

fn by_position<T: Lane>(numbers: &Numbers, layout: &Layout, budget: &Budget) -> Budgeted<Vec<T>> {
    let bytes = (layout.positions() * size_of::<T>()) as u64;
    budget.hold(2 * bytes, Task::Walking)?;
    budget.spend(bytes / 2, Task::Walking)?;
    let mut array = Array3::filled(layout.area, T::default());
    numbers.copy_to(&mut array, layout.area);
    let mut table = vec![T::default(); layout.positions()];
    let rows = array.values().chunks(layout.area.length(COLUMN) as usize);
    for (positions, row) in layout.rows(layout.area).zip(rows) {
        table[positions].copy_from_slice(row);
    }
    Ok(table)
}

impl ValueTable {
    /// `values` are those of the operand in the layout's area.
    pub fn new(
        operand: &Operand,
        values: &Values,
        layout: &Layout,
        budget: &Budget,
    ) -> Budgeted<Self> {
        let interval = values.numbers.interval();
        let table = if Width::of(interval) == Width::I8 {
            Table::Narrow(by_position(&values.numbers, layout, budget)?)
        } else {
            Table::Wide(by_position(&values.numbers, layout, budget)?)
        };
        let mut is_faulty = Vec::new();
        for position in layout.positions_of(&values.faulty) {
            is_faulty.resize(layout.positions(), false);
            is_faulty[position as usize] = true;
        }
        Ok(Self {
            operand: operand.clone(),
            layout: *layout,
            table,
            is_faulty,
        })
    }

    #[inline(always)]
    pub fn get(&self, position: Position) -> Searched<i64> {
        if self.is_faulty.get(position as usize) == Some(&true) {
            return Err(self.fault(position));
        }
        Ok(match &self.table {
            Table::Narrow(table) => table[position as usize].into(),
            Table::Wide(table) => table[position as usize],
        })
    }

    #[cold]
    fn fault(&self, position: Position) -> Halt {
        WalkError::Undefined(self.layout.cell(position), self.operand.clone()).into()
    }

    pub fn bytes(&self) -> u64 {
        let table = match &self.table {
            Table::Narrow(table) => size_of_val(&table[..]),
            Table::Wide(table) => size_of_val(&table[..]),
        };
        (table + self.is_faulty.len()) as u64
    }
}
