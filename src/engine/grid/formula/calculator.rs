//! The questions that can be asked of a formula.

use rayon::prelude::*;

use super::arithmetic::Reducer;
use super::blocks::{Slab, pass_work};
use super::fault::{Calculated, Fault};
use super::graph::{ExprId, Formula};
use super::jobs::{Job, Keep, NonZero, Reduce};
use super::kernels::{self, checked};
use super::patches::{cut, patches};
use super::support::{Support, union};
use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::field::{Lane, Numbers, Width};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::region::Region;
use crate::engine::grid::set::{Array3, Bits, Cells, Operator};
use crate::engine::grid::strategy;

/// What regions, levels and counts are worked out for at once.
const SLAB_CELLS: u64 = 1 << 22;
/// Blocks of more cells than this run one after another, since they would take too much memory
/// together.
const MAX_PARALLEL_BLOCK: u64 = 1 << 20;
/// Fewer cells than this are not worth sharing among threads.
const MIN_PARALLEL_CELLS: u64 = 1 << 18;
/// The work of handing over what a job has made of one probed cell.
const OUTPUT_WORK: u64 = 100;

pub struct Calculator<'a> {
    pub board: &'a mut Board,
    /// The graph that the formula's regions are nodes of.
    pub region: &'a Region,
    pub formula: &'a Formula,
    pub budget: &'a Budget<'a>,
}

/// An answer, or else a cell that is needed and has no value.
pub(super) type Attempt<T> = Budgeted<Result<T, Cell>>;

impl<'a> Calculator<'a> {
    pub fn at(&mut self, root: ExprId, cell: Cell) -> Calculated<i64> {
        if self.probes(root, 1)
            && let Some(number) = self.probe(root, cell)?
        {
            return Ok(Ok(number));
        }
        let sum = self.reduce(Reducer::Sum, root, &Cells::of(Area::cell(cell)))?;
        Ok(sum.map(|sum| sum.unwrap_or(0) as i64))
    }

    /// The sum, least or greatest of the values at some cells. `None` if there is no cell.
    pub fn reduce(
        &mut self,
        reducer: Reducer,
        root: ExprId,
        cells: &Cells,
    ) -> Calculated<Option<i128>> {
        let attempt = self.try_reduce(reducer, root, cells)?;
        self.explained(root, attempt)
    }

    pub(super) fn try_reduce(
        &mut self,
        reducer: Reducer,
        root: ExprId,
        cells: &Cells,
    ) -> Attempt<Option<i128>> {
        let count = cells.count();
        let support = self.support_among(root, cells, count)?;
        let mut total = None;
        let cells = support.as_ref().map_or(cells, |support| &support.cells);
        if let Some(support) = &support {
            total = match (count - cells.count(), reducer) {
                (0, _) => None,
                (others, Reducer::Sum) => Some(i128::from(support.usual) * i128::from(others)),
                (_, Reducer::Min | Reducer::Max) => Some(support.usual.into()),
            };
        }
        let parts = self.run(&Reduce(reducer), root, cells)?;
        let join = |total, part| reducer.join(total, Some(part));
        Ok(parts.map(|parts| parts.into_iter().fold(total, join)))
    }

    /// The cells of the board at which the value is not 0.
    pub fn nonzero(&mut self, root: ExprId) -> Calculated<Cells> {
        let board = self.board.area();
        let all = Cells::of(board);
        let support = self.support_among(root, &all, board.volume())?;
        if support.is_none() {
            self.budget.hold(8 * board.words(), Task::Fields)?;
        }
        let asked = support.as_ref().map_or(&all, |support| &support.cells);
        let parts = match self.run(&NonZero, root, asked)? {
            Ok(parts) => parts,
            Err(cell) => return self.explained(root, Err(cell)),
        };
        let Some(Support { usual, cells }) = support else {
            let mut bits = Bits::new(board, self.budget)?;
            for part in &parts {
                bits.toggle_bits(part);
            }
            return Ok(Ok(Cells::Bits(bits)));
        };
        let found = Cells::union(parts.iter().flat_map(Bits::runs), self.budget)?;
        if usual == 0 {
            return Ok(Ok(found));
        }
        let others = all.into_bands(self.budget)?;
        let others = others.zip(
            Operator::Except,
            &cells.into_bands(self.budget)?,
            self.budget,
        )?;
        union(&found, &Cells::Bands(others), self.budget).map(Ok)
    }

    /// The values on a box. Only those of `needed`, which lies in the box, are worked out. The
    /// others are 0.
    pub fn numbers(&mut self, root: ExprId, area: Area, needed: &Cells) -> Calculated<Numbers> {
        self.afford_keeping(root, area.volume())?;
        let parts = self.run(&Keep, root, needed)?;
        let parts = self.explained(root, parts)?;
        Ok(parts.map(|parts| Keep::joined(area, parts)))
    }

    /// Refuses to keep the values of `cells` cells, if they might not fit in memory.
    pub(super) fn afford_keeping(&self, root: ExprId, cells: u64) -> Budgeted<()> {
        let width = Width::of(self.formula.facts(root).interval);
        let bytes = cells.saturating_mul(width.bytes());
        self.budget.hold(bytes, Task::Fields)
    }

    /// Finds out why the cell that ended an attempt has no value.
    pub(super) fn explained<T>(&mut self, root: ExprId, attempt: Result<T, Cell>) -> Calculated<T> {
        match attempt {
            Ok(answer) => Ok(Ok(answer)),
            Err(cell) => self.fault_at(root, cell).map(Err),
        }
    }

    /// Why the formula has no value at a cell, which the caller knows to be so.
    pub fn fault_at(&mut self, root: ExprId, cell: Cell) -> Budgeted<Fault> {
        self.slab(root, Area::cell(cell))?.fault_at(cell)
    }

    /// Does a job on each block of the cells, in a fixed order.
    pub(super) fn run<J: Job>(
        &mut self,
        job: &J,
        root: ExprId,
        cells: &Cells,
    ) -> Attempt<Vec<J::Output>> {
        let facts = *self.formula.facts(root);
        let count = cells.count();
        let passes = facts.size.min(self.formula.size() as u64);
        let least_work = pass_work(Area::sized([1, 1, 1 << 10]), facts.width) * passes;
        let least_work = least_work.saturating_mul(count >> 10);
        self.budget.afford(least_work, Task::Fields)?;
        let mut outputs = Vec::new();
        for patch in patches(cells, count, self.budget)? {
            for area in cut(patch, SLAB_CELLS, facts.halo) {
                let wanted = cells.clip(area, self.budget)?;
                let attempt = if self.probes(root, wanted.count()) {
                    self.run_probes(job, root, &wanted)?
                } else {
                    let slab = self.slab(root, area)?;
                    let wanted = (wanted.count() < area.volume()).then_some(&wanted);
                    slab.run_blocks(job, area, wanted)?
                };
                match attempt {
                    Ok(more) => outputs.extend(more),
                    Err(cell) => return Ok(Err(cell)),
                }
            }
        }
        Ok(Ok(outputs))
    }

    fn run_probes<J: Job>(
        &mut self,
        job: &J,
        root: ExprId,
        cells: &Cells,
    ) -> Attempt<Vec<J::Output>> {
        let mut outputs = Vec::new();
        for cell in cells.iter() {
            let value = match self.probe(root, cell)? {
                Some(number) => number.into(),
                None if J::ALLOWS_FAULTS => kernels::faulty(),
                None => return Ok(Err(cell)),
            };
            self.budget.spend(OUTPUT_WORK, Task::Fields)?;
            outputs.push(job.finish(Array3::<i128>::filled(Area::cell(cell), value), None));
        }
        Ok(Ok(outputs))
    }

    fn slab(&mut self, root: ExprId, area: Area) -> Budgeted<Slab<'a>> {
        Slab::new(
            self.board,
            self.region,
            (self.formula, root),
            area,
            self.budget,
        )
    }
}

impl Slab<'_> {
    /// Does a job on each block that has a wanted cell. `None` wants them all.
    fn run_blocks<J: Job>(
        &self,
        job: &J,
        area: Area,
        wanted: Option<&Cells>,
    ) -> Attempt<Vec<J::Output>> {
        let facts = self.formula.facts(self.root);
        let volume = strategy::block_bytes() / facts.width.bytes();
        let mut blocks: Vec<Area> = cut(area, volume, facts.halo).collect();
        let is_parallel =
            area.volume() >= MIN_PARALLEL_CELLS && blocks[0].volume() <= MAX_PARALLEL_BLOCK;
        blocks.retain(|&block| wanted.is_none_or(|cells| cells.meets(block)));
        let run = |&block: &Area| match facts.width {
            Width::I8 => self.run_block::<i8, J>(job, block, wanted),
            Width::I16 => self.run_block::<i16, J>(job, block, wanted),
            Width::I32 => self.run_block::<i32, J>(job, block, wanted),
            Width::I64 => self.run_block::<i64, J>(job, block, wanted),
            Width::I128 => self.run_block::<i128, J>(job, block, wanted),
        };
        let attempts: Budgeted<Vec<_>> = if is_parallel {
            blocks.par_iter().map(run).collect()
        } else {
            blocks.iter().map(run).collect()
        };
        Ok(attempts?.into_iter().collect())
    }

    fn run_block<T: Lane, J: Job>(
        &self,
        job: &J,
        block: Area,
        wanted: Option<&Cells>,
    ) -> Attempt<J::Output> {
        let mut values = self.values::<T>(block)?;
        self.budget
            .spend(pass_work(block, T::WIDTH), Task::Fields)?;
        let mut mask = None;
        if let Some(wanted) = wanted {
            let wanted = wanted.clip(block, self.budget)?;
            let bits = wanted.as_bits(block, self.budget)?.into_owned();
            let interval = self.formula.facts(self.root).interval;
            kernels::fill_outside(&mut values, &bits, job.filler(interval).cast());
            mask = Some(bits);
        }
        if T::WIDTH == Width::I128 && !J::ALLOWS_FAULTS {
            let is_faulty = |value: &T| checked(*value).is_none();
            let position = values.values().iter().position(is_faulty);
            if let Some(cell) = position.and_then(|position| block.cells().nth(position)) {
                return Ok(Err(cell));
            }
        }
        Ok(Ok(job.finish(values, mask)))
    }
}
