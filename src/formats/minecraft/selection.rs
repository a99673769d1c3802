//! The part of a world that a scene asks for.

use std::ops::Range;

use super::chunk::SIDE;
use super::region::Place;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::lang::import::{Fault, Selection};

/// No light comes from further away than this.
pub const LIGHT_MARGIN: i64 = 15;
/// Far beyond the world's border.
const FURTHEST: i64 = 1 << 30;

/// The lowest and the highest cell of a box, in the world's coordinates.
pub type Corners = [[i64; 3]; 2];

/// The box round a selection.
pub fn corners_of(selection: Selection) -> Result<Corners, Fault> {
    let corners = match selection {
        Selection::Sphere { centre, radius } => {
            [-radius, radius].map(|offset| centre.map(|at| at.saturating_add(offset)))
        }
        Selection::Box([a, b]) => {
            [i64::min, i64::max].map(|pick| [LAYER, ROW, COLUMN].map(|axis| pick(a[axis], b[axis])))
        }
    };
    if corners
        .as_flattened()
        .iter()
        .all(|at| (-FURTHEST..=FURTHEST).contains(at))
    {
        return Ok(corners);
    }
    Err(
        Fault::new("the part asked for goes far beyond the edge of any world")
            .help("a world ends at 30,000,000"),
    )
}

/// The columns of a selection in one row. `corners_of` must have accepted the selection.
pub fn columns_of(selection: Selection, layer: i64, row: i64) -> Range<i64> {
    match selection {
        Selection::Sphere { centre, radius } => {
            let left = i128::from(radius).pow(2)
                - i128::from(layer - centre[LAYER]).pow(2)
                - i128::from(row - centre[ROW]).pow(2);
            left.checked_isqrt().map_or(0..0, |half| {
                centre[COLUMN] - half as i64..centre[COLUMN] + half as i64 + 1
            })
        }
        Selection::Box([a, b]) => {
            let range = |axis: usize| a[axis].min(b[axis])..a[axis].max(b[axis]) + 1;
            if range(LAYER).contains(&layer) && range(ROW).contains(&row) {
                range(COLUMN)
            } else {
                0..0
            }
        }
    }
}

/// Whether some of a selection lies in a chunk.
pub fn meets_chunk(selection: Selection, [x, z]: Place) -> bool {
    let (Selection::Sphere { centre: inner, .. } | Selection::Box([inner, _])) = selection;
    let columns = columns_of(
        selection,
        inner[LAYER],
        inner[ROW].clamp(z * SIDE, z * SIDE + SIDE - 1),
    );
    !columns.is_empty() && columns.start < (x + 1) * SIDE && x * SIDE < columns.end
}
