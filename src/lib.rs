//! A small declarative language about coverage on a grid, and its interpreter.

mod diagnostic;
mod eval;
mod grid;
mod load;
mod lower;
mod syntax;
