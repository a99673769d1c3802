//! A quick test that rules out most empty cells, so that placing a piece seldom needs the index.

use super::pieces::Pieces;
use crate::engine::grid::budget::{Budget, Budgeted};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::Bits;
use crate::engine::grid::strategy::{Strategy, stores_bitmap, uses_filter};

/// The filter has a word for this many pieces. About one empty cell in thirty then passes it.
const PIECES_A_WORD: usize = 8;

/// A record of the cells on which pieces have ever stood.
#[derive(Debug)]
pub struct Occupancy {
    board: Area,
    bitmap: Option<Bits>,
    /// How many pieces of the list the bitmap holds.
    in_bitmap: usize,
    /// A Bloom filter of the pieces' corners, for boards whose bitmap would not fit a core's cache.
    filter: Vec<u64>,
    /// How many pieces of the list the filter holds.
    in_filter: usize,
}

/// The index of a cell's word in a filter of `words` words, and the cell's four bits in that word.
#[inline(always)]
fn filter_bits([layer, row, column]: Cell, words: usize) -> (usize, u64) {
    let key = (u64::from(row) << 32 | u64::from(column))
        ^ u64::from(layer).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    let product = u128::from(key) * 0x9E37_79B9_7F4A_7C15;
    let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    let bit = |shift: u32| 1u64 << (hash >> shift & 63);
    (
        (hash >> 16) as usize & (words - 1),
        bit(58) | bit(52) | bit(46) | bit(40),
    )
}

impl Occupancy {
    pub fn new(board: Area) -> Self {
        Self {
            board,
            bitmap: None,
            in_bitmap: 0,
            filter: Vec::new(),
            in_filter: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        8 * (self.filter.len() as u64 + self.bitmap.as_ref().map_or(0, |bits| bits.area().words()))
    }

    /// Forgets that the pieces from `first` on were recorded, since their ids are about to change.
    pub fn rewind(&mut self, first: usize) {
        self.in_bitmap = self.in_bitmap.min(first);
        self.in_filter = self.in_filter.min(first);
    }

    /// Returns false only if no piece stands on the cell.
    #[inline(always)]
    pub fn may_hold(&mut self, cell: Cell, pieces: &Pieces, budget: &Budget) -> Budgeted<bool> {
        if uses_filter(self.board) && !pieces.has_large_variant && !self.passes_filter(cell, pieces)
        {
            Strategy::Filter.runs();
            return Ok(false);
        }
        Ok(self
            .bitmap(pieces, budget)?
            .is_none_or(|bits| bits.at(bits.position(cell))))
    }

    /// Returns false only if no piece has a cell in the box.
    #[inline]
    pub fn may_meet(&mut self, area: Area, pieces: &Pieces, budget: &Budget) -> Budgeted<bool> {
        Ok(self
            .bitmap(pieces, budget)?
            .is_none_or(|bits| bits.meets(area)))
    }

    #[inline(always)]
    fn passes_filter(&mut self, cell: Cell, pieces: &Pieces) -> bool {
        if pieces.list.len() >= PIECES_A_WORD * self.filter.len() {
            self.filter = vec![0; (pieces.list.len() / PIECES_A_WORD + 1).next_power_of_two()];
            self.in_filter = 0;
        }
        let words = self.filter.len();
        for piece in &pieces.list[std::mem::replace(&mut self.in_filter, pieces.list.len())..] {
            let (word, bits) = filter_bits(piece.cell, words);
            self.filter[word] |= bits;
        }
        let (word, bits) = filter_bits(cell, words);
        self.filter[word] & bits == bits
    }

    /// The up-to-date bitmap, if there are enough pieces to justify one.
    #[inline(always)]
    fn bitmap(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<Option<&Bits>> {
        if self.bitmap.is_none() && stores_bitmap(self.board, pieces.list.len() as u64) {
            self.bitmap = Some(Bits::new(self.board, budget)?);
        }
        let Some(bits) = &mut self.bitmap else {
            return Ok(None);
        };
        let behind = &pieces.list[std::mem::replace(&mut self.in_bitmap, pieces.list.len())..];
        if pieces.has_large_variant {
            for piece in behind {
                bits.fill(pieces.footprint(piece));
            }
        } else {
            for piece in behind {
                bits.set_at(bits.position(piece.cell));
            }
        }
        Ok(Some(bits))
    }
}
