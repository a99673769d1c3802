//! The prices of the engine's operations, in units of work. A unit is about a nanosecond.
//!
//! Each price is for one item: one piece, box, cell or bitmap word, as its comment says.

use super::geometry::Area;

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

// Sets of cells.

/// Clearing one cell of an array of numbers.
pub const ARRAY_CELL: u64 = 4;
/// Starting a pass over a bitmap, in which each word then costs one unit.
pub const BITMAP_START: u64 = 40;
/// Turning one row of a bitmap into edges, apart from its words.
pub const BITMAP_ROW: u64 = 10;
/// Finding one edge in a bitmap.
pub const BITMAP_EDGE: u64 = 2;
/// Moving one word's worth of a set.
pub const SHIFT_WORD: u64 = 2;
/// Adding a box from a list to a bitmap.
pub const LISTED_BOX: u64 = 10;
/// Filling one word of such a box.
pub const LISTED_WORD: u64 = 3;
/// Clipping one band, apart from the search for its edges.
pub const CLIPPED_BAND: u64 = 20;
/// Clipping one slab, apart from the search for its bands.
pub const CLIPPED_SLAB: u64 = 100;
/// Starting to combine two sets of bands.
pub const BANDS_ZIP: u64 = 150;
/// Combining two bands.
pub const ZIPPED_BAND: u64 = 25;
/// Merging one edge of those bands.
pub const ZIPPED_EDGE: u64 = 3;
/// Comparing two neighbouring bands for boxes that touch.
pub const BAND_PAIR: u64 = 10;
/// Comparing one edge of those bands.
pub const BAND_PAIR_EDGE: u64 = 3;
/// Starting to filter the boxes of a set.
pub const FILTER: u64 = 100;
/// Filtering one box.
pub const FILTERED_BOX: u64 = 6;
/// Filtering one band.
pub const FILTERED_BAND: u64 = 10;
/// Making a union-find.
pub const UNION_FIND: u64 = 50;
/// Adding one member to it.
pub const UNION_FIND_MEMBER: u64 = 2;
/// Sorting a flat box, or one corner of a tall box, for a sweep.
pub const SWEPT_ITEM: u64 = 30;
/// Starting the sweep of a layer.
pub const SWEPT_LAYER: u64 = 100;
/// Sweeping one row.
pub const SWEPT_ROW: u64 = 12;
/// Carrying the side of a tall box through one row of a sweep.
pub const CARRIED_EDGE: u64 = 6;
/// Trying one position while laying boxes side by side.
pub const TILING_STEP: u64 = 100;

/// The cost of making an empty bitmap. A large one is fresh memory, which costs far more.
pub fn bitmap(area: Area) -> u64 {
    let per_word = if area.words() > 1 << 20 { 5 } else { 1 };
    BITMAP_START + per_word * area.words()
}

/// The cost of copying a box from one bitmap to another.
pub fn bitmap_copy(area: Area) -> u64 {
    4 * area.rows() + 2 * area.words()
}

/// The cost of painting a box on a strip's bitmap, which is in the cache.
#[inline]
pub fn fill(area: Area) -> u64 {
    4 + 2 * area.rows() + area.words() / 4
}

/// The cost of toggling a box in any bitmap.
pub fn toggle(area: Area) -> u64 {
    10 + 3 * area.rows() + area.words() / 2
}

// Stored sets.

/// Looking up a cell in a bitmap.
pub const BIT_LOOKUP: u64 = 4;
/// Starting to look up a cell in a sparse set.
pub const STORE_LOOKUP: u64 = 5;
/// Looking up a cell in one generation, apart from the search.
pub const GENERATION_LOOKUP: u64 = 10;
/// Noting a loose cell, and sorting it later.
pub const LOOSE_CELL: u64 = 120;
/// Starting to follow a line through a bitmap.
pub const BIT_RUN: u64 = 5;
/// Following that line for one cell, if it is not a row.
pub const BIT_RUN_CELL: u64 = 2;
/// Following a line through a sparse set to its next edge.
pub const LINE_STRETCH: u64 = 60;
/// Looking up a line in one generation, apart from the search.
pub const LINE_LOOKUP: u64 = 50;
/// Testing a large box against that line.
pub const LINE_BOX: u64 = 8;

// Casting shapes.

/// Starting to make a set of what a shape reaches.
pub const REACH_SET: u64 = 150;
/// Adding one part of the shape to that set.
pub const REACH_SET_PART: u64 = 50;
/// Testing whether one part of a shape reaches a cell.
pub const REACH_TEST: u64 = 25;
/// Finding a box round what a piece reaches.
pub const REACH_BOUNDS: u64 = 100;
/// Casting one run of a pattern.
pub const PATTERN_RUN: u64 = 2;
/// Casting one row of a cone.
pub const CONE_ROW: u64 = 60;
/// Casting one row of a disc or a diamond.
pub const DISC_ROW: u64 = 8;
/// Casting one row of a shape from a whole footprint.
pub const FOOTPRINT_ROW: u64 = 60;
/// Starting to cast a ray or sight from one cell of a footprint.
pub const FOOTPRINT_CELL: u64 = 60;
/// Painting one cell of a diagonal ray.
pub const DIAGONAL_CELL: u64 = 5;
/// Sorting and casting a pair of opposite rays.
pub const BEAM: u64 = 60;
/// Scanning one line of cells for sight.
pub const SIGHT_LINE: u64 = 25;
/// Tracing a line of sight by one cell, to explain what blocks it.
pub const SIGHT_TRACE: u64 = 40;
/// Tracing a spread by one step, to explain what stops it.
pub const SPREAD_TRACE: u64 = 20;
/// Starting a flood.
pub const FLOOD: u64 = 100;
/// Preparing one source of a flood.
pub const FLOOD_SOURCE: u64 = 60;
/// Taking one step of a flood.
pub const FLOOD_STEP: u64 = 20;
/// Flooding one cell.
pub const FLOOD_CELL: u64 = 14;

// Working out regions.

/// Starting a scan.
pub const SCAN: u64 = 200;
/// Preparing one node of a region for a scan.
pub const SCAN_NODE: u64 = 60;
/// Working out one node in one strip, apart from its cells.
pub const STRIP_NODE: u64 = 150;
/// Working out one node in one row of a stretch.
pub const STRETCH_NODE: u64 = 200;
/// Painting one shape in one row of a stretch.
pub const STRETCH_SHAPE: u64 = 60;
/// Finding where two sides of shapes meet.
pub const SIDE_PAIR: u64 = 3;
/// Listing a piece if it lies in a window.
pub const PIECE_LISTING: u64 = 6;
/// Listing a piece if it gives light.
pub const LIGHT_LISTING: u64 = 8;
/// Testing whether a variant matters to a question.
pub const VARIANT_TEST: u64 = 10;
/// Starting to gather the pieces of a painting.
pub const GATHER: u64 = 300;
/// Gathering one piece.
pub const GATHERED_PIECE: u64 = 25;
/// Deciding how a variant is painted.
pub const TREATMENT: u64 = 100;
/// Looking at one part of its shape for that.
pub const TREATMENT_PART: u64 = 60;
/// Making a brush, for each part of its shape.
pub const BRUSH_PART: u64 = 240;
/// Starting to paint a piece.
pub const DAB: u64 = 20;
/// Starting to paint a stroke of a ray.
pub const STROKE: u64 = 8;
/// Testing one node of a region at one cell.
pub const NODE_TEST: u64 = 10;
/// Testing a cell against one box that a piece stands on or reaches.
pub const LISTED_REACH: u64 = 2;

// Counting rays by their crossings.

/// Sorting a segment for the count of its crossings.
pub const CROSSED_SEGMENT: u64 = 150;
/// Testing whether a diagonal crosses another segment.
pub const SEGMENT_PAIR: u64 = 6;
/// Finding the layers that an upright segment passes.
pub const UPRIGHT: u64 = 20;
/// Testing an upright segment against one layer.
pub const UPRIGHT_LAYER: u64 = 100;
/// Counting a single cell that the region lacks.
pub const HOLE: u64 = 100;
/// Finding the segments near one box of a region's rim.
pub const RIM_BOX: u64 = 60;
/// Clipping one segment to that box.
pub const RIM_SEGMENT: u64 = 40;
