//! The grid engine. It knows no text, span, file or kind name.
//!
//! Each folder imports only those before it in this order: `set`, `field`, `shape`, `region`,
//! `board`, `cast`, `query`, `formula`, `walk`.
#![deny(clippy::wildcard_enum_match_arm)]

mod board;
mod budget;
mod cast;
pub mod costs;
mod field;
mod formula;
pub mod geometry;
mod query;
mod region;
mod set;
mod shape;
pub mod strategy;
mod thresholds;
mod walk;
mod wires;

pub use board::{Board, MAX_CELLS, MAX_PIECES, MAX_SIDE, Piece, Refusal, Savepoint, Sides};
pub use budget::{Budget, Budgeted, Meter, OverBudget, Resource, Task, WORK_LIMIT};
pub use cast::Caster;
pub use field::{Field, Numbers};
pub use formula::{
    Around, Binary, Calculated, Calculator, Expr, ExprId, Fault, Formula, FormulaCache, GivenField,
    Operand, Problem, Reducer, Unary,
};
pub use geometry::{Area, Cell, Facing};
pub use query::{Obstacle, Shortfall};
pub use region::{Among, Marks, Node, NodeId, Region};
pub use set::{Array3, Bits, Cells, Operator, set_bit_indices, tiling};
pub use shape::{Cone, Design, Figure, KindId, Ray, Shape, VariantId};
pub use walk::{
    Door, Gait, Hindrance, Jump, Leg, Motion, PortalUse, Quantifier, ShortLeap, Slope, Stoppage,
    Walk, WalkCache, WalkError, Walked, Walker, Ways,
};
pub use wires::{Terminal, TerminalTree, networks};
