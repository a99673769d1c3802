//! Gives new numbers, without gaps, to some of a range of labels.

use super::lists::NONE;

/// Numbers labels from 0 in the order that they first appear.
pub struct Numbering {
    /// The number of each label, or `NONE`.
    numbers: Vec<u32>,
    next: u32,
}

impl Numbering {
    /// Every label is less than `limit`.
    pub fn new(limit: usize) -> Self {
        Self {
            numbers: vec![NONE; limit],
            next: 0,
        }
    }

    pub fn number(&mut self, label: u32) -> u32 {
        if self.numbers[label as usize] == NONE {
            self.numbers[label as usize] = self.next;
            self.next += 1;
        }
        self.numbers[label as usize]
    }

    /// Numbers new labels from 0 again. The labels that have appeared keep their numbers.
    pub fn start_group(&mut self) {
        self.next = 0;
    }
}
