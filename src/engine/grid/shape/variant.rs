//! What similar pieces share: a kind, a facing and a shape, prepared for the index and for
//! painting.

use super::compound::Shape;
use super::figure::{Figure, Ray};
use super::normal::normal_form;
use crate::engine::grid::geometry::{Area, Cell, Extent, Facing, ONE_CELL, Point, point};
use crate::engine::grid::set::Axis;

/// The caller's number for a kind. The engine only compares these.
pub type KindId = u32;
pub type VariantId = u32;

/// The index finds a ray that is longer than this by its line, and a shorter one by its box.
const SHORT_RAY: u32 = 32;

/// All that defines a piece, apart from its position.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Design {
    pub kind: KindId,
    pub facing: Facing,
    /// The layers, rows and columns of the footprint, after rotation to the facing.
    pub size: Cell,
    /// The shape, already swept over the footprint. It is cast from the footprint's lowest corner.
    pub shape: Shape,
    pub solid: bool,
    pub stacks: bool,
    /// The squared length of the longest wire, in half cells, if the piece takes wires.
    pub links: Option<u128>,
}

impl Design {
    /// The cells that such a piece occupies.
    #[inline]
    pub fn footprint(&self, corner: Cell) -> Area {
        Area::at(corner, self.size)
    }
}

/// A shape with its bounding box worked out ahead, if that box moves with the piece.
#[derive(Clone, Debug)]
pub struct BoundedShape {
    pub shape: Shape,
    offsets: Option<[[i64; 3]; 2]>,
}

impl BoundedShape {
    pub fn new(shape: Shape) -> Self {
        let narrow = |point: Point| point.map(|part| part.clamp(-1 << 40, 1 << 40) as i64);
        let Extent { low, end } = shape.extent([0; 3]);
        Self {
            offsets: shape.follows_piece().then(|| [narrow(low), narrow(end)]),
            shape,
        }
    }

    /// The corners of the bounding box, as offsets from the piece. Returns `None` if part of the
    /// shape is a fixed box of the board.
    pub fn offsets(&self) -> Option<[[i64; 3]; 2]> {
        self.offsets
    }

    /// A box round what a piece reaches of `window`.
    #[inline]
    pub fn bounds(&self, piece: Cell, window: Area) -> Area {
        let Some(offsets) = self.offsets else {
            return self.shape.extent(point(piece)).within(window);
        };
        let [low, end] = offsets.map(|offset| {
            std::array::from_fn(|axis| {
                (i64::from(piece[axis]) + offset[axis])
                    .max(window.low[axis].into())
                    .min(window.end[axis].into()) as u32
            })
        });
        Area { low, end }
    }
}

/// A design, with what has been worked out from it for one board.
#[derive(Debug)]
pub struct Variant {
    pub design: Design,
    /// The normal form of the design's shape.
    pub shape: Shape,
    /// The rays among the parts of the shape's union, each with the offset of its start.
    pub rays: Vec<(Point, Ray)>,
    /// The parts of the shape that are not rays.
    body: Vec<Shape>,
    /// The shape without its long rays.
    pub near: BoundedShape,
    /// For each axis, whether a long ray runs along it.
    pub long_axes: [bool; 5],
    /// The steps of the shape's `spread` or `light`, and whether it is a light.
    pub spread: Option<(u64, bool)>,
    /// Whether a blocker outside the bounding box of a part of the shape could change that part.
    pub is_stopped_from_afar: bool,
    /// Whether the footprint has several cells.
    pub is_large: bool,
    /// How many such pieces are on the board.
    pub live: u32,
}

impl Variant {
    pub fn new(design: Design, board: Area) -> Self {
        let shape = normal_form(&design.shape, board);
        let mut rays = Vec::new();
        let mut body = Vec::new();
        let mut near = Vec::new();
        let mut long_axes = [false; 5];
        for part in shape.alternatives() {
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
        let is_stopped_from_afar = body.iter().any(|part| {
            let extent = part.extent([0; 3]);
            part.origins()
                .into_iter()
                .any(|origin| !part.follows_piece() || extent.meet(origin) != origin)
        });
        let near = BoundedShape::new(Shape::union(near));
        let spread = shape.spread();
        Self {
            is_large: design.size != ONE_CELL,
            design,
            shape,
            rays,
            body,
            near,
            long_axes,
            spread,
            is_stopped_from_afar,
            live: 0,
        }
    }

    /// The shape without its rays, and with the footprint if that is wanted.
    ///
    /// The second value is true if the piece's own cell is left for the rays to paint. That joins
    /// opposite rays into one segment.
    pub fn body(&self, with_footprint: bool) -> (Shape, bool) {
        let mut body = self.body.clone();
        let own_cell = Shape::from(Figure::Square(0));
        if with_footprint && !self.shape.surely_reaches_footprint(self.design.size) {
            body.push(Shape::footprint(self.design.size));
        }
        let rays_take_own_cell =
            body.contains(&own_cell) && self.rays.iter().any(|(offset, _)| *offset == [0; 3]);
        body.retain(|part| !rays_take_own_cell || *part != own_cell);
        (Shape::union(body), rays_take_own_cell)
    }
}
