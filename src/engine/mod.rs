//! The engine: boards, the questions that they answer, and searches. It knows no text and no game.

pub mod cover;
pub mod grid;
pub mod solve;
