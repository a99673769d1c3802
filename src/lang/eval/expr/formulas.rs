//! Turns a formula of the program into one of the engine, checking it against the board.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Regions;
use super::faults::Site;
use super::numbers::{binary, unary};
use crate::engine::grid::geometry::{COLUMN, LAYER, ONE_CELL, ROW};
use crate::engine::grid::{self, Expr, ExprId, Facing, GivenField, Task};
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{
    Around, Binary, Body, CallId, CellComparison, Compare, DefinitionId, Formula, FormulaForm,
    Line, Region, Walk,
};

/// What it costs to convert one part of a formula, and the memory that the part takes.
const EXPR_WORK: u64 = 30;
const EXPR_BYTES: u64 = 300;

/// One formula in the engine's form. It holds good until the board is changed.
#[derive(Default)]
pub struct Exprs {
    pub formula: grid::Formula,
    /// By the index of each expression, where it is first written.
    pub sites: Vec<Site>,
    /// The named formulas without parameters that have been converted.
    named: FxHashMap<DefinitionId, ExprId>,
    /// The outermost call that is being converted.
    call: Option<Span>,
}

impl Machine<'_> {
    pub(super) fn add_expr(&self, expr: Expr, span: Span, exprs: &mut Exprs) -> ExprId {
        let id = exprs.formula.add(expr, &self.state.current.board);
        if id.index() == exprs.sites.len() {
            let call = exprs.call;
            exprs.sites.push(Site { span, call });
        }
        id
    }

    /// Adds a formula to `exprs`, and its regions to `out`. There must be a board.
    pub(super) fn expr(
        &mut self,
        formula: &Formula,
        exprs: &mut Exprs,
        out: &mut Regions,
    ) -> Flow<ExprId> {
        self.charge(EXPR_WORK)?;
        let bytes = EXPR_BYTES * exprs.formula.size() as u64;
        self.budget.hold(bytes, Task::Fields)?;
        let span = formula.span;
        let expr = match &formula.node {
            FormulaForm::Number(number) => Expr::Constant(self.number(*number)?),
            FormulaForm::Stored(id) => {
                self.note_field_read(*id);
                Expr::Stored(*id)
            }
            FormulaForm::Call(call) => return self.named_expr(*call, span, exprs, out),
            FormulaForm::Coordinate(line) => self.coordinate(*line, span)?,
            FormulaForm::Level => Expr::Level,
            FormulaForm::Counts(kinds) => Expr::Counts(self.among(kinds)?),
            FormulaForm::Member(region) => return self.membership(region, span, exprs, out),
            FormulaForm::Unary(operator, operand) => {
                Expr::Unary(unary(*operator), self.expr(operand, exprs, out)?)
            }
            FormulaForm::Chain(first, rest) => return self.chain(first, rest, exprs, out),
            FormulaForm::Choice(branches, last) => return self.choice(branches, last, exprs, out),
            FormulaForm::Steps(walk, otherwise) => self.steps_expr(walk, otherwise, exprs, out)?,
            FormulaForm::Around(around) => self.around(around, exprs, out)?,
        };
        Ok(self.add_expr(expr, span, exprs))
    }

    fn named_expr(
        &mut self,
        call: CallId,
        span: Span,
        exprs: &mut Exprs,
        out: &mut Regions,
    ) -> Flow<ExprId> {
        let definition = self.program.calls[call as usize].definition;
        if let Some(&known) = exprs.named.get(&definition) {
            return Ok(known);
        }
        let outer_call = exprs.call;
        exprs.call = outer_call.or(Some(span));
        let id = self.in_call(call, |this, body| {
            let Body::Field(formula) = body else {
                return Ok(this.add_expr(Expr::Constant(0), span, exprs));
            };
            this.expr(formula, exprs, out)
        })?;
        exprs.call = outer_call;
        let parameters = &self.program.definitions[definition as usize].parameters;
        if parameters.is_empty() {
            exprs.named.insert(definition, id);
        }
        Ok(id)
    }

    fn coordinate(&self, line: Line, span: Span) -> Flow<Expr> {
        let frame = &self.state.current.frame;
        let axis = match line {
            Line::Layer => frame.require_layers(span).map(|()| LAYER)?,
            Line::Row => ROW,
            Line::Column => COLUMN,
        };
        let first = frame.number(axis, 0);
        Ok(Expr::Coordinate { axis, first })
    }

    fn chain(
        &mut self,
        first: &Formula,
        rest: &[(Binary, Formula)],
        exprs: &mut Exprs,
        out: &mut Regions,
    ) -> Flow<ExprId> {
        let mut left = self.expr(first, exprs, out)?;
        for (operator, operand) in rest {
            let right = self.expr(operand, exprs, out)?;
            let expr = Expr::Binary(binary(*operator), left, right);
            left = self.add_expr(expr, first.span.to(operand.span), exprs);
        }
        Ok(left)
    }

    fn choice(
        &mut self,
        branches: &[(Formula, Region)],
        last: &Formula,
        exprs: &mut Exprs,
        out: &mut Regions,
    ) -> Flow<ExprId> {
        let mut converted = Vec::with_capacity(branches.len());
        for (formula, region) in branches {
            let then = self.expr(formula, exprs, out)?;
            converted.push((self.membership(region, formula.span, exprs, out)?, then));
        }
        let mut otherwise = self.expr(last, exprs, out)?;
        for (condition, then) in converted.into_iter().rev() {
            let expr = Expr::Choice {
                condition,
                then,
                otherwise,
            };
            otherwise = self.add_expr(expr, last.span, exprs);
        }
        Ok(otherwise)
    }

    /// 1 on the cells of a region, and 0 elsewhere.
    fn membership(
        &mut self,
        region: &Region,
        span: Span,
        exprs: &mut Exprs,
        out: &mut Regions,
    ) -> Flow<ExprId> {
        // A comparison that cannot fail need not be worked out for the whole board first.
        if let Region::Where(comparison) = region {
            let holds = self.comparison(comparison, exprs, out)?;
            if !exprs.formula.can_fail(holds) {
                return Ok(holds);
            }
        }
        let node = self.term(region, out)?;
        Ok(self.add_expr(Expr::Member(node), span, exprs))
    }

    /// 1 where a comparison holds, and 0 elsewhere.
    pub(super) fn comparison(
        &mut self,
        comparison: &CellComparison,
        exprs: &mut Exprs,
        out: &mut Regions,
    ) -> Flow<ExprId> {
        let left = self.expr(&comparison.left, exprs, out)?;
        let right = self.expr(&comparison.right, exprs, out)?;
        let expr = match comparison.compare {
            Compare::Equal => Expr::Binary(grid::Binary::Equal, left, right),
            Compare::NotEqual => Expr::Binary(grid::Binary::NotEqual, left, right),
            Compare::Less => Expr::Binary(grid::Binary::Less, left, right),
            Compare::AtMost => Expr::Binary(grid::Binary::AtMost, left, right),
            Compare::Greater => Expr::Binary(grid::Binary::Less, right, left),
            Compare::AtLeast => Expr::Binary(grid::Binary::AtMost, right, left),
        };
        Ok(self.add_expr(expr, comparison.left.span, exprs))
    }

    fn steps_expr(
        &mut self,
        walk: &Walk,
        otherwise: &Formula,
        exprs: &mut Exprs,
        out: &mut Regions,
    ) -> Flow<Expr> {
        // The field holds one more than the steps, so that 0 can stand for no walk.
        let counts = GivenField(self.step_counts(walk, out)?);
        let counts = self.add_expr(Expr::Given(counts), walk.span, exprs);
        let one = self.add_expr(Expr::Constant(1), walk.span, exprs);
        let steps = Expr::Binary(grid::Binary::Subtract, counts, one);
        Ok(Expr::Choice {
            condition: counts,
            then: self.add_expr(steps, walk.span, exprs),
            otherwise: self.expr(otherwise, exprs, out)?,
        })
    }

    fn around(&mut self, around: &Around, exprs: &mut Exprs, out: &mut Regions) -> Flow<Expr> {
        let operand = self.expr(&around.operand, exprs, out)?;
        let shape = self.shape(&around.shape, Facing::EAST, ONE_CELL)?;
        let otherwise = match &around.otherwise {
            Some(otherwise) => Some(self.expr(otherwise, exprs, out)?),
            None => None,
        };
        Ok(Expr::Around(grid::Around {
            reducer: around.reducer,
            operand,
            shape: Arc::new(shape),
            otherwise,
        }))
    }
}
