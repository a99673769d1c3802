//! Formulas: arithmetic that is done for each cell.
//!
//! A formula is a graph of expressions, each with bounds on its values. The bounds choose the
//! narrowest integer type to work in, and show whether any cell can fail. Many cells are worked
//! out in blocks that fit a core's cache, one expression at a time. A few cells are probed singly.

mod arithmetic;
mod around;
mod blocks;
mod cache;
mod calculator;
mod fault;
mod graph;
mod jobs;
mod kernels;
mod key;
mod operand;
mod patches;
mod plan;
mod probe;
mod sliding;
mod stencil;
mod storing;
mod support;
mod support_search;

pub use arithmetic::{Binary, Reducer, Unary};
pub use cache::FormulaCache;
pub use calculator::Calculator;
pub use fault::{Calculated, Fault, Problem};
pub use graph::{Around, Expr, ExprId, Formula, GivenField};
pub use key::FormulaKey;
pub use operand::{Operand, Values};
