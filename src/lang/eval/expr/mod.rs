//! Works out expressions.

mod calculating;
mod counted;
mod empty_zones;
mod failure;
mod faults;
mod formulas;
mod its;
mod numbers;
mod regions;
mod shapes;
mod text;
mod walks;
mod ways;

pub use failure::Failure;
pub use its::direction_named;
pub use numbers::overflow;
pub use regions::Regions;
