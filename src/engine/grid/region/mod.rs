//! A region as a graph of nodes, the boxes that bound them, and its normal form.

mod bounds;
mod copying;
mod graph;
mod normal;

pub use bounds::RegionBounds;
pub use graph::{Among, Marks, Node, NodeId, Painted, Region, ShapePart};
pub use normal::normal_form;
