//! Counts a region under long rays on a board too large to paint.
//!
//! The region is worked out as if the rays were everywhere, and as if they were nowhere. Both are plain sets, and the
//! answer follows from how many of their cells the rays do lie on.

mod overlap;

use std::borrow::Cow;

use rayon::prelude::*;

use super::paint::gather;
use crate::grid::board::Board;
use crate::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::grid::costs::PARALLEL_RAYS;
use crate::grid::geometry::{Area, COLUMN, negated, stride};
use crate::grid::query::scan::Scan;
use crate::grid::region::{Among, Node, NodeId, Painted, Region, RegionBounds};
use crate::grid::set::{Axis, Bands, Lines, Operator, Segment, Segments, append, merged, sort_by_pair};
use crate::grid::strategy::{Strategy, uses_crossings};
use overlap::cells_on;

/// The work doubles, and more, with each set of rays that a region tells apart.
const MOST_SETS: usize = 3;

/// The nodes whose rays are to be counted by their crossings. None, if a scan would do as well.
pub fn candidates(board: &Board, region: &Region, root: NodeId) -> Vec<(NodeId, Among)> {
    let bounded = RegionBounds::new(board, region, root);
    if !uses_crossings(bounded.bounds(), board.piece_count() as u64) {
        return Vec::new();
    }
    let windows = bounded.windows(bounded.bounds());
    let mut is_shifted = vec![false; windows.len()];
    let mut found = Vec::new();
    for id in region.ids(root).rev().filter(|id| !windows[id.index()].is_empty()) {
        let node = &region.nodes[id.index()];
        let shifts = is_shifted[id.index()] || matches!(node, Node::Shifted(..));
        node.children().for_each(|child| is_shifted[child.index()] |= shifts);
        if let Node::Painted(Painted::Reached(among)) = node
            && !shifts
            && found.len() < MOST_SETS
            && board
                .pieces
                .variants
                .iter()
                .any(|variant| variant.live > 0 && variant.long_axes.contains(&true) && among.holds(&variant.design))
        {
            found.push((id, among.clone()));
        }
    }
    found
}

pub fn count(
    board: &mut Board,
    region: &Region,
    root: NodeId,
    sets: &[(NodeId, Among)],
    budget: &Budget,
) -> Budgeted<u64> {
    Strategy::Crossings.runs();
    let window = RegionBounds::new(board, region, root).bounds();
    let cast = |(_, among): &(NodeId, Among)| {
        gather(board, &Painted::ReachedByRays(among.clone()), window, budget)?.fan.cast(budget)
    };
    let rays: Vec<Segments> = sets.iter().map(cast).collect::<Budgeted<_>>()?;
    let mut total = 0i128;
    // Bit i of `inside` says that a cell is on the rays of set i.
    for inside in 0..1usize << sets.len() {
        let (mut supposed, root) = supposing(region, root, sets, inside);
        let bounds = RegionBounds::new(board, &supposed, root).bounds().meet(window);
        let outside = supposed.not(root);
        let holes = Scan::new(board, &supposed, outside, bounds, budget)?.cells()?;
        let holes = holes.as_bands(budget)?;
        let cells = bounds.volume() - holes.count();
        // By inclusion and exclusion, the cells on exactly those sets follow from the cells that avoid a union.
        for allowed in (0..=inside).filter(|allowed| cells > 0 && allowed & !inside == 0) {
            let avoided: Vec<&Segments> =
                (0..sets.len()).filter(|set| allowed >> set & 1 == 0).map(|set| &rays[set]).collect();
            let avoiding = i128::from(cells - cells_under(&union(&avoided), bounds, &holes, board.area(), budget)?);
            total += if (inside ^ allowed).count_ones() % 2 == 0 { avoiding } else { -avoiding };
        }
    }
    Ok(total as u64)
}

/// The region, if the rays of the sets in `inside` were everywhere and the others nowhere.
fn supposing(region: &Region, root: NodeId, sets: &[(NodeId, Among)], inside: usize) -> (Region, NodeId) {
    let (mut supposed, mut ids) = (Region::default(), Vec::<NodeId>::new());
    for id in region.ids(root) {
        let node = region.nodes[id.index()].with_children(|child| ids[child.index()]);
        ids.push(match sets.iter().position(|(set, _)| *set == id) {
            Some(set) if inside >> set & 1 == 1 => supposed.all(),
            Some(set) => supposed.node(Node::Painted(Painted::ReachedByBodies(sets[set].1.clone()))),
            None => supposed.simplified(node),
        });
    }
    (supposed, ids[root.index()])
}

fn union<'a>(sets: &[&'a Segments]) -> Cow<'a, Segments> {
    if let [only] = sets {
        return Cow::Borrowed(only);
    }
    let along =
        |axis: usize| sets.iter().fold(Vec::new(), |all, set| merged(all.into_iter(), set[axis].iter().copied()));
    Cow::Owned(std::array::from_fn(along))
}

/// How many cells of `bounds` that are not `holes` lie on the segments.
fn cells_under(segments: &Segments, bounds: Area, holes: &Bands, board: Area, budget: &Budget) -> Budgeted<u64> {
    let count: usize = segments.iter().map(Vec::len).sum();
    let lines = Axis::ALL.map(|axis| Lines::new(axis, board));
    if count == 0 {
        return Ok(0);
    }
    // Scattered holes, such as the pieces' own cells, are quicker to count in and take off than to cut out of every line.
    if holes.count() <= 2 * holes.size() {
        budget.spend(100 * holes.count(), Task::Crossings)?;
        let mut within: Segments = std::array::from_fn(|axis| {
            let trim = |segment: &Segment| {
                let inside = if bounds == board { 0..u32::MAX } else { lines[axis].inside(segment.line, bounds) };
                Segment { start: segment.start.max(inside.start), end: segment.end.min(inside.end), ..*segment }
            };
            segments[axis].iter().map(trim).filter(|segment| segment.start < segment.end).collect()
        });
        let along_rows =
            |run: Area| Segment { line: lines[0].through(run.low), start: run.low[COLUMN], end: run.end[COLUMN] };
        within[0] = merged(std::mem::take(&mut within[0]).into_iter(), holes.runs().map(along_rows));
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
    let (mut turns, mut meter) = (Vec::<(u64, u32)>::new(), Meter::new(budget, Task::Crossings));
    for rim in cells.zip(Operator::Xor, &moved, budget)?.boxes() {
        meter.add(60)?;
        if rim.volume() <= 2 {
            turns.extend(rim.cells().map(|cell| (lines.through(cell), cell[lines.axis.coordinate()])));
            continue;
        }
        let mut sheets = lines.crossing(rim);
        let first = sheets.next().unwrap_or_default();
        let end = sheets.next_back().map_or(first.end, |last| last.end);
        let near = &segments[segments.partition_point(|segment| segment.line < first.start)
            ..segments.partition_point(|segment| segment.line < end)];
        meter.add(40 * near.len() as u64)?;
        for line in near.chunk_by(|a, b| a.line == b.line).map(|on_line| on_line[0].line) {
            turns.extend(lines.inside(line, rim).map(|position| (line, position)));
        }
        budget.hold(32 * turns.len() as u64, Task::Crossings)?;
    }
    sort_by_pair(&mut turns, |turn| *turn);
    let (mut turns, mut clipped) = (&turns[..], Vec::with_capacity(segments.len()));
    for on_line in segments.chunk_by(|a, b| a.line == b.line) {
        let line = on_line[0].line;
        turns = &turns[turns.iter().take_while(|turn| turn.0 < line).count()..];
        let own = &turns[..turns.iter().take_while(|turn| turn.0 == line).count()];
        let mut stretches = own.chunks(2).map(|pair| pair[0].1..pair.get(1).map_or(u32::MAX, |turn| turn.1)).peekable();
        for segment in on_line {
            while let Some(stretch) = stretches.peek().filter(|stretch| stretch.start < segment.end) {
                append(
                    &mut clipped,
                    Segment { line, start: stretch.start.max(segment.start), end: stretch.end.min(segment.end) },
                );
                if stretches.next_if(|stretch| stretch.end <= segment.end).is_none() {
                    break;
                }
            }
        }
    }
    Ok(clipped)
}
