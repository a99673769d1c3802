//! What the formats' starters share. A starter tries scenes on its file, and keeps what works.

pub mod roles;
mod subject;

pub use subject::{Subject, is_writable, quoted, quoted_path};
