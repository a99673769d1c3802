//! Finds the members of a changing set that lie near a point.

use rustc_hash::FxHashMap;

pub type Place = [i64; 3];

pub struct Buckets {
    /// The sides of a bucket. An axis on which nothing moves has none.
    sides: [Option<i64>; 3],
    members: FxHashMap<Place, Vec<u32>>,
}

impl Buckets {
    /// `near` will find all that lies within `radii` of a point, on each axis. No two points lie further apart than
    /// `spans`.
    pub fn new(radii: [i128; 3], spans: [u64; 3]) -> Self {
        let side =
            |axis: usize| (radii[axis] < spans[axis].into()).then(|| radii[axis].max(1) as i64);
        Self {
            sides: std::array::from_fn(side),
            members: FxHashMap::default(),
        }
    }

    fn key(&self, place: Place) -> Place {
        std::array::from_fn(|axis| self.sides[axis].map_or(0, |side| place[axis].div_euclid(side)))
    }

    pub fn insert(&mut self, place: Place, member: u32) {
        self.members
            .entry(self.key(place))
            .or_default()
            .push(member);
    }

    pub fn remove(&mut self, place: Place, member: u32) {
        self.members
            .entry(self.key(place))
            .or_default()
            .retain(|&other| other != member);
    }

    /// Visits the members near a place and some further off, and gives the work that it took.
    #[inline]
    pub fn near(&self, place: Place, mut visit: impl FnMut(u32)) -> u64 {
        let (key, mut work) = (self.key(place), 20);
        let around = |axis: usize| {
            if self.sides[axis].is_some() {
                key[axis] - 1..key[axis] + 2
            } else {
                0..1
            }
        };
        for layer in around(0) {
            for row in around(1) {
                for members in
                    around(2).filter_map(|column| self.members.get(&[layer, row, column]))
                {
                    members.iter().copied().for_each(&mut visit);
                    work += 8 * members.len() as u64;
                }
                work += 25;
            }
        }
        work
    }
}
