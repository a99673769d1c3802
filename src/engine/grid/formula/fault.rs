//! Why a formula has no value at a cell.

use super::arithmetic::{Binary, Reducer, Unary};
use super::blocks::Slab;
use super::graph::{Around, Expr, ExprId};
use super::kernels::checked;
use super::plan::Plan;
use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::field::Width;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::{Array3, Cells};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// The operator fails on this number.
    Unary(Unary, i64),
    /// The operator fails on these two numbers.
    Binary(Binary, i64, i64),
    /// The sum over a shape does not fit in 64 bits.
    SumOverflows,
    /// The shape has no cell on the board, so there is no least or greatest.
    NoCell(Reducer),
}

/// The expression that fails, and the cell at which it does.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub expr: ExprId,
    pub cell: Cell,
    pub problem: Problem,
}

/// An answer, unless the budget runs out or a cell that is needed has no value.
pub type Calculated<T> = Budgeted<Result<T, Fault>>;

/// Why an expression has no value at a cell.
enum Cause {
    Own(Problem),
    /// The operand at this place among its operands has no value at this cell.
    Operand(usize, Cell),
}

impl Slab<'_> {
    /// Works every stage out for one faulty cell, and follows the faulty values to their source.
    pub fn fault_at(&self, mut cell: Cell) -> Budgeted<Fault> {
        let area = Area::cell(cell);
        let Plan(mut stages) = Plan::new(self.formula, self.root, area, self.board, self.budget)?;
        // Here every array is read by cell, so no constant may be cut short.
        for stage in &mut stages {
            stage.is_read_in_runs = false;
        }
        let mut arrays: Vec<Array3<i128>> = Vec::new();
        let mut bytes = 0;
        for stage in &stages {
            bytes += stage.area.volume() * Width::I128.bytes();
            self.budget.hold(bytes, Task::Fields)?;
            let first = stage.inputs.first().map(|&input| arrays[input].clone());
            arrays.push(self.run(stage, first.unwrap_or_default(), &arrays)?);
        }
        let mut stage = &stages[stages.len() - 1];
        loop {
            let operands: Vec<_> = stage.inputs.iter().map(|&input| &arrays[input]).collect();
            match self.cause(stage.expr, &operands, cell)? {
                Cause::Own(problem) => {
                    return Ok(Fault {
                        expr: stage.expr,
                        cell,
                        problem,
                    });
                }
                Cause::Operand(place, faulty_cell) => {
                    stage = &stages[stage.inputs[place]];
                    cell = faulty_cell;
                }
            }
        }
    }

    fn cause(&self, id: ExprId, operands: &[&Array3<i128>], cell: Cell) -> Budgeted<Cause> {
        let value = |place: usize| checked(operands[place].get(cell));
        Ok(match *self.formula.expr(id) {
            Expr::Unary(operator, _) => match value(0) {
                Some(number) => Cause::Own(Problem::Unary(operator, number)),
                None => Cause::Operand(0, cell),
            },
            Expr::Binary(operator, ..) => match (value(0), value(1)) {
                (Some(a), Some(b)) => Cause::Own(Problem::Binary(operator, a, b)),
                (None, _) => Cause::Operand(0, cell),
                (_, None) => Cause::Operand(1, cell),
            },
            Expr::Choice { .. } if value(0) == Some(0) => Cause::Operand(2, cell),
            Expr::Choice { .. } => Cause::Operand(1, cell),
            Expr::Around(ref around) => self.cause_around(around, operands[0], cell)?,
            // These never fail.
            Expr::Constant(_)
            | Expr::Stored(_)
            | Expr::Given(_)
            | Expr::Coordinate { .. }
            | Expr::Level
            | Expr::Counts(_)
            | Expr::Member(_) => Cause::Own(Problem::SumOverflows),
        })
    }

    fn cause_around(&self, around: &Around, sources: &Array3<i128>, cell: Cell) -> Budgeted<Cause> {
        let caster = Caster {
            blockers: &Blockers::new(self.board),
            budget: self.budget,
        };
        let reached = Cells::Bands(caster.reach(&around.shape, cell, self.board)?);
        let is_faulty = |source: &Cell| checked(sources.get(*source)).is_none();
        let faulty_source = reached.iter().find(is_faulty);
        Ok(match (faulty_source, around.reducer, around.otherwise) {
            (Some(source), ..) => Cause::Operand(0, source),
            (None, Reducer::Sum, _) => Cause::Own(Problem::SumOverflows),
            (None, reducer, None) => Cause::Own(Problem::NoCell(reducer)),
            (None, _, Some(_)) => Cause::Operand(1, cell),
        })
    }
}
