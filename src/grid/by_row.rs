//! Things sorted roughly by their top row, so that each strip of a scan finds its own without a look at the rest.

use std::ops::Range;

const MOST_BUCKETS: usize = 4096;

/// Things of like height go on one shelf, so that a few tall ones do not widen the search for all.
pub fn shelf_for(height: u32) -> usize {
    height.max(1).ilog2() as usize / 2
}

pub const SHELVES: usize = 16;

#[derive(Debug)]
pub struct Shelf<T> {
    items: Vec<T>,
    /// Where each bucket starts in `items`, and lastly where they end.
    starts: Vec<u32>,
    first_row: u32,
    bucket_bits: u32,
    tallest: u32,
}

impl<T: Copy> Shelf<T> {
    /// `top` gives a row within `rows`, and nothing is taller than `tallest`.
    pub fn new(items: Vec<T>, rows: Range<u32>, tallest: u32, top: impl Fn(&T) -> u32) -> Self {
        let buckets = (items.len() / 16).clamp(1, MOST_BUCKETS) as u64;
        let bucket_bits = (rows.len() as u64).div_ceil(buckets).next_power_of_two().ilog2();
        let mut shelf =
            Self { items, starts: vec![0; buckets as usize + 2], first_row: rows.start, bucket_bits, tallest };
        if buckets == 1 {
            shelf.starts = vec![0, shelf.items.len() as u32];
            return shelf;
        }
        for item in &shelf.items {
            let bucket = shelf.bucket(top(item));
            shelf.starts[bucket + 2] += 1;
        }
        for bucket in 2..shelf.starts.len() {
            shelf.starts[bucket] += shelf.starts[bucket - 1];
        }
        let mut sorted = shelf.items.clone();
        for item in &shelf.items {
            let bucket = shelf.bucket(top(item));
            sorted[shelf.starts[bucket + 1] as usize] = *item;
            shelf.starts[bucket + 1] += 1;
        }
        shelf.starts.pop();
        Self { items: sorted, ..shelf }
    }

    #[inline]
    fn bucket(&self, row: u32) -> usize {
        (u64::from(row.saturating_sub(self.first_row)) >> self.bucket_bits) as usize
    }

    /// Everything that touches these rows, and some more.
    pub fn near(&self, rows: Range<u32>) -> &[T] {
        let start = |bucket: usize| self.starts[bucket.min(self.starts.len() - 1)] as usize;
        &self.items
            [start(self.bucket(rows.start.saturating_sub(self.tallest - 1)))..start(self.bucket(rows.end - 1) + 1)]
    }
}
