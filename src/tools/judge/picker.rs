//! Decides each value of an input.
//!
//! A **size** is a number that is read outside all loops, or in a loop that makes a board or holds
//! further reading. The seed sets the style of the sizes. Any other value is an **item**. Each item
//! keeps one bias for all iterations of its loop, which is how pieces come to crowd a corner, line
//! an edge or be all of one kind.

use smallvec::SmallVec;

use super::maps::{Alphabet, MapMaker};
use super::numbers::{List, Matrix, Order};
use super::patterns::Grid;
use super::rng::{Bias, Rng, all_ones, bits};
use crate::engine::grid::Cell;

/// After this many redraws at random, the choices are gone through one by one.
const RANDOM_REDRAWS: u64 = 3;
/// A prime, so that its multiples pass through every remainder of any number of choices.
const STRIDE: u128 = 0x9E37_79B9_7F4A_7C55;
/// How many maps or matrices are drawn for one `read` in a loop.
const MAP_DRAWS: u64 = 200;
/// How many runs may fail before the largest sizes are given up. After every second one, they may
/// be halved once more.
const RETREATS: u64 = 100;
const REMEMBERED_ITERATIONS: usize = 64;
/// How often a guided picker draws one iteration again before the loop is cut short.
const GUIDED_REDRAWS: u64 = 60;
/// Two nested loops of more iterations than this in all are not taken for a matrix.
const MAX_MATRIX_CELLS: u64 = 10_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Smallest,
    Small,
    Mixed,
    Extremes,
    /// With how many runs have failed in this style.
    Largest(u64),
}

type Numbers = SmallVec<[i64; 4]>;

/// One value's place in the iterations of a loop.
struct Site {
    bias: Bias,
    /// It is kept between iterations, so that filling a board goes round its cells only once.
    walk: u64,
    list: List,
}

struct Loop {
    iterations: u64,
    done: u64,
    reads_sizes: bool,
    /// In how many iterations of 8 the numbers are those of an earlier one, or close to them.
    echoes: u64,
    sites: Vec<Site>,
    next_site: usize,
    /// What the loops inside this one read, if its iterations are the rows of a matrix.
    matrix: Option<Matrix>,
}

/// The drawing of what is read since the last checkpoint.
#[derive(Default)]
struct Stretch {
    redraws: u64,
    first_site: usize,
    first_number: usize,
    /// How many ways this draw could have gone.
    ways: u64,
    most_ways: u64,
    /// While the choices are gone through, the digits that are not yet used.
    walk: Option<u128>,
}

pub struct Picker {
    pub rng: Rng,
    /// How many runs have failed at these very sizes. The more, the more patterns are tried.
    pub retry: u64,
    style: Style,
    /// How many bits a size may have above its lowest value, and the most that one has had.
    size_bits: u32,
    drawn_bits: u32,
    loops: Vec<Loop>,
    stretch: Stretch,
    /// The items of this iteration, of the one that it echoes, and of some earlier ones.
    numbers: Numbers,
    echoed: Numbers,
    remembered: Vec<Numbers>,
    maps: MapMaker,
}

impl Picker {
    pub fn new(seed: u64) -> Self {
        let style = match (seed % 10, seed % 20) {
            (_, 3) => Style::Smallest,
            (3, _) => Style::Extremes,
            (5, _) => Style::Largest(0),
            (1 | 2 | 7, _) => Style::Small,
            _ => Style::Mixed,
        };
        Self {
            rng: Rng::new(seed),
            retry: 0,
            style,
            size_bits: u64::BITS,
            drawn_bits: 0,
            loops: Vec::new(),
            stretch: Stretch::default(),
            numbers: Numbers::new(),
            echoed: Numbers::new(),
            remembered: Vec::new(),
            maps: MapMaker::default(),
        }
    }

    /// A picker for sizes at which nothing else found a valid input. It draws maps like the one
    /// whose `marks` are counted here, avoids earlier items, and soon gives up on an iteration.
    pub fn guided(seed: u64, marks: Vec<u64>) -> Self {
        let mut picker = Self::new(seed);
        picker.maps.guide = Some(marks);
        picker
    }

    fn is_guided(&self) -> bool {
        self.maps.guide.is_some()
    }

    pub fn wants_largest(&self) -> bool {
        matches!(self.style, Style::Largest(_))
    }

    /// Readies it for another run of the scene.
    pub fn restart(&mut self) {
        self.loops.clear();
        self.stretch = Stretch::default();
        self.maps.last.clear();
    }

    /// Eases or gives up a style that may be the reason why no input comes out valid.
    pub fn loosen(&mut self) {
        self.style = match self.style {
            Style::Largest(failures @ ..RETREATS) => Style::Largest(failures + 1),
            _ => *self.rng.among(&[Style::Mixed, Style::Mixed, Style::Small]),
        };
    }

    pub fn lower_sizes(&mut self) {
        self.size_bits = self.size_bits.min(self.drawn_bits) * 2 / 3;
    }

    pub fn enter_loop(&mut self, iterations: u64, reads_sizes: bool) {
        let mut echoes = 0;
        if !reads_sizes {
            echoes = *self.rng.among(&[0, 0, 2, 6]);
            self.begin_row(iterations);
        }
        self.loops.push(Loop {
            iterations,
            done: 0,
            reads_sizes,
            echoes,
            sites: Vec::new(),
            next_site: 0,
            matrix: None,
        });
    }

    /// A loop of items in the first iteration of another may be the first row of a matrix.
    fn begin_row(&mut self, columns: u64) {
        let rows = match self.loops.last() {
            Some(outer) if outer.done == 0 => outer.iterations,
            _ => return,
        };
        let fits = (1..=MAX_MATRIX_CELLS).contains(&rows.saturating_mul(columns));
        if !fits || self.forced_order().is_some() || self.rng.one_in(3) {
            return;
        }
        let matrix = self.matrix(Grid {
            rows: rows as u32,
            columns: columns as u32,
        });
        if let Some(outer) = self.loops.last_mut() {
            outer.matrix = Some(matrix);
        }
    }

    pub fn leave_loop(&mut self) {
        self.loops.pop();
    }

    pub fn enter_iteration(&mut self) {
        let Some(current) = self.loops.last_mut() else {
            return;
        };
        current.next_site = 0;
        let is_echo = self.rng.up_to(7) < current.echoes && !self.remembered.is_empty();
        self.echoed = if is_echo {
            self.rng.among(&self.remembered).clone()
        } else {
            Numbers::new()
        };
        self.numbers.clear();
    }

    pub fn leave_iteration(&mut self) {
        if let Some(current) = self.loops.last_mut() {
            current.done += 1;
            for site in &mut current.sites {
                site.list.end_iteration();
            }
        }
        self.stretch = Stretch::default();
        let numbers = std::mem::take(&mut self.numbers);
        match self.remembered.len() {
            _ if numbers.is_empty() => {}
            REMEMBERED_ITERATIONS => {
                let forgotten = self.rng.up_to(REMEMBERED_ITERATIONS as u64 - 1);
                self.remembered[forgotten as usize] = numbers;
            }
            _ => self.remembered.push(numbers),
        }
    }

    pub fn checkpoint(&mut self) {
        let first_site = self.loops.last().map_or(0, |current| current.next_site);
        self.stretch = Stretch {
            first_site,
            first_number: self.numbers.len(),
            ways: 1,
            ..Stretch::default()
        };
    }

    /// Goes back to the checkpoint. Returns false once `most` draws have been made, or there seems
    /// to be no other to make.
    pub fn redraw(&mut self, mut most: u64) -> bool {
        if self.is_guided() {
            most = most.min(GUIDED_REDRAWS);
        }
        let Some(current) = self.loops.last_mut() else {
            return false;
        };
        let stretch = &mut self.stretch;
        stretch.redraws += 1;
        // A range may depend on the values before it, so that some draws have more ways than
        // others.
        let ways = std::mem::replace(&mut stretch.ways, 1);
        stretch.most_ways = stretch.most_ways.max(ways);
        current.next_site = stretch.first_site;
        self.numbers.truncate(stretch.first_number);
        if stretch.redraws > RANDOM_REDRAWS
            && let Some(site) = current.sites.get_mut(stretch.first_site)
        {
            site.walk += 1;
            stretch.walk = Some(u128::from(site.walk) * STRIDE);
        }
        stretch.redraws <= most.min(stretch.most_ways.saturating_mul(2)) + RANDOM_REDRAWS
    }

    /// The order of every list in this run, if that is not left to chance.
    fn forced_order(&self) -> Option<Order> {
        match self.retry {
            _ if self.is_guided() => Some(Order::Distinct),
            1 => Some(Order::Rising),
            2 => Some(Order::Distinct),
            3 => Some(Order::Falling),
            _ => None,
        }
    }

    fn item_bias(&mut self) -> Bias {
        use Bias::{Any, Edges, Fixed, NearHigh, Scaled, Small};
        let fixed = Fixed(self.rng.up_to(u64::MAX));
        *self.rng.among(&[
            Any, Any, Any, Any, Any, Edges, Edges, Small, NearHigh, Scaled, fixed,
        ])
    }

    fn new_site(&mut self, bias_before: Option<Bias>) -> Site {
        let is_ordered = self.rng.one_in(if self.retry > 0 { 2 } else { 6 });
        let order = match self.forced_order() {
            Some(order) => order,
            None if is_ordered => {
                *self
                    .rng
                    .among(&[Order::Rising, Order::Distinct, Order::Falling])
            }
            None => Order::Free,
        };
        let bias = match bias_before {
            Some(bias) if self.rng.one_in(2) => bias,
            _ => self.item_bias(),
        };
        Site {
            bias,
            walk: self.rng.up_to(1 << 62),
            list: List::new(order),
        }
    }

    /// Moves on to the next item of this iteration, and returns its bias.
    fn next_site(&mut self) -> Bias {
        let Some(mut current) = self.loops.pop() else {
            return Bias::Any;
        };
        if current.next_site == current.sites.len() {
            let site = self.new_site(current.sites.last().map(|before| before.bias));
            current.sites.push(site);
        }
        let bias = current.sites[current.next_site].bias;
        current.next_site += 1;
        self.loops.push(current);
        bias
    }

    fn size_bias(&mut self) -> Bias {
        use Bias::{Any, High, Low, NearHigh, Round, Scaled, Small};
        *self.rng.among::<Bias>(match self.style {
            Style::Smallest => &[Low],
            Style::Small => &[Small],
            Style::Mixed => &[
                Low, Small, Scaled, Scaled, Any, Round, Round, NearHigh, High, High,
            ],
            Style::Extremes => &[Low, High],
            Style::Largest(0) => &[High],
            Style::Largest(_) => &[High, NearHigh],
        })
    }

    fn count_ways(&mut self, ways: u64) {
        self.stretch.ways = self.stretch.ways.saturating_mul(ways);
    }

    fn pick(&mut self, bias: Bias, low: i64, span: u64) -> i64 {
        self.count_ways(span.saturating_add(1));
        let is_first_draw = self.stretch.redraws == 0;
        let Some(digits) = &mut self.stretch.walk else {
            let bias = if is_first_draw { bias } else { Bias::Any };
            return self.rng.draw(bias, low, span);
        };
        let base = u128::from(span) + 1;
        let digit = if *digits < base {
            self.rng.up_to(span)
        } else {
            (*digits % base) as u64
        };
        *digits /= base;
        low.wrapping_add_unsigned(digit)
    }

    pub fn size(&mut self, low: i64, high: i64) -> i64 {
        let span = high.abs_diff(low);
        let bias = self.size_bias();
        let halvings = match self.style {
            Style::Largest(failures) => self.rng.up_to(failures / 2),
            _ => 0,
        };
        let size = self.pick(bias, low, span.min(all_ones(self.size_bits)) >> halvings);
        self.drawn_bits = self.drawn_bits.max(bits(size.abs_diff(low)));
        size
    }

    pub fn number(&mut self, low: i64, high: i64) -> i64 {
        let bias = self.next_site();
        let span = high.abs_diff(low);
        if self.loops.last().is_none_or(|current| current.reads_sizes) {
            return self.size(low, high);
        }
        if let Some(number) = self.patterned_item(low, high) {
            self.count_ways(span.saturating_add(1));
            return number;
        }
        let mut number = self.pick(bias, low, span);
        if let (0, Some(echo)) = (self.stretch.redraws, self.echoed.get(self.numbers.len())) {
            let nudge = *self.rng.among(&[0, 0, 0, 0, -1, 1, -1, 1, -2, 2, -3, 3]);
            let echo = echo.saturating_add(nudge);
            if (low..=high).contains(&echo) {
                number = echo;
            }
        }
        self.numbers.push(number);
        number
    }

    /// The item that a matrix or an ordered list asks for. A pattern that fails is left to chance,
    /// though a guided picker keeps trying distinct values, as a rook needs a row of its own.
    fn patterned_item(&mut self, low: i64, high: i64) -> Option<i64> {
        let patience = if self.is_guided() {
            GUIDED_REDRAWS / 2
        } else {
            0
        };
        if self.stretch.redraws > patience {
            return None;
        }
        let (current, outer_loops) = self.loops.split_last_mut()?;
        let site = current.next_site - 1;
        if let Some(outer) = outer_loops.last()
            && let Some(matrix) = &outer.matrix
            && matrix.columns == current.iterations
        {
            let cell = outer.done * matrix.columns + current.done;
            return Some(matrix.number(cell as usize, site as u64, low, high));
        }
        let to_come = current.iterations.saturating_sub(current.done + 1);
        let list = &mut current.sites[site].list;
        list.next(low, high, to_come, &mut self.rng)
    }

    /// A place in a list whose last place is `last`.
    pub fn kind(&mut self, last: i64) -> i64 {
        let bias = self.next_site();
        self.pick(bias, 0, last as u64)
    }

    fn has_failed(&self) -> bool {
        self.retry > 0 || self.stretch.redraws > 0
    }

    pub fn matrix(&mut self, grid: Grid) -> Matrix {
        self.count_ways(MAP_DRAWS / 2);
        if self.rng.one_in(if self.has_failed() { 2 } else { 3 }) {
            return Matrix::regular(grid, &mut self.rng);
        }
        let bias = self.item_bias();
        Matrix::irregular(grid, bias, &mut self.rng)
    }

    /// The marks of all layers of a board, in reading order.
    pub fn map(&mut self, [layers, rows, columns]: Cell, alphabet: Alphabet) -> Vec<u32> {
        self.count_ways(MAP_DRAWS / 2);
        let grid = Grid { rows, columns };
        let has_failed = self.has_failed();
        if self.style == Style::Smallest && !has_failed && !self.is_guided() {
            return vec![0; (layers * grid.cells()) as usize];
        }
        let mut marks = Vec::new();
        for _ in 0..layers {
            marks.extend(self.maps.map(grid, alphabet, has_failed, &mut self.rng));
        }
        marks
    }
}
