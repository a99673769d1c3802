//! The simple shapes, already rotated to their piece's facing, and how far each can reach.

use std::ops::Range;
use std::sync::Arc;

use super::cone::Cone;
use crate::engine::grid::geometry::{Area, COLUMN, Extent, LAYER, Point, ROW, Step, stride};

/// A run of cells in a pattern, as offsets from the piece.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PatternRun {
    pub row: i64,
    pub columns: Range<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Figure {
    Square(u64),
    Diamond(u64),
    /// The cells up to this squared distance.
    Disc(u128),
    Cone(Arc<Cone>),
    /// Disjoint runs in reading order.
    Pattern(Arc<[PatternRun]>),
    /// A box of the board, wherever the piece stands.
    Box(Area),
    Ray(Ray),
    Sight,
    /// A `spread`, or a `light` if it `shines`. A light gives its own cell the level `steps + 1`.
    Spread {
        steps: u64,
        shines: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ray {
    pub step: Step,
    /// The most steps. `u32::MAX` reaches the edge of any board.
    pub length: u32,
}

impl Figure {
    /// A pattern that reaches the cells at these offsets of row and column.
    pub fn pattern(mut offsets: Vec<[i64; 2]>) -> Self {
        offsets.sort_unstable();
        let runs = offsets.chunk_by(|a, b| a[0] == b[0] && a[1] + 1 == b[1]);
        Self::Pattern(
            runs.map(|run| PatternRun {
                row: run[0][0],
                columns: run[0][1]..run[0][1] + run.len() as i64,
            })
            .collect(),
        )
    }

    pub fn can_be_stopped(&self) -> bool {
        match self {
            Self::Ray(_) | Self::Sight | Self::Spread { .. } => true,
            Self::Square(_)
            | Self::Diamond(_)
            | Self::Disc(_)
            | Self::Cone(_)
            | Self::Pattern(_)
            | Self::Box(_) => false,
        }
    }

    pub fn extent(&self, origin: Point) -> Extent {
        let ball = |radius: i128| Extent::around(origin, [radius; 3]);
        match self {
            Self::Square(radius) | Self::Diamond(radius) | Self::Spread { steps: radius, .. } => {
                ball((*radius).into())
            }
            Self::Disc(squared) => ball(squared.isqrt() as i128),
            Self::Cone(_) | Self::Sight => Extent::around(origin, [0, Extent::FAR, Extent::FAR]),
            Self::Pattern(runs) => runs.iter().fold(ball(-1), |extent, run| {
                let [row, start, end] =
                    [run.row, run.columns.start, run.columns.end].map(i128::from);
                extent.hull(
                    Extent {
                        low: [0, row, start],
                        end: [1, row + 1, end],
                    }
                    .moved(origin),
                )
            }),
            Self::Box(area) => area.extent(),
            Self::Ray(ray) => ball(0).hull(ball(0).moved(stride(ray.step, ray.length.into()))),
        }
    }

    /// An estimate of how many boxes casting the figure gives, in a window of this size.
    pub fn boxes(&self, window: Area) -> u64 {
        let extent = self.extent([0; 3]);
        let along = |axis: usize| {
            (extent.end[axis] - extent.low[axis]).clamp(1, window.length(axis).max(1).into()) as u64
        };
        match self {
            Self::Square(_) | Self::Box(_) => 1,
            Self::Pattern(runs) => runs.len() as u64,
            Self::Ray(ray) if ray.step[ROW] == 0 || ray.step[COLUMN] == 0 => 1,
            Self::Ray(_) => along(ROW).min(along(COLUMN)),
            Self::Diamond(_)
            | Self::Disc(_)
            | Self::Cone(_)
            | Self::Sight
            | Self::Spread { .. } => along(LAYER) * along(ROW),
        }
    }
}
