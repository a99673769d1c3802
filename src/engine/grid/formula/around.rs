//! Works out `Around` for a whole array.

use std::array::from_fn;

use super::arithmetic::Reducer;
use super::graph::Around;
use super::kernels::identity;
use super::sliding::Monoid;
use super::stencil::{Brick, Stencil};
use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::field::{Lane, zip_rows};
use crate::engine::grid::geometry::{Area, COLUMN, LAYER, ROW};
use crate::engine::grid::set::Array3;
use crate::engine::grid::strategy::Strategy;

/// For an irregular shape, the work of starting on a cell, and on a row of what it reaches.
const CAST_WORK: u64 = 60;
const CAST_ROW_WORK: u64 = 10;

/// One `Around`, to be worked out for the cells of `targets`.
pub struct Convolution<'a, T> {
    pub around: &'a Around,
    pub stencil: &'a Stencil,
    /// The operand, on every cell of the board that the shape reaches from the targets.
    pub sources: &'a Array3<T>,
    pub targets: Area,
    pub board: Area,
    pub budget: &'a Budget<'a>,
}

impl<T: Lane> Convolution<'_, T> {
    /// A target from which the shape reaches no cell gets the reducer's identity.
    pub fn run(&self) -> Budgeted<Array3<T>> {
        match self.around.reducer {
            Reducer::Sum => self.run_with(T::plus),
            Reducer::Min => self.run_with(T::min),
            Reducer::Max => self.run_with(T::max),
        }
    }

    fn run_with(&self, combine: impl Fn(T, T) -> T + Copy) -> Budgeted<Array3<T>> {
        let identity = identity(self.around.reducer);
        let monoid = Monoid { identity, combine };
        let mut targets = Array3::filled(self.targets, identity);
        match self.stencil {
            _ if self.sources.area().is_empty() => {}
            Stencil::Rows(bricks) => monoid.add_rows(bricks, self.sources, &mut targets),
            Stencil::Slides(bricks, lines) => {
                Strategy::Slides.runs();
                for &brick in bricks {
                    monoid.slide_brick(brick, self.sources, &mut targets);
                }
                for &line in lines {
                    monoid.slide_line(line, self.sources, &mut targets);
                }
            }
            Stencil::Irregular => self.cast_from_each(monoid, &mut targets)?,
        }
        Ok(targets)
    }

    /// Neighbours that reach the same cells, as they do with a box of the board, share the work.
    fn cast_from_each(
        &self,
        monoid: Monoid<T, impl Fn(T, T) -> T + Copy>,
        targets: &mut Array3<T>,
    ) -> Budgeted<()> {
        let caster = Caster {
            blockers: &Blockers::new(self.board),
            budget: self.budget,
        };
        let mut meter = Meter::new(self.budget, Task::Fields);
        let mut boxes = Vec::new();
        let mut previous_boxes = Vec::new();
        let mut result = monoid.identity;
        for cell in self.targets.cells() {
            meter.add(CAST_WORK)?;
            boxes.clear();
            caster.cast(&self.around.shape, cell, self.sources.area(), &mut |area| {
                boxes.push(area);
                Ok(())
            })?;
            if boxes != previous_boxes {
                result = monoid.identity;
                for area in &boxes {
                    meter.add(CAST_ROW_WORK * area.rows() + area.volume())?;
                    for start in area.row_starts() {
                        let row = self.sources.run(start, area.length(COLUMN) as usize);
                        result = row.iter().copied().fold(result, monoid.combine);
                    }
                }
                std::mem::swap(&mut boxes, &mut previous_boxes);
            }
            *targets.at(cell) = result;
        }
        Ok(())
    }
}

impl<T: Lane, F: Fn(T, T) -> T + Copy> Monoid<T, F> {
    /// Takes one row of sources at a time. Its runs of one width are combined from the narrower
    /// ones before, and are then added to each row of targets that a box of that width leads from.
    fn add_rows(self, bricks: &[Brick], sources: &Array3<T>, targets: &mut Array3<T>) {
        let Some(widest) = bricks.last().map(|brick| brick.size[COLUMN] as usize) else {
            return;
        };
        let length = sources.area().length(COLUMN) as usize;
        // Each place stands for the run that begins there. The first ones begin before the row.
        let padding = widest - 1;
        let mut runs = vec![self.identity; padding + length];
        for start in sources.area().row_starts() {
            let row = sources.run(start, length);
            runs[..padding].fill(self.identity);
            runs[padding..].copy_from_slice(row);
            let mut width = 1;
            for brick in bricks {
                while width < brick.size[COLUMN] as usize {
                    zip_rows(&mut runs[padding - width..], row, self.combine);
                    width += 1;
                }
                let mut first = from_fn(|axis| i64::from(start[axis]) - brick.corner[axis]);
                first[COLUMN] -= padding as i64;
                self.add_runs(&runs, first, brick.size, targets);
            }
        }
    }

    /// Adds runs to the targets from `first` on, and to those in earlier rows and layers of a box.
    #[inline]
    fn add_runs(self, runs: &[T], first: [i64; 3], size: [u32; 3], targets: &mut Array3<T>) {
        let area = targets.area();
        let clip = |axis: usize, low: i64, end: i64| {
            let within = |place: i64| place.clamp(area.low[axis].into(), area.end[axis].into());
            within(low) as u32..within(end) as u32
        };
        let back = |axis: usize| {
            let end = first[axis] + 1;
            clip(axis, end - i64::from(size[axis]), end)
        };
        let columns = clip(COLUMN, first[COLUMN], first[COLUMN] + runs.len() as i64);
        if columns.is_empty() {
            return;
        }
        let runs = &runs[(i64::from(columns.start) - first[COLUMN]) as usize..];
        for layer in back(LAYER) {
            for row in back(ROW) {
                let row = targets.run_mut([layer, row, columns.start], columns.len());
                zip_rows(row, runs, self.combine);
            }
        }
    }
}
