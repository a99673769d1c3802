//! Files items by their top row, so that each strip of a scan looks only at the items near it.

use std::ops::Range;

const ITEMS_A_BUCKET: usize = 256;
const MAX_BUCKETS: usize = 1024;
/// Items are sorted in batches of this size, which fit a core's own cache. A list for each bucket
/// would not.
const ITEMS_A_BATCH: usize = 1 << 13;

/// Cuts rows into buckets of equal height.
#[derive(Clone, Copy, Debug)]
struct RowBuckets {
    first_row: u32,
    height_bits: u32,
    last: u32,
}

impl RowBuckets {
    #[inline]
    fn of(self, row: u32) -> u32 {
        ((u64::from(row.saturating_sub(self.first_row)) >> self.height_bits) as u32).min(self.last)
    }
}

/// Items of similar height. Tall items are kept apart, so that they do not widen every search.
#[derive(Debug)]
struct Shelf<T> {
    /// Each item with its bucket.
    unsorted: Vec<(T, u32)>,
    tallest: u32,
}

/// Items from one shelf, sorted by bucket.
#[derive(Debug)]
struct Batch<T> {
    items: Vec<T>,
    /// Where each bucket starts, and then where the last one ends.
    starts: Vec<u32>,
    tallest: u32,
}

impl<T: Copy> Shelf<T> {
    /// Empties the shelf by a counting sort.
    fn sort(&mut self, buckets: RowBuckets) -> Batch<T> {
        let mut starts = vec![0; buckets.last as usize + 2];
        for &(_, bucket) in &self.unsorted {
            starts[bucket as usize] += 1;
        }
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut items: Vec<T> = self.unsorted.iter().map(|&(item, _)| item).collect();
        for (item, bucket) in self.unsorted.drain(..).rev() {
            starts[bucket as usize] -= 1;
            items[starts[bucket as usize] as usize] = item;
        }
        Batch {
            items,
            starts,
            tallest: self.tallest,
        }
    }
}

/// A `ByRow` that is still being filled.
#[derive(Debug)]
pub struct Filing<T> {
    shelves: [Shelf<T>; 16],
    filed: ByRow<T>,
}

impl<T: Copy> Filing<T> {
    /// Prepares for about `count` items, most of which start within `rows`.
    pub fn new(count: usize, rows: Range<u32>) -> Self {
        let wanted = (count / ITEMS_A_BUCKET).clamp(1, MAX_BUCKETS) as u64;
        let height_bits = (rows.len() as u64)
            .div_ceil(wanted)
            .next_power_of_two()
            .ilog2();
        let last = ((rows.len() as u64).saturating_sub(1) >> height_bits) as u32;
        Self::with_buckets(RowBuckets {
            first_row: rows.start,
            height_bits,
            last,
        })
    }

    fn with_buckets(buckets: RowBuckets) -> Self {
        let shelves = std::array::from_fn(|_| Shelf {
            unsorted: Vec::new(),
            tallest: 0,
        });
        Self {
            shelves,
            filed: ByRow {
                buckets,
                batches: Vec::new(),
            },
        }
    }

    /// An empty filing with the same buckets, so that its result can be appended to this one.
    pub fn another(&self) -> Self {
        Self::with_buckets(self.filed.buckets)
    }

    pub fn append(&mut self, other: ByRow<T>) {
        self.filed.batches.extend(other.batches);
    }

    /// Files an item that starts at row `top` and is at most `height` rows high.
    #[inline(always)]
    pub fn push(&mut self, item: T, top: u32, height: u32) {
        self.filer(height)(item, top);
    }

    /// Returns a function like `push`, for many items of one height.
    #[inline(always)]
    pub fn filer(&mut self, height: u32) -> impl FnMut(T, u32) {
        let shelf = &mut self.shelves[height.max(1).ilog2() as usize / 2];
        shelf.tallest = shelf.tallest.max(height);
        let buckets = self.filed.buckets;
        let batches = &mut self.filed.batches;
        move |item, top| {
            shelf.unsorted.push((item, buckets.of(top)));
            if shelf.unsorted.len() == ITEMS_A_BATCH {
                batches.push(shelf.sort(buckets));
            }
        }
    }

    pub fn finish(mut self) -> ByRow<T> {
        let shelves = self
            .shelves
            .iter_mut()
            .filter(|shelf| !shelf.unsorted.is_empty());
        self.filed
            .batches
            .extend(shelves.map(|shelf| shelf.sort(self.filed.buckets)));
        self.filed
    }
}

#[derive(Debug)]
pub struct ByRow<T> {
    buckets: RowBuckets,
    batches: Vec<Batch<T>>,
}

impl<T> ByRow<T> {
    /// Slices that hold every item that touches `rows`, and some that do not.
    pub fn near(&self, rows: Range<u32>) -> impl Iterator<Item = &[T]> {
        let near = self.batches.iter().map(move |batch| {
            let top = rows.start.saturating_sub(batch.tallest.saturating_sub(1));
            let start = batch.starts[self.buckets.of(top) as usize];
            let end = batch.starts[self.buckets.of(rows.end - 1) as usize + 1];
            &batch.items[start as usize..end as usize]
        });
        near.filter(|items| !items.is_empty())
    }
}
