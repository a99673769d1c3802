//! The colours. Grounds differ in lightness, and kinds also by a letter, so nothing depends on telling hues apart.

use super::canvas::Colour;

pub const PAPER: Colour = 0xFFFFFF;
pub const INK: Colour = 0x1B1F24;
pub const FAINT_INK: Colour = 0x57606A;
pub const GRID: Colour = 0xB9BEC4;
pub const WALL: Colour = 0x3D444D;
pub const UNCOVERED: Colour = 0xFAFBFC;
pub const COVERED: Colour = 0xF7C65B;
pub const FAILED: Colour = 0xA30F2D;

/// Ever darker, but never too dark for `INK`.
pub const HEAT: [Colour; 8] = [0xFFF0B3, 0xFEE08B, 0xFDCD68, 0xFBB74B, 0xF6A035, 0xEE8824, 0xE27118, 0xD25C12];

/// A piece's colour, and its letter's. The hues are from Okabe and Ito's set for colour-blind readers.
pub const KINDS: [(Colour, Colour); 6] =
    [(0x0072B2, PAPER), (0xFFFFFF, INK), (0x007A5A, PAPER), (0x56B4E9, INK), (0x000000, PAPER), (0xCC79A7, INK)];
