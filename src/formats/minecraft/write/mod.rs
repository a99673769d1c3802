//! Writes the pieces that a scene has added as blocks: an overlay to build from, or commands that
//! set them.

mod blocks;
mod function;
mod litematic;
mod overlay;
mod sponge;

pub use function::write_function;
pub use litematic::write_litematic;
pub use sponge::write_sponge;
