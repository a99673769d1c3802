//! The partial layouts that wait at one step of the exact search.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

/// The last candidate of a partial layout, and the position in the search's trail of the one
/// before.
#[derive(Clone, Copy)]
pub struct Backlink {
    pub earlier: u32,
    pub candidate: u32,
}

#[derive(Default)]
pub struct States {
    /// A fixed number of words for each state. States with equal keys have the same completions.
    keys: Vec<u64>,
    /// Each state has a lower bound on the scaled loss of its completions.
    pub bounds: Vec<i128>,
    pub links: Vec<Backlink>,
    /// The least bound that was dropped for lack of room. No state with such a bound is added
    /// again.
    pub dropped: Option<i128>,
}

impl States {
    pub fn count(&self) -> usize {
        self.bounds.len()
    }

    pub fn key(&self, index: usize, words: usize) -> &[u64] {
        &self.keys[index * words..][..words]
    }

    pub fn push(&mut self, key: &[u64], bound: i128, link: Backlink) {
        self.keys.extend_from_slice(key);
        self.bounds.push(bound);
        self.links.push(link);
    }

    /// Keeps the best state of each key, and the best `width` of those.
    pub fn thin(&mut self, width: usize, words: usize) {
        let mut kept = self.best_of_each_key(words);
        if kept.len() > width {
            let rank = |&index: &u32| (self.bounds[index as usize], index);
            let mut ranks: Vec<_> = kept.iter().map(rank).collect();
            let (_, &mut first_dropped, _) = ranks.select_nth_unstable(width);
            kept.retain(|index| rank(index) < first_dropped);
            let (bound, _) = first_dropped;
            self.dropped = Some(self.dropped.map_or(bound, |earlier| earlier.min(bound)));
        }
        for (to, &from) in kept.iter().enumerate() {
            let from = from as usize;
            self.keys
                .copy_within(from * words..(from + 1) * words, to * words);
            self.bounds[to] = self.bounds[from];
            self.links[to] = self.links[from];
        }
        self.keys.truncate(kept.len() * words);
        self.bounds.truncate(kept.len());
        self.links.truncate(kept.len());
    }

    /// Moves the best state of each key to where that key first appears, and returns those
    /// positions.
    fn best_of_each_key(&mut self, words: usize) -> Vec<u32> {
        let mut firsts = Vec::new();
        let mut table = HashTable::<u32>::with_capacity(self.count());
        let key = |index: u32| &self.keys[index as usize * words..][..words];
        let hash = |&index: &u32| FxBuildHasher.hash_one(key(index));
        for index in 0..self.bounds.len() as u32 {
            match table.entry(hash(&index), |&other| key(other) == key(index), hash) {
                Entry::Vacant(entry) => firsts.push(*entry.insert(index).get()),
                Entry::Occupied(entry) => {
                    let (first, index) = (*entry.get() as usize, index as usize);
                    if self.bounds[index] < self.bounds[first] {
                        self.bounds[first] = self.bounds[index];
                        self.links[first] = self.links[index];
                    }
                }
            }
        }
        firsts
    }
}
