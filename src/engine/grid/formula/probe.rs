//! Works a formula out at a single cell, without the set-up that a block needs.

use smallvec::SmallVec;

use super::arithmetic::Reducer;
use super::calculator::Calculator;
use super::graph::{Around, Expr, ExprId};
use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::region::{Node, NodeId};
use crate::engine::grid::set::Cells;
use crate::engine::grid::strategy::{self, Strategy};

/// The work of one expression at one cell, and of starting to cast a shape.
const EXPR_WORK: u64 = 15;
const CAST_WORK: u64 = 60;

impl Calculator<'_> {
    /// Returns true if probing `cells` cells is cheaper than working them out in blocks.
    pub(super) fn probes(&self, root: ExprId, cells: u64) -> bool {
        strategy::probes_formula(self.formula.facts(root).size, cells)
    }

    /// `None` if the expression has no value at the cell.
    pub(super) fn probe(&mut self, id: ExprId, cell: Cell) -> Budgeted<Option<i64>> {
        Strategy::Probes.runs();
        self.budget.spend(EXPR_WORK, Task::Fields)?;
        let formula = self.formula;
        Ok(match *formula.expr(id) {
            Expr::Constant(number) => Some(number),
            Expr::Stored(id) => Some(self.board.fields().get(id, cell)),
            Expr::Given(ref given) => Some(given.0.get(cell)),
            Expr::Coordinate { axis, first } => Some(first + i64::from(cell[axis])),
            Expr::Level => Some(self.board.level(cell, self.budget)? as i64),
            Expr::Counts(_) if self.board.is_wall(cell) => Some(0),
            Expr::Counts(ref among) => {
                let pieces = self.board.reaching(cell, self.budget)?;
                let designs = pieces.iter().map(|piece| self.board.design(piece));
                Some(designs.filter(|design| among.holds(design)).count() as i64)
            }
            Expr::Member(node) => Some(self.is_member(node, cell)?.into()),
            Expr::Unary(operator, operand) => {
                let number = self.probe(operand, cell)?;
                number.and_then(|number| operator.apply(number))
            }
            Expr::Binary(operator, a, b) => {
                let operands = self.probe(a, cell)?.zip(self.probe(b, cell)?);
                operands.and_then(|(a, b)| operator.apply(a, b))
            }
            Expr::Choice {
                condition,
                then,
                otherwise,
            } => {
                let holds = self.probe(condition, cell)? != Some(0);
                self.probe(if holds { then } else { otherwise }, cell)?
            }
            Expr::Around(ref around) => self.probe_around(around, cell)?,
        })
    }

    fn is_member(&mut self, id: NodeId, cell: Cell) -> Budgeted<bool> {
        // These two are looked up many times faster than a scan can start.
        let node = &self.region.nodes[id.index()];
        if let Node::Given(given) = node {
            return Ok(given.cells.contains(cell));
        }
        if let Node::Stored(marks) = *node {
            let store = self.board.stored(marks);
            return Ok(store.is_some_and(|store| store.contains(cell)));
        }
        let cells = self
            .board
            .cells_in(self.region, id, Area::cell(cell), self.budget)?;
        Ok(cells.contains(cell))
    }

    fn probe_around(&mut self, around: &Around, cell: Cell) -> Budgeted<Option<i64>> {
        self.budget.spend(CAST_WORK, Task::Fields)?;
        let board = self.board.area();
        let caster = Caster {
            blockers: &Blockers::new(board),
            budget: self.budget,
        };
        let mut boxes = SmallVec::<[Area; 8]>::new();
        caster.cast(&around.shape, cell, board, &mut |area| {
            boxes.push(area);
            self.budget
                .hold(size_of_val(&boxes[..]) as u64, Task::Fields)
        })?;
        let mut total = None;
        if self.probes(around.operand, boxes.iter().map(Area::volume).sum()) {
            for source in boxes.into_iter().flat_map(Area::cells) {
                let Some(number) = self.probe(around.operand, source)? else {
                    return Ok(None);
                };
                total = around.reducer.join(total, Some(number.into()));
            }
        } else {
            let cells = Cells::union(boxes, self.budget)?;
            match self.try_reduce(around.reducer, around.operand, &cells)? {
                Ok(result) => total = result,
                Err(_) => return Ok(None),
            }
        }
        match (total, around.otherwise) {
            (Some(total), _) => Ok(total.try_into().ok()),
            (None, _) if around.reducer == Reducer::Sum => Ok(Some(0)),
            (None, Some(otherwise)) => self.probe(otherwise, cell),
            (None, None) => Ok(None),
        }
    }
}
