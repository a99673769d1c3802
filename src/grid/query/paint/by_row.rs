//! Things filed roughly by their top row, so that each strip of a scan finds its own without a look at the rest.

use std::ops::Range;

const THINGS_A_BUCKET: usize = 256;
/// Filing into more buckets than this at once misses the cache.
const MOST_BUCKETS: usize = 512;

/// Things of like height, so that a few tall ones do not widen the search for all.
#[derive(Debug)]
struct Shelf<T> {
    buckets: Vec<Vec<T>>,
    tallest: u32,
}

#[derive(Debug)]
pub struct ByRow<T> {
    shelves: [Shelf<T>; 16],
    /// Shelves that were filled elsewhere.
    appended: Vec<Shelf<T>>,
    first_row: u32,
    bucket_bits: u32,
    buckets: usize,
    /// What the buckets of the first shelf to be used start with. Most paintings use no other.
    capacity: usize,
}

#[inline]
fn bucket(row: u32, first_row: u32, bucket_bits: u32, buckets: usize) -> usize {
    ((u64::from(row.saturating_sub(first_row)) >> bucket_bits) as usize).min(buckets - 1)
}

impl<T> ByRow<T> {
    /// For about `count` things that mostly start within `rows`.
    pub fn new(count: usize, rows: Range<u32>) -> Self {
        let wanted = (count / THINGS_A_BUCKET).clamp(1, MOST_BUCKETS) as u64;
        let bucket_bits = (rows.len() as u64).div_ceil(wanted).next_power_of_two().ilog2();
        let buckets = (rows.len() as u64).div_ceil(1 << bucket_bits).max(1) as usize;
        let shelves = std::array::from_fn(|_| Shelf { buckets: Vec::new(), tallest: 0 });
        Self {
            shelves,
            appended: Vec::new(),
            first_row: rows.start,
            bucket_bits,
            buckets,
            capacity: count / buckets * 9 / 8,
        }
    }

    /// An empty one for about `count` things, which can be appended to this.
    pub fn another(&self, count: usize) -> Self {
        let Self { first_row, bucket_bits, buckets, .. } = *self;
        Self { first_row, bucket_bits, buckets, capacity: count / buckets * 9 / 8, ..Self::new(0, 0..0) }
    }

    pub fn append(&mut self, other: Self) {
        self.appended.extend(other.shelves);
    }

    /// Files a thing that starts at `top` and is at most `height` rows high.
    #[inline(always)]
    pub fn push(&mut self, thing: T, top: u32, height: u32) {
        self.filer(height)(thing, top);
    }

    /// As `push`, for many things of one height.
    #[inline(always)]
    pub fn filer(&mut self, height: u32) -> impl FnMut(T, u32) {
        let shelf = &mut self.shelves[height.max(1).ilog2() as usize / 2];
        if shelf.buckets.is_empty() {
            let capacity = std::mem::take(&mut self.capacity);
            shelf.buckets.resize_with(self.buckets, || Vec::with_capacity(capacity));
        }
        shelf.tallest = shelf.tallest.max(height);
        let (buckets, first_row, bucket_bits) = (&mut shelf.buckets[..], self.first_row, self.bucket_bits);
        move |thing, top| buckets[bucket(top, first_row, bucket_bits, buckets.len())].push(thing)
    }

    /// Everything that touches these rows, and some more, in batches.
    pub fn near(&self, rows: Range<u32>) -> impl Iterator<Item = &[T]> {
        let shelves = self.shelves.iter().chain(&self.appended).filter(|shelf| shelf.tallest > 0);
        let buckets = shelves.flat_map(move |shelf| {
            let bucket = |row| bucket(row, self.first_row, self.bucket_bits, self.buckets);
            &shelf.buckets[bucket(rows.start.saturating_sub(shelf.tallest - 1))..=bucket(rows.end - 1)]
        });
        buckets.map(Vec::as_slice)
    }
}
