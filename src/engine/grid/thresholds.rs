//! The sizes at which the engine changes from one strategy to another. `strategy` makes the
//! choices.

/// Sweeping one box costs about as much as writing this many words of a bitmap.
pub const SWEPT_BOX: u64 = 30;
/// The cost of counting by crossings for each piece and each stored box, in words of a bitmap.
pub const CROSSING_PIECE: u64 = 32;
/// The fixed cost of counting by crossings, in words of a bitmap.
pub const CROSSING_START: u64 = 1024;

/// With fewer pieces than this, a pass over all of them is as quick as an index.
pub const FEW_PIECES: u64 = 64;
/// One lookup in the index costs as much as passing over this many pieces in the list.
pub const INDEXED_CELL: u64 = 16;
/// For a window of up to this many cells, the index is built at the first query.
pub const MAX_INDEXED_CELLS: u64 = 4096;
/// Building the index costs as much as this many passes of a painting over the pieces.
pub const PASSES_FOR_INDEX: u32 = 4;
/// Filing pieces by variant and by cell costs as much as this many scans of them all.
pub const PASSES_FOR_VARIANTS: u32 = 1;
/// Filing pieces by cell costs as much as this many searches through them for one cell.
pub const SEARCHES_FOR_FILING: usize = 12;
/// More pieces than this are a batch, which is cheaper to file than as many single pieces.
pub const FILING_BATCH: usize = 100;
/// A box of up to this many cells is searched for pieces cell by cell.
pub const FEW_CELLS: u64 = 4096;
/// With fewer pieces than this, a scan is as quick as sorting out which cells to test.
pub const MANY_PIECES: u64 = 256;
/// Pieces are few if a scan would look at this many times as many.
pub const RARE_SHARE: u64 = 64;
/// The most work for testing cells one by one, for each piece that a scan would look at.
pub const POINTWISE_WORK: u64 = 8;
/// Preparing a scan costs about as much as this much work of looking up cells.
pub const MAX_LOOKUP_WORK: u64 = 1000;
/// If an average row crosses this many tall boxes, merging them is worth a try.
pub const CROWDED_ROW: u64 = 512;
/// This many boxes are swept together before they are merged with others.
pub const MERGED_BATCH: u64 = 32;
/// Casting a stamp costs about as much as casting this many pieces.
pub const STAMP_PIECES: u32 = 4;

/// The work of one strip of a scan. With more, its lists would not fit a core's own cache.
pub const STRIP_WORK: u64 = 1 << 19;
/// The size of one strip's bitmap, in words, for the same reason.
pub const STRIP_WORDS: u64 = 1 << 15;
/// More strips than this would spend more on starting than they save.
pub const MAX_STRIPS: u64 = 1 << 16;
/// Tracing the sides of shapes pays only if they are this many rows high, on average.
pub const TALL_SHAPE: u64 = 256;

/// For a spread of up to this many steps, any blocker in its bounding box counts as in its way.
pub const SHORT_SPREAD: u64 = 32;

/// A probe that costs less than this gains nothing from a cache.
pub const CHEAP_PROBE: u64 = 500;
/// Probes must have cost this much before the first attempt to paint the whole board.
pub const FIRST_CACHE_TRIAL: u64 = 200_000;

/// A count that costs less than this gains nothing from being kept up to date.
pub const CHEAP_COUNT: u64 = 20_000;

/// Each stored cell, box or piece justifies this many words of bitmap.
pub const WORDS_A_THING: u64 = 64;
/// A bitmap of up to this many words is always justified.
pub const FREE_WORDS: u64 = 256;
/// A bitmap of up to this many words stays in a core's own cache.
pub const CACHED_WORDS: u64 = 1 << 18;
/// No stored set takes a bitmap of more than 256 MiB.
pub const MAX_STORED_WORDS: u64 = 1 << 25;

// Below these sizes, starting threads costs more than it saves.
pub const PARALLEL_STRIPS: usize = 4;
pub const PARALLEL_PIECES: usize = 1 << 17;
pub const PARALLEL_EDGES: usize = 1 << 18;
pub const PARALLEL_RAYS: usize = 20_000;
pub const PARALLEL_WORDS: u64 = 20_000;
pub const PARALLEL_ROWS: usize = 10_000;
pub const PARALLEL_PAIRS: u64 = 200_000;

/// How far the first window of a walk extends round its starts. A smaller one costs just as much.
pub const FIRST_WINDOW_RADIUS: u64 = 8;
/// A walk that goes further than this uses the whole board as its window.
pub const WIDEST_WINDOW_RADIUS: u64 = 4096;
/// A window is used only if the board is this many times as large.
pub const WINDOW_SHARE: u64 = 10;
/// Setting up one more window costs as much as this many words of a bitmap.
pub const SPLIT_WALK: u64 = 2000;
/// With more doors and portals than this, one general search beats a plain flood after each.
pub const MAX_WALK_ROUNDS: usize = 8;
/// The searches to one goal must have cost this much before a search back from it is tried.
pub const FIRST_WALK_BACK: u64 = 200_000;

/// Probing this many expressions costs as much as setting up the blocks of a formula.
pub const MAX_PROBED_EXPRS: u64 = 200;
/// A formula's arrays of this size stay in a core's own cache.
pub const BLOCK_BYTES: u64 = 1 << 16;
/// A field of much more than this is stored a strip at a time.
pub const STORED_STRIP_BYTES: u64 = 1 << 23;
/// For fewer cells than this, finding where a formula is unusual would save little.
pub const MANY_FORMULA_CELLS: u64 = 1 << 16;
/// That search may cost one unit of work for this many cells that it could spare.
pub const CELLS_A_SUPPORT_UNIT: u64 = 16;
