//! The colours. Grounds differ in lightness, and kinds also by a letter, so nothing depends on
//! telling hues apart.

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
pub const HEAT: [Colour; 8] = [
    0xFFF0B3, 0xFEE08B, 0xFDCD68, 0xFBB74B, 0xF6A035, 0xEE8824, 0xE27118, 0xD25C12,
];

/// For numbers below 0, likewise.
pub const COLD: [Colour; 8] = [
    0xE1F0FA, 0xCBE4F5, 0xB4D7F0, 0x9DC9EA, 0x86BAE3, 0x70ABDB, 0x5B9BD2, 0x488BC8,
];

/// A piece's colour, and its letter's. The hues are from Okabe and Ito's set for colour-blind
/// readers.
pub const KINDS: [(Colour, Colour); 6] = [
    (0x0072B2, PAPER),
    (0xFFFFFF, INK),
    (0x007A5A, PAPER),
    (0x56B4E9, INK),
    (0x000000, PAPER),
    (0xCC79A7, INK),
];

/// The ground that each kind reaches. They are light enough for `INK`, and neighbours in the list
/// differ in lightness.
pub const REACHES: [Colour; 8] = [
    0x7DB8E8, 0xFBE39A, 0x6CC29F, 0xF6CFE0, 0xE9965B, 0xCFE9F7, 0xA794D6, 0xD9E8A8,
];

/// The outlines and hatches of zones. With six hatches, seven colours give 42 styles.
pub const ZONES: [Colour; 7] = [
    0x1565D8, 0x14873B, 0x9331C9, 0x0A8F9E, 0xB35900, 0xD6248F, 0x6B7280,
];

/// The ring round a piece that a search has added.
pub const FOUND: Colour = 0x00B33C;
pub const WIRE: Colour = 0xB8501E;
pub const ROUTE: Colour = 0x0B3FA8;
pub const PORTAL: Colour = 0x7A1FB8;
/// The ground that a failed walk reaches.
pub const REACHED: Colour = 0xCFE4FA;

/// What stands in for `PAPER`, `INK` and `FAINT_INK` round the board, on a dark page.
pub const DARK_PAPER: Colour = 0x1A1D22;
pub const LIGHT_INK: Colour = 0xE6E8EB;
pub const FAINT_LIGHT_INK: Colour = 0x9AA3AE;
