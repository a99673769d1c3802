//! Local searches, which find good layouts but prove nothing.
pub mod annealing;
pub mod lattice_gas;
pub mod race;
pub mod successive_halving;
pub mod weighting;
