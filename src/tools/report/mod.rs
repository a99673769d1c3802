//! Turns events and diagnostics into what people and programs read.

pub mod check;
mod diagnostics;
mod excerpt;
mod finding;
mod json;
pub mod picture;
mod text;
mod xml;

pub use diagnostics::{one_line, render};
pub use finding::{Failure, Finding, Symptom};
pub use json::JsonLines;
pub use text::{Style, Text};
