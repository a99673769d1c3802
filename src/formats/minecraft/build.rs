//! What is kept of an imported build or world, to name its blocks and to write an overlay for it.

use super::canvas::Canvas;
use crate::engine::grid::Cell;
use crate::lang::import::Attachment;

/// The file that a build came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// With the format's version.
    Sponge(i32),
    Litematic(i32),
    World,
}

#[derive(Clone, Copy, Debug)]
pub struct Provenance {
    pub container: Container,
    /// The number that the game gives to the version that saved it.
    pub data_version: Option<i32>,
    /// Where its lowest corner lies from the point that it is pasted at, as x, y and z.
    pub offset: [i32; 3],
}

pub struct Build {
    pub(super) canvas: Canvas,
    pub(super) provenance: Provenance,
}

impl Attachment for Build {
    fn bytes(&self) -> u64 {
        self.canvas.bytes()
    }

    /// Such as `snow on grass_block`.
    fn describe(&self, cell: Cell) -> Option<String> {
        let [own, below] = [0, -1].map(|layers| {
            crate::lang::diagnostic::clip(&self.canvas.beside(cell, [layers, 0, 0]).name)
        });
        Some(format!("{own} on {below}"))
    }
}
