//! What pieces that are alike share: a kind, a facing and a shape, taken apart for the indexes and the painter.

use super::compound::Shape;
use super::figure::{Figure, Ray};
use crate::grid::geometry::{Area, Cell, Extent, Facing, Point, point};
use crate::grid::set::Axis;

/// The caller's number for a kind. The engine only compares these.
pub type KindId = u32;
pub type VariantId = u32;

/// A longer ray is found by its line, and a shorter one by the box round it.
const SHORT_RAY: u32 = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Design {
    pub kind: KindId,
    pub facing: Facing,
    pub shape: Shape,
    pub solid: bool,
    pub stacks: bool,
}

/// A shape with the box round it worked out ahead, where that is the same for every piece.
#[derive(Clone, Debug)]
pub struct BoundedShape {
    pub shape: Shape,
    offsets: Option<[[i64; 3]; 2]>,
}

impl BoundedShape {
    pub fn new(shape: Shape) -> Self {
        let follows_piece = !shape.any(&mut |figure| matches!(figure, Figure::Box(area) if !area.is_empty()));
        let narrow = |point: Point| point.map(|part| part.clamp(-1 << 40, 1 << 40) as i64);
        let Extent { low, end } = shape.extent([0; 3]);
        Self { offsets: follows_piece.then(|| [narrow(low), narrow(end)]), shape }
    }

    /// The lowest and the end offsets from the piece, unless part of the shape is a box of the board.
    pub fn offsets(&self) -> Option<[[i64; 3]; 2]> {
        self.offsets
    }

    /// A box round what a piece reaches of `window`.
    #[inline]
    pub fn bounds(&self, piece: Cell, window: Area) -> Area {
        let Some(offsets) = self.offsets else { return self.shape.extent(point(piece)).within(window) };
        let [low, end] = offsets.map(|offset| {
            std::array::from_fn(|axis| {
                (i64::from(piece[axis]) + offset[axis]).max(window.low[axis].into()).min(window.end[axis].into()) as u32
            })
        });
        Area { low, end }
    }
}

#[derive(Debug)]
pub struct Variant {
    pub design: Design,
    /// The rays that the shape is a union of, each with where it is cast from.
    pub rays: Vec<(Point, Ray)>,
    /// Whether the piece's own cell is cast with them, which joins opposite rays into one segment.
    pub rays_take_own_cell: bool,
    /// The rest of the shape.
    pub body: Shape,
    /// The shape without the long ones among them.
    pub near: BoundedShape,
    /// For each axis, whether a long ray runs along it.
    pub long_axes: [bool; 5],
    pub reaches_own_cell: bool,
    /// How many such pieces are on the board.
    pub live: u32,
}

impl Variant {
    pub fn new(design: Design) -> Self {
        let (mut rays, mut body, mut near, mut long_axes) = (Vec::new(), Vec::new(), Vec::new(), [false; 5]);
        for part in design.shape.alternatives() {
            let Shape::Figure(offset, Figure::Ray(ray)) = part else {
                body.push(part.clone());
                near.push(part.clone());
                continue;
            };
            rays.push((*offset, *ray));
            if ray.length > SHORT_RAY {
                long_axes[Axis::of(ray.step).0 as usize] = true
            } else {
                near.push(part.clone())
            }
        }
        let own_cell = Shape::from(Figure::Square(0));
        let rays_take_own_cell = body.contains(&own_cell) && rays.iter().any(|(offset, _)| *offset == [0; 3]);
        body.retain(|part| !rays_take_own_cell || *part != own_cell);
        Self {
            rays,
            rays_take_own_cell,
            body: Shape::union(body),
            near: BoundedShape::new(Shape::union(near)),
            long_axes,
            reaches_own_cell: design.shape.surely_reaches_own_cell(),
            live: 0,
            design,
        }
    }

    /// The steps of its `spread` or `light`, and whether it is the latter.
    pub fn spread(&self) -> Option<(u64, bool)> {
        let Shape::Figure(_, Figure::Spread { steps, shines }) = self.design.shape else { return None };
        Some((steps, shines))
    }
}
