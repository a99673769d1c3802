//! The words of `why`, of failed expectations, of `cover` and of limits.

pub mod cover;
pub mod failures;
pub mod limits;
pub mod origins;
pub mod walks;
mod why;

pub use why::Explainer;
