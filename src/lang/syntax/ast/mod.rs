//! The syntax tree. Statements are flat: a block is its opener, then its items, then `Close`.

mod board;
mod cover;
mod expressions;
mod levels;
mod statements;
mod tokens;

pub use {board::*, cover::*, expressions::*, levels::*, statements::*, tokens::*};
