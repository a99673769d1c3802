//! Works out expressions.

mod counted;
mod empty_zones;
mod its;
mod numbers;
mod regions;
mod shapes;
mod text;
mod walks;
mod ways;

pub use its::direction_named;
pub use regions::Regions;
