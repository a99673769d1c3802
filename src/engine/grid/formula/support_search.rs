//! Finds the few cells of a vast board at which a formula may differ from its usual value.

use std::collections::BTreeMap;

use super::arithmetic::Reducer;
use super::calculator::Calculator;
use super::graph::{Around, Expr, ExprId};
use super::support::{Support, nonzero_cells, union};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::geometry::{Area, ONE_CELL};
use crate::engine::grid::region::{Among, Region};
use crate::engine::grid::set::{Cells, Operator};
use crate::engine::grid::strategy::{self, Strategy};

/// The work of taking one expression's support, apart from its cells.
const EXPR_WORK: u64 = 300;

impl Calculator<'_> {
    /// Parts `count` cells into those that must be worked out, and those of the usual value.
    /// `None` if there is no usual value, or if it would spare too few cells.
    pub(super) fn support_among(
        &mut self,
        root: ExprId,
        cells: &Cells,
        count: u64,
    ) -> Budgeted<Option<Support>> {
        let Some(allowance) = strategy::support_allowance(count) else {
            return Ok(None);
        };
        let budget = self.budget;
        let found = budget.trial(allowance, |budget| {
            let Some(support) = self.support(root, budget)? else {
                return Ok(None);
            };
            let asked = cells.as_bands(budget)?;
            let unusual = support.cells.into_bands(budget)?;
            let cells = Cells::Bands(unusual.zip(Operator::And, &asked, budget)?);
            Ok(Some(Support { cells, ..support }))
        });
        Ok(found.flatten().inspect(|_| Strategy::Support.runs()))
    }

    fn support(&mut self, root: ExprId, budget: &Budget) -> Budgeted<Option<Support>> {
        let mut supports = BTreeMap::new();
        for id in self.formula.parts_of(root) {
            budget.spend(EXPR_WORK, Task::Fields)?;
            let Some(support) = self.own_support(id, &supports, budget)? else {
                return Ok(None);
            };
            supports.insert(id, support);
        }
        Ok(supports.remove(&root))
    }

    /// The support of one expression, given those of its operands.
    fn own_support(
        &mut self,
        id: ExprId,
        supports: &BTreeMap<ExprId, Support>,
        budget: &Budget,
    ) -> Budgeted<Option<Support>> {
        let expr = self.formula.expr(id);
        let board = self.board.area();
        let usual = |id: ExprId| supports[&id].usual;
        let usual = match *expr {
            Expr::Coordinate { .. } => None,
            Expr::Constant(number) => Some(number),
            Expr::Stored(_) | Expr::Given(_) | Expr::Level | Expr::Counts(_) | Expr::Member(_) => {
                Some(0)
            }
            Expr::Unary(operator, operand) => operator.apply(usual(operand)),
            Expr::Binary(operator, a, b) => operator.apply(usual(a), usual(b)),
            Expr::Choice {
                condition,
                then,
                otherwise,
            } => Some(usual(if usual(condition) != 0 {
                then
            } else {
                otherwise
            })),
            Expr::Around(ref around) => {
                usual_around(around, usual(around.operand), around.otherwise.map(usual))
            }
        };
        let Some(usual) = usual else {
            return Ok(None);
        };
        let mut cells = self.leaf_cells(expr, budget)?;
        for operand in expr.operands() {
            let others = &supports[&operand].cells;
            cells = union(&cells, others, budget)?;
        }
        if let Expr::Around(around) = expr {
            let readers = supports[&around.operand].cells.boxes();
            let readers = readers.map(|area| around.readers(area, board));
            let readers = Cells::union(readers.filter(|area| !area.is_empty()), budget)?;
            cells = union(&cells, &readers, budget)?;
        }
        Ok(Some(Support { usual, cells }))
    }

    /// The cells at which an expression without operands may be other than usual.
    fn leaf_cells(&mut self, expr: &Expr, budget: &Budget) -> Budgeted<Cells> {
        let mut covered = |among: Among| {
            let mut region = Region::default();
            let root = region.covered(among, 1..=u64::MAX);
            self.board.cells(&region, root, budget)
        };
        match expr {
            Expr::Level => covered(Among::All),
            Expr::Counts(among) => covered(among.clone()),
            Expr::Member(node) => self.board.cells(self.region, *node, budget),
            Expr::Given(given) => nonzero_cells(&given.0, budget),
            Expr::Stored(id) => match self.board.fields().field(*id) {
                Some(field) => nonzero_cells(field, budget),
                None => Ok(Cells::default()),
            },
            Expr::Constant(_)
            | Expr::Coordinate { .. }
            | Expr::Unary(..)
            | Expr::Binary(..)
            | Expr::Choice { .. }
            | Expr::Around(_) => Ok(Cells::default()),
        }
    }
}

/// The value of an `Around` where its operand has the usual value all through the shape, if that
/// does not depend on how many cells the shape has there.
fn usual_around(around: &Around, operand: i64, otherwise: Option<i64>) -> Option<i64> {
    let is_steady = match around.reducer {
        Reducer::Sum => operand == 0,
        Reducer::Min | Reducer::Max => {
            otherwise == Some(operand) || around.shape.surely_reaches_footprint(ONE_CELL)
        }
    };
    is_steady.then_some(operand)
}

impl Around {
    /// A box round the cells from which the shape reaches into `area`.
    fn readers(&self, area: Area, board: Area) -> Area {
        if !self.shape.follows_piece() {
            return board;
        }
        let offsets = self.shape.extent([0; 3]);
        if offsets.is_empty() {
            return Area::EMPTY;
        }
        let mut readers = area.extent();
        for axis in 0..3 {
            readers.low[axis] -= offsets.end[axis] - 1;
            readers.end[axis] -= offsets.low[axis];
        }
        readers.within(board)
    }
}
