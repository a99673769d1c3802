//! Stores the numbers that legends give to the cells of maps and sheets.

use super::map_key::Meanings;
use crate::engine::grid::{Area, Array3, Cell, Numbers, Task};
use crate::lang::eval::expr::overflow;
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{FieldId, FieldLegend, Meaning};

/// What it costs to look up one cell of a row for one field, and to set up a field's table.
const CELL_WORK: u64 = 3;
const TABLE_WORK: u64 = 500;

/// The number that each byte of a row stores in one field, so that a whole row is stored at once.
pub struct FieldTable {
    field: FieldId,
    numbers: [Option<i64>; 256],
    /// The same numbers, with `NOT_SMALL` for a byte that has none, or one that needs more bits.
    small_numbers: [i8; 256],
}

const NOT_SMALL: i8 = i8::MIN;

impl FieldTable {
    fn new(field: FieldId) -> Self {
        Self {
            field,
            numbers: [None; 256],
            small_numbers: [NOT_SMALL; 256],
        }
    }

    /// The numbers of a row, if each of its bytes has a small one, as in a map of digits.
    fn small_row(&self, row: Area, bytes: &[u8]) -> Option<Numbers> {
        let small = bytes
            .iter()
            .map(|&byte| self.small_numbers[usize::from(byte)]);
        let numbers = Numbers::narrowed(&Array3::from_values(row, small.collect()));
        (numbers.interval().least > NOT_SMALL.into()).then_some(numbers)
    }
}

impl Machine<'_> {
    pub fn legend_number(&mut self, legend: &FieldLegend) -> Flow<i64> {
        let first = self.number(legend.number)?;
        let offset = legend.offset;
        let sum = first.checked_add(offset.into());
        Ok(sum.ok_or_else(|| overflow(legend.span, format!("{first} + {offset}")))?)
    }

    pub fn store_by_legend(&mut self, legend: &FieldLegend, cell: Cell) -> Flow {
        let number = self.legend_number(legend)?;
        let board = &mut self.state.current.board;
        let field = board.field_mut(legend.field, self.budget)?;
        Ok(field.set(cell, number, self.budget)?)
    }

    /// Enters the numbers of an ASCII character. Returns false, and enters none, if one of them is
    /// an error, which must be reported only if the character is drawn.
    pub fn add_to_tables(
        &mut self,
        byte: usize,
        meanings: Meanings,
        tables: &mut Vec<FieldTable>,
    ) -> bool {
        let mut numbers = Vec::new();
        for meaning in meanings.iter() {
            if let Meaning::Field(legend) = meaning {
                let Ok(number) = self.legend_number(legend) else {
                    return false;
                };
                numbers.push((legend.field, number));
            }
        }
        for (field, number) in numbers {
            self.owed += CELL_WORK * tables.len() as u64;
            let known = tables.iter().position(|table| table.field == field);
            let index = known.unwrap_or_else(|| {
                self.owed += TABLE_WORK;
                tables.push(FieldTable::new(field));
                tables.len() - 1
            });
            tables[index].numbers[byte] = Some(number);
            tables[index].small_numbers[byte] = number.try_into().unwrap_or(NOT_SMALL);
        }
        true
    }

    /// Stores the numbers of a row that has one byte for each cell.
    pub fn store_row(&mut self, row: Area, bytes: &[u8], tables: &[FieldTable]) -> Flow {
        for table in tables {
            self.budget.spend(CELL_WORK * row.volume(), Task::Fields)?;
            let number_of = |byte: &u8| table.numbers[usize::from(*byte)];
            if bytes.iter().all(|byte| number_of(byte).is_none()) {
                continue;
            }
            let board = &mut self.state.current.board;
            let field = board.field_mut(table.field, self.budget)?;
            let numbers = table.small_row(row, bytes).unwrap_or_else(|| {
                let mut numbers = field.read::<i64>(row);
                for (number, byte) in numbers.values_mut().iter_mut().zip(bytes) {
                    *number = number_of(byte).unwrap_or(*number);
                }
                Numbers::narrowed(&numbers)
            });
            field.write(&numbers, None, self.budget)?;
        }
        Ok(())
    }
}
