//! The prices and thresholds that the engine's choices rest on. A unit of work is about a nanosecond.
//!
//! What one turn of a loop costs is charged beside that loop, since it changes whenever the loop does.

/// Sweeping one box costs about as much as writing this many words of a bitmap.
pub const SWEPT_BOX: u64 = 30;
/// Counting by crossings costs this much for each piece and each box of a stored set, and a little to start with, in words of a bitmap.
pub const CROSSING_PIECE: u64 = 32;
pub const CROSSING_START: u64 = 1024;

/// With fewer pieces than this, a look at each is as quick as an index.
pub const FEW_PIECES: u64 = 64;
/// One lookup in the index costs as much as passing over this many pieces in the list.
pub const INDEXED_CELL: u64 = 16;
/// A window of up to this many cells is worth filing the pieces for at once.
pub const MAX_INDEXED_CELLS: u64 = 4096;
/// Filing the pieces costs as much as this many looks at each, and a k-d tree as much as this many.
pub const PASSES_FOR_INDEX: u32 = 4;
pub const PASSES_FOR_TREE: u64 = 16;
/// Casting a stamp costs about as much as casting this many pieces.
pub const STAMP_PIECES: u32 = 4;

/// This much work, or a bitmap of this many words, keeps a strip's bitmaps and lists in a core's own cache.
pub const STRIP_WORK: u64 = 1 << 19;
pub const STRIP_WORDS: u64 = 1 << 15;
/// More strips than this would spend more on starting than they save.
pub const MAX_STRIPS: u64 = 1 << 16;
/// Tracing the sides of shapes pays only if they are this many rows high, on average.
pub const TALL_SHAPE: u64 = 256;

/// For a spread of up to this many steps, a bitmap is searched only for a blocker in the box round it.
pub const SHORT_SPREAD: u64 = 32;

/// A probe that costs less than this gains nothing from a cache.
pub const CHEAP_PROBE: u64 = 500;
/// Probes must have cost this much before the first try at painting the whole board.
pub const FIRST_CACHE_TRIAL: u64 = 200_000;

/// A count that costs less than this gains nothing from being kept up to date.
pub const CHEAP_COUNT: u64 = 20_000;

/// Each stored thing justifies this many words of bitmap, and any board this many.
pub const WORDS_A_THING: u64 = 64;
pub const FREE_WORDS: u64 = 256;
/// A bitmap of up to this many words stays in a core's own cache.
pub const CACHED_WORDS: u64 = 1 << 18;
/// No stored set takes a bitmap of more than 256 MiB.
pub const MAX_STORED_WORDS: u64 = 1 << 25;

/// Below these numbers of things, starting threads costs more than it saves.
pub const PARALLEL_STRIPS: usize = 4;
pub const PARALLEL_PIECES: usize = 1 << 17;
pub const PARALLEL_EDGES: usize = 1 << 18;
pub const PARALLEL_RAYS: usize = 20_000;
pub const PARALLEL_WORDS: u64 = 20_000;
pub const PARALLEL_ROWS: usize = 10_000;
pub const PARALLEL_PAIRS: u64 = 200_000;

/// What it costs to find one thing among so many, once they no longer fit the caches.
pub fn search_work(things: u64) -> u64 {
    u64::from(things.max(1).ilog2()).pow(2)
}

/// How far the first window of a walk goes round its starts. A smaller one would cost just as much to set up.
pub const FIRST_WINDOW_RADIUS: u64 = 8;
/// A walk that goes further than this has paid for a look at all the boxes of the board.
pub const WIDEST_WINDOW_RADIUS: u64 = 4096;
/// A window is used only if the board is this many times as large.
pub const WINDOW_SHARE: u64 = 10;
/// Setting up one more window costs as much as this many words of a bitmap.
pub const SPLIT_WALK: u64 = 2000;
