//! The shape of a piece that occupies several cells.
//!
//! Each simple shape is cast from every cell of the footprint, and then the operators apply.

use super::compound::Shape;
use super::figure::{Figure, Ray};
use crate::engine::grid::geometry::{Area, Cell, LAYER, ONE_CELL, point};

impl Shape {
    /// The cells of a footprint.
    pub fn footprint(size: Cell) -> Self {
        Self::from(Figure::Square(0)).swept(size)
    }

    /// Sweeps the whole shape as one simple shape, as is needed for `sight` with a radius.
    pub fn swept_whole(self, size: Cell) -> Self {
        if size == ONE_CELL {
            self
        } else {
            Self::Swept(Box::new(self), size)
        }
    }

    /// The shape for a piece of `size`. The shape must not be shifted afterwards.
    pub fn swept(self, size: Cell) -> Self {
        match self {
            _ if size == ONE_CELL => self,
            Self::Swept(..) | Self::Figure(_, Figure::Box(_)) => self,
            Self::Figure([0, 0, 0], Figure::Ray(ray)) if ray.step[LAYER] == 0 => {
                leading_rays(ray, size)
            }
            Self::Figure(..) => self.swept_whole(size),
            Self::Chain(first, rest) => Self::Chain(
                Box::new(first.swept(size)),
                rest.into_iter()
                    .map(|(operator, shape)| (operator, shape.swept(size)))
                    .collect(),
            ),
        }
    }
}

/// A ray swept over a footprint. A piece does not stop its own rays, so those from its leading
/// edges go furthest. The other rays add only cells of the footprint.
fn leading_rays(ray: Ray, size: Cell) -> Shape {
    if ray.length == 0 {
        return Shape::NOTHING;
    }
    let footprint = Area::sized(size);
    let inner = footprint
        .extent()
        .moved(ray.step.map(i128::from))
        .within(footprint);
    let inner = (!inner.is_empty()).then(|| {
        Shape::footprint([0, 1, 2].map(|axis| inner.length(axis))).shifted(point(inner.low))
    });
    let edge = |axis: usize| {
        let last = if ray.step[axis] > 0 {
            size[axis] - 1
        } else {
            0
        };
        footprint.with_range(axis, last..last + 1).cells()
    };
    let edges = (0..3).filter(|&axis| ray.step[axis] != 0).flat_map(edge);
    Shape::union(
        edges
            .map(|cell| Shape::Figure(point(cell), Figure::Ray(ray)))
            .chain(inner),
    )
}
