//! The prices of the solver's operations, in units of work. A unit is about a nanosecond.
//!
//! A *pair* is a candidate together with one demand that it serves, or one site that it uses.
//! Changing a price changes where a search stops, and so which layout it returns.

/// The price of an operation on a list: a fixed part, and a part for each item.
#[derive(Clone, Copy)]
pub struct Price {
    fixed: u64,
    /// In sixteenths of a unit.
    per_item: u64,
}

impl Price {
    pub const fn new(fixed: u64, per_item: f64) -> Self {
        Self {
            fixed,
            per_item: (16.0 * per_item) as u64,
        }
    }

    #[inline]
    pub fn of(self, items: usize) -> u64 {
        self.fixed + self.per_item * items as u64 / 16
    }
}

/// The extra price of reading a random place in a problem of this `Problem::size`.
///
/// All other prices assume that the problem fits in the processor's caches. In a larger problem, a
/// step that jumps to a random piece takes several times as long.
pub fn cache_miss(size: u64) -> u64 {
    const CACHED_SIZE: u64 = 1 << 19;
    let doublings = (size / CACHED_SIZE).max(1).ilog2();
    25 * u64::from(doublings.min(4))
}

// Whole passes, as multiples of `Problem::size`.

/// Splitting a problem into subproblems, and finding their first layouts.
pub const SPLITTING_PASSES: u64 = 8;
/// Turning the relaxation's values into a proven bound.
pub const DUALS_PASSES: u64 = 4;
/// Choosing the order of the demands for the exact search.
pub const ORDERING_PASSES: u64 = 40;
/// Setting up one frontier search.
pub const FRONTIER_PASSES: u64 = 6;

// The reduction.

/// Listing the possible supersets of a list, by the items that are read.
pub const SUPERSET_LISTING: Price = Price::new(100, 3.0);
/// Narrowing those supersets by one item, by how many are left.
pub const SUPERSET_FILTER: Price = Price::new(10, 16.0);
/// Testing whether one sorted list holds another, by the items that are passed.
pub const SUBSET_TEST: Price = Price::new(20, 1.0);
/// Dropping a candidate or a demand, by its pairs.
pub const DROP: Price = Price::new(0, 2.0);

// Packing.

/// Reducing a packing and recasting it as a partition, by its pairs.
pub const PACKING_SETUP: Price = Price::new(0, 60.0);
/// Finding the vertices joined to both ends of an edge, by the neighbours of one end.
pub const CLIQUE_POOL: Price = Price::new(100, 15.0);
/// Ranking one of those vertices, by its neighbours.
pub const CLIQUE_RANK: Price = Price::new(0, 3.0);

// The frontier search.

/// Preparing the branch that chooses a candidate, by its pairs.
pub const BRANCH: Price = Price::new(56, 4.0);
/// Starting to expand a state.
pub const EXPANSION: u64 = 10;
/// Testing whether a branch is open to a state.
pub const BRANCH_TEST: u64 = 2;
/// Making a child state, by the words of its key.
pub const CHILD: Price = Price::new(10, 2.0);
/// Updating a child, by the demands that need several candidates.
pub const CHILD_COUNTERS: Price = Price::new(0, 4.0);
/// Moving a child on to its next unmet demand, by the steps that it passes.
pub const CHILD_ADVANCE: Price = Price::new(15, 2.0);
/// Hashing and ranking a waiting state, by the words of its key.
pub const THINNED_STATE: Price = Price::new(25, 2.0);

// The row-weighting search.

pub const WEIGHTING_STEP: u64 = 10;
/// Adding or removing a candidate, by its demands.
pub const WEIGHTING_FLIP: Price = Price::new(58, 6.0);
/// Adding or removing a candidate, by its sites.
pub const WEIGHTING_SITES: Price = Price::new(0, 2.0);
/// The cache misses of adding or removing a candidate.
pub const WEIGHTING_FLIP_MISSES: u64 = 4;
/// Adding the weight of an unmet demand to the gains, by its candidates.
pub const GAIN_UPDATE: Price = Price::new(8, 0.5);
/// Changing the burdens of a demand's candidates, by their number.
pub const BURDEN_UPDATE: Price = Price::new(0, 2.0);
/// Moving a candidate in the heap of burdens.
pub const HEAP_UPDATE: u64 = 25;
/// Choosing the best candidate for a demand, by its candidates.
pub const CANDIDATE_CHOICE: Price = Price::new(30, 3.0);
/// Taking a candidate from the greedy queue.
pub const GREEDY_POP: u64 = 60;
/// Clearing the search, by its candidates and demands.
pub const WEIGHTING_RESET: Price = Price::new(0, 2.0);

// Annealing under a quota.

pub const QUOTA_STEP: u64 = 30;
/// The cache misses of one step.
pub const QUOTA_STEP_MISSES: u64 = 6;
/// Adding or removing a candidate, by its demands. Each site costs one more unit.
pub const QUOTA_FLIP: Price = Price::new(14, 1.5);
/// Counting the unmet demands of a candidate, by its demands.
pub const QUOTA_GAIN: Price = Price::new(40, 1.0);
/// Ranking the candidates that are like a piece, by their number.
pub const NEIGHBOUR_RANKING: Price = Price::new(0, 10.0);
/// Drawing a demand at random.
pub const DEMAND_DRAW: u64 = 4;
/// Copying a layout, by its pieces.
pub const LAYOUT_COPY: Price = Price::new(0, 0.125);
/// Clearing the search, by its candidates and demands.
pub const QUOTA_RESET: Price = Price::new(0, 4.0);

// The lattice gas.

/// Proposing a candidate and finding what is in its way, by its sites.
pub const GAS_PROPOSAL: Price = Price::new(25, 1.0);
/// Adding or removing a candidate, by its sites.
pub const GAS_FLIP: Price = Price::new(15, 5.0);
/// The cache misses of a proposal or a flip, by the sites of its candidate.
pub const GAS_MISSES: Price = Price::new(6, 0.1875);
/// Filling a layout greedily, by the number of candidates.
pub const GAS_FILL: Price = Price::new(0, 10.0);
