//! Draws lists and matrices whose numbers depend on each other.

use rustc_hash::FxHashSet;

use super::patterns::{Grid, Pattern};
use super::rng::{Bias, Rng};

/// How the numbers at one place of a loop relate from one iteration to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Free,
    Rising,
    Distinct,
    Falling,
}

/// The numbers that one place of a loop has had.
pub struct List {
    pub order: Order,
    last: Option<i64>,
    used: FxHashSet<i64>,
    /// The number of this iteration, which may still be taken back.
    drawn: Option<i64>,
}

impl List {
    pub fn new(order: Order) -> Self {
        Self {
            order,
            last: None,
            used: FxHashSet::default(),
            drawn: None,
        }
    }

    pub fn end_iteration(&mut self) {
        self.last = self.drawn.take().or(self.last);
        if self.order == Order::Distinct {
            self.used.extend(self.last);
        }
    }

    /// A number that keeps the order and leaves room for `to_come` more, if the list has an order.
    pub fn next(&mut self, low: i64, high: i64, to_come: u64, rng: &mut Rng) -> Option<i64> {
        let span = high.abs_diff(low);
        self.drawn = match self.order {
            Order::Free => None,
            Order::Distinct if self.used.len() as u64 > span => None,
            Order::Distinct => {
                let mut draws = std::iter::repeat_with(|| rng.draw(Bias::Any, low, span));
                draws.find(|number| !self.used.contains(number))
            }
            Order::Rising => Some(rising(self.last, low, high, to_come, rng)),
            // Inverting its bits turns the order of numbers round, and cannot overflow.
            Order::Falling => Some(!rising(
                self.last.map(|last| !last),
                !high,
                !low,
                to_come,
                rng,
            )),
        };
        self.drawn
    }
}

/// Rises strictly if the range has room for that, and else repeats numbers evenly.
fn rising(last: Option<i64>, low: i64, high: i64, to_come: u64, rng: &mut Rng) -> i64 {
    let least = match last {
        Some(last) if last >= high => return high,
        Some(last) if last >= low && rng.up_to(to_come) >= high.abs_diff(last) => return last,
        Some(last) => low.max(last + 1),
        None => low,
    };
    let spare = high.abs_diff(least).saturating_sub(to_come);
    let twice_its_share = (spare / to_come.saturating_add(2)).saturating_mul(2);
    least.wrapping_add_unsigned(rng.up_to(twice_its_share.saturating_add(1).min(spare)))
}

/// The numbers of a grid. Each follows from its cell alone, so they can be asked for in any order.
pub struct Matrix {
    pub columns: u64,
    fill: Fill,
    bias: Bias,
    seed: u64,
}

enum Fill {
    /// Cells with equal keys have equal numbers.
    Keys(Vec<u32>),
    /// Each cell's place among this many levels, which are spread over the range.
    Levels(Vec<u32>, u32),
}

impl Matrix {
    pub fn irregular(grid: Grid, bias: Bias, rng: &mut Rng) -> Self {
        Self::new(grid, grid.irregular(), bias, rng)
    }

    pub fn regular(grid: Grid, rng: &mut Rng) -> Self {
        let pattern = match rng.up_to(3) {
            0 => grid.corridors(rng),
            1 => grid.ranks(rng),
            _ => grid.copies(rng),
        };
        let bias = *rng.among(&[Bias::Any, Bias::Any, Bias::Edges, Bias::Small]);
        Self::new(grid, pattern, bias, rng)
    }

    fn new(grid: Grid, pattern: Pattern, bias: Bias, rng: &mut Rng) -> Self {
        let fill = match pattern {
            Pattern::Copies(originals) => Fill::Keys(originals),
            Pattern::Corridors(open) => {
                let wall = u32::from(!rng.one_in(3));
                let mut levels = vec![wall; grid.cells() as usize];
                for cell in open {
                    levels[cell as usize] = 1 - wall;
                }
                Fill::Levels(levels, 2)
            }
            Pattern::Ranks(order) => {
                let mut levels = vec![0; grid.cells() as usize];
                for (rank, cell) in (0..).zip(order) {
                    levels[cell as usize] = rank;
                }
                Fill::Levels(levels, grid.cells())
            }
        };
        Self {
            columns: grid.columns.into(),
            fill,
            bias,
            seed: rng.up_to(u64::MAX),
        }
    }

    /// `site` tells apart several numbers that are read for one cell.
    pub fn number(&self, cell: usize, site: u64, low: i64, high: i64) -> i64 {
        let span = high.abs_diff(low);
        match &self.fill {
            Fill::Keys(keys) => {
                let key = u64::from(keys[cell]) ^ site << 32;
                Rng::new(self.seed ^ key).draw(self.bias, low, span)
            }
            Fill::Levels(levels, count) => {
                let level = u128::from(levels[cell]);
                let top = u128::from(*count).max(2) - 1;
                // Half of the matrices rise in steps of 1, if the range is wide enough for that.
                let reach = match self.seed % 2 {
                    0 => u128::from(span),
                    _ => u128::from(span).min(top),
                };
                low.wrapping_add_unsigned((level * reach / top) as u64)
            }
        }
    }
}
