//! Works out expressions.

mod calculating;
mod counted;
mod empty_zones;
mod formulas;
mod its;
mod numbers;
mod regions;
mod shapes;
mod text;
mod walks;
mod ways;

pub use calculating::SpannedOperand;
pub use its::direction_named;
pub use numbers::overflow;
pub use regions::Regions;
