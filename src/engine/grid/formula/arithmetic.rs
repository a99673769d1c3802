//! The operators on whole numbers, and the bounds on what they give.

use crate::engine::grid::field::Interval;

/// The least and the greatest that a result can be. They may lie beyond 64 bits.
pub type Bounds = [i128; 2];

pub fn bounds_of(interval: Interval) -> Bounds {
    [interval.least.into(), interval.greatest.into()]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Abs,
}

/// A comparison gives 1 where it holds, and 0 elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    Equal,
    NotEqual,
    Less,
    AtMost,
}

/// How the numbers of many cells are made into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reducer {
    Sum,
    Min,
    Max,
}

impl Unary {
    /// `None` if the result does not fit in 64 bits.
    #[inline]
    pub fn apply(self, number: i64) -> Option<i64> {
        match self {
            Self::Negate => number.checked_neg(),
            Self::Abs => number.checked_abs(),
        }
    }

    pub(super) fn bounds(self, operand: Interval) -> Bounds {
        let [least, greatest] = bounds_of(operand);
        match self {
            Self::Negate => [-greatest, -least],
            Self::Abs => [least.max(-greatest).max(0), greatest.max(-least)],
        }
    }
}

impl Binary {
    /// Division rounds down. `None` for a division by zero, or a result beyond 64 bits.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let rounds_down = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide | Self::Remainder if b == 0 => None,
            Self::Divide => Some(a.checked_div(b)? - i64::from(rounds_down())),
            Self::Remainder => Some(a.wrapping_rem(b) + if rounds_down() { b } else { 0 }),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Equal => Some((a == b).into()),
            Self::NotEqual => Some((a != b).into()),
            Self::Less => Some((a < b).into()),
            Self::AtMost => Some((a <= b).into()),
        }
    }

    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::Remainder)
    }

    /// Bounds on the results, leaving out any division by zero.
    pub(super) fn bounds(self, a: Interval, b: Interval) -> Bounds {
        let [a_least, a_greatest] = bounds_of(a);
        let [b_least, b_greatest] = bounds_of(b);
        match self {
            Self::Add => [a_least + b_least, a_greatest + b_greatest],
            Self::Subtract => [a_least - b_greatest, a_greatest - b_least],
            Self::Multiply => {
                let mut products = [
                    a_least * b_least,
                    a_least * b_greatest,
                    a_greatest * b_least,
                    a_greatest * b_greatest,
                ];
                products.sort_unstable();
                [products[0], products[3]]
            }
            Self::Divide if b_least > 0 => [
                a_least.min(0).div_euclid(b_least),
                a_greatest.max(0) / b_least,
            ],
            Self::Divide => {
                let magnitude = a_greatest.max(-a_least);
                [-magnitude, magnitude]
            }
            Self::Remainder => [(b_least + 1).min(0), (b_greatest - 1).max(0)],
            Self::Min => [a_least.min(b_least), a_greatest.min(b_greatest)],
            Self::Max => [a_least.max(b_least), a_greatest.max(b_greatest)],
            Self::Equal | Self::NotEqual | Self::Less | Self::AtMost => [0, 1],
        }
    }
}

impl Reducer {
    /// Joins the results for two sets of cells. `None` stands for a set without cells.
    pub(super) fn join(self, a: Option<i128>, b: Option<i128>) -> Option<i128> {
        let (Some(a), Some(b)) = (a, b) else {
            return a.or(b);
        };
        Some(match self {
            Self::Sum => a + b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        })
    }
}
