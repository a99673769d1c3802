//! Works out a region within a window: in strips of rows, side by side when there is enough to do.

mod nodes;
mod stretches;
mod strips;
mod value;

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
/// So few rows can be worked out whole, without being cut into strips.
const FEW_ROWS: u64 = 1 << 14;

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
    /// The stretches of the window, each with its number of cells, if that is the quicker way.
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
            Ok((
                *stretch,
                ((first + last) * u128::from(stretch.length(ROW)) / 2) as u64,
            ))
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
        let (budget, held) = (self.budget, std::sync::atomic::AtomicU64::new(0));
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
            budget.hold(
                held.fetch_add(cells.bytes(), std::sync::atomic::Ordering::Relaxed),
                Task::Sets,
            )?;
            Ok(cells)
        })?;
        if parts.len() > 1 && self.window.words() <= held.into_inner() / 4 {
            let mut bits = Bits::new(self.window, budget)?;
            parts
                .iter()
                .try_for_each(|part| part.toggle_in(&mut bits, budget))?;
            return Ok(Cells::Bits(bits));
        }
        if parts.len() > 1 && self.window.length(LAYER) == 1 {
            let mut bands = Bands::default();
            parts
                .into_iter()
                .try_for_each(|part| part.as_bands(budget).map(|part| bands.append(&part)))?;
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
