//! The prices of the engine's operations, in units of work. A unit is about a nanosecond.
//!
//! Each price is for one item: one piece, box, cell or bitmap word, as its comment says.

/// The cost of finding one among `things` items, which grows as they outgrow the caches.
pub fn search_work(things: u64) -> u64 {
    u64::from(things.max(1).ilog2()).pow(2)
}

// Pieces and their index.

/// Looking up a variant, for each part of its shape.
pub const VARIANT_LOOKUP: u64 = 60;
/// Making a variant, for each part of its shape.
pub const NEW_VARIANT: u64 = 500;
/// Checking one bitmap word of a large footprint for walls and pieces.
pub const FOOTPRINT_WORD: u64 = 10;
/// Removing a piece.
pub const REMOVAL: u64 = 100;
/// Testing whether a piece stands on a cell.
pub const PIECE_CELL_TEST: u64 = 2;
/// Testing whether a piece's footprint meets a box.
pub const PIECE_BOX_TEST: u64 = 10;
/// Testing whether a piece's footprint meets a set of cells.
pub const PIECE_SET_TEST: u64 = 30;
/// Ranking a piece by its distance from a cell.
pub const PIECE_DISTANCE: u64 = 15;
/// Sorting a piece that the index has found.
pub const PIECE_ID_SORT: u64 = 10;
/// Adding or reading an entry of a spatial hash, without its cache misses.
pub const HASH_ENTRY: u64 = 20;
/// Looking up a cell in the index.
pub const CELL_LOOKUP: u64 = 30;
/// Looking up a tile in the index, or testing a piece that is filed there.
pub const TILE_LOOKUP: u64 = 40;
/// Starting a search of the index for the pieces in a box.
pub const BOX_LOOKUP: u64 = 60;

// Walls and other blockers.

/// Recording a partly filled cell.
pub const FACED_CELL: u64 = 50;
/// Starting to search a bitmap for a blocker near a piece.
pub const BITMAP_PEEK: u64 = 30;
/// Searching one word of that bitmap.
pub const BITMAP_PEEK_WORD: u64 = 3;
/// Starting to search a stored set for a blocker near a piece.
pub const BLOCKER_SEARCH: u64 = 150;

// Wires.

/// Listing a piece's terminal.
pub const TERMINAL_LISTING: u64 = 15;
/// Sorting a terminal into one level of the k-d tree.
pub const TERMINAL_SORT: u64 = 15;
/// Visiting a node of the k-d tree.
pub const TERMINAL_NODE: u64 = 10;
/// Testing whether two terminals are linked.
pub const TERMINAL_TEST: u64 = 4;
/// Returning a terminal to the k-d tree.
pub const TERMINAL_RETURN: u64 = 40;
