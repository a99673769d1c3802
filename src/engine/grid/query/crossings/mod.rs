//! Counts a region under long rays on a board too large to paint.
//!
//! The region is worked out as if the rays were everywhere, and as if they were nowhere. Both are plain sets, and the
//! answer follows from how many of their cells the rays do lie on.

mod overlap;

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::paint::gather;
use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::geometry::{Area, COLUMN, Point, negated, plus, point, stride};
use crate::engine::grid::query::scan::Scan;
use crate::engine::grid::region::{Among, Node, NodeId, Painted, Region, ShapePart};
use crate::engine::grid::set::{
    Axis, Bands, Lines, Operator, Segment, Segments, Store, append, merged, sort_by_pair,
};
use crate::engine::grid::strategy::{RayJob, Strategy, may_use_crossings, uses_crossings};
use crate::engine::grid::thresholds::PARALLEL_RAYS;
use overlap::cells_on;

/// The work trebles with each set of rays that a region tells apart.
const MAX_SETS: usize = 5;

/// The rays of one painted node, as they are moved on one way to the root.
pub struct RaySet {
    node: NodeId,
    shift: Point,
    among: Among,
    with_footprints: bool,
}

impl RaySet {
    fn painted(&self, part: ShapePart) -> Painted {
        Painted::Reached {
            among: self.among.clone(),
            with_footprints: self.with_footprints,
            part,
        }
    }

    fn cast(&self, board: &mut Board, window: Area, budget: &Budget) -> Budgeted<Segments> {
        let (area, shift) = (board.area(), self.shift);
        let source = window.extent().moved(negated(shift)).within(area);
        if source.is_empty() {
            return Ok(Segments::default());
        }
        let mut segments = gather(board, &self.painted(ShapePart::Rays), source, budget)?
            .fan
            .cast(budget)?;
        for (axis, segments) in Axis::ALL
            .into_iter()
            .zip(&mut segments)
            .filter(|_| shift != [0; 3])
        {
            let lines = Lines::new(axis, area);
            for segment in segments {
                let first = plus(point(lines.cell(segment.line, segment.start)), shift)
                    .map(|part| part as u32);
                let start = first[axis.coordinate()];
                *segment = Segment {
                    line: lines.through(first),
                    start,
                    end: start + segment.length() as u32,
                };
            }
        }
        Ok(segments)
    }
}

/// The rays that are to be counted by their crossings. None, if a scan would do as well.
pub fn ray_sets(
    board: &Board,
    region: &Region,
    root: NodeId,
    budget: &Budget,
) -> Budgeted<Vec<RaySet>> {
    let bounded = board.bounded(region, root);
    let mut job = RayJob {
        bounds: bounded.bounds(),
        pieces: board.piece_count() as u64,
        ..RayJob::default()
    };
    let (mut sets, shifts) = (
        Vec::new(),
        may_use_crossings(job.bounds)
            .then(|| bounded.shifts())
            .flatten(),
    );
    for (node, shifts) in region
        .ids(root)
        .zip(shifts.unwrap_or_default())
        .filter(|(_, shifts)| !shifts.is_empty())
    {
        if let Node::Stored(marks) = region.nodes[node.index()] {
            job.stored_boxes += board.stored(marks).map_or(0, Store::boxes);
        }
        let Node::Painted(Painted::Reached {
            among,
            with_footprints,
            ..
        }) = &region.nodes[node.index()]
        else {
            continue;
        };
        budget.spend(10 * board.pieces.variants.len() as u64, Task::Pieces)?;
        let mut rays = [0u64; 5];
        for variant in board
            .pieces
            .variants
            .iter()
            .filter(|variant| among.holds(&variant.design))
        {
            (0..5).for_each(|axis| {
                rays[axis] += u64::from(variant.long_axes[axis]) * u64::from(variant.live)
            });
        }
        if rays != [0; 5] && sets.len() + shifts.len() <= MAX_SETS {
            let diagonals = rays[Axis::Southeast as usize] + rays[Axis::Southwest as usize];
            (job.rays, job.diagonals) = (
                job.rays + rays.iter().sum::<u64>(),
                job.diagonals + diagonals,
            );
            let set = |shift| RaySet {
                node,
                shift,
                among: among.clone(),
                with_footprints: *with_footprints,
            };
            sets.extend(shifts.into_iter().map(set));
        }
    }
    Ok(if uses_crossings(&job, sets.len() as u32) {
        sets
    } else {
        Vec::new()
    })
}

pub fn count(
    board: &mut Board,
    region: &Region,
    root: NodeId,
    sets: &[RaySet],
    budget: &Budget,
) -> Budgeted<u64> {
    Strategy::Crossings.runs();
    let bounded = board.bounded(region, root);
    let (window, shifts) = (bounded.bounds(), bounded.shifts().unwrap_or_default());
    let rays: Vec<Segments> = sets
        .iter()
        .map(|set| set.cast(board, window, budget))
        .collect::<Budgeted<_>>()?;
    let mut total = 0i128;
    // Bit i of `inside` says that a cell is on the rays of set i.
    for inside in 0..1usize << sets.len() {
        let (mut supposed, root) = supposing(region, &shifts, root, sets, inside);
        let bounds = board.bounded(&supposed, root).bounds().meet(window);
        let outside = supposed.not(root);
        let holes = Scan::new(board, &supposed, outside, bounds, budget)?.cells()?;
        let holes = holes.as_bands(budget)?;
        let cells = bounds.volume() - holes.count();
        // By inclusion and exclusion, the cells on exactly those sets follow from the cells that avoid a union.
        for allowed in (0..=inside).filter(|allowed| cells > 0 && allowed & !inside == 0) {
            let avoided: Vec<&Segments> = (0..sets.len())
                .filter(|set| allowed >> set & 1 == 0)
                .map(|set| &rays[set])
                .collect();
            let avoiding = i128::from(
                cells - cells_under(&union(&avoided), bounds, &holes, board.area(), budget)?,
            );
            total += if (inside ^ allowed).count_ones() % 2 == 0 {
                avoiding
            } else {
                -avoiding
            };
        }
    }
    Ok(total as u64)
}

/// The region, if the rays of the sets in `inside` were everywhere and the others nowhere.
fn supposing(
    region: &Region,
    shifts: &[Vec<Point>],
    root: NodeId,
    sets: &[RaySet],
    inside: usize,
) -> (Region, NodeId) {
    let (mut supposed, mut ids) = (Region::default(), FxHashMap::default());
    for (id, &shift) in region
        .ids(root)
        .flat_map(|id| shifts[id.index()].iter().map(move |shift| (id, shift)))
    {
        let node = &region.nodes[id.index()];
        let new = match sets
            .iter()
            .position(|set| (set.node, set.shift) == (id, shift))
        {
            Some(set) if inside >> set & 1 == 1 => supposed.all(),
            Some(set) => supposed.node(Node::Painted(sets[set].painted(ShapePart::AllButRays))),
            None => supposed
                .simplified(node.with_children(|child| ids[&(child, plus(shift, node.shift()))])),
        };
        ids.insert((id, shift), new);
    }
    (supposed, ids[&(root, [0; 3])])
}

fn union<'a>(sets: &[&'a Segments]) -> Cow<'a, Segments> {
    if let [only] = sets {
        return Cow::Borrowed(only);
    }
    let along = |axis: usize| {
        sets.iter().fold(Vec::new(), |all, set| {
            merged(all.into_iter(), set[axis].iter().copied())
        })
    };
    Cow::Owned(std::array::from_fn(along))
}

/// How many cells of `bounds` that are not `holes` lie on the segments.
fn cells_under(
    segments: &Segments,
    bounds: Area,
    holes: &Bands,
    board: Area,
    budget: &Budget,
) -> Budgeted<u64> {
    let count: usize = segments.iter().map(Vec::len).sum();
    let lines = Axis::ALL.map(|axis| Lines::new(axis, board));
    if count == 0 {
        return Ok(0);
    }
    // With nothing to trim or to take off, the segments need no copy.
    if holes.count() == 0 && bounds == board {
        return cells_on(segments, board, budget);
    }
    // Scattered holes, such as the pieces' own cells, are quicker to count in and take off than to cut out of every line.
    if holes.count() <= 2 * holes.size() {
        budget.spend(100 * holes.count(), Task::Sets)?;
        let mut within: Segments = std::array::from_fn(|axis| {
            let trim = |segment: &Segment| {
                let inside = if bounds == board {
                    0..u32::MAX
                } else {
                    lines[axis].inside(segment.line, bounds)
                };
                Segment {
                    start: segment.start.max(inside.start),
                    end: segment.end.min(inside.end),
                    ..*segment
                }
            };
            segments[axis]
                .iter()
                .map(trim)
                .filter(|segment| segment.start < segment.end)
                .collect()
        });
        let along_rows = |run: Area| Segment {
            line: lines[0].through(run.low),
            start: run.low[COLUMN],
            end: run.end[COLUMN],
        };
        within[0] = merged(
            std::mem::take(&mut within[0]).into_iter(),
            holes.runs().map(along_rows),
        );
        return Ok(cells_on(&within, board, budget)? - holes.count());
    }
    let cells = Bands::of(bounds).zip(Operator::Except, holes, budget)?;
    let along = |axis: usize| match &segments[axis][..] {
        [] => Ok(Vec::new()),
        segments => clip_along(segments, lines[axis], &cells, board, budget),
    };
    let axes: Budgeted<Vec<_>> = if count < PARALLEL_RAYS {
        (0..5).map(along).collect()
    } else {
        (0..5).into_par_iter().with_max_len(1).map(along).collect()
    };
    cells_on(&axes?.try_into().unwrap_or_default(), board, budget)
}

/// The parts of the segments that lie in `cells`.
fn clip_along(
    segments: &[Segment],
    lines: Lines,
    cells: &Bands,
    board: Area,
    budget: &Budget,
) -> Budgeted<Vec<Segment>> {
    // A line enters or leaves the set where the set differs from itself moved one step: on its rim, which is thin.
    let step = stride(lines.axis.step(), 1);
    let mut moved = cells.clip(board.extent().moved(negated(step)).within(board), budget)?;
    moved.translate(step);
    let (mut turns, mut meter) = (Vec::<(u64, u32)>::new(), Meter::new(budget, Task::Sets));
    for rim in cells.zip(Operator::Xor, &moved, budget)?.boxes() {
        meter.add(60)?;
        if rim.volume() <= 2 {
            turns.extend(
                rim.cells()
                    .map(|cell| (lines.through(cell), cell[lines.axis.coordinate()])),
            );
            continue;
        }
        let mut sheets = lines.crossing(rim);
        let first = sheets.next().unwrap_or_default();
        let end = sheets.next_back().map_or(first.end, |last| last.end);
        let near = &segments[segments.partition_point(|segment| segment.line < first.start)
            ..segments.partition_point(|segment| segment.line < end)];
        meter.add(40 * near.len() as u64)?;
        for line in near
            .chunk_by(|a, b| a.line == b.line)
            .map(|on_line| on_line[0].line)
        {
            turns.extend(lines.inside(line, rim).map(|position| (line, position)));
        }
        budget.hold(32 * turns.len() as u64, Task::Sets)?;
    }
    sort_by_pair(&mut turns, |turn| *turn);
    let (mut turns, mut clipped) = (&turns[..], Vec::with_capacity(segments.len()));
    for on_line in segments.chunk_by(|a, b| a.line == b.line) {
        let line = on_line[0].line;
        turns = &turns[turns.iter().take_while(|turn| turn.0 < line).count()..];
        let own = &turns[..turns.iter().take_while(|turn| turn.0 == line).count()];
        let mut stretches = own
            .chunks(2)
            .map(|pair| pair[0].1..pair.get(1).map_or(u32::MAX, |turn| turn.1))
            .peekable();
        for segment in on_line {
            while let Some(stretch) = stretches
                .peek()
                .filter(|stretch| stretch.start < segment.end)
            {
                append(
                    &mut clipped,
                    Segment {
                        line,
                        start: stretch.start.max(segment.start),
                        end: stretch.end.min(segment.end),
                    },
                );
                if stretches
                    .next_if(|stretch| stretch.end <= segment.end)
                    .is_none()
                {
                    break;
                }
            }
        }
    }
    Ok(clipped)
}
