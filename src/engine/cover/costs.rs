//! The prices of the operations of `cover` and `pack`, in units of work. A unit is about a
//! nanosecond.
//!
//! Changing a price changes where a search stops, and so which layout it returns.

use crate::engine::solve::Price;

// Preparing a job. The first two prices are also about twice the bytes that are held.

/// One pair of an entry and a demand in the table.
pub const TABLE_PAIR: u64 = 40;
/// One target or entry.
pub const TABLE_ITEM: u64 = 800;
/// Adding a box of useful sites to a region.
pub const SITE_BOX: u64 = 40;
/// Testing whether an old piece is of a listed kind, and starting to cast it.
pub const OLD_PIECE: u64 = 60;
/// Starting to cast an entry.
pub const CAST: u64 = 60;
/// Finding a row in a `CellList`.
pub const ROW_SEEK: u64 = 15;
/// Listing one run of that row.
pub const RUN: u64 = 8;
/// Turning a reached cell into the demand of a piece that stands there.
pub const PIECE_DEMAND: u64 = 15;
/// Sorting a site by its distance from a demand.
pub const SITE_SORT: u64 = 30;
/// Listing the footprints that a cast hit, by their number.
pub const FOOTPRINT_HITS: Price = Price::new(60, 10.0);

// Finding things near a point.

pub const BUCKET_SEARCH: u64 = 20;
/// Looking up a row of three buckets.
pub const BUCKET_ROW: u64 = 25;
/// Visiting the members of a bucket, by their number.
pub const BUCKET: Price = Price::new(0, 8.0);

// The sliding search.

pub const SLIDING_STEP: u64 = 50;
/// Casting one reach, by the work that the board charges. A lone cast misses the caches.
pub const LONE_CAST: Price = Price::new(200, 2.0);
/// Adding up the weights of a run, by its demands.
pub const RUN_WEIGHT: Price = Price::new(4, 0.5);
/// The cache misses of a pass over a reach, by its runs.
pub const REACH_MISSES: Price = Price::new(1, 0.0625);
/// The cache misses of finding the pieces near a point.
pub const NEARBY_PIECES_MISSES: u64 = 4;
/// Finding the site one step from a piece.
pub const NEIGHBOUR_SITE: u64 = 40;
/// Comparing the reaches before and after a slide, by their runs.
pub const REACH_DIFFERENCE: Price = Price::new(30, 3.0);
/// Weighing the rims of those reaches, by their demands.
pub const RIM_WEIGHT: Price = Price::new(0, 0.5);
/// Counting a piece in or out on a run, by its demands.
pub const RUN_UPDATE: Price = Price::new(6, 2.0);
/// Filing a piece at its new site.
pub const SLIDE: u64 = 100;
/// Raising the weights, by the number of unmet demands.
pub const WEIGHT_RAISE: Price = Price::new(0, 2.0);
/// Lowering the weights, by the number of heavy demands.
pub const WEIGHT_DECAY: Price = Price::new(0, 3.0);

// The linked search.

pub const LINKED_STEP: u64 = 15;
/// The annealing jumps to a random place in memory about once in this many units of work.
pub const LINKED_WORK_PER_MISS: u64 = 8;
/// Drawing a site near a piece, and looking up its candidate.
pub const NEARBY_CANDIDATE: u64 = 50;
/// Counting a new piece in, by its demands.
pub const LINKED_ADDITION: Price = Price::new(0, 2.0);
/// Testing whether a candidate can take over from a piece, by the demands that are passed.
pub const HANDOVER_TEST: Price = Price::new(10, 2.0);
/// Adding a node to the network, by its links.
pub const NODE_ADDITION: Price = Price::new(40, 5.0);
pub const NODE_REMOVAL: u64 = 40;
/// Removing a link from a node, by that node's links.
pub const LINK_REMOVAL: Price = Price::new(10, 1.0);
/// Visiting a node in a test of connectivity, by its links.
pub const NODE_VISIT: Price = Price::new(10, 4.0);
/// Starting a branch of the exact search, by the number of demands.
pub const EXACT_BRANCH: Price = Price::new(50, 2.0);
/// Adding or removing a candidate in the exact search, by its demands.
pub const EXACT_FLIP: Price = Price::new(10, 1.0);
/// Testing pairs of terminals for links, by their number.
pub const LINK_TESTS: Price = Price::new(0, 4.0);
