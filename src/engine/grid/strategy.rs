//! Every choice between two ways to the same answer.
//!
//! Each choice goes by estimated cost, unless a test forces a strategy.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::geometry::{Area, COLUMN, ROW};
use super::thresholds::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Finds the pieces near a small window through the index, without a pass over all pieces.
    Index,
    /// Finds the pieces in a box by the tiles of their footprints, and not cell by cell.
    Tiles,
    /// Finds the piece on a cell by a search of the latest pieces, before they are indexed.
    LateFiling,
    /// Paints on a bitmap.
    Bitmap,
    /// Paints by sweeping boxes into bands.
    Sweep,
    /// Sweeps boxes in batches, and merges the results.
    Merging,
    /// Tests the cells that a few pieces stand on or reach, and scans nothing else.
    Pointwise,
    /// Looks up each cell of a tiny box, without preparing a scan.
    Lookup,
    /// Casts a shape once, and copies it to each piece.
    Stamps,
    /// Casts rays by shifting a bitmap of their pieces, and not a line at a time.
    RayMaps,
    /// Works out a window in strips of rows, on threads.
    Strips,
    /// Counts tall shapes from the first and last row of each trapezium.
    Stretches,
    /// Counts long rays as segments, less the cells where they cross.
    Crossings,
    /// Paints the whole board once, and looks single cells up in that painting.
    Cache,
    /// Keeps walls, zones and the cells of pieces without a bitmap of the board.
    Sparse,
    /// Keeps the cells of a region that is counted often, and works out only what edits touched.
    Tally,
    /// Rules out empty cells with a Bloom filter, before the index is asked.
    Filter,
    /// Follows a walk, and finds parts, a box at a time.
    WalkBoxes,
    /// Follows a walk, and finds parts, a cell at a time.
    WalkCells,
    /// Follows a walk in a window round its starts, which grows when the walk leaves it.
    WalkWindows,
    /// Follows even a plain walk by the general search.
    WalkGraph,
    /// Asks the graph for every step, and takes neither whole leaps nor steps by their tolls.
    WalkSteps,
    /// Floods again after each door or portal, however many there are.
    WalkRounds,
    /// Answers the walks to one goal by one search back from that goal.
    WalkBack,
    /// Works a formula out at one cell after another.
    Probes,
    /// Works a formula out on blocks of cells, which are tiny if this is forced.
    Blocks,
    /// Works a formula out only where it can differ from its usual value.
    Support,
    /// Slides the boxes and lines of a shape over an array, and does not add up its rows.
    Slides,
}

use Strategy::*;

const ALL: &[Strategy] = &[
    Index,
    Tiles,
    LateFiling,
    Bitmap,
    Sweep,
    Merging,
    Pointwise,
    Lookup,
    Stamps,
    RayMaps,
    Strips,
    Stretches,
    Crossings,
    Cache,
    Sparse,
    Tally,
    Filter,
    WalkBoxes,
    WalkCells,
    WalkWindows,
    WalkGraph,
    WalkSteps,
    WalkRounds,
    WalkBack,
    Probes,
    Blocks,
    Support,
    Slides,
];

/// The forced strategies, a bit for each. They hold for the whole process; only tests set them.
static FORCED: AtomicU32 = AtomicU32::new(0);
/// The forced strategies that have run.
static RAN: AtomicU32 = AtomicU32::new(0);

/// Does `work` with the strategies in `names` forced, and returns which of them ran.
pub fn forcing<T>(names: &str, work: impl FnOnce() -> T) -> (T, Vec<Strategy>) {
    let mut forced = 0;
    for strategy in ALL {
        if names.split(',').any(|name| name == format!("{strategy:?}")) {
            forced |= strategy.bit();
        }
    }
    FORCED.store(forced, Relaxed);
    let result = work();
    let has_run = |strategy: &Strategy| RAN.load(Relaxed) & strategy.bit() != 0;
    (result, ALL.iter().copied().filter(has_run).collect())
}

impl Strategy {
    fn bit(self) -> u32 {
        1 << self as u32
    }

    #[inline]
    fn is_forced(self) -> bool {
        FORCED.load(Relaxed) & self.bit() != 0
    }

    /// Records that the strategy has run, so that a test which forces it can check that.
    #[inline]
    pub(super) fn runs(self) {
        if self.is_forced() {
            RAN.fetch_or(self.bit(), Relaxed);
        }
    }
}

/// The size of the task of counting a region that long rays cover.
#[derive(Default)]
pub(super) struct RayJob {
    pub bounds: Area,
    pub pieces: u64,
    /// The number of long rays. Two opposite rays count as one.
    pub rays: u64,
    /// How many of the long rays are diagonal.
    pub diagonals: u64,
    /// The boxes of the walls and zones that the region names.
    pub stored_boxes: u64,
}

/// Returns false if a scan of `bounds` is sure to be quicker than counting crossings.
pub(super) fn may_use_crossings(bounds: Area) -> bool {
    Crossings.is_forced() || bounds.words() > CROSSING_START
}

/// Whether to count by the crossings of rays, and not by a scan. The region tells `sets` sets of
/// rays apart.
pub(super) fn uses_crossings(job: &RayJob, sets: u32) -> bool {
    let by_crossings =
        CROSSING_START + CROSSING_PIECE * (job.pieces + job.stored_boxes) * 3u64.pow(sets) / 3;
    // A sweep carries each ray past all the others, and handles a diagonal cell by cell.
    let diagonal_cells = job
        .diagonals
        .saturating_mul(job.bounds.length(ROW).min(job.bounds.length(COLUMN)).into());
    let by_sweep = job
        .rays
        .saturating_mul(job.rays + job.stored_boxes)
        .saturating_add(diagonal_cells.saturating_mul(SWEPT_BOX));
    Crossings.is_forced() || by_crossings < by_sweep.min(job.bounds.words())
}

/// The work budget for caching a region's cells, or `None` if caching would not pay yet.
///
/// The latest count of the region cost `cost`, and all its counts cost `spent`. They had cost
/// `tried` at the last attempt to cache it.
pub(super) fn tally_allowance(cost: u64, spent: u64, tried: u64) -> Option<u64> {
    let pays = cost >= CHEAP_COUNT && spent >= (4 * cost).max(3 * tried);
    if Tally.is_forced() {
        Some(u64::MAX / 2)
    } else {
        pays.then_some(spent)
    }
}

/// Whether to look for the nearest pieces by `lookups` in the index, and not among all `pieces`.
pub(super) fn searches_nearby(lookups: u64, pieces: u64) -> bool {
    Index.is_forced() || (pieces >= FEW_PIECES && lookups <= pieces / INDEXED_CELL)
}

/// Whether to search the `unfiled` pieces one by one, and not yet add them to the index. Earlier
/// searches have passed over `searched` pieces.
pub(super) fn postpones_filing(unfiled: usize, searched: usize) -> bool {
    (LateFiling.is_forced() || unfiled > FILING_BATCH) && searched < SEARCHES_FOR_FILING * unfiled
}

/// Whether to find the single-cell pieces in a box by looking up each of its cells.
pub(super) fn searches_by_cell(area: Area) -> bool {
    !Tiles.is_forced() && area.volume() <= FEW_CELLS
}

/// Whether to find the pieces in a box by `lookups` of tiles, and not among all `pieces`.
pub(super) fn searches_by_tile(lookups: u64, pieces: u64) -> bool {
    Tiles.is_forced() || lookups <= pieces
}

/// The work budget for tracing the stretches of a scan, or `None` if that would not pay. The
/// heights of the scan's `shapes` add up to `rows`.
pub(super) fn stretches_allowance(work: u64, shapes: u64, rows: u64) -> Option<u64> {
    if Stretches.is_forced() {
        Some(u64::MAX / 2)
    } else {
        (rows > TALL_SHAPE * shapes).then_some(work / 2)
    }
}

/// The height of a scan's strips, which is at least `least`, or `None` if one strip will do.
pub(super) fn strip_height(
    rows: u64,
    work: u64,
    words: u64,
    least: impl FnOnce() -> u64,
) -> Option<u64> {
    let strips = (work / STRIP_WORK).max(words / STRIP_WORDS).min(MAX_STRIPS);
    if Strips.is_forced() {
        Some(2)
    } else {
        (strips >= 2).then(|| (rows / strips).max(least()))
    }
}

/// Whether to find the pieces in `window` through the index, which takes `lookups` lookups, and not
/// by a pass over all of them. `pieces` is their number, and `occupied` is the box round them.
///
/// For a large window the index pays only when it is used several times, so this function counts
/// in `passes` how often it would have helped.
pub(super) fn uses_index(
    window: Area,
    lookups: u64,
    pieces: u64,
    occupied: Area,
    passes: &mut u32,
) -> bool {
    if pieces < FEW_PIECES || lookups > pieces / INDEXED_CELL {
        return Index.is_forced();
    }
    let is_small = window.volume() <= (pieces / INDEXED_CELL).min(MAX_INDEXED_CELLS);
    let is_selective = window.meet(occupied).volume() <= occupied.volume() / 8;
    *passes = passes.saturating_add(is_selective.into());
    Index.is_forced() || is_small || (is_selective && *passes > PASSES_FOR_INDEX)
}

/// Whether to paint on a bitmap, given the estimated costs of a bitmap and of a sweep.
pub(super) fn uses_bitmap(on_bitmap: u64, by_sweep: u64) -> bool {
    Bitmap.is_forced() || (!Sweep.is_forced() && on_bitmap < by_sweep)
}

/// The work budget for merging the boxes of a window, or `None` if a sweep is sure to be quick. Of
/// the `tall` boxes, an average row crosses `per_row`, and the window has `rows` rows.
pub(super) fn merging_allowance(per_row: u64, rows: u32, tall: u64) -> Option<u64> {
    if Merging.is_forced() {
        return Some(u64::MAX / 2);
    }
    // This is about a tenth of the work of the sweep, which is little to lose.
    let allowance = per_row.saturating_mul(tall.saturating_mul(2).min(rows.into()));
    (per_row >= CROWDED_ROW).then_some(allowance)
}

/// How many boxes are swept together before they are merged with others.
pub(super) fn merged_batch() -> u64 {
    if Merging.is_forced() { 2 } else { MERGED_BATCH }
}

/// Returns false if a scan of `pieces` pieces is quick, or their variants are too many to sort out.
pub(super) fn may_test_cells(pieces: u64, variants: u64) -> bool {
    Pointwise.is_forced() || (pieces >= MANY_PIECES && variants <= pieces / RARE_SHARE)
}

/// Whether to list the cells of `count` pieces, where a scan would look at `scanned` pieces.
pub(super) fn are_few_pieces(count: u64, scanned: u64) -> bool {
    if Pointwise.is_forced() {
        count <= 2 + scanned / 2
    } else {
        count <= scanned / RARE_SHARE
    }
}

/// Counts in `passes` a pass over the pieces that the index could save. Returns true once such
/// passes have cost as much as building the index.
pub(super) fn index_pays(passes: &mut u32) -> bool {
    *passes = passes.saturating_add(1);
    Pointwise.is_forced() || *passes > PASSES_FOR_VARIANTS
}

/// The work budget for testing cells one by one, where a scan would look at `scanned` pieces.
pub(super) fn pointwise_allowance(scanned: u64) -> u64 {
    if Pointwise.is_forced() {
        u64::MAX / 2
    } else {
        scanned.saturating_mul(POINTWISE_WORK)
    }
}

/// Whether to count a box by looking up its cells, which takes `work`. That is `u64::MAX` if some
/// part of the region cannot be looked up.
pub(super) fn looks_up_cells(work: u64) -> bool {
    work <= MAX_LOOKUP_WORK || (Lookup.is_forced() && work < u64::MAX)
}

pub(super) fn uses_stamp(pieces: u32) -> bool {
    Stamps.is_forced() || pieces >= STAMP_PIECES
}

/// Whether to cast rays on a bitmap. That pays if the bitmap is smaller than the list of pieces,
/// and the window is much of the board.
pub(super) fn uses_ray_map(pieces: u32, board: Area, window: Area) -> bool {
    RayMaps.is_forced() || (board.words() <= pieces.into() && board.words() <= 4 * window.words())
}

/// The work budget for painting the whole board, or `None` if that would not pay yet. Probes have
/// cost `spent`, and had cost `tried` at the last attempt.
pub(super) fn cache_allowance(spent: u64, tried: u64) -> Option<u64> {
    if Cache.is_forced() {
        Some(u64::MAX / 2)
    } else {
        (spent >= FIRST_CACHE_TRIAL.max(3 * tried)).then_some(spent)
    }
}

#[inline(always)]
pub(super) fn uses_filter(board: Area) -> bool {
    board.words() > CACHED_WORDS || Filter.is_forced()
}

/// Whether a set of `things` cells, boxes or pieces justifies a bitmap of the whole board.
pub(super) fn stores_bitmap(board: Area, things: u64) -> bool {
    !Sparse.is_forced()
        && board.words() <= (WORDS_A_THING * things + FREE_WORDS).min(MAX_STORED_WORDS)
}

/// Whether to follow a walk a box at a time, where its moves allow that. It never costs more than
/// going cell by cell.
pub(super) fn walks_by_boxes() -> bool {
    !WalkCells.is_forced()
}

/// Whether a plain walk is left to the searches that are made for plain walks.
pub(super) fn walks_plainly() -> bool {
    !WalkGraph.is_forced()
}

/// Whether to flood again after each of so many doors and portals, and not by the general search.
pub(super) fn walks_in_rounds(doors_and_portals: usize) -> bool {
    WalkRounds.is_forced() || doors_and_portals <= MAX_WALK_ROUNDS
}

/// Whether to follow a whole leap at once, where no steps are counted.
pub(super) fn walks_by_leaps() -> bool {
    !WalkSteps.is_forced()
}

/// Whether to take the ordinary steps of a counted walk by a table of tolls.
pub(super) fn walks_by_tolls() -> bool {
    !WalkSteps.is_forced()
}

/// Whether to try a search back from a goal. The searches forwards to that goal have cost `spent`,
/// and had cost `tried` when the last search back was given up.
pub(super) fn walks_back(spent: u64, tried: u64) -> bool {
    WalkBack.is_forced() || spent > FIRST_WALK_BACK.max(3 * tried)
}

/// The work budget for a search back from a goal, after searches forwards that have cost `spent`.
pub(super) fn walk_back_allowance(spent: u64) -> u64 {
    if WalkBack.is_forced() {
        u64::MAX / 2
    } else {
        spent.saturating_mul(2)
    }
}

pub(super) fn first_window_radius() -> u64 {
    if WalkWindows.is_forced() {
        0
    } else {
        FIRST_WINDOW_RADIUS
    }
}

/// Whether a window is so much smaller than the board that it is worth the risk of starting again.
pub(super) fn walks_in_window(window: Area, board: Area) -> bool {
    WalkWindows.is_forced() || window.words().saturating_mul(WINDOW_SHARE) < board.words()
}

/// Whether to walk from each start separately. That pays if the `window` round all starts is far
/// larger than one window of the size of `alone` for each.
pub(super) fn splits_starts(window: Area, alone: Area, starts: u64) -> bool {
    let apart = alone
        .words()
        .saturating_add(SPLIT_WALK)
        .saturating_mul(starts);
    starts > 1 && (WalkWindows.is_forced() || window.words() > apart)
}

/// Whether to work out a formula of `size` expressions at each of `cells` cells by itself.
pub(super) fn probes_formula(size: u64, cells: u64) -> bool {
    let is_cheap = size.saturating_mul(cells) <= MAX_PROBED_EXPRS;
    size <= MAX_PROBED_EXPRS && !Blocks.is_forced() && (is_cheap || Probes.is_forced())
}

/// The size of one array of a block of a formula.
pub(super) fn block_bytes() -> u64 {
    if Blocks.is_forced() { 16 } else { BLOCK_BYTES }
}

/// How many cells of a formula to work out and store at a time, or `None` for all `cells` at once.
/// They lie in `frame`, and each takes `bytes`.
pub(super) fn stored_strip(cells: u64, frame: Area, bytes: u64) -> Option<u64> {
    let strip_bytes = if Blocks.is_forced() {
        32
    } else {
        STORED_STRIP_BYTES
    };
    let volume = strip_bytes / bytes;
    let is_dense = frame.volume() / 4 <= cells;
    (is_dense && cells > 2 * volume).then_some(volume)
}

/// The work budget for finding where a formula differs from its usual value, or `None` if it is
/// quick to work out at all `cells` cells.
pub(super) fn support_allowance(cells: u64) -> Option<u64> {
    if Support.is_forced() {
        Some(u64::MAX / 2)
    } else {
        (cells >= MANY_FORMULA_CELLS).then_some(cells / CELLS_A_SUPPORT_UNIT)
    }
}

/// Whether to slide a shape's parts over an array, given the passes that each method takes.
pub(super) fn uses_slides(by_slides: u64, by_rows: u64) -> bool {
    Slides.is_forced() || by_slides < by_rows
}
