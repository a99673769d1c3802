//! The integer types that numbers are stored and worked out in. A narrow type takes less memory,
//! and one vector instruction handles more cells of it.

use multiversion::multiversion;

use super::interval::Interval;

/// The size of a signed integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    I8,
    I16,
    I32,
    I64,
    /// No field is stored so. A formula that may fail uses the spare room to mark faulty cells.
    I128,
}

impl Width {
    /// The narrowest type that holds every number of the interval.
    pub fn of(interval: Interval) -> Self {
        let magnitude = interval.greatest.max(!interval.least);
        match magnitude {
            ..=0x7F => Self::I8,
            0x80..=0x7FFF => Self::I16,
            0x8000..=0x7FFF_FFFF => Self::I32,
            _ => Self::I64,
        }
    }

    pub fn bytes(self) -> u64 {
        1 << self as u32
    }
}

/// A signed integer type whose arithmetic wraps round.
pub trait Lane: Copy + Ord + Default + Send + Sync {
    const WIDTH: Width;
    const LEAST: Self;
    const GREATEST: Self;

    /// Drops the bits that do not fit.
    fn cast_from(number: i128) -> Self;
    fn to_i128(self) -> i128;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;

    /// Converts to another type, which the caller knows to hold the number.
    #[inline(always)]
    fn cast<U: Lane>(self) -> U {
        U::cast_from(self.to_i128())
    }
}

macro_rules! lanes {
    ($($integer:ty: $width:ident),*) => {$(
        impl Lane for $integer {
            const WIDTH: Width = Width::$width;
            const LEAST: Self = Self::MIN;
            const GREATEST: Self = Self::MAX;

            #[inline(always)]
            fn cast_from(number: i128) -> Self {
                number as Self
            }

            #[inline(always)]
            fn to_i128(self) -> i128 {
                self.into()
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    )*};
}

lanes!(i8: I8, i16: I16, i32: I32, i64: I64, i128: I128);

/// Replaces each target by what `combine` makes of it and the source beside it.
#[multiversion(targets("x86_64+avx2"))]
pub fn zip_rows<T: Copy, U: Copy>(targets: &mut [T], sources: &[U], combine: impl Fn(T, U) -> T) {
    for (target, &source) in targets.iter_mut().zip(sources) {
        *target = combine(*target, source);
    }
}

/// The least and the greatest of some numbers, which must fit in 64 bits.
#[multiversion(targets("x86_64+avx2"))]
pub fn interval_of<T: Lane>(numbers: &[T]) -> Interval {
    let mut least = numbers.first().copied().unwrap_or_default();
    let mut greatest = least;
    for &number in numbers {
        least = least.min(number);
        greatest = greatest.max(number);
    }
    Interval::new(least.cast(), greatest.cast())
}
