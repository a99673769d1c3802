//! The syntax tree. Statements are flat: a block is its opener, then its items, then `Close`.

mod board;
mod conditions;
mod cover;
mod definitions;
mod expressions;
mod levels;
mod statements;
mod tokens;

pub use {
    board::*, conditions::*, cover::*, definitions::*, expressions::*, levels::*, statements::*,
    tokens::*,
};
