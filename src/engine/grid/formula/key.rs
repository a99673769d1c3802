//! All that a formula's values depend on, by which an answer can be kept from one statement to the
//! next.

use super::graph::{Expr, ExprId, Formula};
use crate::engine::grid::board::Board;
use crate::engine::grid::region::{Node, NodeId, Region};

/// Two formulas on one board that have equal keys have equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FormulaKey {
    exprs: Vec<(ExprId, Expr)>,
    /// The regions that the expressions name, and the nodes that those are made of.
    roots: Vec<NodeId>,
    nodes: Vec<Node>,
    /// For each expression and node, a number that changes whenever its values may have.
    revisions: Vec<u64>,
}

impl FormulaKey {
    pub fn new(formula: &Formula, root: ExprId, region: &Region, board: &Board) -> Self {
        let parts = formula.parts_of(root).into_iter();
        let exprs: Vec<_> = parts.map(|id| (id, formula.expr(id).clone())).collect();
        let mut members = Vec::new();
        let mut revisions = Vec::new();
        for (_, expr) in &exprs {
            match *expr {
                Expr::Member(node) => members.push(node),
                Expr::Stored(id) => revisions.push(board.fields().revision(id)),
                Expr::Level | Expr::Counts(_) => revisions.push(board.revision),
                Expr::Constant(_)
                | Expr::Given(_)
                | Expr::Coordinate { .. }
                | Expr::Unary(..)
                | Expr::Binary(..)
                | Expr::Choice { .. }
                | Expr::Around(_) => {}
            }
        }
        let (excerpt, roots) = region.excerpt(&members);
        revisions.extend(excerpt.nodes.iter().map(|node| board.revision_of(node)));
        Self {
            exprs,
            roots,
            nodes: excerpt.nodes,
            revisions,
        }
    }

    pub fn size(&self) -> u64 {
        (self.exprs.len() + self.nodes.len()) as u64
    }

    /// Returns true if both are for the same formula, whether or not the board has changed between.
    pub fn is_for_same_formula(&self, other: &Self) -> bool {
        self.exprs == other.exprs && self.roots == other.roots && self.nodes == other.nodes
    }
}
