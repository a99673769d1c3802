//! Makes a problem smaller before any search starts.
pub mod reduce;
pub mod split;
