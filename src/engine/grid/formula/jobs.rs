//! What is made of a formula's values on one block.

use super::arithmetic::Reducer;
use super::kernels::{self, checked};
use crate::engine::grid::field::{Interval, Lane, Numbers, Width};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::set::{Array3, Bits};

pub trait Job: Sync {
    type Output: Send;

    /// If this is false, a wanted cell that has no value ends the job.
    const ALLOWS_FAULTS: bool = false;

    /// The number for the cells that are not wanted, given bounds on the values of the others.
    fn filler(&self, _: Interval) -> i64 {
        0
    }

    /// `mask` holds the wanted cells, unless all are wanted. At least one is.
    fn finish<T: Lane>(&self, values: Array3<T>, mask: Option<Bits>) -> Self::Output;
}

pub struct Reduce(pub Reducer);

impl Job for Reduce {
    type Output = i128;

    fn filler(&self, values: Interval) -> i64 {
        match self.0 {
            Reducer::Sum => 0,
            Reducer::Min => values.greatest,
            Reducer::Max => values.least,
        }
    }

    fn finish<T: Lane>(&self, values: Array3<T>, _: Option<Bits>) -> i128 {
        kernels::reduce(self.0, values.values())
    }
}

/// Finds the cells whose value is not 0.
pub struct NonZero;

impl Job for NonZero {
    type Output = Bits;

    fn finish<T: Lane>(&self, values: Array3<T>, _: Option<Bits>) -> Bits {
        kernels::bits_where(&values, |value| value != T::default())
    }
}

/// Keeps the values, with the mask of the wanted cells.
pub struct Keep;

impl Job for Keep {
    type Output = (Numbers, Option<Bits>);

    fn finish<T: Lane>(&self, values: Array3<T>, mask: Option<Bits>) -> Self::Output {
        (Numbers::narrowed(&values), mask)
    }
}

impl Keep {
    /// Puts the numbers of blocks together, on a box that holds them all.
    pub fn joined<T>(area: Area, blocks: Vec<(Numbers, T)>) -> Numbers {
        let mut whole = Numbers::zeros(area);
        for (numbers, _) in blocks {
            whole.copy_from(&numbers, numbers.area());
        }
        whole
    }
}

/// Keeps the values, with the cells that have none. Those get 0.
pub struct KeepFaults;

impl Job for KeepFaults {
    type Output = (Numbers, Option<Bits>);

    const ALLOWS_FAULTS: bool = true;

    fn finish<T: Lane>(&self, mut values: Array3<T>, _: Option<Bits>) -> Self::Output {
        if T::WIDTH != Width::I128 {
            return (Numbers::narrowed(&values), None);
        }
        let faulty = kernels::bits_where(&values, |value| checked(value).is_none());
        for value in values.values_mut() {
            *value = checked(*value).unwrap_or(0).cast();
        }
        (Numbers::narrowed(&values), Some(faulty))
    }
}
