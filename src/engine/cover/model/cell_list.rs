//! Numbers a set of cells in reading order, so that its cells in a box form a few runs of numbers.

use std::ops::Range;

use crate::engine::cover::costs;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Cell};
use crate::engine::solve::Lists;

/// Consecutive numbers of cells, sites or demands.
pub type Run = Range<u32>;

pub fn indices(run: &Run) -> Range<usize> {
    run.start as usize..run.end as usize
}

/// The sum of the lengths of some runs.
pub fn run_total(runs: &[Run]) -> u64 {
    runs.iter().map(|run| run.len() as u64).sum()
}

/// Sorts runs, and joins those that touch.
pub fn merge(runs: &mut Vec<Run>) {
    // The stable sort is quick on a list whose parts are in order already.
    runs.sort_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
}

/// Cells that lie side by side in a row.
#[derive(Clone, Copy)]
struct RowSpan {
    /// The layer in the high half, and the row in the low half.
    line: u64,
    start: u32,
    end: u32,
    first_number: u32,
}

fn line(cell: Cell) -> u64 {
    u64::from(cell[LAYER]) << 32 | u64::from(cell[ROW])
}

#[derive(Default)]
pub struct CellList {
    pub cells: Vec<Cell>,
    pub bounds: Area,
    spans: Vec<RowSpan>,
}

impl CellList {
    /// `cells` are in reading order, and none comes twice.
    pub fn new(cells: Vec<Cell>) -> Self {
        let mut spans = Vec::new();
        let mut bounds = Area::EMPTY;
        let mut first_number = 0;
        for run in cells.chunk_by(|a, b| line(*a) == line(*b) && a[COLUMN] + 1 == b[COLUMN]) {
            let start = run[0][COLUMN];
            let length = run.len() as u32;
            spans.push(RowSpan {
                line: line(run[0]),
                start,
                end: start + length,
                first_number,
            });
            bounds = bounds.hull(Area::between(run[0], run[run.len() - 1]));
            first_number += length;
        }
        Self {
            cells,
            bounds,
            spans,
        }
    }

    /// The cells of some boxes, and for each cell the boxes that hold it.
    pub fn of_areas(areas: impl Iterator<Item = Area>) -> (Self, Lists) {
        let mut pairs: Vec<(Cell, u32)> = (0..)
            .zip(areas)
            .flat_map(|(at, area)| area.cells().map(move |c| (c, at)))
            .collect();
        pairs.sort_unstable();
        let groups = || pairs.chunk_by(|a, b| a.0 == b.0);
        let cells = groups().map(|group| group[0].0).collect();
        let owners = groups().map(|group| group.iter().map(|&(_, owner)| owner));
        (Self::new(cells), owners.collect())
    }

    pub fn number(&self, cell: Cell) -> Option<u32> {
        let at = self
            .spans
            .partition_point(|span| (span.line, span.end) <= (line(cell), cell[COLUMN]));
        let span = self.spans.get(at).filter(|span| span.line == line(cell))?;
        Some(span.first_number + cell[COLUMN].checked_sub(span.start)?)
    }

    /// The position of the first span that ends after a cell. The search gallops from `near`, since
    /// boxes mostly come in reading order.
    fn seek(&self, near: usize, cell: Cell) -> usize {
        let is_before = |span: &RowSpan| (span.line, span.end) <= (line(cell), cell[COLUMN]);
        let (mut low, mut high) = (near, near);
        let mut stride = 1;
        while low > 0 && !is_before(&self.spans[low - 1]) {
            high = low - 1;
            low = low.saturating_sub(stride);
            stride *= 4;
        }
        while self.spans.get(high).is_some_and(is_before) {
            low = high + 1;
            high = (high + stride).min(self.spans.len());
            stride *= 4;
        }
        low + self.spans[low..high].partition_point(is_before)
    }

    /// Appends the runs that lie in a box, and returns the work that this took.
    ///
    /// Empty rows are skipped, so a vast box over few cells costs little. `cursor` is a hint for
    /// the search: 0, or the value that an earlier call left there.
    pub fn runs_within(&self, area: Area, cursor: &mut usize, runs: &mut Vec<Run>) -> u64 {
        let mut next = area.low;
        let mut work = 0;
        while next[LAYER] < area.end[LAYER] && !area.is_empty() {
            *cursor = self.seek(*cursor, next);
            work += costs::ROW_SEEK;
            while let Some(span) = self.spans.get(*cursor)
                && span.line == line(next)
                && span.start < area.end[COLUMN]
            {
                let number = |column: u32| {
                    span.first_number + (column.clamp(span.start, span.end) - span.start)
                };
                runs.push(number(area.low[COLUMN])..number(area.end[COLUMN]));
                *cursor += 1;
                work += costs::RUN;
            }
            let Some(span) = self.spans.get(*cursor) else {
                break;
            };
            // The search goes on in the row of the next span, or in the row after a finished one.
            let layer = (span.line >> 32) as u32;
            let row = span.line as u32 + u32::from(span.line == line(next));
            next = match row.max(area.low[ROW]) {
                row if row < area.end[ROW] => [layer, row, area.low[COLUMN]],
                _ => [layer + 1, area.low[ROW], area.low[COLUMN]],
            };
        }
        work
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_runs_in_a_box_are_its_cells() {
        let mut random = fastrand::Rng::with_seed(0);
        for density in 1..10 {
            let list = CellList::new(
                Area::sized([3, 6, 9])
                    .cells()
                    .filter(|_| random.u32(..10) < density)
                    .collect(),
            );
            let mut cursor = 0;
            for _ in 0..200 {
                let [a, b] = [(); 2].map(|()| [random.u32(..4), random.u32(..7), random.u32(..10)]);
                let (area, mut runs) = (Area::between(a, b), Vec::new());
                list.runs_within(area, &mut cursor, &mut runs);
                let expected: Vec<u32> =
                    area.cells().filter_map(|cell| list.number(cell)).collect();
                assert_eq!(runs.into_iter().flatten().collect::<Vec<_>>(), expected);
                assert_eq!(
                    expected.len(),
                    list.cells
                        .iter()
                        .filter(|&&cell| area.contains(cell))
                        .count()
                );
            }
        }
    }
}
