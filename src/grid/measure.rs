//! Counts a region under long rays on a board too large to paint.
//!
//! The region is worked out as if the rays were everywhere, and as if they were nowhere. Both are plain sets, and the
//! answer follows from how many of their cells the rays do lie on.

use rayon::prelude::*;

use super::axis::{Axis, Lines};
use super::bands::{Bands, Operator};
use super::board::Board;
use super::budget::{Budget, Meter, Spent, Task};
use super::crossings::cells_on;
use super::geometry::{Area, negated, stride};
use super::rays::{Segment, Segments, append};
use super::region::{Among, Node, NodeId, Query, Region};
use super::scan::{Outlined, Scan};

/// The work doubles, and more, with each set of rays that a region tells apart.
const MOST_SETS: usize = 3;
const PARALLEL_SEGMENTS: usize = 20_000;

/// The nodes whose rays are to be measured. None, if a scan would do as well.
pub fn candidates(board: &Board, region: &Region, root: NodeId) -> Vec<(NodeId, Among)> {
    let outlined = Outlined::new(board, region, root);
    if outlined.bounds().words() <= 1024 + 32 * board.piece_count() as u64 {
        return Vec::new();
    }
    let windows = outlined.windows(outlined.bounds());
    let mut is_shifted = vec![false; windows.len()];
    let mut found = Vec::new();
    for id in region.ids(root).rev().filter(|id| !windows[id.index()].is_empty()) {
        let node = &region.nodes[id.index()];
        let shifts = is_shifted[id.index()] || matches!(node, Node::Shifted(..));
        node.children().for_each(|child| is_shifted[child.index()] |= shifts);
        if let Node::Painted(Query::Reached(among)) = node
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
) -> Spent<u64> {
    let window = Outlined::new(board, region, root).bounds();
    let cast = |(_, among): &(NodeId, Among)| board.rays(among, window, budget);
    let rays: Vec<Segments> = sets.iter().map(cast).collect::<Spent<_>>()?;
    let mut total = 0i128;
    // Bit i of `inside` says that a cell is on the rays of set i.
    for inside in 0..1usize << sets.len() {
        let (supposed, root) = supposing(region, root, sets, inside);
        let cells = Scan::new(board, &supposed, root, window, budget)?.cells()?;
        let cells = cells.as_bands(budget)?;
        if cells.is_empty() {
            continue;
        }
        // By inclusion and exclusion, the cells on exactly those sets follow from the cells that avoid a union.
        for allowed in (0..=inside).filter(|allowed| allowed & !inside == 0) {
            let avoided: Vec<&Segments> =
                (0..sets.len()).filter(|set| allowed >> set & 1 == 0).map(|set| &rays[set]).collect();
            let avoiding =
                cells.count() - cells_on(&clip(&avoided, &cells, board.area(), budget)?, board.area(), budget)?;
            total +=
                if (inside ^ allowed).count_ones() % 2 == 0 { i128::from(avoiding) } else { -i128::from(avoiding) };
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
            Some(set) => supposed.node(Node::Painted(Query::ReachedByBodies(sets[set].1.clone()))),
            None => supposed.simplified(node),
        });
    }
    (supposed, ids[root.index()])
}

/// The union of the sets' segments, as far as they lie in `cells`.
fn clip(sets: &[&Segments], cells: &Bands, board: Area, budget: &Budget) -> Spent<Segments> {
    let along = |axis: Axis| {
        let mut merged = Vec::new();
        let segments = match sets {
            [only] => &only[axis as usize],
            _ => {
                let mut all: Vec<Segment> = sets.iter().flat_map(|set| &set[axis as usize]).copied().collect();
                all.sort_by_key(|segment| (segment.line, segment.start));
                all.into_iter().for_each(|segment| append(&mut merged, segment));
                &merged
            }
        };
        if segments.is_empty() {
            Ok(Vec::new())
        } else {
            clip_along(segments, Lines::new(axis, board), cells, board, budget)
        }
    };
    let axes: Spent<Vec<_>> = if sets.iter().flat_map(|set| set.iter()).map(Vec::len).sum::<usize>() < PARALLEL_SEGMENTS
    {
        Axis::ALL.into_iter().map(along).collect()
    } else {
        Axis::ALL.into_par_iter().with_max_len(1).map(along).collect()
    };
    Ok(axes?.try_into().unwrap_or_default())
}

fn clip_along(segments: &[Segment], lines: Lines, cells: &Bands, board: Area, budget: &Budget) -> Spent<Vec<Segment>> {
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
    turns.sort_unstable_by_key(|&(line, position)| u128::from(line) << 32 | u128::from(position));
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
