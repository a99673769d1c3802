//! The language: it parses a scene, lowers it to a program, and runs that on the engine.

pub mod diagnostic;
pub mod eval;
pub mod explain;
pub mod host;
pub mod import;
pub mod load;
pub mod lower;
pub mod syntax;
pub mod view;
