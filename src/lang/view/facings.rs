//! The one rule for whether a piece's facing is worth showing.

use rustc_hash::FxHashSet;

use crate::engine::grid::{Board, Facing, Piece, VariantId};
use crate::lang::lower::program::Shape;
use crate::lang::syntax::words::COMPASS;

/// The variants of one board whose shapes turn with their facing.
///
/// Every piece faces east unless it is told otherwise, which says nothing about a torch. So a
/// facing is shown only if it is not east, or if the piece's shape turns with it.
#[derive(Default)]
pub struct ShownFacings(FxHashSet<VariantId>);

impl ShownFacings {
    pub fn learn(&mut self, variant: VariantId, shape: Option<&Shape>) {
        if shape.is_some_and(Shape::turns) {
            self.0.insert(variant);
        }
    }

    pub fn has_turning_shape(&self, variant: VariantId) -> bool {
        self.0.contains(&variant)
    }

    pub fn of(&self, piece: &Piece, board: &Board) -> Option<Facing> {
        let facing = board.design(piece).facing;
        (facing != Facing::EAST || self.has_turning_shape(piece.variant())).then_some(facing)
    }
}

/// A facing as a scene writes it, such as `south` or `30 degrees`.
pub fn facing_words(facing: Facing) -> String {
    if facing.is_compass() {
        COMPASS[facing.eighths()].into()
    } else {
        format!("{} degrees", facing.degrees())
    }
}
