//! One box of a stored field.

use super::interval::Interval;
use super::lane::Lane;
use super::numbers::Numbers;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::Array3;

/// A list of more cells than this is no smaller than an array, and is slower to search.
const MAX_LISTED: usize = 64;
/// The memory of a tile apart from its numbers, with its entry in the field's table.
const TILE_BYTES: u64 = 128;

#[derive(Clone, Debug)]
pub enum Tile {
    /// The cells that are not 0, in reading order.
    Sparse(Vec<(Cell, i64)>),
    Dense(Numbers),
}

impl Tile {
    pub const EMPTY: Self = Self::Sparse(Vec::new());

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Sparse(listed) => TILE_BYTES + size_of_val(&listed[..]) as u64,
            Self::Dense(numbers) => TILE_BYTES + numbers.bytes(),
        }
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> i64 {
        match self {
            Self::Sparse(listed) => listed
                .binary_search_by_key(&cell, |entry| entry.0)
                .map_or(0, |index| listed[index].1),
            Self::Dense(numbers) => numbers.get(cell),
        }
    }

    /// `area` is the tile's own box, here and below.
    pub fn set(&mut self, area: Area, cell: Cell, number: i64) {
        let listed = match self {
            Self::Sparse(listed) => listed,
            Self::Dense(numbers) => return numbers.set(cell, number),
        };
        match listed.binary_search_by_key(&cell, |entry| entry.0) {
            Ok(index) if number == 0 => drop(listed.remove(index)),
            Ok(index) => listed[index].1 = number,
            Err(_) if number == 0 => {}
            Err(index) => listed.insert(index, (cell, number)),
        }
        if listed.len() > MAX_LISTED {
            self.make_dense(area);
        }
    }

    fn make_dense(&mut self, area: Area) {
        if let Self::Sparse(listed) = self {
            let mut numbers = Numbers::zeros(area);
            for &(cell, number) in listed.iter() {
                numbers.set(cell, number);
            }
            *self = Self::Dense(numbers);
        }
    }

    /// Takes over the numbers of `part`, which lies in the tile and in the box of `source`.
    pub fn write(&mut self, area: Area, source: &Numbers, part: Area) {
        if part == area && source.interval() == Interval::only(0) {
            *self = Self::EMPTY;
            return;
        }
        if let Self::Sparse(listed) = self {
            listed.retain(|(cell, _)| !part.contains(*cell));
            let added = source.count_nonzero(part, MAX_LISTED);
            if added == 0 {
                return;
            }
            if listed.len() + added <= MAX_LISTED {
                let entries = part.cells().map(|cell| (cell, source.get(cell)));
                listed.extend(entries.filter(|entry| entry.1 != 0));
                listed.sort_unstable();
                return;
            }
        }
        self.make_dense(area);
        if let Self::Dense(numbers) = self {
            numbers.copy_from(source, part);
        }
    }

    /// Copies the numbers of `part` to an array that is 0 there.
    pub fn copy_to<T: Lane>(&self, target: &mut Array3<T>, part: Area) {
        match self {
            Self::Dense(numbers) => numbers.copy_to(target, part),
            Self::Sparse(listed) => {
                for &(cell, number) in listed.iter().filter(|entry| part.contains(entry.0)) {
                    *target.at(cell) = number.cast();
                }
            }
        }
    }

    /// Adds boxes that hold every cell that is not 0.
    pub fn add_support(&self, boxes: &mut Vec<Area>) {
        match self {
            Self::Sparse(listed) => boxes.extend(listed.iter().map(|entry| Area::cell(entry.0))),
            Self::Dense(numbers) => boxes.push(numbers.area()),
        }
    }

    pub fn same_as(&self, other: &Self, area: Area) -> bool {
        match (self, other) {
            (Self::Sparse(a), Self::Sparse(b)) => a == b,
            (Self::Dense(a), Self::Dense(b)) if a.is_identical(b) => true,
            _ => area.cells().all(|cell| self.get(cell) == other.get(cell)),
        }
    }
}
