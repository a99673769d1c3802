//! A small declarative language about coverage on a grid, and its interpreter.

mod diagnostic;
mod grid;
mod load;
mod lower;
mod syntax;
