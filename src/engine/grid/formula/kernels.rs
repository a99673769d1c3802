//! Arithmetic on whole arrays, in loops that the compiler vectorises.
//!
//! In a narrow type nothing can fail, since the formula's bounds chose the type. In 128 bits, a
//! cell that fails holds `FAULTY`, and so does every cell that is worked out from it.

use multiversion::multiversion;

use super::arithmetic::{Binary, Reducer, Unary};
use crate::engine::grid::field::{Lane, Width, zip_rows};
use crate::engine::grid::geometry::COLUMN;
use crate::engine::grid::set::{Array3, Bits};

/// No array has more than 2³⁰ cells. So a sum with this term stays beyond 64 bits, and within 128.
const FAULTY: i128 = 1 << 96;

#[inline(always)]
pub fn faulty<T: Lane>() -> T {
    T::cast_from(FAULTY)
}

/// The number that a cell holds, or `None` if the cell is faulty.
#[inline(always)]
pub fn checked<T: Lane>(value: T) -> Option<i64> {
    i64::try_from(value.to_i128()).ok()
}

#[inline(always)]
fn or_faulty<T: Lane>(result: Option<i64>) -> T {
    result.map_or(faulty(), Lane::cast)
}

/// The number that changes no sum, least or greatest.
pub fn identity<T: Lane>(reducer: Reducer) -> T {
    match reducer {
        Reducer::Sum => T::default(),
        Reducer::Min => T::GREATEST,
        Reducer::Max => T::LEAST,
    }
}

pub fn unary<T: Lane>(operator: Unary, values: &mut [T]) {
    for value in values {
        *value = or_faulty(checked(*value).and_then(|number| operator.apply(number)));
    }
}

/// Leaves the results in `left`.
pub fn binary<T: Lane>(operator: Binary, left: &mut [T], right: &[T]) {
    let mut one_by_one = || {
        for (a, &b) in left.iter_mut().zip(right) {
            let operands = checked(*a).zip(checked(b));
            *a = or_faulty(operands.and_then(|(a, b)| operator.apply(a, b)));
        }
    };
    if T::WIDTH == Width::I128 {
        return one_by_one();
    }
    let truth = |holds: bool| T::cast_from(holds.into());
    match operator {
        Binary::Divide | Binary::Remainder => one_by_one(),
        Binary::Add => zip_rows(left, right, T::plus),
        Binary::Subtract => zip_rows(left, right, T::minus),
        Binary::Multiply => zip_rows(left, right, T::times),
        Binary::Min => zip_rows(left, right, T::min),
        Binary::Max => zip_rows(left, right, T::max),
        Binary::Equal => zip_rows(left, right, |a, b| truth(a == b)),
        Binary::NotEqual => zip_rows(left, right, |a, b| truth(a != b)),
        Binary::Less => zip_rows(left, right, |a, b| truth(a < b)),
        Binary::AtMost => zip_rows(left, right, |a, b| truth(a <= b)),
    }
}

/// Replaces each condition by the number that it chooses.
#[multiversion(targets("x86_64+avx2"))]
pub fn choose<T: Lane>(conditions: &mut [T], then: &[T], otherwise: &[T]) {
    for (condition, (&then, &otherwise)) in conditions.iter_mut().zip(then.iter().zip(otherwise)) {
        let holds = *condition != T::default();
        *condition = if holds { then } else { otherwise };
    }
}

/// Puts `filler` on each cell that a mask over the same box lacks.
pub fn fill_outside<T: Lane>(array: &mut Array3<T>, mask: &Bits, filler: T) {
    let length = array.area().length(COLUMN) as usize;
    let mut flags = Vec::new();
    let rows = array.values_mut().chunks_mut(length);
    for (values, words) in rows.zip(mask.words().chunks(length.div_ceil(64))) {
        flags.clear();
        flags.extend(words.iter().map(|word| word.to_le_bytes().map(bit_flags)));
        let flags = flags.as_flattened().as_flattened();
        zip_rows(
            values,
            flags,
            |value, flag| if flag == 0 { filler } else { value },
        );
    }
}

/// A byte for each bit, which is 0 if the bit is.
#[inline(always)]
fn bit_flags(bits: u8) -> [u8; 8] {
    let copies = u64::from(bits) * 0x0101_0101_0101_0101;
    (copies & 0x8040_2010_0804_0201).to_le_bytes()
}

/// The cells whose number passes a test.
pub fn bits_where<T: Lane>(array: &Array3<T>, test: impl Fn(T) -> bool) -> Bits {
    let rows = array.values().chunks(array.area().length(COLUMN) as usize);
    let words = rows.flat_map(|row| row.chunks(64)).map(|values| {
        let mut flags = [0u8; 64];
        zip_rows(&mut flags, values, |_, value| test(value).into());
        // The product gathers the lowest bits of eight bytes in its top byte.
        let gather = |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080)) >> 56;
        let bytes = flags.as_chunks().0.iter().rev();
        bytes.fold(0, |word, &eight| word << 8 | gather(eight))
    });
    Bits::from_words(array.area(), words.collect())
}

/// The sum, least or greatest of at least one number, none of which is faulty.
#[multiversion(targets("x86_64+avx2"))]
pub fn reduce<T: Lane>(reducer: Reducer, values: &[T]) -> i128 {
    let values = values.iter().copied();
    match reducer {
        Reducer::Sum if T::WIDTH < Width::I64 => values.map(T::cast::<i64>).sum::<i64>().into(),
        Reducer::Sum => values.map(T::to_i128).sum(),
        Reducer::Min => values.fold(T::GREATEST, T::min).to_i128(),
        Reducer::Max => values.fold(T::LEAST, T::max).to_i128(),
    }
}

/// Makes faulty cells less than any number, so that a least that takes one in is faulty too.
pub fn sink_faulty<T: Lane>(values: &mut [T]) {
    for value in values.iter_mut().filter(|value| checked(**value).is_none()) {
        *value = T::cast_from(-FAULTY);
    }
}

/// Marks as faulty every cell that lies beyond 64 bits.
pub fn settle<T: Lane>(values: &mut [T]) {
    for value in values {
        *value = or_faulty(checked(*value));
    }
}
