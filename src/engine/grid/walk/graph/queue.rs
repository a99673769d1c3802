//! A priority queue of states whose counts never fall below that of the last one taken.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::state::State;

/// One bucket for each bit of a word.
const BUCKETS: u64 = 64;

/// The counts just ahead have a bucket each, as in Dial's algorithm. Dearer states go in a heap.
pub struct BucketQueue {
    /// No state in the queue has a lower count.
    now: u64,
    buckets: [Vec<State>; BUCKETS as usize],
    /// A bit for each bucket that may hold a state.
    filled: u64,
    later: BinaryHeap<Reverse<(u64, State)>>,
}

impl BucketQueue {
    pub fn new() -> Self {
        Self {
            now: 0,
            buckets: std::array::from_fn(|_| Vec::new()),
            filled: 0,
            later: BinaryHeap::new(),
        }
    }

    #[inline]
    pub fn push(&mut self, state: State, count: u64) {
        if count - self.now < BUCKETS {
            self.buckets[(count % BUCKETS) as usize].push(state);
            self.filled |= 1 << (count % BUCKETS);
        } else {
            self.later.push(Reverse((count, state)));
        }
    }

    /// Replaces `level` by all the states that have the lowest count, and returns that count.
    #[inline]
    pub fn take_level(&mut self, level: &mut Vec<State>) -> Option<u64> {
        level.clear();
        loop {
            let bucket = &mut self.buckets[(self.now % BUCKETS) as usize];
            if !bucket.is_empty() {
                std::mem::swap(bucket, level);
                return Some(self.now);
            }
            self.advance()?;
        }
    }

    /// Moves on from an empty bucket to the next count that a state has, if any does.
    fn advance(&mut self) -> Option<()> {
        self.filled &= !(1 << (self.now % BUCKETS));
        self.now = match self.filled.rotate_right((self.now % BUCKETS) as u32) {
            0 => self.later.peek()?.0.0,
            ahead => self.now + u64::from(ahead.trailing_zeros()),
        };
        while let Some(&Reverse((count, state))) = self.later.peek()
            && count - self.now < BUCKETS
        {
            self.later.pop();
            self.push(state, count);
        }
        Some(())
    }

    /// No state in the queue has a lower count than this.
    pub fn lower_bound(&self) -> u64 {
        self.now
    }
}
