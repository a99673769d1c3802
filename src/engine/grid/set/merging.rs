//! The union of many tall boxes that hide each other.
//!
//! A sweep carries every tall box through each of its rows, even one that lies inside another. Here
//! the boxes are swept in small batches, whose unions are merged in pairs as in a merge sort. What
//! is hidden drops out early, so the cost follows the size of the result.

use super::bands::{Bands, Operator};
use super::sweep::Sweep;
use crate::engine::grid::budget::{Budget, Budgeted};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::strategy::{Strategy, merged_batch};

pub struct MergedUnion<'a> {
    budget: &'a Budget<'a>,
    batch: Sweep<'a>,
    /// The number of boxes added so far.
    count: u64,
    /// The unions of the full batches. Each holds more batches than the next, and a power of two.
    unions: Vec<Bands>,
}

impl<'a> MergedUnion<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self {
            budget,
            batch: Sweep::new(budget),
            count: 0,
            unions: Vec::new(),
        }
    }

    pub fn add(&mut self, area: Area) -> Budgeted<()> {
        self.batch.add(area)?;
        self.count += 1;
        if self.count.is_multiple_of(merged_batch()) {
            Strategy::Merging.runs();
            let merges = (self.count / merged_batch()).trailing_zeros();
            let union = self.merge_batch(merges as usize)?;
            self.unions.push(union);
        }
        Ok(())
    }

    pub fn finish(mut self) -> Budgeted<Bands> {
        self.merge_batch(self.unions.len())
    }

    /// Takes the open batch and the last `merges` unions, and returns their union.
    fn merge_batch(&mut self, merges: usize) -> Budgeted<Bands> {
        let mut union = std::mem::replace(&mut self.batch, Sweep::new(self.budget)).union()?;
        for earlier in self.unions.drain(self.unions.len() - merges..).rev() {
            union = union.zip(Operator::Or, &earlier, self.budget)?;
        }
        Ok(union)
    }
}
