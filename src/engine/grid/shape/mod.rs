//! What a piece would reach, described without a board.

mod compound;
mod cone;
mod figure;
mod normal;
mod sweeping;
mod variant;

pub use compound::Shape;
pub use cone::Cone;
pub use figure::{Figure, Ray};
pub use variant::{BoundedShape, Design, KindId, Variant, VariantId};
