//! A small declarative language about coverage on a grid, and its interpreter.

mod check;
mod cli;
mod cover;
mod diagnostic;
mod eval;
mod grid;
mod import;
mod load;
mod lower;
mod lsp;
mod report;
mod solve;
mod syntax;

#[doc(hidden)]
pub use cli::main;
