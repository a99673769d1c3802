//! Every choice between two ways to the same answer. Each goes by estimated cost, unless a test forces it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::costs::*;
use super::geometry::{Area, COLUMN, ROW};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Finds the pieces near a small window through the indexes, and not by a look at each.
    Index,
    /// Paints on a bitmap.
    Bitmap,
    /// Paints by sweeping boxes into bands.
    Sweep,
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
    /// Paints the whole board once, to look single cells up in.
    Cache,
    /// Keeps walls, zones and the cells of pieces without a bitmap of the board.
    Sparse,
    /// Keeps the cells of a region that is counted often, and works out only what edits touched.
    Tally,
    /// Finds the nearest pieces through a k-d tree.
    Tree,
    /// Rules out empty cells by a Bloom filter, before any other look.
    Filter,
    /// Follows a walk, and finds parts, a box at a time.
    WalkBoxes,
    /// Follows a walk, and finds parts, a cell at a time.
    WalkCells,
    /// Follows a walk in a window round its starts, which grows when the walk leaves it.
    WalkWindows,
}

use Strategy::*;

const ALL: [Strategy; 16] = [
    Index,
    Bitmap,
    Sweep,
    Stamps,
    RayMaps,
    Strips,
    Stretches,
    Crossings,
    Cache,
    Sparse,
    Tally,
    Tree,
    Filter,
    WalkBoxes,
    WalkCells,
    WalkWindows,
];

/// A bit for each strategy. They hold for the whole process, which only a test ever asks for.
static FORCED: AtomicU32 = AtomicU32::new(0);
static RAN: AtomicU32 = AtomicU32::new(0);

/// Does `work` with the strategies in `names` taken wherever they apply, and says which of them ran.
pub fn forcing<T>(names: &str, work: impl FnOnce() -> T) -> (T, Vec<Strategy>) {
    let is_named =
        |strategy: &&Strategy| names.split(',').any(|name| name == format!("{strategy:?}"));
    FORCED.store(
        ALL.iter()
            .filter(is_named)
            .map(|strategy| strategy.bit())
            .sum(),
        Relaxed,
    );
    (
        work(),
        ALL.into_iter()
            .filter(|strategy| RAN.load(Relaxed) & strategy.bit() != 0)
            .collect(),
    )
}

impl Strategy {
    fn bit(self) -> u32 {
        1 << self as u32
    }

    #[inline]
    fn is_forced(self) -> bool {
        FORCED.load(Relaxed) & self.bit() != 0
    }

    /// Each strategy calls this where it does its work.
    #[inline]
    pub(super) fn runs(self) {
        if self.is_forced() {
            RAN.fetch_or(self.bit(), Relaxed);
        }
    }
}

/// What counting a region under long rays involves.
#[derive(Default)]
pub(super) struct RayJob {
    pub bounds: Area,
    pub pieces: u64,
    /// The long rays, two opposite ones counting as one, and how many of those are diagonal.
    pub rays: u64,
    pub diagonals: u64,
    /// The boxes of the walls and zones that the region names.
    pub stored_boxes: u64,
}

/// False if a scan of `bounds` is sure to be the quicker.
pub(super) fn may_use_crossings(bounds: Area) -> bool {
    Crossings.is_forced() || bounds.words() > CROSSING_START
}

/// Whether to count by the crossings of so many sets of rays, and not by a scan.
pub(super) fn uses_crossings(job: &RayJob, sets: u32) -> bool {
    let by_crossings =
        CROSSING_START + CROSSING_PIECE * (job.pieces + job.stored_boxes) * 3u64.pow(sets) / 3;
    // A sweep carries each ray down past the others, and takes each cell of a diagonal by itself.
    let diagonal_cells = job
        .diagonals
        .saturating_mul(job.bounds.length(ROW).min(job.bounds.length(COLUMN)).into());
    let by_sweep = job
        .rays
        .saturating_mul(job.rays + job.stored_boxes)
        .saturating_add(diagonal_cells.saturating_mul(SWEPT_BOX));
    Crossings.is_forced() || by_crossings < by_sweep.min(job.bounds.words())
}

/// How much may be spent on keeping a region's cells, once its counts have cost `spent`: `cost` the last time, and
/// `tried` before the last try.
pub(super) fn tally_allowance(cost: u64, spent: u64, tried: u64) -> Option<u64> {
    let pays = cost >= CHEAP_COUNT && spent >= (4 * cost).max(3 * tried);
    if Tally.is_forced() {
        Some(u64::MAX / 2)
    } else {
        pays.then_some(spent)
    }
}

/// Whether to build a k-d tree of the pieces, which would have spared so many looks at one.
pub(super) fn builds_tree(wasted: u64, pieces: u64) -> bool {
    if Tree.is_forced() {
        wasted > 0
    } else {
        pieces >= FEW_PIECES && wasted >= PASSES_FOR_TREE * pieces
    }
}

/// How much a scan may spend on tracing its stretches, if that is worth a try. Its shapes span `rows` in all.
pub(super) fn stretches_allowance(work: u64, shapes: u64, rows: u64) -> Option<u64> {
    if Stretches.is_forced() {
        Some(u64::MAX / 2)
    } else {
        (rows > TALL_SHAPE * shapes).then_some(work / 2)
    }
}

/// How high to make the strips of a scan over so many rows, if it is worth cutting. None is lower than `least`.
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

/// Whether to find the pieces for a window by so many `lookups`. They all stand within `occupied`. For a larger window,
/// filing them pays only after several `passes` over the list, which this counts.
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

/// Whether to paint on a bitmap, given what that and a sweep would cost.
pub(super) fn uses_bitmap(on_bitmap: u64, by_sweep: u64) -> bool {
    Bitmap.is_forced() || (!Sweep.is_forced() && on_bitmap < by_sweep)
}

pub(super) fn uses_stamp(pieces: u32) -> bool {
    Stamps.is_forced() || pieces >= STAMP_PIECES
}

/// A map of rays pays if it is smaller than the list of their pieces, and most of the board is asked about.
pub(super) fn uses_ray_map(pieces: u32, board: Area, window: Area) -> bool {
    RayMaps.is_forced() || (board.words() <= pieces.into() && board.words() <= 4 * window.words())
}

/// How much may be spent on painting the board, once probes have cost `spent`, of which `tried` before the last try.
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

/// Whether so many stored things justify a bitmap of the whole board.
pub(super) fn stores_bitmap(board: Area, things: u64) -> bool {
    !Sparse.is_forced()
        && board.words() <= (WORDS_A_THING * things + FREE_WORDS).min(MAX_STORED_WORDS)
}

/// Whether to follow a box at a time a walk whose moves allow it. That never costs more than going cell by cell.
pub(super) fn walks_by_boxes() -> bool {
    !WalkCells.is_forced()
}

pub(super) fn first_window_radius() -> u64 {
    if WalkWindows.is_forced() {
        0
    } else {
        FIRST_WINDOW_RADIUS
    }
}

/// Whether a window is enough smaller than the board to be worth the risk of having to start again.
pub(super) fn walks_in_window(window: Area, board: Area) -> bool {
    WalkWindows.is_forced() || window.words().saturating_mul(WINDOW_SHARE) < board.words()
}

/// Whether the window round so many starts is far larger than windows of the size of `alone` round each would be.
pub(super) fn splits_starts(window: Area, alone: Area, starts: u64) -> bool {
    let apart = alone
        .words()
        .saturating_add(SPLIT_WALK)
        .saturating_mul(starts);
    starts > 1 && (WalkWindows.is_forced() || window.words() > apart)
}
