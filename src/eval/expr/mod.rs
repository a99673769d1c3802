//! Works out expressions.

mod numbers;
mod regions;
mod shapes;
mod text;

pub use regions::Regions;
