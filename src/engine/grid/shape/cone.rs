//! Which cells lie within an angle of a facing, decided in integers.

use std::ops::Range;

use num_bigint::BigInt;

use crate::engine::grid::geometry::{COLUMN, Extent, Facing, ROW};

/// The precision of a cone's edges, in binary places. No cell of the largest board comes that close
/// to an edge without lying on it. Edges at multiples of 45°, which do meet cells, are exact.
const PLACES: u32 = 90;
const PI_DIGITS: &str = "314159265358979323846264338327950288419716939937510";

/// The offsets with `by_row * row + by_column * column >= 0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct HalfPlane {
    by_row: i128,
    by_column: i128,
}

impl HalfPlane {
    /// The half plane that lies towards a bearing, which is in half degrees clockwise from north.
    fn towards(bearing: i32) -> Self {
        let bearing = bearing.rem_euclid(720);
        if bearing % 90 == 0 {
            let step = Facing::new((bearing / 90) as u8).step();
            return Self {
                by_row: step[ROW].into(),
                by_column: step[COLUMN].into(),
            };
        }
        let (sine, cosine) = sine_and_cosine(bearing);
        Self {
            by_row: -cosine,
            by_column: sine,
        }
    }

    fn columns(self, row: i128) -> Range<i128> {
        let slack = self.by_row * row;
        match self.by_column {
            0 if slack >= 0 => -Extent::FAR..Extent::FAR,
            0 => 0..0,
            by if by > 0 => -slack.div_euclid(by)..Extent::FAR,
            by => -Extent::FAR..slack.div_euclid(-by) + 1,
        }
    }
}

/// The sine and cosine of an angle, by their power series, in fixed point with guard digits.
fn sine_and_cosine(half_degrees: i32) -> (i128, i128) {
    const GUARD: u32 = 40;
    let pi = PI_DIGITS
        .bytes()
        .fold(BigInt::ZERO, |value, digit| value * 10 + (digit - b'0'));
    let angle = ((pi * half_degrees) << (PLACES + GUARD))
        / (BigInt::from(10).pow(PI_DIGITS.len() as u32 - 1) * 360);
    let mut term = BigInt::from(1) << (PLACES + GUARD);
    let mut sums = [BigInt::ZERO, BigInt::ZERO];
    for power in 0..90 {
        sums[power % 2] += if power % 4 < 2 {
            term.clone()
        } else {
            -term.clone()
        };
        term = ((term * &angle) >> (PLACES + GUARD)) / (power + 1);
    }
    let [cosine, sine] = sums.map(|sum| i128::try_from(sum >> GUARD).unwrap_or_default());
    (sine, cosine)
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cone {
    sides: [HalfPlane; 2],
    /// A cone of up to 180° is the intersection of both sides with this half plane. A wider cone
    /// has `None` here, and is the union of its sides.
    ahead: Option<HalfPlane>,
}

impl Cone {
    /// `degrees` is the whole angle, from 0 to 360.
    pub fn new(facing: Facing, degrees: u16) -> Self {
        // Both are in half degrees.
        let bearing = 2 * (i32::from(facing.degrees()) + 90);
        let half = i32::from(degrees);
        let sides = [
            HalfPlane::towards(bearing - half + 180),
            HalfPlane::towards(bearing + half - 180),
        ];
        Self {
            sides,
            ahead: (degrees <= 180).then(|| HalfPlane::towards(bearing)),
        }
    }

    /// The cone's column offsets in a row, as two disjoint ranges in order. `row` is within ±2³⁴.
    pub fn columns(&self, row: i128) -> [Range<i128>; 2] {
        let [a, b] = self.sides.map(|side| side.columns(row));
        match self.ahead.map(|ahead| ahead.columns(row)) {
            Some(c) => [
                a.start.max(b.start).max(c.start)..a.end.min(b.end).min(c.end),
                0..0,
            ],
            None if a.is_empty() || b.is_empty() => [a, b],
            None if a.start.max(b.start) <= a.end.min(b.end) => {
                [a.start.min(b.start)..a.end.max(b.end), 0..0]
            }
            None if a.start < b.start => [a, b],
            None => [b, a],
        }
    }
}
