//! The cells at which a formula may differ from its usual value.

use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::field::Field;
use crate::engine::grid::set::{Cells, Operator};

/// An expression has the value `usual` at every cell that is not among `cells`.
pub struct Support {
    pub usual: i64,
    pub cells: Cells,
}

/// A set that holds every cell at which a field is not 0.
pub fn nonzero_cells(field: &Field, budget: &Budget) -> Budgeted<Cells> {
    budget.spend(field.listing_work(), Task::Fields)?;
    Cells::union(field.support(), budget)
}

pub fn union(a: &Cells, b: &Cells, budget: &Budget) -> Budgeted<Cells> {
    let both = a
        .as_bands(budget)?
        .zip(Operator::Or, b.as_bands(budget)?.as_ref(), budget);
    both.map(Cells::Bands)
}
