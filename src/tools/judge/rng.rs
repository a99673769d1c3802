//! Random numbers that lean towards what breaks programs. A seed gives the same on any machine.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

/// How far from 0, or from the top of its range, a value still counts as near it.
const NEAR: u64 = 7;

/// Where in its range a value is drawn.
#[derive(Clone, Copy, Debug)]
pub enum Bias {
    Any,
    Low,
    High,
    /// As near to 0 as the range allows.
    Small,
    NearHigh,
    /// Either end, more often than not.
    Edges,
    /// A power of 10 or of 2, or next to one.
    Round,
    /// Each number of digits as often as the others.
    Scaled,
    /// Always at this part of the range, of 2⁶⁴.
    Fixed(u64),
}

pub struct Rng(SplitMix64);

/// `fraction`, of 2⁶⁴, as a number from 0 to `most`.
fn part(fraction: u64, most: u64) -> u64 {
    ((u128::from(fraction) * (u128::from(most) + 1)) >> 64) as u64
}

pub fn bits(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

/// The greatest number of this many bits.
pub fn all_ones(bits: u32) -> u64 {
    1u64.checked_shl(bits).map_or(u64::MAX, |power| power - 1)
}

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(SplitMix64::seed_from_u64(seed))
    }

    pub fn up_to(&mut self, most: u64) -> u64 {
        part(self.0.next_u64(), most)
    }

    pub fn one_in(&mut self, ways: u64) -> bool {
        self.up_to(ways - 1) == 0
    }

    /// The list is not empty.
    pub fn among<'a, T>(&mut self, list: &'a [T]) -> &'a T {
        &list[self.up_to(list.len() as u64 - 1) as usize]
    }

    /// A number from `low` to `span` more than that.
    pub fn draw(&mut self, bias: Bias, low: i64, span: u64) -> i64 {
        low.wrapping_add_unsigned(match bias {
            Bias::Any => self.up_to(span),
            Bias::Low => 0,
            Bias::High => span,
            Bias::Small => {
                let first = if low < 0 {
                    low.unsigned_abs().saturating_sub(NEAR / 2)
                } else {
                    0
                };
                first.min(span.saturating_sub(NEAR)) + self.up_to(span.min(NEAR))
            }
            Bias::NearHigh => span - self.up_to(span.min(NEAR)),
            Bias::Edges => {
                let inside = self.up_to(span);
                *self.among(&[0, span, inside])
            }
            Bias::Round => self
                .round(low, low.wrapping_add_unsigned(span))
                .abs_diff(low),
            Bias::Scaled => {
                let bits = self.up_to(bits(span).into());
                self.up_to(span.min(all_ones(bits as u32)))
            }
            Bias::Fixed(fraction) => part(fraction, span),
        })
    }

    fn round(&mut self, low: i64, high: i64) -> i64 {
        let base = *self.among(&[10i64, 10, 2]);
        let powers = std::iter::successors(Some(base), |power| power.checked_mul(base));
        let mut round: Vec<i64> = powers
            .flat_map(|power| [power, -power])
            .chain((low < 0).then_some(0))
            .collect();
        round.retain(|number| (low..=high).contains(number));
        if round.is_empty() {
            return self.draw(Bias::Any, low, high.abs_diff(low));
        }
        (self.among(&round) + self.among(&[0, 0, 0, 0, -1, 1])).clamp(low, high)
    }

    /// The numbers below `count`, in a random order.
    pub fn shuffled(&mut self, count: u32) -> Vec<u32> {
        let mut numbers: Vec<u32> = (0..count).collect();
        for last in 1..numbers.len() {
            numbers.swap(last, self.up_to(last as u64) as usize);
        }
        numbers
    }
}
