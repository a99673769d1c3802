//! Counts a region under long rays on a board too large to paint.
//!
//! The region is worked out once as if the rays were everywhere, and once as if they were nowhere.
//! Both results are plain sets. The count follows from how many of their cells lie on rays.

mod overlap;

use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::paint::gather;
use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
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

/// The rays of one painted node, with the shift along one path from that node to the root.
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
        let area = board.area();
        let source = window.extent().moved(negated(self.shift)).within(area);
        if source.is_empty() {
            return Ok(Segments::default());
        }
        let mut segments = gather(board, &self.painted(ShapePart::Rays), source, budget)?
            .fan
            .cast(budget)?;
        if self.shift == [0; 3] {
            return Ok(segments);
        }
        for (axis, segments) in Axis::ALL.into_iter().zip(&mut segments) {
            let lines = Lines::new(axis, area);
            for segment in segments {
                let first = plus(point(lines.cell(segment.line, segment.start)), self.shift)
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

/// The sets of rays to count by their crossings. The list is empty if a scan would do as well.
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
    let mut sets = Vec::new();
    let shifts = if may_use_crossings(job.bounds) {
        bounded.shifts()
    } else {
        None
    };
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
        budget.spend(
            costs::VARIANT_TEST * board.pieces.variants.len() as u64,
            Task::Pieces,
        )?;
        let mut rays = [0u64; 5];
        for variant in board
            .pieces
            .variants
            .iter()
            .filter(|variant| among.holds(&variant.design))
        {
            for (count, &is_long) in rays.iter_mut().zip(&variant.long_axes) {
                *count += u64::from(is_long) * u64::from(variant.live);
            }
        }
        if rays != [0; 5] && sets.len() + shifts.len() <= MAX_SETS {
            job.rays += rays.iter().sum::<u64>();
            job.diagonals += rays[Axis::Southeast as usize] + rays[Axis::Southwest as usize];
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
    let window = bounded.bounds();
    let shifts = bounded.shifts().unwrap_or_default();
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
        // The cells on exactly the sets of `inside`, by inclusion and exclusion.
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
    let mut supposed = Region::default();
    let mut ids = FxHashMap::default();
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
    // Scattered holes, such as the pieces' own cells, are added as segments and then subtracted.
    // That is quicker than cutting them out of every line.
    if holes.count() <= 2 * holes.size() {
        budget.spend(costs::HOLE * holes.count(), Task::Sets)?;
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
    // A line enters or leaves the set where the set differs from itself moved by one step. That
    // rim is thin.
    let step = stride(lines.axis.step(), 1);
    let mut moved = cells.clip(board.extent().moved(negated(step)).within(board), budget)?;
    moved.translate(step);
    // The line and position of each place where a line enters or leaves the set.
    let mut borders = Vec::<(u64, u32)>::new();
    let mut meter = Meter::new(budget, Task::Sets);
    for rim in cells.zip(Operator::Xor, &moved, budget)?.boxes() {
        meter.add(costs::RIM_BOX)?;
        if rim.volume() <= 2 {
            borders.extend(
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
        meter.add(costs::RIM_SEGMENT * near.len() as u64)?;
        for line in near
            .chunk_by(|a, b| a.line == b.line)
            .map(|on_line| on_line[0].line)
        {
            borders.extend(lines.inside(line, rim).map(|position| (line, position)));
        }
        budget.hold(32 * borders.len() as u64, Task::Sets)?;
    }
    sort_by_pair(&mut borders, |border| *border);
    let mut borders = &borders[..];
    let mut clipped = Vec::with_capacity(segments.len());
    for on_line in segments.chunk_by(|a, b| a.line == b.line) {
        let line = on_line[0].line;
        borders = &borders[borders.iter().take_while(|border| border.0 < line).count()..];
        let own = &borders[..borders.iter().take_while(|border| border.0 == line).count()];
        let mut stretches = own
            .chunks(2)
            .map(|pair| pair[0].1..pair.get(1).map_or(u32::MAX, |border| border.1))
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
