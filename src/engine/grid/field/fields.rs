//! All the stored fields of a board.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::stored::Field;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::geometry::{Area, Cell};

/// The caller's number for a stored field.
pub type FieldId = u32;

/// The work of copying one field's entry in the table.
const ENTRY_WORK: u64 = 20;

/// A copy takes constant time and shares everything, so a savepoint keeps a copy and needs no log.
#[derive(Clone, Debug, Default)]
pub struct Fields(Arc<BTreeMap<FieldId, Arc<Field>>>);

impl Fields {
    /// `None` for a field in which nothing has been stored.
    #[inline]
    pub fn field(&self, id: FieldId) -> Option<&Field> {
        self.0.get(&id).map(Arc::as_ref)
    }

    #[inline]
    pub fn get(&self, id: FieldId, cell: Cell) -> i64 {
        self.field(id).map_or(0, |field| field.get(cell))
    }

    /// A number that changes whenever the field's numbers may have changed.
    pub fn revision(&self, id: FieldId) -> u64 {
        self.field(id).map_or(0, Field::revision)
    }

    /// The fields that are not 0 at a cell, with their numbers there, by rising id.
    pub fn nonzero_at(&self, cell: Cell) -> impl Iterator<Item = (FieldId, i64)> {
        let numbers = self.0.iter().map(move |(id, field)| (*id, field.get(cell)));
        numbers.filter(|(_, number)| *number != 0)
    }

    pub fn bytes(&self) -> u64 {
        self.0.values().map(|field| field.bytes()).sum()
    }

    fn table_mut(&mut self, budget: &Budget) -> Budgeted<&mut BTreeMap<FieldId, Arc<Field>>> {
        if Arc::strong_count(&self.0) > 1 {
            budget.spend(ENTRY_WORK * self.0.len() as u64, Task::Fields)?;
        }
        Ok(Arc::make_mut(&mut self.0))
    }

    /// The field, to be changed without a change to any copy.
    pub fn field_mut(&mut self, id: FieldId, board: Area, budget: &Budget) -> Budgeted<&mut Field> {
        let entry = self.table_mut(budget)?.entry(id);
        let field = entry.or_insert_with(|| Field::new(board).into());
        if Arc::strong_count(field) > 1 {
            budget.spend(field.listing_work(), Task::Fields)?;
        }
        Ok(Arc::make_mut(field))
    }

    /// Makes a field 0 everywhere.
    pub fn clear(&mut self, id: FieldId, budget: &Budget) -> Budgeted<()> {
        self.table_mut(budget)?.remove(&id);
        Ok(())
    }

    /// Returns true if each field holds the same numbers in both. They must be of one board.
    pub fn same_as(&self, other: &Self, budget: &Budget) -> Budgeted<bool> {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ok(true);
        }
        for (id, field) in self.0.iter() {
            let is_same = match other.field(*id) {
                Some(others) => field.same_as(others, budget)?,
                None => field.is_zero(budget)?,
            };
            if !is_same {
                return Ok(false);
            }
        }
        for (id, field) in other.0.iter() {
            if self.field(*id).is_none() && !field.is_zero(budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
