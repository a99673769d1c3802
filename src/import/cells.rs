//! Sets of cells, in the two forms that the engine takes.

use std::ops::Range;

use super::allowance::Allowance;
use super::fault::Fault;

/// Layer, row and column, from zero. Also a size.
pub type Cell = [u32; 3];

#[derive(Debug)]
pub enum Cells {
    /// Rows in layer-then-row order, each a whole number of words; column `c` is bit `c % 64` of word `c / 64`.
    Bitmap(Vec<u64>),
    /// The lowest and the highest cell of each box. They may overlap.
    Boxes(Vec<[Cell; 2]>),
}

/// A bit for each cell of a board, laid out as `Cells::Bitmap`.
pub(super) struct Bitmap {
    pub words: Vec<u64>,
    rows: usize,
    row_words: usize,
}

impl Bitmap {
    pub fn bytes_for([layers, rows, columns]: Cell) -> u64 {
        (u64::from(layers) * u64::from(rows)).saturating_mul(u64::from(columns.div_ceil(64)) * 8)
    }

    pub fn new(size: Cell, allowance: &mut Allowance) -> Result<Self, Fault> {
        let bytes = Self::bytes_for(size);
        allowance.allocate(bytes)?;
        // A run without limits has an allowance larger than any machine.
        let length = usize::try_from(bytes / 8).ok().filter(|&length| Vec::<u64>::new().try_reserve(length).is_ok());
        let length = length.ok_or_else(|| Fault::new("it is too large for this computer's memory"))?;
        Ok(Self { words: vec![0; length], rows: size[1] as usize, row_words: size[2].div_ceil(64) as usize })
    }

    pub fn layer_words(&self) -> usize {
        self.rows * self.row_words
    }

    pub fn word_of(&self, [layer, row, column]: Cell) -> usize {
        (layer as usize * self.rows + row as usize) * self.row_words + column as usize / 64
    }

    pub fn insert(&mut self, cell: Cell) {
        let word = self.word_of(cell);
        self.words[word] |= 1 << (cell[2] % 64);
    }

    pub fn insert_run(&mut self, layer: u32, row: u32, columns: Range<u32>) {
        for (column, length) in word_runs(columns) {
            let word = self.word_of([layer, row, column]);
            self.words[word] |= u64::MAX >> (64 - length) << (column % 64);
        }
    }
}

/// Cuts `columns` at the edges of words, into pairs of a first column and a length.
pub(super) fn word_runs(mut columns: Range<u32>) -> impl Iterator<Item = (u32, u32)> {
    std::iter::from_fn(move || {
        let first = Some(columns.start).filter(|&first| first < columns.end)?;
        let length = (64 - first % 64).min(columns.end - first);
        columns.start += length;
        Some((first, length))
    })
}
