//! The one rule for whether a piece's facing is worth showing.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::engine::grid::{Board, Facing, Piece, VariantId};
use crate::lang::lower::program::{Direction, Shape, SizedShape};
use crate::lang::syntax::words::COMPASS;

/// The variants of one board whose shapes turn with their facing.
///
/// Every piece faces east unless it is told otherwise, which says nothing about a torch. So a
/// facing is shown only if it is not east, or if the piece's shape turns with it.
#[derive(Default)]
pub struct ShownFacings(FxHashSet<VariantId>);

impl ShownFacings {
    pub fn learn(&mut self, variant: VariantId, shape: Option<&Shape>) {
        if shape.is_some_and(turns) {
            self.0.insert(variant);
        }
    }

    pub fn of(&self, piece: &Piece, board: &Board) -> Option<Facing> {
        let facing = board.design(piece).facing;
        (facing != Facing::EAST || self.0.contains(&piece.variant())).then_some(facing)
    }
}

/// Whether a piece would reach other cells if it were turned.
fn turns(shape: &Shape) -> bool {
    let is_relative = |direction: Direction| matches!(direction, Direction::Turn(_));
    match shape {
        Shape::Sized(SizedShape::Cone, _) => true,
        Shape::Rays(directions, _) => directions
            .iter()
            .any(|direction| is_relative(direction.node)),
        Shape::Pattern(offsets) => {
            let cells: BTreeSet<_> = offsets.node.iter().collect();
            cells
                .iter()
                .any(|[row, column]| !cells.contains(&[*column, -row]))
        }
        Shape::Shifted(inner, shift) => is_relative(shift.direction.node) || turns(inner),
        Shape::Chain(first, rest) => turns(first) || rest.iter().any(|(_, shape)| turns(shape)),
        Shape::Own
        | Shape::All
        | Shape::Sized(..)
        | Shape::Disc(_)
        | Shape::Sight(_)
        | Shape::Box(_) => false,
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
