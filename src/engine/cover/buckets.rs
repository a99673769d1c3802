//! Finds the members of a changing set that lie near a point.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::{Coords, costs};

pub struct Buckets {
    /// The sides of a bucket. An axis has no side if all points are near each other along it.
    sides: [Option<i64>; 3],
    members: FxHashMap<Coords, Vec<u32>>,
}

impl Buckets {
    /// On each axis, `near` will find everything within `radii` of a point, and no two points lie
    /// further apart than `spans`.
    pub fn new(radii: [i128; 3], spans: [u64; 3]) -> Self {
        let side =
            |axis: usize| (radii[axis] < spans[axis].into()).then(|| radii[axis].max(1) as i64);
        Self {
            sides: from_fn(side),
            members: FxHashMap::default(),
        }
    }

    fn key(&self, point: Coords) -> Coords {
        from_fn(|axis| self.sides[axis].map_or(0, |side| point[axis].div_euclid(side)))
    }

    fn bucket(&mut self, point: Coords) -> &mut Vec<u32> {
        self.members.entry(self.key(point)).or_default()
    }

    pub fn insert(&mut self, point: Coords, member: u32) {
        self.bucket(point).push(member);
    }

    pub fn remove(&mut self, point: Coords, member: u32) {
        self.bucket(point).retain(|&other| other != member);
    }

    /// Visits the members near a point and some further off. Returns the work that this took.
    #[inline]
    pub fn near(&self, point: Coords, mut visit: impl FnMut(u32)) -> u64 {
        let key = self.key(point);
        let around = |axis: usize| match self.sides[axis] {
            Some(_) => key[axis] - 1..key[axis] + 2,
            None => 0..1,
        };
        let mut work = costs::BUCKET_SEARCH;
        for layer in around(0) {
            for row in around(1) {
                work += costs::BUCKET_ROW;
                for column in around(2) {
                    if let Some(members) = self.members.get(&[layer, row, column]) {
                        members.iter().copied().for_each(&mut visit);
                        work += costs::BUCKET.of(members.len());
                    }
                }
            }
        }
        work
    }
}
