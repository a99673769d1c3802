//! How many cells lie on a set of segments: their lengths, less the cells where they cross.

use rayon::prelude::*;

use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW};
use crate::engine::grid::set::{Axis, Lines, Segment, Segments, sort_by_pair};
use crate::engine::grid::thresholds::{PARALLEL_PAIRS, PARALLEL_ROWS};

/// A segment within its layer. `key` is its row if it runs east, and else its column at row 0.
#[derive(Clone, Copy)]
struct FlatSegment {
    key: i64,
    start: u32,
    end: u32,
}

fn with_keys(segments: &[FlatSegment], first: i64, last: i64) -> &[FlatSegment] {
    let segments = &segments[segments.partition_point(|flat| flat.key < first)..];
    &segments[..segments.partition_point(|flat| flat.key <= last)]
}

/// A Fenwick tree: a count for each rank, with quick sums of the counts below a rank.
struct Fenwick(Vec<i32>);

impl Fenwick {
    /// Builds the tree from the count of each rank. The first entry of `counts` is unused.
    fn of(mut counts: Vec<i32>) -> Self {
        for at in 1..counts.len() {
            let parent = at + (at & at.wrapping_neg());
            if parent < counts.len() {
                counts[parent] += counts[at];
            }
        }
        Self(counts)
    }

    fn add(&mut self, rank: usize, change: i32) {
        let mut at = rank + 1;
        while at < self.0.len() {
            self.0[at] += change;
            at += at & at.wrapping_neg();
        }
    }

    fn below(&self, rank: usize) -> i32 {
        std::iter::successors(Some(rank), |at| Some(at & at.wrapping_sub(1)))
            .take_while(|&at| at > 0)
            .map(|at| self.0[at])
            .sum()
    }
}

/// Counts the crossings of rows with columns by a sweep, since there can be too many to visit.
fn square_crossings(across: &[FlatSegment], down: &[FlatSegment]) -> u64 {
    let (Some(first), Some(last)) = (across.first(), across.last()) else {
        return 0;
    };
    let mut columns: Vec<u32> = Vec::new();
    let mut open: Vec<i32> = vec![0];
    // Each event is a row, and a column's rank with a low bit that is set if it starts there.
    let mut events: Vec<(u32, u32)> = Vec::new();
    for flat in down
        .iter()
        .filter(|flat| i64::from(flat.start) <= last.key && i64::from(flat.end) > first.key)
    {
        if columns.last() != Some(&(flat.key as u32)) {
            columns.push(flat.key as u32);
            open.push(0);
        }
        let rank = columns.len() as u32 - 1;
        if i64::from(flat.start) <= first.key {
            open[rank as usize + 1] = 1
        } else {
            events.push((flat.start, rank << 1 | 1))
        }
        if i64::from(flat.end) <= last.key {
            events.push((flat.end, rank << 1));
        }
    }
    sort_by_pair(&mut events, |&(row, _)| (row.into(), 0));
    let mut events = events.into_iter().peekable();
    let mut open = Fenwick::of(open);
    let mut crossings = 0;
    let mut latest = 0;
    for flat in across {
        while let Some((_, event)) = events.next_if(|(row, _)| i64::from(*row) <= flat.key) {
            open.add((event >> 1) as usize, if event & 1 == 1 { 1 } else { -1 });
        }
        let mut left_of = |column: u32| {
            let is_left = |rank: usize| columns[rank] < column;
            let is_rank = |&rank: &usize| {
                rank <= columns.len()
                    && (rank == 0 || is_left(rank - 1))
                    && (rank == columns.len() || !is_left(rank))
            };
            // Most segments reach an edge or start just after the last, which saves a search.
            let guess = [0, columns.len(), latest + 1, latest]
                .into_iter()
                .find(is_rank);
            latest = guess.unwrap_or_else(|| columns.partition_point(|&other| other < column));
            open.below(latest)
        };
        crossings += (-left_of(flat.start) + left_of(flat.end)) as u64;
    }
    crossings
}

/// One layer's segments.
struct LayerSegments {
    across: Vec<FlatSegment>,
    down: Vec<FlatSegment>,
    southeast: Vec<FlatSegment>,
    southwest: Vec<FlatSegment>,
}

impl LayerSegments {
    /// The rows, columns and opposite diagonals that a diagonal could cross. The diagonal's column
    /// moves by `slope` with each row.
    fn rivals(&self, diagonal: &FlatSegment, slope: i64) -> [&[FlatSegment]; 3] {
        let (top, bottom) = (i64::from(diagonal.start), i64::from(diagonal.end) - 1);
        let (a, b) = (diagonal.key + slope * top, diagonal.key + slope * bottom);
        let opposed = if slope > 0 {
            &[]
        } else {
            with_keys(
                &self.southeast,
                diagonal.key - 2 * bottom,
                diagonal.key - 2 * top,
            )
        };
        [
            with_keys(&self.across, top, bottom),
            with_keys(&self.down, a.min(b), a.max(b)),
            opposed,
        ]
    }

    /// How many cells of a diagonal lie on one of its rivals. Several may meet in one cell.
    fn shared_cells(&self, diagonal: &FlatSegment, slope: i64, rows: &mut Vec<i64>) -> u64 {
        let [across, down, opposed] = self.rivals(diagonal, slope);
        let holds = |flat: &FlatSegment, position: i64| {
            i64::from(flat.start) <= position && position < flat.end.into()
        };
        rows.clear();
        rows.extend(
            across
                .iter()
                .filter(|flat| holds(flat, diagonal.key + slope * flat.key))
                .map(|flat| flat.key),
        );
        rows.extend(down.iter().filter_map(|flat| {
            Some((flat.key - diagonal.key) * slope).filter(|&row| holds(flat, row))
        }));
        let twice_the_row = opposed.iter().map(|flat| (flat, diagonal.key - flat.key));
        rows.extend(
            twice_the_row
                .filter(|&(flat, twice)| twice % 2 == 0 && holds(flat, twice / 2))
                .map(|(_, twice)| twice / 2),
        );
        // Each direction's rows are already in order, and this sort merges such runs.
        rows.sort();
        rows.dedup();
        rows.len() as u64
    }

    fn overlap(&self, budget: &Budget) -> Budgeted<u64> {
        let diagonals: Vec<_> = self
            .southeast
            .iter()
            .map(|flat| (flat, 1))
            .chain(self.southwest.iter().map(|flat| (flat, -1)))
            .collect();
        let pairs: u64 = diagonals
            .iter()
            .flat_map(|&(flat, slope)| self.rivals(flat, slope))
            .map(|rivals| rivals.len() as u64)
            .sum();
        budget.spend(costs::SEGMENT_PAIR * pairs, Task::Crossings)?;
        budget.spend(
            costs::CROSSED_SEGMENT * (self.across.len() + self.down.len() + diagonals.len()) as u64,
            Task::Rays,
        )?;
        let shared = |rows: &mut Vec<i64>, &(flat, slope): &(&FlatSegment, i64)| {
            self.shared_cells(flat, slope, rows)
        };
        let mut rows = Vec::new();
        let on_diagonals: u64 = if pairs < PARALLEL_PAIRS {
            diagonals
                .iter()
                .map(|diagonal| shared(&mut rows, diagonal))
                .sum()
        } else {
            diagonals.par_iter().map_init(Vec::new, shared).sum()
        };
        let squarely = |across: &[FlatSegment]| square_crossings(across, &self.down);
        let squarely: u64 = match self.across.len() {
            ..PARALLEL_ROWS => squarely(&self.across),
            many => self.across.par_chunks(many.div_ceil(2)).map(squarely).sum(),
        };
        Ok(on_diagonals + squarely)
    }
}

/// How many of the cells are on a segment of one of these axes.
fn lying_on(segments: &[Vec<Segment>], lines: &[Lines], mut cells: Vec<Cell>) -> u64 {
    let before = cells.len();
    for (segments, lines) in segments
        .iter()
        .zip(lines)
        .filter(|(segments, _)| !segments.is_empty())
    {
        let place = |cell: &Cell| (lines.through(*cell), cell[lines.axis.coordinate()]);
        sort_by_pair(&mut cells, place);
        let mut segments = segments.iter().peekable();
        cells.retain(|cell| {
            let (line, position) = place(cell);
            while segments
                .next_if(|segment| (segment.line, segment.end) <= (line, position))
                .is_some()
            {}
            !segments
                .peek()
                .is_some_and(|segment| segment.line == line && segment.start <= position)
        });
    }
    (before - cells.len()) as u64
}

/// The number of cells that lie on at least one of the segments.
pub fn cells_on(segments: &Segments, board: Area, budget: &Budget) -> Budgeted<u64> {
    let lines = Axis::ALL.map(|axis| Lines::new(axis, board));
    let layer_of = |axis: usize, segment: &Segment| lines[axis].anchor(segment.line)[LAYER] as u32;
    let mut rest: [&[Segment]; 4] = std::array::from_fn(|axis| &segments[axis][..]);
    let mut layers = Vec::new();
    let mut overlap = 0;
    while let Some(layer) = (0..4)
        .filter_map(|axis| Some(layer_of(axis, rest[axis].first()?)))
        .min()
    {
        let [across, down, southeast, southwest] = std::array::from_fn(|axis| {
            let own;
            (own, rest[axis]) = rest[axis]
                .split_at(rest[axis].partition_point(|segment| layer_of(axis, segment) == layer));
            let key = |segment: &Segment| {
                lines[axis].anchor(segment.line)[if axis == 0 { ROW } else { COLUMN }]
            };
            own.iter()
                .map(|segment| FlatSegment {
                    key: key(segment),
                    start: segment.start,
                    end: segment.end,
                })
                .collect()
        });
        overlap += LayerSegments {
            across,
            down,
            southeast,
            southwest,
        }
        .overlap(budget)?;
        layers.push(layer);
    }
    let mut passing = Vec::new();
    for upright in &segments[Axis::Up as usize] {
        let passed = &layers[layers.partition_point(|&layer| layer < upright.start)
            ..layers.partition_point(|&layer| layer < upright.end)];
        budget.spend(
            costs::UPRIGHT + costs::UPRIGHT_LAYER * passed.len() as u64,
            Task::Rays,
        )?;
        let cells = passed
            .iter()
            .map(|&layer| lines[Axis::Up as usize].cell(upright.line, layer));
        passing.extend(cells);
        budget.hold(2 * size_of_val(&passing[..]) as u64, Task::Rays)?;
    }
    overlap += lying_on(&segments[..4], &lines, passing);
    Ok(segments.iter().flatten().map(Segment::length).sum::<u64>() - overlap)
}
