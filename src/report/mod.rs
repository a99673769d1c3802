//! Turns events and diagnostics into what people and programs read.

mod diagnostics;
mod excerpt;
mod json;
mod text;

pub use diagnostics::render;
pub use json::JsonLines;
pub use text::{Style, Text};
