//! Decides each value of an input.
//!
//! A **size** is a number read outside all loops, or in a loop that makes a board or holds further reading. The seed
//! sets the style of the sizes. Any other value is an **item**: each keeps one bias for all turns of its loop, which
//! is how pieces come to crowd a corner, line an edge or be all of one kind.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::rng::{Bias, Rng, all_ones, bits};

/// After this many redraws at random, the choices are gone through one by one.
const RANDOM_REDRAWS: u64 = 3;
/// A prime, so that its multiples pass through every remainder of any number of choices.
const STRIDE: u128 = 0x9E37_79B9_7F4A_7C55;
/// How many maps are drawn for one `read map`.
const MAP_DRAWS: u64 = 100;
/// How many runs may fail before the largest sizes are given up. Every second one, they may be halved once more.
const RETREATS: u64 = 100;
const REMEMBERED_TURNS: usize = 64;
/// How often a guided picker draws one turn again before the loop is cut short.
const GUIDED_REDRAWS: u64 = 60;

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

/// One value's place in the turns of a loop.
struct Site {
    bias: Bias,
    /// Kept from turn to turn, so that filling a board goes round its cells only once.
    walk: u64,
    /// For a guided picker: the values of earlier turns, and the latest one drawn.
    used: FxHashSet<i64>,
    drawn: Option<i64>,
}

struct Loop {
    reads_sizes: bool,
    /// In how many turns of 8 the numbers are those of an earlier turn, or close to them.
    echoes: u64,
    sites: Vec<Site>,
    next_site: usize,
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
    style: Style,
    /// How many bits a size may have above its lowest value, and the most that one has had.
    size_bits: u32,
    drawn_bits: u32,
    loops: Vec<Loop>,
    stretch: Stretch,
    /// The items of this turn, of the one that it echoes, and of some earlier ones.
    numbers: Numbers,
    echoed: Numbers,
    remembered: Vec<Numbers>,
    /// For a guided picker, how often each mark stands in the map of a smaller valid input.
    guide: Option<Vec<u64>>,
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
            style,
            size_bits: u64::BITS,
            drawn_bits: 0,
            loops: Vec::new(),
            stretch: Stretch::default(),
            numbers: Numbers::new(),
            echoed: Numbers::new(),
            remembered: Vec::new(),
            guide: None,
        }
    }

    /// A picker for sizes at which chance alone found no valid input. It draws maps like the one whose `marks` are
    /// counted here, avoids the items of earlier turns, and soon gives up on a turn.
    pub fn guided(seed: u64, marks: Vec<u64>) -> Self {
        Self {
            guide: Some(marks),
            ..Self::new(seed)
        }
    }

    /// Readies it for another run of the scene.
    pub fn restart(&mut self) {
        self.loops.clear();
        self.stretch = Stretch::default();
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

    pub fn enter_loop(&mut self, reads_sizes: bool) {
        let echoes = if reads_sizes {
            0
        } else {
            *self.rng.among(&[0, 0, 2, 6])
        };
        self.loops.push(Loop {
            reads_sizes,
            echoes,
            sites: Vec::new(),
            next_site: 0,
        });
    }

    pub fn leave_loop(&mut self) {
        self.loops.pop();
    }

    pub fn enter_turn(&mut self) {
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

    pub fn leave_turn(&mut self) {
        for site in self
            .loops
            .last_mut()
            .into_iter()
            .flat_map(|current| &mut current.sites)
        {
            site.used.extend(site.drawn.take());
        }
        self.stretch = Stretch::default();
        let numbers = std::mem::take(&mut self.numbers);
        match self.remembered.len() {
            _ if numbers.is_empty() => {}
            REMEMBERED_TURNS => {
                self.remembered[self.rng.up_to(REMEMBERED_TURNS as u64 - 1) as usize] = numbers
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

    /// Goes back to the checkpoint. False once `most` draws have been made, or there seems to be no other to make.
    pub fn redraw(&mut self, most: u64) -> bool {
        let (Some(current), stretch) = (self.loops.last_mut(), &mut self.stretch) else {
            return false;
        };
        stretch.redraws += 1;
        // A range may depend on the values before it, so that some draws have more ways than others.
        stretch.most_ways = stretch
            .most_ways
            .max(std::mem::replace(&mut stretch.ways, 1));
        current.next_site = stretch.first_site;
        self.numbers.truncate(stretch.first_number);
        if let Some(site) = current
            .sites
            .get_mut(stretch.first_site)
            .filter(|_| stretch.redraws > RANDOM_REDRAWS)
        {
            site.walk += 1;
            stretch.walk = Some(u128::from(site.walk) * STRIDE);
        }
        let most = if self.guide.is_some() {
            most.min(GUIDED_REDRAWS)
        } else {
            most
        };
        stretch.redraws <= most.min(stretch.most_ways.saturating_mul(2)) + RANDOM_REDRAWS
    }

    /// The bias of the next item in this turn.
    fn next_site(&mut self) -> Bias {
        let Some(current) = self.loops.last_mut() else {
            return Bias::Any;
        };
        if current.next_site == current.sites.len() {
            use Bias::{Any, Edges, Fixed, NearHigh, Scaled, Small};
            let fixed = Fixed(self.rng.up_to(u64::MAX));
            let own = *self.rng.among(&[
                Any, Any, Any, Any, Any, Edges, Edges, Small, NearHigh, Scaled, fixed,
            ]);
            let bias = current
                .sites
                .last()
                .filter(|_| self.rng.one_in(2))
                .map_or(own, |before| before.bias);
            current.sites.push(Site {
                bias,
                walk: self.rng.up_to(1 << 62),
                used: FxHashSet::default(),
                drawn: None,
            });
        }
        current.next_site += 1;
        current.sites[current.next_site - 1].bias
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

    fn pick(&mut self, bias: Bias, low: i64, span: u64) -> i64 {
        self.stretch.ways = self.stretch.ways.saturating_mul(span.saturating_add(1));
        let Some(digits) = &mut self.stretch.walk else {
            return self.rng.draw(
                if self.stretch.redraws == 0 {
                    bias
                } else {
                    Bias::Any
                },
                low,
                span,
            );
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
        let halvings = if let Style::Largest(failures) = self.style {
            self.rng.up_to(failures / 2)
        } else {
            0
        };
        let size = self.pick(bias, low, span.min(all_ones(self.size_bits)) >> halvings);
        self.drawn_bits = self.drawn_bits.max(bits(size.abs_diff(low)));
        size
    }

    pub fn number(&mut self, low: i64, high: i64) -> i64 {
        let (bias, span) = (self.next_site(), high.abs_diff(low));
        if self.loops.last().is_none_or(|current| current.reads_sizes) {
            return self.size(low, high);
        }
        if let Some(number) = self.unused_item(low, span) {
            return number;
        }
        let number = self.pick(bias, low, span);
        let echo = self
            .echoed
            .get(self.numbers.len())
            .filter(|_| self.stretch.redraws == 0);
        let echo = echo.map(|echo| {
            echo.saturating_add(*self.rng.among(&[0, 0, 0, 0, -1, 1, -1, 1, -2, 2, -3, 3]))
        });
        let number = echo
            .filter(|echo| (low..=high).contains(echo))
            .unwrap_or(number);
        self.numbers.push(number);
        number
    }

    /// For a guided picker, a value that this place has had in no earlier turn, as a rook needs a row of its own. If
    /// that keeps failing, or none is left, there is `None`.
    fn unused_item(&mut self, low: i64, span: u64) -> Option<i64> {
        let current = self.loops.last_mut().filter(|_| self.guide.is_some())?;
        let site = &mut current.sites[current.next_site - 1];
        site.drawn = None;
        if self.stretch.redraws > GUIDED_REDRAWS / 2 || site.used.len() as u64 > span {
            return None;
        }
        self.stretch.ways = self.stretch.ways.saturating_mul(span.saturating_add(1));
        let mut draws = std::iter::repeat_with(|| self.rng.draw(Bias::Any, low, span));
        site.drawn = draws.find(|value| !site.used.contains(value));
        site.drawn
    }

    /// A place in a list whose last place is `last`.
    pub fn kind(&mut self, last: i64) -> i64 {
        let bias = self.next_site();
        self.pick(bias, 0, last as u64)
    }

    pub fn map(&mut self, rows: u64, width: u64, marks: u64) -> Vec<u32> {
        self.stretch.ways = self.stretch.ways.saturating_mul(MAP_DRAWS / 2);
        if let Some(counts) = self.guide.as_mut() {
            counts.resize(marks as usize, 0);
            return self.rng.map_like(rows * width, counts);
        }
        let is_empty = self.style == Style::Smallest && self.stretch.redraws == 0;
        self.rng.map(rows, width, if is_empty { 1 } else { marks })
    }
}
