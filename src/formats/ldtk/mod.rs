//! Projects of the LDtk editor. Each level is a board from 0,0.

mod level;
mod project;
mod schema;

pub use level::read;
pub use project::{Level, levels};
