//! A small declarative language about coverage on a grid, and its interpreter.

mod check;
mod cli;
mod diagnostic;
mod eval;
mod grid;
mod import;
mod load;
mod lower;
mod report;
mod syntax;

#[doc(hidden)]
pub use cli::main;
