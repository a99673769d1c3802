//! Lower bounds from the linear relaxation.
pub mod duals;
pub mod relaxation;
