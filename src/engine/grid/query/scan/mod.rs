//! Works out a region within a window, in strips of rows. Many strips are shared among threads.

mod node_cells;
mod nodes;
mod stretches;
mod strips;

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::geometry::{Area, LAYER, ROW};
use crate::engine::grid::set::{Bands, Bits, Cells, Operator};
use crate::engine::grid::strategy::Strategy;
use crate::engine::grid::thresholds::PARALLEL_STRIPS;
pub use nodes::Scan;
use stretches::stretches;
use strips::strips;

const STRETCHES_A_BATCH: usize = 256;
/// Stretches of up to this many rows in all are worked out whole, without being cut into strips.
const FEW_ROWS: u64 = 1 << 14;

/// Maps `work` over `parts`, on threads if there are enough parts.
fn each<S: Sync, T: Send>(
    parts: &[S],
    work: impl Fn(&S) -> Budgeted<T> + Sync,
) -> Budgeted<Vec<T>> {
    if parts.len() < PARALLEL_STRIPS {
        parts.iter().map(work).collect()
    } else {
        parts.par_iter().map(&work).collect()
    }
}

impl Scan<'_> {
    /// The stretches of the window with their numbers of cells, or `None` if strips are quicker.
    fn counted_stretches(&self) -> Budgeted<Option<Vec<(Area, u64)>>> {
        let Some(stretches) = stretches(self) else {
            return Ok(None);
        };
        Strategy::Stretches.runs();
        let count = |stretch: &Area| {
            let row = |row: u32| {
                self.strip(stretch.with_range(ROW, row..row + 1))
                    .map(|value| u128::from(value.count()))
            };
            let first = row(stretch.low[ROW])?;
            let last = if stretch.length(ROW) == 1 {
                first
            } else {
                row(stretch.end[ROW] - 1)?
            };
            let cells = (first + last) * u128::from(stretch.length(ROW)) / 2;
            Ok((*stretch, cells as u64))
        };
        let batches: Vec<&[Area]> = stretches.chunks(STRETCHES_A_BATCH).collect();
        Ok(Some(
            each(&batches, |batch| {
                batch.iter().map(count).collect::<Budgeted<Vec<_>>>()
            })?
            .concat(),
        ))
    }

    pub fn count(&self) -> Budgeted<u64> {
        match self.counted_stretches()? {
            Some(stretches) => Ok(stretches.into_iter().map(|(_, count)| count).sum()),
            None => Ok(
                each(&strips(self)?, |strip| Ok(self.strip(*strip)?.count()))?
                    .into_iter()
                    .sum(),
            ),
        }
    }

    pub fn cells(&self) -> Budgeted<Cells> {
        let budget = self.budget;
        let held = AtomicU64::new(0);
        let filled = |stretches: Vec<(Area, u64)>| {
            stretches
                .into_iter()
                .filter(|(_, count)| *count > 0)
                .map(|(area, _)| area)
                .collect()
        };
        let is_short = |strips: &Vec<Area>| strips.iter().map(Area::rows).sum::<u64>() <= FEW_ROWS;
        let strips = self
            .counted_stretches()?
            .map(filled)
            .filter(is_short)
            .map_or_else(|| strips(self), Ok)?;
        let mut parts = each(&strips, |strip| {
            let cells = self.strip(*strip)?.into_cells(budget)?;
            budget.hold(held.fetch_add(cells.bytes(), Ordering::Relaxed), Task::Sets)?;
            Ok(cells)
        })?;
        if parts.len() > 1 && self.window.words() <= held.into_inner() / 4 {
            let mut bits = Bits::new(self.window, budget)?;
            for part in &parts {
                part.toggle_in(&mut bits, budget)?;
            }
            return Ok(Cells::Bits(bits));
        }
        if parts.len() > 1 && self.window.length(LAYER) == 1 {
            let mut bands = Bands::default();
            for part in parts {
                bands.append(&part.into_bands(budget)?);
            }
            return Ok(Cells::Bands(bands));
        }
        while parts.len() > 1 {
            let join = |pair: &mut [Cells]| match pair {
                [a, b] => a
                    .as_bands(budget)?
                    .zip(Operator::Or, b.as_bands(budget)?.as_ref(), budget)
                    .map(Cells::Bands),
                _ => Ok(std::mem::take(&mut pair[0])),
            };
            parts = parts.chunks_mut(2).map(join).collect::<Budgeted<_>>()?;
        }
        Ok(parts.pop().unwrap_or_default())
    }
}
