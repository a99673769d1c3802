//! The steps that a walk may take, sorted by how each is best followed.

use std::array::from_fn;

use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, Extent, FACES, Point, ROW, point};
use crate::engine::grid::set::{Contact, Operator};
use crate::engine::grid::shape::{Figure, Ray, Shape};

/// A shape with more cells than this is cast from each cell, a run at a time, and not tried offset
/// by offset.
const MAX_OFFSETS: u64 = 64;
/// A shape that spans more rows than this is not worked out ahead to see how many cells it has.
const MAX_LISTED_ROWS: u64 = 4096;

pub type Offset = [i64; 3];

/// One step leads to any cell that one of these reaches.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    /// Sorted. None is zero, or longer than the board.
    pub offsets: Vec<Offset>,
    /// The rays that start on the walker's own cell.
    pub rays: Vec<Ray>,
    /// The shapes that are neither offsets nor such rays.
    pub shapes: Vec<Shape>,
}

impl Moves {
    /// With no shape, a step goes through a face.
    pub fn new(shape: Option<&Shape>, board: Area, budget: &Budget) -> Budgeted<Self> {
        let mut moves = Self::default();
        if shape.is_none() {
            moves.offsets.extend(FACES.map(|face| face.map(i64::from)));
        }
        for part in shape.map(Shape::alternatives).unwrap_or_default() {
            if let Shape::Figure([0, 0, 0], Figure::Ray(ray)) = part {
                match ray.length {
                    0 => {}
                    1 => moves.offsets.push(ray.step.map(i64::from)),
                    _ => moves.rays.push(*ray),
                }
            } else if let Some(offsets) = listed(part, board, budget)? {
                moves.offsets.extend(offsets);
            } else {
                moves.shapes.push(part.clone());
            }
        }
        moves.offsets = useful(moves.offsets, board);
        Ok(moves)
    }

    /// Moves that join the same cells into parts. A ray links what its first step does, again and
    /// again.
    pub fn with_short_rays(mut self, board: Area) -> Self {
        self.offsets
            .extend(self.rays.drain(..).map(|ray| ray.step.map(i64::from)));
        Self {
            offsets: useful(self.offsets, board),
            ..self
        }
    }

    /// Which cells touch, if a step leads to exactly those. Such a walk can be followed a box at a
    /// time.
    pub fn contact(&self, board: Area) -> Option<Contact> {
        let around = || {
            Area::sized([3; 3])
                .cells()
                .map(|cell| cell.map(|part| i64::from(part) - 1))
        };
        let is_face = |offset: &Offset| offset.iter().map(|part| part.abs()).sum::<i64>() == 1;
        if !self.rays.is_empty() || !self.shapes.is_empty() {
            None
        } else if self.offsets == useful(around().filter(is_face).collect(), board) {
            Some(Contact::Faces)
        } else {
            (self.offsets == useful(around().collect(), board)).then_some(Contact::Corners)
        }
    }

    /// Returns true if a cell that may not be entered can stop one of the shapes.
    pub fn has_stoppable_shape(&self) -> bool {
        let is_stoppable = |shape: &Shape| shape.any(&mut |figure| figure.can_be_stopped());
        self.shapes.iter().any(is_stoppable)
    }

    pub fn has_only_offsets(&self) -> bool {
        self.rays.is_empty() && self.shapes.is_empty()
    }

    /// How far an offset, or one step of a ray, goes along each axis.
    pub fn stride(&self) -> Cell {
        let steps = || {
            self.offsets
                .iter()
                .copied()
                .chain(self.rays.iter().map(|ray| ray.step.map(i64::from)))
        };
        from_fn(|axis| {
            steps()
                .map(|offset| offset[axis].unsigned_abs() as u32)
                .max()
                .unwrap_or(0)
        })
    }

    /// Returns true if a move by sight can go further than `surroundings` allows for. The search
    /// must then notice a line of sight that leaves the surroundings.
    pub fn sees_far_from(&self, window: Area) -> bool {
        self.shapes
            .iter()
            .any(|shape| sees_beyond(shape, horizon(window)))
    }

    /// A box round the cells that decide where a step from `window` leads. A ray is followed to its
    /// first cell outside the window, and sight to the window's horizon.
    pub fn surroundings(&self, window: Area, board: Area) -> Area {
        let mut reach = Extent::around([0; 3], point(self.stride()));
        for shape in &self.shapes {
            if is_anchored(shape) {
                return board;
            }
            let extent = if sees_beyond(shape, horizon(window)) {
                horizon(window)
            } else {
                shape.extent([0; 3])
            };
            reach = shape
                .origins()
                .into_iter()
                .fold(reach.hull(extent), Extent::hull);
        }
        if self.sees_far_from(window) {
            // This leaves room for the stepper's fence, where it is in no other move's way.
            reach = reach
                .hull(reach.moved([0, -1, -1]))
                .hull(reach.moved([0, 1, 1]));
        }
        reach
            .moved(point(window.low))
            .hull(reach.moved(point(window.end.map(|end| end - 1))))
            .within(board)
    }
}

/// The offsets to which sight is followed from a cell of `window`. They grow with the window.
fn horizon(window: Area) -> Extent {
    let radius = i128::from(window.length(ROW).max(window.length(COLUMN)));
    Extent::around([0; 3], [0, radius, radius])
}

/// Returns true if the shape goes beyond `horizon`, but only to cells that the walker sees.
fn sees_beyond(shape: &Shape, horizon: Extent) -> bool {
    let extent = shape.extent([0; 3]);
    let own_cell = Extent::around([0; 3], [0; 3]);
    extent.meet(horizon) != extent
        && is_in_sight(shape)
        && shape.origins().iter().all(|&origin| origin == own_cell)
        && !shape.any(&mut |figure| matches!(figure, Figure::Spread { .. }))
}

/// Returns true if every cell of the shape is a cell of one of its `sight` figures.
fn is_in_sight(shape: &Shape) -> bool {
    match shape {
        Shape::Figure(_, figure) => *figure == Figure::Sight,
        Shape::Swept(..) => false,
        Shape::Chain(first, rest) => rest.iter().fold(
            is_in_sight(first),
            |so_far, (operator, next)| match operator {
                Operator::And => so_far || is_in_sight(next),
                Operator::Except => so_far,
                Operator::Or | Operator::Xor => so_far && is_in_sight(next),
            },
        ),
    }
}

fn useful(mut offsets: Vec<Offset>, board: Area) -> Vec<Offset> {
    offsets.retain(|offset| {
        *offset != [0; 3] && (0..3).all(|axis| offset[axis].unsigned_abs() < board.end[axis].into())
    });
    offsets.sort_unstable();
    offsets.dedup();
    offsets
}

/// Returns true if a part of the shape is a box of the board, which stays where it is as the walker
/// moves.
fn is_anchored(shape: &Shape) -> bool {
    shape.any(&mut |figure| matches!(figure, Figure::Box(area) if !area.is_empty()))
}

/// The cells of a shape that is small, and the same from every cell.
fn listed(shape: &Shape, board: Area, budget: &Budget) -> Budgeted<Option<Vec<Offset>>> {
    const CENTRE: Cell = [1 << 30; 3];
    if is_anchored(shape) || shape.any(&mut |figure| figure.can_be_stopped()) {
        return Ok(None);
    }
    let furthest: Point = point(board.end.map(|side| side - 1));
    let extent = shape
        .extent([0; 3])
        .meet(Extent::around([0; 3], furthest))
        .moved(point(CENTRE));
    let open_space = Area::sized(CENTRE.map(|half| 2 * half));
    let window = extent.within(open_space);
    if !extent.is_empty() && (window.extent() != extent || window.rows() > MAX_LISTED_ROWS) {
        return Ok(None);
    }
    let cells = Caster {
        blockers: &Blockers::new(open_space),
        budget,
    }
    .reach(shape, CENTRE, window)?;
    let is_small =
        cells.boxes().all(|area| area.volume() <= MAX_OFFSETS) && cells.count() <= MAX_OFFSETS;
    let offset = |cell: Cell| from_fn(|axis| i64::from(cell[axis]) - i64::from(CENTRE[axis]));
    Ok(is_small.then(|| cells.boxes().flat_map(Area::cells).map(offset).collect()))
}
