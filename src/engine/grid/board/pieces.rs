//! The pieces of a board, in the order that they were placed.

use rustc_hash::FxHashMap;

use crate::engine::grid::geometry::{Area, Cell, ONE_CELL};
use crate::engine::grid::shape::{Design, Variant, VariantId};

/// A position in the list of pieces. It is valid until the next removal.
pub type PieceId = u32;

const REMOVED: u32 = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    /// The lowest corner of the piece's footprint.
    pub cell: Cell,
    /// The caller's id for the statement that placed the piece.
    pub origin: u32,
    /// The piece's variant. A removed piece stays in the list with `REMOVED` set, since the end of
    /// a scenario may bring it back.
    tag: u32,
}

impl Piece {
    pub fn new(cell: Cell, variant: VariantId, origin: u32) -> Self {
        Self {
            cell,
            origin,
            tag: variant,
        }
    }

    pub fn variant(&self) -> VariantId {
        self.tag & !REMOVED
    }

    pub fn is_live(&self) -> bool {
        self.tag & REMOVED == 0
    }
}

#[derive(Debug, Default)]
pub struct Pieces {
    pub list: Vec<Piece>,
    pub variants: Vec<Variant>,
    interned: FxHashMap<Design, VariantId>,
    pub live: usize,
    /// A box round every cell that a piece has stood on.
    pub bounds: Area,
    /// How many live pieces do not stack.
    pub exclusive: usize,
    /// How many live pieces occupy several cells.
    pub large: usize,
    pub has_large_variant: bool,
}

impl Pieces {
    /// The variant's id, and whether it is new.
    pub fn intern(&mut self, design: Design, board: Area) -> (VariantId, bool) {
        if let Some(&id) = self.interned.get(&design) {
            return (id, false);
        }
        let id = self.variants.len() as VariantId;
        self.has_large_variant |= design.size != ONE_CELL;
        self.variants.push(Variant::new(design.clone(), board));
        self.interned.insert(design, id);
        (id, true)
    }

    pub fn id_of(&self, design: &Design) -> Option<VariantId> {
        self.interned.get(design).copied()
    }

    #[inline]
    pub fn get(&self, id: PieceId) -> &Piece {
        &self.list[id as usize]
    }

    #[inline]
    pub fn variant_of(&self, piece: &Piece) -> &Variant {
        &self.variants[piece.variant() as usize]
    }

    #[inline]
    pub fn footprint(&self, piece: &Piece) -> Area {
        self.variant_of(piece).design.footprint(piece.cell)
    }

    pub fn iter(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        (0..).zip(&self.list).filter(|(_, piece)| piece.is_live())
    }

    /// Cuts a slice of pieces into runs of one variant, and leaves out the removed pieces.
    pub fn live_runs<'a>(&self, some: &'a [Piece]) -> impl Iterator<Item = &'a [Piece]> {
        // If one variant has every piece, no tag needs to be read, which saves a pass.
        let are_all_alike = some
            .first()
            .is_some_and(|piece| self.variant_of(piece).live as usize == self.list.len());
        some.chunk_by(move |a, b| are_all_alike || a.tag == b.tag)
            .filter(|run| run[0].is_live())
    }

    #[inline(always)]
    pub fn push(&mut self, piece: Piece) {
        if self.variant_of(&piece).is_large || !self.bounds.contains(piece.cell) {
            self.bounds = self.bounds.hull(self.footprint(&piece));
        }
        self.list.push(piece);
        self.tally(piece.variant(), 1);
    }

    pub fn set_live(&mut self, id: PieceId, live: bool) {
        let piece = &mut self.list[id as usize];
        let variant = piece.variant();
        piece.tag = if live { variant } else { variant | REMOVED };
        self.tally(variant, if live { 1 } else { -1 });
    }

    #[inline]
    fn tally(&mut self, variant: VariantId, change: isize) {
        let variant = &mut self.variants[variant as usize];
        variant.live = variant.live.wrapping_add_signed(change as i32);
        self.live = self.live.wrapping_add_signed(change);
        if variant.is_large {
            self.large = self.large.wrapping_add_signed(change);
        }
        if !variant.design.stacks {
            self.exclusive = self.exclusive.wrapping_add_signed(change);
        }
    }
}
