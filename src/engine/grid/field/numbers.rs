//! A number for each cell of a box, in the narrowest type that holds them all.

use super::interval::Interval;
use super::lane::{Lane, Width, interval_of, zip_rows};
use crate::engine::grid::geometry::{Area, COLUMN, Cell};
use crate::engine::grid::set::Array3;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Array {
    I8(Array3<i8>),
    I16(Array3<i16>),
    I32(Array3<i32>),
    I64(Array3<i64>),
}

/// Runs generic code on whichever type an `Array` has.
macro_rules! with_array {
    ($array:expr, $name:ident => $body:expr) => {
        match $array {
            Array::I8($name) => $body,
            Array::I16($name) => $body,
            Array::I32($name) => $body,
            Array::I64($name) => $body,
        }
    };
}

#[derive(Clone, Debug)]
pub struct Numbers {
    array: Array,
    /// Bounds on the numbers. Overwriting a number does not tighten them.
    interval: Interval,
}

/// Copies the cells of `part`, which lies in both arrays.
fn copy<T: Lane, U: Lane>(source: &Array3<T>, target: &mut Array3<U>, part: Area) {
    if source.area() == part && target.area() == part {
        return zip_rows(target.values_mut(), source.values(), |_, new| new.cast());
    }
    let length = part.length(COLUMN) as usize;
    for start in part.row_starts() {
        let row = target.run_mut(start, length);
        zip_rows(row, source.run(start, length), |_, new| new.cast());
    }
}

impl Numbers {
    /// Zeros, in a type that also holds every number of `interval`.
    fn with_room(area: Area, interval: Interval) -> Self {
        let array = match Width::of(interval) {
            Width::I8 => Array::I8(Array3::filled(area, 0)),
            Width::I16 => Array::I16(Array3::filled(area, 0)),
            Width::I32 => Array::I32(Array3::filled(area, 0)),
            Width::I64 | Width::I128 => Array::I64(Array3::filled(area, 0)),
        };
        Self { array, interval }
    }

    pub fn zeros(area: Area) -> Self {
        Self::with_room(area, Interval::only(0))
    }

    /// A copy of an array whose numbers fit in 64 bits.
    pub fn narrowed<T: Lane>(source: &Array3<T>) -> Self {
        let area = source.area();
        let mut numbers = Self::with_room(area, interval_of(source.values()));
        with_array!(&mut numbers.array, target => copy(source, target, area));
        numbers
    }

    pub fn area(&self) -> Area {
        with_array!(&self.array, array => array.area())
    }

    pub fn interval(&self) -> Interval {
        self.interval
    }

    pub fn bytes(&self) -> u64 {
        self.area().volume() * Width::of(self.interval).bytes()
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> i64 {
        with_array!(&self.array, array => array.get(cell).cast())
    }

    pub fn set(&mut self, cell: Cell, number: i64) {
        self.make_room(Interval::only(number));
        with_array!(&mut self.array, array => *array.at(cell) = number.cast());
    }

    /// Moves to a wider type if that is needed to hold the numbers of `interval` too.
    fn make_room(&mut self, interval: Interval) {
        let interval = self.interval.hull(interval);
        if Width::of(interval) > Width::of(self.interval) {
            let mut wider = Self::with_room(self.area(), interval);
            wider.copy_from(self, self.area());
            *self = wider;
        }
        self.interval = interval;
    }

    /// Takes over the numbers of `part`, which lies in both boxes.
    pub fn copy_from(&mut self, source: &Self, part: Area) {
        self.make_room(source.interval);
        with_array!(&mut self.array, target => source.copy_to(target, part));
    }

    /// Copies the numbers of `part` to an array whose type holds them.
    pub fn copy_to<T: Lane>(&self, target: &mut Array3<T>, part: Area) {
        with_array!(&self.array, source => copy(source, target, part));
    }

    /// How many cells of `part` are not 0. Counting stops at the first row that passes `most`.
    pub(super) fn count_nonzero(&self, part: Area, most: usize) -> usize {
        let length = part.length(COLUMN) as usize;
        let mut count = 0;
        for start in part.row_starts() {
            count += with_array!(&self.array, array => {
                array.run(start, length).iter().filter(|number| **number != 0).count()
            });
            if count > most {
                break;
            }
        }
        count
    }

    /// Returns true if both hold the same numbers in the same type.
    pub(super) fn is_identical(&self, other: &Self) -> bool {
        self.array == other.array
    }
}
