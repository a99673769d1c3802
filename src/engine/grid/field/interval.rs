//! Bounds on a set of numbers.

/// The numbers from `least` to `greatest`, both included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    pub least: i64,
    pub greatest: i64,
}

impl Interval {
    pub fn new(least: i64, greatest: i64) -> Self {
        Self { least, greatest }
    }

    pub fn only(number: i64) -> Self {
        Self::new(number, number)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(
            self.least.min(other.least),
            self.greatest.max(other.greatest),
        )
    }

    pub fn contains(self, number: i64) -> bool {
        self.least <= number && number <= self.greatest
    }
}
