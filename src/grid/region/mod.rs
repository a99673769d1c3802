//! A region as a graph of nodes, the boxes that bound them, and their simplification.

mod bounds;
mod graph;
mod pruning;

pub use bounds::RegionBounds;
pub use graph::{Among, Node, NodeId, Painted, Region};
pub use pruning::pruned;
