//! A binary min-heap of small integers whose keys can change.
//!
//! Members are found through a plain array and no hash map, since this is in an inner loop.

use super::lists::NONE;

pub struct Heap {
    /// Each member, after its key.
    entries: Vec<(u128, u32)>,
    /// The position of each integer in `entries`, or `NONE`.
    places: Vec<u32>,
}

impl Heap {
    pub fn new(limit: usize) -> Self {
        Self {
            entries: Vec::new(),
            places: vec![NONE; limit],
        }
    }

    /// The member with the least key, other than `spared`.
    pub fn least_but(&self, spared: u32) -> Option<u32> {
        let &(_, top) = self.entries.first()?;
        if top != spared {
            return Some(top);
        }
        let children = self.entries.iter().skip(1).take(2);
        children.min().map(|&(_, member)| member)
    }

    pub fn set(&mut self, member: u32, key: u128) {
        let mut place = self.places[member as usize] as usize;
        if place == NONE as usize {
            place = self.entries.len();
            self.entries.push((key, member));
        }
        self.settle(place, (key, member));
    }

    pub fn remove(&mut self, member: u32) {
        let place = std::mem::replace(&mut self.places[member as usize], NONE);
        if place != NONE
            && let Some(last) = self.entries.pop()
            && last.1 != member
        {
            self.settle(place as usize, last);
        }
    }

    /// Puts an entry in the hole at `place`, and sifts it up or down.
    fn settle(&mut self, mut place: usize, entry: (u128, u32)) {
        while place > 0 && self.entries[(place - 1) / 2].0 > entry.0 {
            self.put(place, self.entries[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        while let Some(left) = self.entries.get(2 * place + 1) {
            let right_is_less = self
                .entries
                .get(2 * place + 2)
                .is_some_and(|right| right.0 < left.0);
            let child = 2 * place + 1 + usize::from(right_is_less);
            if self.entries[child].0 >= entry.0 {
                break;
            }
            self.put(place, self.entries[child]);
            place = child;
        }
        self.put(place, entry);
    }

    fn put(&mut self, place: usize, entry: (u128, u32)) {
        self.entries[place] = entry;
        self.places[entry.1 as usize] = place as u32;
    }
}
