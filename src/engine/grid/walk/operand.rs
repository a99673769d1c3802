//! The numbers that a walk's costs and slopes give each cell.

use super::walker::Walker;
use super::ways::Walked;
use crate::engine::grid::board::Board;
use crate::engine::grid::budget::Budgeted;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::region::Region;

/// The same number on every cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand(pub i64);

pub type OperandKey = Operand;

impl Operand {
    pub fn key(&self, _: &Board, _: &Region) -> OperandKey {
        *self
    }
}

pub struct Values(i64);

impl Values {
    pub fn get(&self, _position: usize) -> Option<i64> {
        Some(self.0)
    }

    pub fn are_all_counts(&self) -> bool {
        self.0 >= 0
    }

    pub fn bytes(&self) -> u64 {
        0
    }
}

impl Walker<'_> {
    pub(super) fn values(&mut self, operand: &Operand, _: Area) -> Budgeted<Values> {
        Ok(Values(operand.0))
    }

    pub(super) fn value_at(&mut self, operand: &Operand, _: Cell) -> Walked<i64> {
        Ok(operand.0)
    }
}
