//! Local searches, which find good layouts but prove nothing.
pub mod annealing;
pub mod successive_halving;
pub mod weighting;
