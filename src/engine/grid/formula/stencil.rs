//! A shape taken apart into boxes and lines of offsets, which can slide over a whole array.

use std::array::from_fn;

use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::geometry::{Area, COLUMN, Extent, LAYER, ROW, Step, negated, point};
use crate::engine::grid::shape::{Figure, Shape};
use crate::engine::grid::strategy;

pub type Offset = [i64; 3];

/// The steps along which a shape's lone cells are joined into lines.
const LINE_STEPS: [Step; 4] = [[0, 1, 0], [1, 0, 0], [0, 1, 1], [0, 1, -1]];
/// The work of sorting one box of a shape, in all the sorts together.
const BOX_WORK: u64 = 200;
/// The passes over an array that cost as much as sliding one line over it.
pub const PASSES_PER_SLIDE: u64 = 24;

/// A box of offsets.
#[derive(Clone, Copy, Debug)]
pub struct Brick {
    pub corner: Offset,
    pub size: [u32; 3],
}

/// `length` offsets, each one step further than the one before.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub start: Offset,
    pub step: Step,
    pub length: u32,
}

/// The parts of a stencil do not overlap.
#[derive(Debug)]
pub enum Stencil {
    /// Boxes by rising width, to be added up a row at a time. That suits small or round shapes.
    Rows(Vec<Brick>),
    /// Parts that each slide over the array in a time that does not depend on their size.
    Slides(Vec<Brick>, Vec<Line>),
    /// The shape differs from cell to cell, so it is cast afresh from each.
    Irregular,
}

/// Returns true if a shape holds the same offsets wherever it is cast from, but for the board's
/// edge. A box of the board does not, nor does a shifted ray, which reaches nothing from off the
/// board.
fn is_regular(shape: &Shape) -> bool {
    shape.follows_piece() && shape.origins().iter().all(|origin| origin.low == [0; 3])
}

impl Stencil {
    /// The offsets of a shape that lead from a cell of `targets` to one of `sources`.
    pub fn new(shape: &Shape, targets: Area, sources: Area, budget: &Budget) -> Budgeted<Self> {
        if !is_regular(shape) {
            return Ok(Self::Irregular);
        }
        let Some(mut bricks) = bricks_of(shape, targets, sources, budget)? else {
            return Ok(Self::Irregular);
        };
        budget.spend(BOX_WORK * bricks.len() as u64, Task::Fields)?;
        bricks.sort_unstable_by_key(|brick| brick.size[COLUMN]);
        let slides = Self::slides(&bricks);
        let rows = Self::Rows(bricks);
        Ok(if strategy::uses_slides(slides.passes(), rows.passes()) {
            slides
        } else {
            rows
        })
    }

    fn slides(bricks: &[Brick]) -> Self {
        let (lone, bricks): (Vec<Brick>, Vec<Brick>) =
            bricks.iter().partition(|brick| brick.size == [1; 3]);
        let mut lone: Vec<Offset> = lone.iter().map(|brick| brick.corner).collect();
        let mut lines = Vec::new();
        for step in LINE_STEPS {
            lone = join_into_lines(lone, step, &mut lines);
        }
        lines.extend(lone.into_iter().map(|start| Line {
            start,
            step: [0, 0, 1],
            length: 1,
        }));
        Self::Slides(bricks, lines)
    }

    /// About how many vectorised passes over an array it takes. An irregular one is charged later.
    pub fn passes(&self) -> u64 {
        match self {
            Self::Rows(bricks) => {
                let widest = bricks.last().map_or(0, |brick| brick.size[COLUMN]);
                let rows = |brick: &Brick| Area::sized(brick.size).rows();
                u64::from(widest) + bricks.iter().map(rows).sum::<u64>()
            }
            Self::Slides(bricks, lines) => {
                let long_axes = |brick: &Brick| brick.size.iter().filter(|size| **size > 1).count();
                let slides = lines.len() + bricks.iter().map(long_axes).sum::<usize>();
                PASSES_PER_SLIDE * slides as u64
            }
            Self::Irregular => 0,
        }
    }
}

/// Casts a shape on an empty board of its own. `None` if that board would be too long.
fn bricks_of(
    shape: &Shape,
    targets: Area,
    sources: Area,
    budget: &Budget,
) -> Budgeted<Option<Vec<Brick>>> {
    let between = Extent {
        low: from_fn(|axis| point(sources.low)[axis] - point(targets.end)[axis] + 1),
        end: from_fn(|axis| point(sources.end)[axis] - point(targets.low)[axis]),
    };
    let offsets = shape.extent([0; 3]).meet(between);
    if sources.is_empty() || offsets.is_empty() {
        return Ok(Some(Vec::new()));
    }
    // A ray must be cast from a cell of the board.
    let frame = if shape.any(&mut Figure::can_be_stopped) {
        offsets.hull(Extent::around([0; 3], [0; 3]))
    } else {
        offsets
    };
    let to_frame = negated(frame.low);
    let board = frame.moved(to_frame).within(Area::sized([u32::MAX; 3]));
    if board.extent() != frame.moved(to_frame) {
        return Ok(None);
    }
    let caster = Caster {
        blockers: &Blockers::new(board),
        budget,
    };
    let window = offsets.moved(to_frame).within(board);
    let cells = caster.reach(&shape.clone().shifted(to_frame), [0; 3], window)?;
    let brick = |area: Area| Brick {
        corner: from_fn(|axis| i64::from(area.low[axis]) + frame.low[axis] as i64),
        size: from_fn(|axis| area.length(axis)),
    };
    Ok(Some(cells.boxes().map(brick).collect()))
}

/// Moves the offsets that follow each other along `step` to `lines`, and returns the others.
fn join_into_lines(mut offsets: Vec<Offset>, step: Step, lines: &mut Vec<Line>) -> Vec<Offset> {
    let leading = if step[LAYER] == 0 { ROW } else { LAYER };
    let moved = |offset: Offset, steps: i64| -> Offset {
        from_fn(|axis| offset[axis] + steps * i64::from(step[axis]))
    };
    offsets.sort_unstable_by_key(|&offset| (moved(offset, -offset[leading]), offset[leading]));
    let mut others = Vec::new();
    for run in offsets.chunk_by(|&a, &b| moved(a, 1) == b) {
        match *run {
            [alone] => others.push(alone),
            _ => lines.push(Line {
                start: run[0],
                step,
                length: run.len() as u32,
            }),
        }
    }
    others
}
