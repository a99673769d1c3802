//! The exact search, which proves a layout optimal or raises the bound.
pub mod frontier;
pub mod frontier_search;
pub mod order;
pub mod prover;
pub mod states;
