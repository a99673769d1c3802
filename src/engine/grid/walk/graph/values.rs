//! The values of a cost or a height, by the positions of a layout.

use super::layout::{Layout, Position};
use super::state::{Halt, Searched};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::field::{Lane, Numbers, Width};
use crate::engine::grid::formula::{Operand, Values};
use crate::engine::grid::geometry::COLUMN;
use crate::engine::grid::set::Array3;
use crate::engine::grid::walk::ways::{Slope, WalkError};

/// The directions in which a link between two cells can be walked, a bit for each.
pub const FORTH: u8 = 1;
pub const BACK: u8 = 2;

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

/// `Rise` is wide enough for the difference of two heights.
fn cut_links<Height: Lane, Rise: Lane>(
    slope: &Slope,
    limit: Rise,
    [starts, ends]: [&[Height]; 2],
    links: &mut [u8],
) {
    for (link, (start, end)) in links.iter_mut().zip(starts.iter().zip(ends)) {
        let allows = |from: &Height, to: &Height| {
            let rise = to.cast::<Rise>().minus(from.cast());
            u8::from(slope.allows_rise(rise, limit))
        };
        *link &= (FORTH * allows(start, end)) | (BACK * allows(end, start));
    }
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

    /// Each value, or 255 where there is none, or it does not fit in a byte.
    pub fn as_bytes(&self) -> Vec<u8> {
        let byte = |value: i64| u8::try_from(value).unwrap_or(u8::MAX);
        let mut bytes: Vec<u8> = match &self.table {
            Table::Narrow(table) => table.iter().map(|&value| byte(value.into())).collect(),
            Table::Wide(table) => table.iter().copied().map(byte).collect(),
        };
        for (byte, &is_faulty) in bytes.iter_mut().zip(&self.is_faulty) {
            *byte = if is_faulty { u8::MAX } else { *byte };
        }
        bytes
    }

    /// Takes from each link the directions that a slope over these heights forbids. The links join
    /// the positions from `start` on to those from `end` on.
    pub fn cut_links(
        &self,
        slope: &Slope,
        [start, end]: [usize; 2],
        links: &mut [u8],
    ) -> Searched<()> {
        if !self.is_faulty.is_empty() {
            for index in (0..links.len()).filter(|&index| links[index] != 0) {
                self.get((start + index) as Position)?;
                self.get((end + index) as Position)?;
            }
        }
        match &self.table {
            Table::Narrow(table) => {
                let limit = slope.limit.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                cut_links(slope, limit, [&table[start..], &table[end..]], links);
            }
            Table::Wide(table) => {
                let limit = i128::from(slope.limit);
                cut_links(slope, limit, [&table[start..], &table[end..]], links);
            }
        }
        Ok(())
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
