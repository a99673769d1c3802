//! Numbers a set of cells in reading order, so that the part of it in a box is a few runs of numbers.

use std::ops::Range;

use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Area, Cell};
use crate::engine::solve::Lists;

pub type Run = Range<u32>;

/// Sorts runs, and joins those that touch.
pub fn merge(runs: &mut Vec<Run>) {
    // The stable sort is quick on stretches that are in order already.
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
struct Stretch {
    /// The layer and the row.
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
    stretches: Vec<Stretch>,
}

impl CellList {
    /// `cells` are in reading order, and none comes twice.
    pub fn new(cells: Vec<Cell>) -> Self {
        let (mut stretches, mut bounds, mut first_number) = (Vec::new(), Area::EMPTY, 0);
        for run in cells.chunk_by(|a, b| line(*a) == line(*b) && a[COLUMN] + 1 == b[COLUMN]) {
            let (start, length) = (run[0][COLUMN], run.len() as u32);
            stretches.push(Stretch {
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
            stretches,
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
        (
            Self::new(groups().map(|group| group[0].0).collect()),
            groups()
                .map(|group| group.iter().map(|pair| pair.1))
                .collect(),
        )
    }

    pub fn number(&self, cell: Cell) -> Option<u32> {
        let at = self
            .stretches
            .partition_point(|stretch| (stretch.line, stretch.end) <= (line(cell), cell[COLUMN]));
        let stretch = self
            .stretches
            .get(at)
            .filter(|stretch| stretch.line == line(cell))?;
        Some(stretch.first_number + cell[COLUMN].checked_sub(stretch.start)?)
    }

    /// The first stretch that ends after this cell. It gallops from `near`, since boxes mostly come in reading order.
    fn seek(&self, near: usize, cell: Cell) -> usize {
        let is_before =
            |stretch: &Stretch| (stretch.line, stretch.end) <= (line(cell), cell[COLUMN]);
        let (mut low, mut high, mut stride) = (near, near, 1);
        while low > 0 && !is_before(&self.stretches[low - 1]) {
            (low, high, stride) = (low.saturating_sub(stride), low - 1, 4 * stride);
        }
        while self.stretches.get(high).is_some_and(is_before) {
            (low, high, stride) = (
                high + 1,
                (high + stride).min(self.stretches.len()),
                4 * stride,
            );
        }
        low + self.stretches[low..high].partition_point(is_before)
    }

    /// Appends the runs that lie in a box, and gives the work that it took. It leaps over what lies outside, so a vast
    /// box over few cells costs little. `cursor` may be anything from 0 to what an earlier call left there.
    pub fn runs_within(&self, area: Area, cursor: &mut usize, runs: &mut Vec<Run>) -> u64 {
        let (mut next, mut work) = (area.low, 0);
        while next[LAYER] < area.end[LAYER] && !area.is_empty() {
            *cursor = self.seek(*cursor, next);
            work += 15;
            while let Some(stretch) = self.stretches.get(*cursor)
                && stretch.line == line(next)
                && stretch.start < area.end[COLUMN]
            {
                let number = |column: u32| {
                    stretch.first_number
                        + (column.clamp(stretch.start, stretch.end) - stretch.start)
                };
                runs.push(number(area.low[COLUMN])..number(area.end[COLUMN]));
                (*cursor, work) = (*cursor + 1, work + 8);
            }
            let Some(stretch) = self.stretches.get(*cursor) else {
                break;
            };
            let (layer, row) = (
                (stretch.line >> 32) as u32,
                stretch.line as u32 + u32::from(stretch.line == line(next)),
            );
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
