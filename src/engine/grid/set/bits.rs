//! A set of cells as a bitmap over one box. It suits sets whose outline is too long for bands.

use std::ops::Range;

use multiversion::multiversion;

use super::bands::{Bands, BandsBuilder, Operator};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, Point, ROW};

/// Rows lie in reading order. Each takes whole words, with its lowest column in bit 0, and its
/// spare bits are zero.
#[derive(Clone, Debug)]
pub struct Bits {
    area: Area,
    row_words: usize,
    words: Vec<u64>,
}

#[multiversion(targets("x86_64+avx2+popcnt", "x86_64+popcnt"))]
fn ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[multiversion(targets("x86_64+avx2"))]
fn zip_words(operator: Operator, words: &mut [u64], others: &[u64]) {
    for (word, &other) in words.iter_mut().zip(others) {
        *word = operator.on(*word, other);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn or_rotated(words: &mut [u64], others: &[u64], rotation: u32, mask: u64) {
    for (word, other) in words.iter_mut().zip(others) {
        *word |= other.rotate_left(rotation) & mask;
    }
}

/// The positions of the bits that are set in a word, lowest first.
#[inline]
pub fn set_bit_indices(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let lowest = word.trailing_zeros();
        word &= word - 1;
        Some(lowest)
    })
}

/// The words that hold a box's part of one row.
struct RowWords {
    first: usize,
    /// The distance from the first word to the last.
    further: usize,
    /// The masks of the box's bits in the first and the last word. If those are one word, `tail` is
    /// empty, so that small boxes need no branch on whether they span two words.
    head: u64,
    tail: u64,
}

/// The first bit from `from` on that is `wanted`, or `end`.
fn find(words: &[u64], from: usize, end: usize, wanted: bool) -> usize {
    let flip = if wanted { 0 } else { u64::MAX };
    let mut at = from;
    while at < end {
        let word = (words[at / 64] ^ flip) >> (at % 64);
        if word != 0 {
            return end.min(at + word.trailing_zeros() as usize);
        }
        at = (at / 64 + 1) * 64;
    }
    end
}

impl Bits {
    pub fn new(area: Area, budget: &Budget) -> Budgeted<Self> {
        budget.hold(area.words().saturating_mul(8), Task::Sets)?;
        budget.spend(costs::bitmap(area), Task::Sets)?;
        Ok(Self::from_words(area, vec![0; area.words() as usize]))
    }

    /// `words` has the layout that this type describes.
    pub fn from_words(area: Area, words: Vec<u64>) -> Self {
        debug_assert_eq!(words.len() as u64, area.words());
        Self {
            area,
            row_words: area.length(COLUMN).div_ceil(64) as usize,
            words,
        }
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The caller must leave the spare bits zero.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    pub fn area(&self) -> Area {
        self.area
    }

    /// The position of a cell's bit among all the words.
    #[inline(always)]
    pub fn position(&self, cell: Cell) -> usize {
        let along = |axis: usize| (cell[axis] - self.area.low[axis]) as usize;
        (along(LAYER) * self.area.length(ROW) as usize + along(ROW)) * self.row_words * 64
            + along(COLUMN)
    }

    /// How far apart the bits of neighbours are, along each axis.
    pub fn pitch(&self) -> [isize; 3] {
        let row = self.row_words as isize * 64;
        [row * self.area.length(ROW) as isize, row, 1]
    }

    #[inline(always)]
    pub fn at(&self, position: usize) -> bool {
        self.words[position / 64] >> (position % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn set_at(&mut self, position: usize) {
        self.words[position / 64] |= 1 << (position % 64);
    }

    /// Clears a bit, and says whether it was set.
    #[inline(always)]
    pub fn take_at(&mut self, position: usize) -> bool {
        let word = &mut self.words[position / 64];
        let mask = 1 << (position % 64);
        let was_set = *word & mask != 0;
        *word &= !mask;
        was_set
    }

    /// Clears bits that lie in one row, and visits each that was set.
    #[inline]
    pub fn take_each(&mut self, positions: Range<usize>, mut visit: impl FnMut(usize)) {
        let mut at = positions.start;
        while let found = find(&self.words, at, positions.end, true)
            && found < positions.end
        {
            self.take_at(found);
            visit(found);
            at = found + 1;
        }
    }

    /// Whether bits that lie in one row are all set, or all clear.
    #[inline]
    pub fn all_are(&self, positions: Range<usize>, set: bool) -> bool {
        find(&self.words, positions.start, positions.end, !set) == positions.end
    }

    /// Sets the bits of `masks`. Each mask starts the given number of words after `position`, lies
    /// in one row, and has no bit beyond its lowest `width`.
    #[inline(always)]
    pub fn set_masks_at(&mut self, position: usize, masks: &[(usize, u64)], width: u32) {
        let words = &mut self.words[position / 64..];
        let shift = (position % 64) as u32;
        if shift + width <= 64 {
            for &(word, mask) in masks {
                words[word] |= mask << shift;
            }
            return;
        }
        let low_bits = u64::MAX << shift;
        for &(word, mask) in masks {
            let rotated = mask.rotate_left(shift);
            match &mut words[word..] {
                [first, second, ..] => {
                    *first |= rotated & low_bits;
                    *second |= rotated & !low_bits;
                }
                [last] => *last |= rotated,
                [] => {}
            }
        }
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.area.contains(cell) && self.at(self.position(cell))
    }

    /// The words of the top row of `area` in one layer. `area` must lie within the bitmap.
    #[inline(always)]
    fn row_words_of(&self, area: Area, layer: u32) -> RowWords {
        let start = self.position([layer, area.low[ROW], area.low[COLUMN]]);
        let last = start + area.length(COLUMN) as usize - 1;
        let (head, tail) = (u64::MAX << (start % 64), u64::MAX >> (63 - last % 64));
        let further = last / 64 - start / 64;
        let (head, tail) = if further == 0 {
            (head & tail, 0)
        } else {
            (head, tail)
        };
        RowWords {
            first: start / 64,
            further,
            head,
            tail,
        }
    }

    #[inline]
    pub fn meets(&self, area: Area) -> bool {
        let area = area.meet(self.area);
        area.range(LAYER).any(|layer| {
            let RowWords {
                first,
                further,
                head,
                tail,
            } = self.row_words_of(area, layer);
            (0..area.length(ROW) as usize).any(|row| {
                let words = &self.words[first + row * self.row_words..][..=further];
                words[0] & head | words[further] & tail != 0
                    || further > 1 && words[1..further].iter().any(|&word| word != 0)
            })
        })
    }

    /// The length of the run of equal bits that starts at `position`, up to `most`.
    pub fn run_at(&self, position: usize, most: usize) -> usize {
        find(&self.words, position, position + most, !self.at(position)) - position
    }

    /// Like `run_at`, towards lower columns.
    pub fn run_back_at(&self, position: usize, most: usize) -> usize {
        let flip = if self.at(position) { u64::MAX } else { 0 };
        let mut length = 0;
        while length < most {
            let at = position - length;
            let word = (self.words[at / 64] ^ flip) << (63 - at % 64);
            if word != 0 {
                return most.min(length + word.leading_zeros() as usize);
            }
            length += at % 64 + 1;
        }
        most
    }

    #[inline(always)]
    fn edit_box(&mut self, area: Area, change: impl Fn(&mut u64, u64) + Copy) {
        let area = area.meet(self.area);
        for layer in area.range(LAYER) {
            let RowWords {
                first,
                further,
                head,
                tail,
            } = self.row_words_of(area, layer);
            for row in 0..area.length(ROW) as usize {
                let words = &mut self.words[first + row * self.row_words..][..=further];
                change(&mut words[0], head);
                change(&mut words[further], tail);
                if further > 1 {
                    for word in &mut words[1..further] {
                        change(word, u64::MAX);
                    }
                }
            }
        }
    }

    #[inline]
    pub fn fill(&mut self, area: Area) {
        self.edit_box(area, |word, mask| *word |= mask);
    }

    #[inline]
    pub fn toggle(&mut self, area: Area) {
        self.edit_box(area, |word, mask| *word ^= mask);
    }

    pub fn count(&self) -> u64 {
        ones(&self.words)
    }

    /// Combines with a bitmap of the same box.
    pub fn zip(&mut self, operator: Operator, other: &Self) {
        debug_assert_eq!(self.area, other.area);
        zip_words(operator, &mut self.words, &other.words);
    }

    /// Toggles every cell that `other` has, where their boxes meet.
    pub fn toggle_bits(&mut self, other: &Self) {
        let shared = self.area.meet(other.area);
        let width = shared.length(COLUMN) as usize;
        for start in shared
            .with_range(COLUMN, shared.low[COLUMN]..shared.low[COLUMN] + 1)
            .cells()
        {
            let (mut from, mut to) = (other.position(start), self.position(start));
            let end = to + width;
            while to < end {
                let taken = (64 - to % 64).min(end - to);
                let pair = u128::from(other.words[from / 64])
                    | u128::from(*other.words.get(from / 64 + 1).unwrap_or(&0)) << 64;
                self.words[to / 64] ^=
                    ((pair >> (from % 64)) as u64 & u64::MAX >> (64 - taken)) << (to % 64);
                from += taken;
                to += taken;
            }
        }
    }

    /// The same cells, as far as they lie in `area`, in a bitmap over `area`.
    pub fn reframed(&self, area: Area, budget: &Budget) -> Budgeted<Self> {
        let mut bits = Self::new(area, budget)?;
        budget.spend(costs::bitmap_copy(area), Task::Sets)?;
        bits.toggle_bits(self);
        Ok(bits)
    }

    /// Moves a set that the caller knows will stay on the board.
    pub fn translate(&mut self, by: Point) {
        let moved =
            |cell: Cell| std::array::from_fn(|axis| cell[axis].wrapping_add(by[axis] as u32));
        self.area = Area {
            low: moved(self.area.low),
            end: moved(self.area.end),
        };
    }

    /// Shifts every bit by `by` positions, and keeps those that land in `mask`. A bit that passes
    /// the end of a row or layer wraps into the next, so the mask must leave such places out.
    pub fn shifted_within(&self, by: i64, mask: &Self) -> Self {
        let (whole, part) = (by.div_euclid(64), by.rem_euclid(64) as u32);
        let mut shifted = Self::from_words(self.area, vec![0; self.words.len()]);
        // A word's bits land in two words.
        for (further, landing) in [(whole, u64::MAX << part), (whole + 1, !(u64::MAX << part))] {
            let [to, from] = [further, -further]
                .map(|skipped| skipped.clamp(0, self.words.len() as i64) as usize);
            if landing != 0 {
                or_rotated(&mut shifted.words[to..], &self.words[from..], part, landing);
            }
        }
        shifted.zip(Operator::And, mask);
        shifted
    }

    pub fn row_runs(&self, layer: u32, row: u32) -> impl Iterator<Item = Range<u32>> {
        let first = self.position([layer, row, self.area.low[COLUMN]]);
        let end = first + self.area.length(COLUMN) as usize;
        let mut at = first;
        let column = move |position: usize| self.area.low[COLUMN] + (position - first) as u32;
        std::iter::from_fn(move || {
            let start = find(&self.words, at, end, true);
            at = find(&self.words, start, end, false);
            (start < end).then(|| column(start)..column(at))
        })
    }

    /// Each run of each row, in reading order.
    pub fn runs(&self) -> impl Iterator<Item = Area> {
        let rows = self
            .area
            .range(LAYER)
            .flat_map(|layer| self.area.range(ROW).map(move |row| (layer, row)));
        rows.flat_map(|(layer, row)| {
            self.row_runs(layer, row)
                .map(move |run| Area::row(layer, row, run))
        })
    }

    /// Adds the columns where the runs of a row start and end: the bits that differ from the bit
    /// before.
    fn add_edges(&self, layer: u32, row: u32, edges: &mut Vec<u32>) {
        let first = self.position([layer, row, self.area.low[COLUMN]]) / 64;
        let mut carry = 0;
        for (column, &word) in (self.area.low[COLUMN]..)
            .step_by(64)
            .zip(&self.words[first..first + self.row_words])
        {
            let mut changes = word ^ (word << 1 | std::mem::replace(&mut carry, word >> 63));
            edges.extend((0..changes.count_ones()).map(|_| {
                let edge = column + changes.trailing_zeros();
                changes &= changes - 1;
                edge
            }));
        }
        if carry == 1 {
            edges.push(self.area.end[COLUMN]);
        }
    }

    pub fn to_bands(&self, budget: &Budget) -> Budgeted<Bands> {
        let mut out = BandsBuilder::default();
        let mut meter = Meter::new(budget, Task::Sets);
        for layer in self.area.range(LAYER) {
            for row in self.area.range(ROW) {
                let before = out.edges().len();
                self.add_edges(layer, row, out.edges());
                let found = (out.edges().len() - before) as u64;
                meter
                    .add(costs::BITMAP_ROW + self.row_words as u64 + costs::BITMAP_EDGE * found)?;
                out.end_rows(row..row + 1);
                budget.hold(2 * out.bytes(), Task::Sets)?;
            }
            out.end_layers(layer..layer + 1);
        }
        Ok(out.finish())
    }
}
