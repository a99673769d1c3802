//! Figures combined with `and`, `or` and `except`.

use super::figure::{Figure, Ray};
use crate::engine::grid::geometry::{Area, Cell, Extent, ONE_CELL, Point, plus};
use crate::engine::grid::set::Operator;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A figure, cast from this offset from the piece.
    Figure(Point, Figure),
    /// A simple shape, cast from every cell of a footprint of this size.
    Swept(Box<Shape>, Cell),
    /// Shapes joined by operators, which apply from left to right.
    Chain(Box<Shape>, Vec<(Operator, Shape)>),
}

/// The offset of the last cell of a footprint from its first.
fn far_corner(size: Cell) -> Point {
    size.map(|length| i128::from(length) - 1)
}

impl From<Figure> for Shape {
    fn from(figure: Figure) -> Self {
        Self::Figure([0; 3], figure)
    }
}

impl Shape {
    pub const NOTHING: Self = Self::Figure([0; 3], Figure::Box(Area::EMPTY));

    pub fn union(shapes: impl IntoIterator<Item = Self>) -> Self {
        let mut shapes = shapes.into_iter();
        let first = shapes.next().unwrap_or(Self::NOTHING);
        let rest: Vec<_> = shapes.map(|shape| (Operator::Or, shape)).collect();
        if rest.is_empty() {
            first
        } else {
            Self::Chain(Box::new(first), rest)
        }
    }

    pub fn shifted(self, by: Point) -> Self {
        match self {
            Self::Figure(offset, figure) => Self::Figure(plus(offset, by), figure),
            Self::Swept(inner, size) => Self::Swept(Box::new(inner.shifted(by)), size),
            Self::Chain(first, rest) => {
                let rest = rest
                    .into_iter()
                    .map(|(operator, shape)| (operator, shape.shifted(by)));
                Self::Chain(Box::new(first.shifted(by)), rest.collect())
            }
        }
    }

    pub fn any(&self, test: &mut impl FnMut(&Figure) -> bool) -> bool {
        match self {
            Self::Figure(_, figure) => test(figure),
            Self::Swept(inner, _) => inner.any(test),
            Self::Chain(first, rest) => {
                first.any(test) || rest.iter().any(|(_, shape)| shape.any(test))
            }
        }
    }

    /// Whether a piece of this size is sure to reach all of its own cells.
    pub fn surely_reaches_footprint(&self, size: Cell) -> bool {
        match self {
            Self::Figure(..) if size != ONE_CELL => false,
            Self::Figure(_, Figure::Box(_) | Figure::Ray(_)) => false,
            Self::Figure([0, 0, 0], Figure::Pattern(runs)) => runs
                .iter()
                .any(|run| run.row == 0 && run.columns.contains(&0)),
            Self::Figure(offset, _) => *offset == [0; 3],
            Self::Swept(inner, over) => *over == size && inner.surely_reaches_footprint(ONE_CELL),
            Self::Chain(first, rest) => rest.iter().fold(
                first.surely_reaches_footprint(size),
                |so_far, (operator, shape)| {
                    matches!(operator, Operator::And | Operator::Or)
                        && operator.on(so_far, shape.surely_reaches_footprint(size))
                },
            ),
        }
    }

    /// The simple shapes that the shape's operators combine.
    pub fn operands(&self) -> Vec<&Self> {
        let Self::Chain(first, rest) = self else {
            return vec![self];
        };
        first
            .operands()
            .into_iter()
            .chain(rest.iter().flat_map(|(_, shape)| shape.operands()))
            .collect()
    }

    /// The cells from which rays, sight and spreads start, as boxes of offsets from the piece.
    pub fn origins(&self) -> Vec<Extent> {
        match self {
            Self::Figure(offset, figure) => Vec::from_iter(
                figure
                    .can_be_stopped()
                    .then(|| Extent::around(*offset, [0; 3])),
            ),
            Self::Swept(inner, size) => inner
                .origins()
                .into_iter()
                .map(|origin| origin.hull(origin.moved(far_corner(*size))))
                .collect(),
            Self::Chain(..) => self
                .operands()
                .into_iter()
                .flat_map(Self::origins)
                .collect(),
        }
    }

    /// Returns true if the shape moves with its piece, so that no part is a fixed box of the board.
    pub fn follows_piece(&self) -> bool {
        !self.any(&mut |figure| matches!(figure, Figure::Box(area) if !area.is_empty()))
    }

    /// The steps of a `spread` or `light`, and whether it is the latter.
    pub fn spread(&self) -> Option<(u64, bool)> {
        match self {
            Self::Figure(_, Figure::Spread { steps, shines }) => Some((*steps, *shines)),
            Self::Swept(inner, _) => inner.spread(),
            Self::Figure(..) | Self::Chain(..) => None,
        }
    }

    /// The shape's rays with the offsets of their starts, leaving out any after an `except`.
    pub fn rays(&self) -> Vec<(Point, Ray)> {
        match self {
            Self::Figure(offset, Figure::Ray(ray)) => vec![(*offset, *ray)],
            Self::Figure(..) | Self::Swept(..) => Vec::new(),
            Self::Chain(first, rest) => {
                let kept = rest
                    .iter()
                    .filter(|(operator, _)| *operator != Operator::Except);
                first
                    .rays()
                    .into_iter()
                    .chain(kept.flat_map(|(_, shape)| shape.rays()))
                    .collect()
            }
        }
    }

    /// A measure of the shape's size, for prices: its number of parts, and more for a long pattern.
    pub fn weight(&self) -> u64 {
        match self {
            Self::Figure(_, Figure::Pattern(runs)) => 1 + runs.len() as u64 / 4,
            Self::Figure(..) => 1,
            Self::Swept(inner, _) => inner.weight() + 1,
            Self::Chain(first, rest) => rest
                .iter()
                .fold(first.weight(), |sum, (_, shape)| sum + shape.weight()),
        }
    }

    /// The parts of the shape, if it is a union, or else the shape alone.
    pub fn alternatives(&self) -> Vec<&Self> {
        match self {
            Self::Chain(first, rest)
                if rest.iter().all(|(operator, _)| *operator == Operator::Or) =>
            {
                std::iter::once(&**first)
                    .chain(rest.iter().map(|(_, shape)| shape))
                    .flat_map(Self::alternatives)
                    .collect()
            }
            Self::Chain(..) | Self::Figure(..) | Self::Swept(..) => vec![self],
        }
    }

    /// A box round all that the shape can reach from a piece at `place`.
    pub fn extent(&self, place: Point) -> Extent {
        match self {
            Self::Figure(offset, figure) => figure.extent(plus(place, *offset)),
            Self::Swept(inner, size) => inner
                .extent(place)
                .hull(inner.extent(plus(place, far_corner(*size)))),
            Self::Chain(first, rest) => rest.iter().fold(
                first.extent(place),
                |extent, (operator, shape)| match operator {
                    Operator::And => extent.meet(shape.extent(place)),
                    Operator::Except => extent,
                    Operator::Or | Operator::Xor => extent.hull(shape.extent(place)),
                },
            ),
        }
    }

    /// An estimate of how many boxes casting the shape gives, in a window of this size.
    pub fn boxes(&self, window: Area) -> u64 {
        match self {
            Self::Figure(_, figure) => figure.boxes(window),
            Self::Swept(inner, _) => inner.boxes(window),
            Self::Chain(first, rest) => {
                let extent = self.extent([0; 3]);
                let size = |axis: usize| {
                    (extent.end[axis] - extent.low[axis])
                        .clamp(1, window.length(axis).max(1).into()) as u32
                };
                let window = Area::sized(std::array::from_fn(size));
                rest.iter().fold(first.boxes(window), |sum, (_, shape)| {
                    sum.saturating_add(shape.boxes(window))
                })
            }
        }
    }
}
