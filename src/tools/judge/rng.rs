//! Random numbers that lean towards what breaks programs. A seed must give the same ones for ever, on any machine.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

/// How far from 0, or from the top of its range, a value still counts as near it.
const NEAR: u64 = 7;
/// A mark that a map has at most so often is taken to be counted, as a start or an exit is.
const RARE: u64 = 3;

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

/// The greatest number of so many bits.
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

    /// A map in the likeness of another, which has each mark so many times. A rare mark comes up exactly as often, and
    /// a common one on the same share of the cells.
    pub fn map_like(&mut self, cells: u64, counts: &[u64]) -> Vec<u32> {
        let is_rare = |mark: usize| mark > 0 && counts[mark] <= RARE;
        let common: Vec<u64> = (0..counts.len())
            .map(|mark| if is_rare(mark) { 0 } else { counts[mark] })
            .collect();
        let total: u64 = common.iter().sum();
        let mut draw = || {
            let mut left = self.up_to(total.saturating_sub(1));
            common
                .iter()
                .position(|&count| left.checked_sub(count).map(|rest| left = rest).is_none())
                .unwrap_or(0) as u32
        };
        let mut map: Vec<u32> = (0..cells).map(|_| draw()).collect();
        for mark in (0..counts.len()).filter(|&mark| is_rare(mark)) {
            (0..counts[mark]).for_each(|_| map[self.up_to(cells - 1) as usize] = mark as u32);
        }
        map
    }

    /// Each cell of a map, in reading order, as one of so many marks. Mark 0 is the ground.
    pub fn map(&mut self, rows: u64, width: u64, marks: u64) -> Vec<u32> {
        let mut cells = vec![0; (rows * width) as usize];
        let mut others: Vec<u32> = (1..marks as u32).collect();
        if others.is_empty() || self.one_in(12) {
            return cells;
        }
        if self.one_in(11) {
            cells.fill(*self.among(&others));
            return cells;
        }
        let first = self.up_to(marks - 2) as usize;
        others.rotate_left(first);
        // Lone marks go on last, so that a map that must have exactly one of something can come up.
        let mut lone = Vec::new();
        for mark in others {
            match *self.among(&[
                (0, 0),
                (0, 1),
                (0, 1),
                (0, 3),
                (5, 0),
                (15, 0),
                (30, 0),
                (50, 0),
                (85, 0),
            ]) {
                (0, count) => lone.extend(std::iter::repeat_n(mark, count)),
                (percent, _) => cells
                    .iter_mut()
                    .filter(|_| self.up_to(99) < percent)
                    .for_each(|cell| *cell = mark),
            }
        }
        for mark in lone {
            let bias = *self.among(&[Bias::Any, Bias::Edges]);
            let [row, column] = [rows, width].map(|side| self.draw(bias, 0, side - 1) as u64);
            cells[(row * width + column) as usize] = mark;
        }
        cells
    }
}
