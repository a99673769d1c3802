//! Things filed roughly by their top row, so that each strip of a scan finds its own without a look at the rest.

use std::ops::Range;

const THINGS_A_BUCKET: usize = 256;
const MAX_BUCKETS: usize = 1024;
/// So many things are sorted within a core's own cache. Adding each to a list for its bucket would miss it.
const THINGS_A_BATCH: usize = 1 << 13;

/// Cuts rows into buckets of equal height.
#[derive(Clone, Copy, Debug)]
struct Buckets {
    first_row: u32,
    height_bits: u32,
    last: u32,
}

impl Buckets {
    #[inline]
    fn of(self, row: u32) -> u32 {
        ((u64::from(row.saturating_sub(self.first_row)) >> self.height_bits) as u32).min(self.last)
    }
}

/// Things of like height, so that a few tall ones do not widen the search for all.
#[derive(Debug)]
struct Shelf<T> {
    /// Each with its bucket.
    unsorted: Vec<(T, u32)>,
    tallest: u32,
}

/// Things of one shelf, sorted by bucket.
#[derive(Debug)]
struct Batch<T> {
    things: Vec<T>,
    /// Where each bucket starts, and then where the last one ends.
    starts: Vec<u32>,
    tallest: u32,
}

impl<T: Copy> Shelf<T> {
    /// Empties the shelf by a counting sort.
    fn sort(&mut self, buckets: Buckets) -> Batch<T> {
        let mut starts = vec![0; buckets.last as usize + 2];
        self.unsorted
            .iter()
            .for_each(|&(_, bucket)| starts[bucket as usize] += 1);
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut things: Vec<T> = self.unsorted.iter().map(|&(thing, _)| thing).collect();
        for (thing, bucket) in self.unsorted.drain(..).rev() {
            starts[bucket as usize] -= 1;
            things[starts[bucket as usize] as usize] = thing;
        }
        Batch {
            things,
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
    /// For about `count` things that mostly start within `rows`.
    pub fn new(count: usize, rows: Range<u32>) -> Self {
        let wanted = (count / THINGS_A_BUCKET).clamp(1, MAX_BUCKETS) as u64;
        let height_bits = (rows.len() as u64)
            .div_ceil(wanted)
            .next_power_of_two()
            .ilog2();
        let last = ((rows.len() as u64).saturating_sub(1) >> height_bits) as u32;
        Self::with_buckets(Buckets {
            first_row: rows.start,
            height_bits,
            last,
        })
    }

    fn with_buckets(buckets: Buckets) -> Self {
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

    /// An empty one, whose things can be appended to this.
    pub fn another(&self) -> Self {
        Self::with_buckets(self.filed.buckets)
    }

    pub fn append(&mut self, other: ByRow<T>) {
        self.filed.batches.extend(other.batches);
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
        shelf.tallest = shelf.tallest.max(height);
        let (buckets, batches) = (self.filed.buckets, &mut self.filed.batches);
        move |thing, top| {
            shelf.unsorted.push((thing, buckets.of(top)));
            if shelf.unsorted.len() == THINGS_A_BATCH {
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
    buckets: Buckets,
    batches: Vec<Batch<T>>,
}

impl<T> ByRow<T> {
    /// Everything that touches these rows, and some more, in batches.
    pub fn near(&self, rows: Range<u32>) -> impl Iterator<Item = &[T]> {
        let near = self.batches.iter().map(
            move |Batch {
                      things,
                      starts,
                      tallest,
                  }| {
                let first = self
                    .buckets
                    .of(rows.start.saturating_sub(tallest.saturating_sub(1)));
                &things[starts[first as usize] as usize
                    ..starts[self.buckets.of(rows.end - 1) as usize + 1] as usize]
            },
        );
        near.filter(|things| !things.is_empty())
    }
}
