//! Sets of cells, and numbers for each cell, in the forms that suit large and small boards.

mod array3;
mod axis;
mod bands;
mod bits;
mod cells;
mod components;
mod merging;
mod mirroring;
mod segments;
mod sorting;
mod store;
mod sweep;
mod tiling;
mod union_find;

pub use array3::Array3;
pub use axis::{Axis, Lines};
pub use bands::{Bands, Operator};
pub use bits::{Bits, set_bit_indices};
pub use cells::Cells;
pub use components::Contact;
pub use merging::MergedUnion;
pub use segments::{Segment, Segments, append, merged};
pub use sorting::sort_by_pair;
pub use store::Store;
pub use sweep::Sweep;
pub use tiling::tiling;
pub use union_find::UnionFind;
