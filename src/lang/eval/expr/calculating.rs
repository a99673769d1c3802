//! Works out what formulas give: values, regions, and numbers to show or to store.

use std::sync::Arc;

use super::Regions;
use super::faults::{SpannedOperand, fault_error, no_cell};
use super::formulas::Exprs;
use super::numbers::overflow;
use crate::engine::grid::{
    self, Area, Calculated, Calculator, Cells, Expr, ExprId, NodeId, Numbers, Reducer,
};
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{self, CellComparison, Formula, Total};

/// A failure shows where the least or greatest lies only on a board of at most this many cells.
const MAX_SEARCHED_CELLS: u64 = 1 << 24;

impl Machine<'_> {
    /// Converts a formula by itself. If there is no board yet, the error points at the formula.
    fn converted(&mut self, formula: &Formula, out: &mut Regions) -> Flow<(Exprs, ExprId)> {
        self.state.current.frame.require(formula.span)?;
        let mut exprs = Exprs::default();
        let root = self.expr(formula, &mut exprs, out)?;
        Ok((exprs, root))
    }

    /// A formula whose regions are nodes of `out`.
    pub fn operand(&mut self, formula: &Formula, out: &mut Regions) -> Flow<SpannedOperand> {
        let (exprs, root) = self.converted(formula, out)?;
        let formula = Arc::new(exprs.formula);
        Ok(SpannedOperand {
            operand: grid::Operand { formula, root },
            sites: exprs.sites.into(),
        })
    }

    /// Puts one question about a formula to the engine.
    pub fn calculate<T>(
        &mut self,
        formula: &Formula,
        ask: impl FnOnce(&mut Calculator, ExprId) -> Calculated<T>,
    ) -> Flow<T> {
        let mut out = Regions::default();
        let (exprs, root) = self.converted(formula, &mut out)?;
        let current = &mut self.state.current;
        let mut calculator = Calculator {
            board: &mut current.board,
            region: &out.nodes,
            formula: &exprs.formula,
            budget: self.budget,
        };
        let answer = ask(&mut calculator, root)?;
        Ok(answer.map_err(|fault| fault_error(fault, &exprs.sites, &current.frame))?)
    }

    pub(super) fn at(&mut self, formula: &Formula, cell: &program::Cell) -> Flow<i64> {
        let cell = self.cell(cell)?;
        self.calculate(formula, |calculator, root| calculator.at(root, cell))
    }

    /// A formula's numbers on a box. Only those of the cells in `needed` are worked out.
    pub fn numbers(&mut self, formula: &Formula, area: Area, needed: &Cells) -> Flow<Numbers> {
        self.calculate(formula, |calculator, root| {
            calculator.numbers(root, area, needed)
        })
    }

    /// `None` for the least or the greatest of no cells.
    fn reduced(&mut self, total: &Total, span: Span) -> Flow<Option<i64>> {
        self.state.current.frame.require(span)?;
        let cells = match &total.within {
            Some(region) => self.cells(&region.node, region.span)?,
            None => Cells::of(self.state.current.frame.area()),
        };
        let result = self.calculate(&total.operand, |calculator, root| {
            calculator.reduce(total.reducer, root, &cells)
        })?;
        let Some(result) = result.or((total.reducer == Reducer::Sum).then_some(0)) else {
            return Ok(None);
        };
        match i64::try_from(result) {
            Ok(result) => Ok(Some(result)),
            Err(_) => Err(overflow(span, format!("the sum, {result},")).into()),
        }
    }

    pub(super) fn total(&mut self, total: &Total, span: Span) -> Flow<i64> {
        match (self.reduced(total, span)?, total.otherwise) {
            (Some(result), _) => Ok(result),
            (None, Some(otherwise)) => self.number(otherwise),
            (None, None) => {
                let span = total.within.as_ref().map_or(span, |region| region.span);
                Err(no_cell(total.reducer, span, "this has no cell").into())
            }
        }
    }

    /// The cells at which an expression is not 0.
    fn nonzero(&mut self, exprs: &Exprs, root: ExprId, out: &mut Regions) -> Flow<NodeId> {
        let current = &mut self.state.current;
        let mut calculator = Calculator {
            board: &mut current.board,
            region: &out.nodes,
            formula: &exprs.formula,
            budget: self.budget,
        };
        let cells = current.formulas.nonzero(&mut calculator, root)?;
        let cells = cells.map_err(|fault| fault_error(fault, &exprs.sites, &current.frame))?;
        Ok(out.nodes.given(cells))
    }

    pub(super) fn cells_where(&mut self, test: &CellComparison, out: &mut Regions) -> Flow<NodeId> {
        let key = (test.left.span, self.calls.parameter_scope());
        if let Some(&known) = out.comparisons.get(&key) {
            return Ok(known);
        }
        let mut exprs = Exprs::default();
        let root = self.comparison(test, &mut exprs, out)?;
        let cells = self.nonzero(&exprs, root, out)?;
        out.comparisons.insert(key, cells);
        Ok(cells)
    }

    /// The cells that have the least or greatest number, with a title, for the map of a failure.
    pub(super) fn extreme_cells(
        &mut self,
        total: &Total,
        span: Span,
        out: &mut Regions,
    ) -> Flow<Option<(NodeId, &'static str)>> {
        let title = match total.reducer {
            _ if self.state.current.frame.area().volume() > MAX_SEARCHED_CELLS => return Ok(None),
            Reducer::Sum => return Ok(None),
            Reducer::Min => "with the least number",
            Reducer::Max => "with the greatest number",
        };
        let Some(number) = self.reduced(total, span)? else {
            return Ok(None);
        };
        let within = match &total.within {
            Some(region) => self.term(&region.node, out)?,
            None => out.nodes.all(),
        };
        let (mut exprs, operand) = self.converted(&total.operand, out)?;
        let mut add = |expr| self.add_expr(expr, span, &mut exprs);
        let number = add(Expr::Constant(number));
        let has_number = Expr::Choice {
            condition: add(Expr::Member(within)),
            then: add(Expr::Binary(grid::Binary::Equal, operand, number)),
            otherwise: add(Expr::Constant(0)),
        };
        let root = add(has_number);
        Ok(Some((self.nonzero(&exprs, root, out)?, title)))
    }
}
