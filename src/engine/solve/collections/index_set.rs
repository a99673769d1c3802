//! A set of small integers that inserts, removes and draws at random in constant time.

use super::lists::NONE;

pub struct IndexSet {
    members: Vec<u32>,
    /// The position of each integer in `members`, or `NONE`.
    places: Vec<u32>,
}

impl IndexSet {
    pub fn new(limit: usize) -> Self {
        Self {
            members: Vec::new(),
            places: vec![NONE; limit],
        }
    }

    /// The set of all integers below `limit`.
    pub fn full(limit: usize) -> Self {
        let all: Vec<u32> = (0..limit as u32).collect();
        Self {
            members: all.clone(),
            places: all,
        }
    }

    #[inline]
    pub fn set(&mut self, index: u32, is_member: bool) {
        if is_member {
            self.insert(index)
        } else {
            self.remove(index)
        }
    }

    pub fn members(&self) -> &[u32] {
        &self.members
    }

    pub fn contains(&self, index: u32) -> bool {
        self.places[index as usize] != NONE
    }

    #[inline]
    pub fn insert(&mut self, index: u32) {
        if !self.contains(index) {
            self.places[index as usize] = self.members.len() as u32;
            self.members.push(index);
        }
    }

    #[inline]
    pub fn remove(&mut self, index: u32) {
        let place = std::mem::replace(&mut self.places[index as usize], NONE);
        if place != NONE {
            self.members.swap_remove(place as usize);
            if let Some(&moved) = self.members.get(place as usize) {
                self.places[moved as usize] = place;
            }
        }
    }

    pub fn pop(&mut self) -> Option<u32> {
        let last = self.members.pop()?;
        self.places[last as usize] = NONE;
        Some(last)
    }

    pub fn draw(&self, random: &mut fastrand::Rng) -> Option<u32> {
        draw(&self.members, random)
    }
}

/// Draws with 32-bit arithmetic, so that the choice does not depend on the machine's word size.
pub fn draw(items: &[u32], random: &mut fastrand::Rng) -> Option<u32> {
    (!items.is_empty()).then(|| items[random.u32(..items.len() as u32) as usize])
}
