//! Stores a formula's values in a field.

use std::collections::VecDeque;

use super::calculator::Calculator;
use super::fault::Calculated;
use super::graph::{Expr, ExprId};
use super::jobs::Keep;
use super::patches::cut;
use super::plan::Plan;
use super::support::{Support, nonzero_cells, union};
use crate::engine::grid::budget::Budgeted;
use crate::engine::grid::field::{Field, FieldId, Interval, Numbers, Width};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::{Bits, Cells, Operator};
use crate::engine::grid::strategy;

impl Calculator<'_> {
    /// Stores the values at some cells in a field. Each value is worked out from the numbers that
    /// the field had before. After a fault, a large field may hold some of the new ones.
    pub fn store(&mut self, root: ExprId, cells: &Cells, field: FieldId) -> Calculated<()> {
        let count = cells.count();
        let is_everywhere = count == self.board.area().volume();
        let changing = self.changing_cells(root, cells, count, field)?;
        let changing = changing.filter(|changing| changing.count() < count);
        let cells = changing.as_ref().unwrap_or(cells);
        self.afford_keeping(root, cells.count())?;
        let width = Width::of(self.formula.facts(root).interval);
        if let Some(volume) = strategy::stored_strip(cells.count(), cells.frame(), width.bytes()) {
            let stored = self.store_in_strips(root, cells, field, volume)?;
            if let Ok(interval) = stored
                && is_everywhere
            {
                self.board.field_mut(field, self.budget)?.tighten(interval);
            }
            return Ok(stored.map(drop));
        }
        let parts = match self.run(&Keep, root, cells)? {
            Ok(parts) => parts,
            Err(cell) => return self.explained(root, Err(cell)),
        };
        if is_everywhere && (changing.is_some() || !self.suits_old_tiles(&parts, field)) {
            // A fresh field forgets how wide its old numbers were, and where they lay.
            self.board.clear_field(field, self.budget)?;
        }
        let field = self.board.field_mut(field, self.budget)?;
        for (numbers, mask) in parts {
            field.write(&numbers, mask.as_ref(), self.budget)?;
        }
        Ok(Ok(()))
    }

    /// Stores each strip of about `volume` cells as soon as no later one reads its old numbers. For
    /// 3,000 × 3,000 numbers of 64 bits, that saves two fifths of the memory. Returns bounds on
    /// the new numbers and 0.
    fn store_in_strips(
        &mut self,
        root: ExprId,
        cells: &Cells,
        id: FieldId,
        volume: u64,
    ) -> Calculated<Interval> {
        let halo = self.formula.facts(root).halo;
        let strips: Vec<Area> = cut(cells.frame(), volume, halo).collect();
        let mut read_later = vec![Area::EMPTY; strips.len()];
        for index in (1..strips.len()).rev() {
            let read = self.read_box(root, strips[index], id)?;
            read_later[index - 1] = read_later[index].hull(read);
        }
        let mut waiting = VecDeque::new();
        let mut interval = Interval::only(0);
        for (strip, read_later) in strips.into_iter().zip(read_later) {
            let parts = self.run(&Keep, root, &cells.clip(strip, self.budget)?)?;
            match self.explained(root, parts)? {
                Ok(parts) => waiting.extend(parts),
                Err(fault) => return Ok(Err(fault)),
            }
            let field = self.board.field_mut(id, self.budget)?;
            let is_free =
                |(numbers, _): &mut (Numbers, _)| numbers.area().meet(read_later).is_empty();
            while let Some((numbers, mask)) = waiting.pop_front_if(is_free) {
                interval = interval.hull(numbers.interval());
                field.write(&numbers, mask.as_ref(), self.budget)?;
            }
        }
        Ok(Ok(interval))
    }

    /// A box round the cells of a field that the values on `area` are worked out from.
    fn read_box(&self, root: ExprId, area: Area, field: FieldId) -> Budgeted<Area> {
        let Plan(stages) = Plan::new(self.formula, root, area, self.board.area(), self.budget)?;
        let stages = stages.iter();
        let reads = stages.filter(|stage| *self.formula.expr(stage.expr) == Expr::Stored(field));
        Ok(reads.map(|stage| stage.area).fold(Area::EMPTY, Area::hull))
    }

    /// Returns true if new numbers are as wide as a field's old ones, and lie all over the board.
    fn suits_old_tiles(&self, parts: &[(Numbers, Option<Bits>)], field: FieldId) -> bool {
        let zero = Interval::only(0);
        let mut intervals = parts.iter().map(|(numbers, _)| numbers.interval());
        let new = intervals.clone().fold(zero, Interval::hull);
        let old = self.board.fields().field(field).map(Field::interval);
        old == Some(new) && intervals.all(|interval| interval != zero)
    }

    /// As `store`, for one cell.
    pub fn store_at(&mut self, root: ExprId, cell: Cell, field: FieldId) -> Calculated<()> {
        let number = match self.at(root, cell)? {
            Ok(number) => number,
            Err(fault) => return Ok(Err(fault)),
        };
        let field = self.board.field_mut(field, self.budget)?;
        field.set(cell, number, self.budget).map(Ok)
    }

    /// Of very many cells, the few at which the value or the field may be other than 0.
    fn changing_cells(
        &mut self,
        root: ExprId,
        cells: &Cells,
        count: u64,
        field: FieldId,
    ) -> Budgeted<Option<Cells>> {
        let Some(support @ Support { usual: 0, .. }) = self.support_among(root, cells, count)?
        else {
            return Ok(None);
        };
        let Some(field) = self.board.fields().field(field) else {
            return Ok(Some(support.cells));
        };
        let stored = nonzero_cells(field, self.budget)?.into_bands(self.budget)?;
        let stored = stored.zip(Operator::And, &*cells.as_bands(self.budget)?, self.budget)?;
        union(&support.cells, &Cells::Bands(stored), self.budget).map(Some)
    }
}
