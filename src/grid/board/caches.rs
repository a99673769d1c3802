//! Answers that a board keeps until its next edit. `query::cache` fills and reads them.

use crate::grid::set::{Cells, Field};

#[derive(Debug, Default)]
pub struct Cache<T> {
    /// The board's revision that the rest holds for.
    pub revision: u64,
    /// What probes have cost in all, and what they had cost at the last try at painting.
    pub spent: u64,
    pub tried: u64,
    pub whole: Option<T>,
}

#[derive(Debug, Default)]
pub struct Caches {
    pub covered: Cache<Cells>,
    pub levels: Cache<Field<u64>>,
}
