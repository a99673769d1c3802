//! What the formats' starters share. A starter runs the scene that it proposes, and keeps what works.

pub mod roles;
mod subject;

pub use subject::{Subject, is_writable, quoted};
