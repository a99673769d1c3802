//! Sorts the numbers of cells into a few shades: warm ones above 0, and cold ones below.

use super::canvas::Colour;
use super::palette::{COLD, COVERED, HEAT, UNCOVERED, WALL};
use crate::lang::diagnostic::grouped;
use crate::lang::view::BoardView;

const SHADES: u64 = HEAT.len() as u64;

/// The sizes of the numbers on one side of 0, parted into equal ranges.
#[derive(Clone, Copy)]
struct Scale {
    first: u64,
    last: u64,
}

impl Scale {
    fn of(sizes: impl Iterator<Item = u64>) -> Option<Self> {
        let ends = sizes.map(|size| (size, size));
        let (least, last) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        // A scale starts at 1, unless most of its shades would then be left unused.
        let is_far_from_zero = last > SHADES && least > last / 2;
        let first = if is_far_from_zero { least } else { 1 };
        Some(Self { first, last })
    }

    fn sizes_a_shade(self) -> u64 {
        (self.last - self.first + 1).div_ceil(SHADES)
    }

    fn colour(self, size: u64, colours: &[Colour]) -> Colour {
        let shade = |size: u64| ((size - self.first) / self.sizes_a_shade()) as usize;
        match shade(self.last) {
            0 => colours[2],
            darkest => colours[shade(size) * (colours.len() - 1) / darkest],
        }
    }

    /// The least and the greatest size of each shade, the smallest first.
    fn ranges(self) -> impl DoubleEndedIterator<Item = [u64; 2]> {
        let step = self.sizes_a_shade();
        let count = (self.last - self.first) / step + 1;
        (0..count).map(move |index| {
            let low = self.first + index * step;
            [low, (low + step - 1).min(self.last)]
        })
    }
}

pub struct Shades {
    has_numbers: bool,
    has_zero: bool,
    positive: Option<Scale>,
    negative: Option<Scale>,
}

impl Shades {
    pub fn new(view: &BoardView) -> Self {
        let numbers = || view.area.cells().filter_map(|cell| view.value(cell));
        let sizes = |sign: i64| {
            let on_that_side = numbers().filter(move |number| number.signum() == sign);
            on_that_side.map(i64::unsigned_abs)
        };
        // A scale that several pictures share starts at 1.
        let [lowest, highest] = view.shared_scale.map(|end| {
            let ends = (end != 0).then_some([1, end.unsigned_abs()]);
            ends.into_iter().flatten()
        });
        Self {
            has_numbers: view.has_numbers(),
            has_zero: numbers().any(|number| number == 0),
            positive: Scale::of(sizes(1).chain(highest)),
            negative: Scale::of(sizes(-1).chain(lowest)),
        }
    }

    /// The number that takes most room when it is written.
    pub fn longest_number(&self) -> String {
        let highest = self.positive.map_or(0, |scale| scale.last).to_string();
        let lowest = self.negative.map(|scale| format!("-{}", scale.last));
        lowest
            .filter(|it| it.len() > highest.len())
            .unwrap_or(highest)
    }

    /// `None` stands for a wall.
    pub fn colour(&self, number: Option<i64>) -> Colour {
        match (number, self.positive, self.negative) {
            (None, ..) => WALL,
            (Some(1..), ..) if !self.has_numbers => COVERED,
            (Some(1), Some(Scale { last: 1, .. }), _) => COVERED,
            (Some(number @ 1..), Some(scale), _) => scale.colour(number.unsigned_abs(), &HEAT),
            (Some(number @ ..=-1), _, Some(scale)) => scale.colour(number.unsigned_abs(), &COLD),
            (Some(_), ..) => UNCOVERED,
        }
    }

    /// Each shade of open ground with its meaning, by rising number.
    pub fn key(&self) -> Vec<(Colour, String)> {
        if !self.has_numbers {
            return vec![(COVERED, "covered".into()), (UNCOVERED, "uncovered".into())];
        }
        let mut key = Vec::new();
        for [low, high] in self.negative.into_iter().flat_map(Scale::ranges).rev() {
            let mut label = format!("-{}", grouped(high));
            if low < high {
                label += &format!(" to -{}", grouped(low));
            }
            key.push((self.colour(0i64.checked_sub_unsigned(low)), label));
        }
        if self.has_zero || self.positive.is_none_or(|scale| scale.first == 1) {
            key.push((UNCOVERED, "0".into()));
        }
        for [low, high] in self.positive.into_iter().flat_map(Scale::ranges) {
            let mut label = grouped(low);
            if low < high {
                label += &format!("–{}", grouped(high));
            }
            key.push((self.colour(Some(low as i64)), label));
        }
        key
    }
}
