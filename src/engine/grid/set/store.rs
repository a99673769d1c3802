//! A set of cells that is edited often and read between edits, such as the walls or a zone.
//!
//! Every edit is a toggle, so repeating it undoes it. The set starts as a few generations of bands,
//! which are merged like the digits of a binary counter. It becomes a bitmap of the whole board
//! once it is large enough to justify one. Single cells wait in a hash set until they are needed in
//! order, so a long run of edits is sorted only once.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::axis::{Axis, Lines};
use super::bands::{Bands, Operator};
use super::bits::Bits;
use super::cells::Cells;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs::{self, search_work};
use crate::engine::grid::geometry::{Area, Cell, Step, walk};
use crate::engine::grid::strategy::{Strategy, stores_bitmap};

/// Up to this many loose cells are looked at one by one.
const MAX_LOOSE_CELLS: usize = 32;
/// The memory of a loose cell. A set's size is measured in such cells to see if it needs a bitmap.
const LOOSE_CELL_BYTES: u64 = 24;
/// A box that more lines than this run through is not listed line by line.
const MAX_LINES: u64 = 64;

/// The boxes of a generation, by the lines of one axis.
#[derive(Debug, Default)]
struct ByLine {
    small: Vec<(u64, Range<u32>)>,
    large: Vec<Area>,
}

impl ByLine {
    fn new(bands: &Bands, lines: Lines) -> Self {
        let mut index = Self::default();
        // With many boxes, the list by line must not take much more memory than the boxes do.
        let most = if bands.size() < 1 << 16 { MAX_LINES } else { 4 };
        for area in bands.boxes() {
            let mut sheets = lines.crossing(area);
            if (sheets.len() as u64)
                .saturating_mul(sheets.next().map_or(0, |range| range.end - range.start))
                > most
            {
                index.large.push(area);
            } else {
                index.small.extend(
                    lines
                        .crossing(area)
                        .flatten()
                        .map(|line| (line, lines.inside(line, area))),
                );
            }
        }
        index
            .small
            .sort_unstable_by_key(|(line, range)| (*line, range.start));
        index
    }

    /// The stretches of a line that could hold the nearest edge on either side of `position`.
    fn near(&self, lines: Lines, line: u64, position: u32) -> impl Iterator<Item = Range<u32>> {
        let after = self
            .small
            .partition_point(|(on, range)| (*on, range.start) <= (line, position));
        let neighbours = self.small[after.saturating_sub(1)..]
            .iter()
            .take(2)
            .filter(move |(on, _)| *on == line);
        neighbours
            .map(|(_, range)| range.clone())
            .chain(self.large.iter().map(move |&area| lines.inside(line, area)))
    }
}

#[derive(Debug)]
struct Generation {
    bands: Bands,
    by_line: [OnceLock<ByLine>; 5],
}

impl Generation {
    fn new(bands: Bands) -> Self {
        Self {
            bands,
            by_line: Default::default(),
        }
    }
}

/// Single cells that are in no generation yet.
#[derive(Debug, Default)]
struct Loose {
    cells: FxHashSet<Cell>,
    /// The same cells as a generation, once there are many and they have been needed in order.
    sorted: OnceLock<Box<Generation>>,
}

impl Loose {
    fn to_bands(&self) -> Bands {
        // The cells were paid for when they were added, and take less memory as bands.
        let paid = &Budget::new(None, &|| ());
        let cells = Cells::union(self.cells.iter().map(|&cell| Area::cell(cell)), paid);
        cells
            .and_then(|cells| cells.into_bands(paid))
            .unwrap_or_default()
    }

    /// The cells as a generation if they are many, and otherwise one by one.
    fn split(&self) -> (Option<&Generation>, impl Iterator<Item = Cell> + Clone) {
        Strategy::Sparse.runs();
        let are_many = self.cells.len() > MAX_LOOSE_CELLS;
        let sorted = are_many.then(|| {
            &**self
                .sorted
                .get_or_init(|| Box::new(Generation::new(self.to_bands())))
        });
        let listed = if are_many { 0 } else { MAX_LOOSE_CELLS };
        (sorted, self.cells.iter().copied().take(listed))
    }
}

#[derive(Debug)]
enum Form {
    /// A cell is in the set if an odd number of the generations and loose cells hold it.
    Sparse {
        generations: Vec<Generation>,
        loose: Loose,
    },
    Dense(Bits),
}

#[derive(Debug)]
pub struct Store {
    board: Area,
    form: Form,
    count: u64,
    /// A box round every cell that was ever in the set.
    bounds: Area,
    /// The number of edits so far.
    revision: u64,
}

impl Store {
    pub fn new(board: Area) -> Self {
        Self {
            board,
            form: Form::Sparse {
                generations: Vec::new(),
                loose: Loose::default(),
            },
            count: 0,
            bounds: Area::EMPTY,
            revision: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_bitmap(&self) -> bool {
        matches!(self.form, Form::Dense(_))
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// An estimate of how many boxes the set consists of.
    pub fn boxes(&self) -> u64 {
        match &self.form {
            Form::Sparse { generations, loose } => {
                generations
                    .iter()
                    .map(|generation| generation.bands.size())
                    .sum::<u64>()
                    + loose.cells.len() as u64
            }
            Form::Dense(bits) => self.count.min(8 * bits.area().words()),
        }
    }

    pub fn bounds(&self) -> Area {
        self.bounds
    }

    pub fn bytes(&self) -> u64 {
        match &self.form {
            Form::Sparse { generations, loose } => {
                generations
                    .iter()
                    .map(|generation| generation.bands.bytes())
                    .sum::<u64>()
                    + LOOSE_CELL_BYTES * loose.cells.len() as u64
            }
            Form::Dense(bits) => 8 * bits.area().words(),
        }
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.count > 0 && self.look_up(cell)
    }

    #[inline]
    fn look_up(&self, cell: Cell) -> bool {
        match &self.form {
            Form::Dense(bits) => bits.at(bits.position(cell)),
            Form::Sparse { generations, loose } => generations
                .iter()
                .fold(loose.cells.contains(&cell), |held, generation| {
                    held ^ generation.bands.contains(cell)
                }),
        }
    }

    /// Whether the set has a cell in a box.
    #[inline]
    pub fn meets(&self, area: Area, budget: &Budget) -> Budgeted<bool> {
        match &self.form {
            _ if self.count == 0 => Ok(false),
            Form::Dense(bits) => Ok(bits.meets(area)),
            Form::Sparse { .. } => Ok(!self.view(area, budget)?.is_surely_empty()),
        }
    }

    /// Adds or removes cells, which may already be in that state. Returns the cells that changed.
    pub fn set(&mut self, cells: Cells, adding: bool, budget: &Budget) -> Budgeted<Cells> {
        let window = cells.frame();
        let held = self.view(window, budget)?;
        let operator = if adding {
            Operator::Except
        } else {
            Operator::And
        };
        let changed = Cells::zip(Cow::Owned(cells), operator, &held, window, budget)?;
        if !changed.is_surely_empty() {
            self.toggle(&changed, adding, budget)?;
        }
        Ok(changed)
    }

    /// What `contains` costs.
    #[inline]
    pub fn lookup_work(&self) -> u64 {
        match &self.form {
            _ if self.count == 0 => costs::STORE_LOOKUP,
            Form::Sparse { generations, loose } => {
                let search = |generation: &Generation| {
                    costs::GENERATION_LOOKUP + search_work(generation.bands.size())
                };
                let in_generations: u64 = generations.iter().map(search).sum();
                costs::STORE_LOOKUP + in_generations + search_work(loose.cells.len() as u64) / 8
            }
            Form::Dense(_) => costs::BIT_LOOKUP,
        }
    }

    /// Adds a cell that is not in the set, or takes away one that is.
    pub fn toggle_cell(&mut self, cell: Cell, adding: bool, budget: &Budget) -> Budgeted<()> {
        if let Form::Sparse { loose, .. } = &self.form {
            budget.spend(costs::LOOSE_CELL, Task::Sets)?;
            let wants_bitmap = loose.cells.len() % MAX_LOOSE_CELLS == 0
                && stores_bitmap(self.board, self.bytes() / LOOSE_CELL_BYTES);
            if wants_bitmap || loose.sorted.get().is_some() {
                let bands = loose
                    .sorted
                    .get()
                    .map_or_else(|| loose.to_bands(), |sorted| sorted.bands.clone());
                self.absorb(&Cells::Bands(bands), true, budget)?;
            }
        }
        match &mut self.form {
            Form::Dense(bits) if adding => bits.set_at(bits.position(cell)),
            Form::Dense(bits) => drop(bits.take_at(bits.position(cell))),
            Form::Sparse { loose, .. } => {
                if !loose.cells.insert(cell) {
                    loose.cells.remove(&cell);
                }
            }
        }
        self.count = if adding {
            self.count + 1
        } else {
            self.count - 1
        };
        self.bounds = self.bounds.hull(Area::cell(cell));
        self.revision += 1;
        Ok(())
    }

    /// Adds cells of which none is in the set, or takes away cells that all are.
    pub fn toggle(&mut self, cells: &Cells, adding: bool, budget: &Budget) -> Budgeted<()> {
        self.absorb(cells, false, budget)?;
        self.count = if adding {
            self.count + cells.count()
        } else {
            self.count - cells.count()
        };
        self.bounds = self.bounds.hull(cells.frame());
        self.revision += 1;
        Ok(())
    }

    /// Toggles `cells`, or changes nothing if it is refused. If `holds_loose`, they are the loose
    /// cells, which are then cleared.
    fn absorb(&mut self, cells: &Cells, holds_loose: bool, budget: &Budget) -> Budgeted<()> {
        let bytes = self.bytes() + cells.bytes();
        match &mut self.form {
            Form::Dense(bits) => {
                budget.spend(cells.bytes() + cells.count() / 64, Task::Sets)?;
                cells.toggle_in(bits, &Budget::new(None, &|| ()))
            }
            Form::Sparse { generations, loose }
                if stores_bitmap(self.board, bytes / LOOSE_CELL_BYTES) =>
            {
                let mut bits = cells.as_bits(self.board, budget)?.into_owned();
                for area in generations
                    .iter()
                    .flat_map(|generation| generation.bands.boxes())
                {
                    bits.toggle(area);
                }
                if !holds_loose {
                    for &cell in &loose.cells {
                        bits.toggle(Area::cell(cell));
                    }
                }
                self.form = Form::Dense(bits);
                Ok(())
            }
            Form::Sparse { generations, loose } => {
                Strategy::Sparse.runs();
                let mut bands = cells.as_bands(budget)?.into_owned();
                let mut kept = generations.len();
                while kept > 0 && generations[kept - 1].bands.size() <= 2 * bands.size() {
                    kept -= 1;
                    bands = bands.zip(Operator::Xor, &generations[kept].bands, budget)?;
                }
                generations.truncate(kept);
                generations.push(Generation::new(bands));
                if holds_loose {
                    *loose = Loose::default();
                }
                Ok(())
            }
        }
    }

    /// The cells in `window`. If the result is a bitmap, it is over exactly that box.
    pub fn view(&self, window: Area, budget: &Budget) -> Budgeted<Cells> {
        match &self.form {
            _ if self.count == 0 || self.bounds.meet(window).is_empty() => Ok(Cells::default()),
            Form::Dense(bits) => bits.reframed(window, budget).map(Cells::Bits),
            Form::Sparse { generations, loose } => {
                let (sorted, loose) = loose.split();
                let loose = Cells::union(
                    loose.filter(|&cell| window.contains(cell)).map(Area::cell),
                    budget,
                )?;
                generations
                    .iter()
                    .chain(sorted)
                    .rev()
                    .try_fold(loose, |view, generation| {
                        let part = Cells::Bands(generation.bands.clip(window, budget)?);
                        if view.is_surely_empty() {
                            Ok(part)
                        } else {
                            Cells::zip(Cow::Owned(view), Operator::Xor, &part, window, budget)
                        }
                    })
            }
        }
    }

    /// The length of the line of cells from `from`, up to `most`, that are all in the set if
    /// `held`, and all outside it if not.
    pub fn run(
        &self,
        from: Cell,
        step: Step,
        most: u32,
        held: bool,
        meter: &mut Meter,
    ) -> Budgeted<u32> {
        if self.count == 0 {
            return Ok(if held { 0 } else { most });
        }
        let (generations, (sorted, loose)) = match &self.form {
            Form::Sparse { generations, loose } => (generations, loose.split()),
            Form::Dense(bits) => {
                let start = bits.position(from);
                let pitch = bits.pitch();
                let apart = (0..3)
                    .map(|axis| isize::from(step[axis]) * pitch[axis])
                    .sum::<isize>();
                if apart.abs() == 1 && bits.at(start) == held {
                    let run = if apart == 1 {
                        Bits::run_at
                    } else {
                        Bits::run_back_at
                    };
                    let length = run(bits, start, most as usize) as u32;
                    meter.add(costs::BIT_RUN + u64::from(length / 64))?;
                    return Ok(length);
                }
                let same = |&steps: &u32| {
                    bits.at(start.wrapping_add_signed(steps as isize * apart)) == held
                };
                let length = (0..most).take_while(same).count() as u32;
                meter.add(costs::BIT_RUN + costs::BIT_RUN_CELL * u64::from(length))?;
                return Ok(length);
            }
        };
        let (axis, forward) = Axis::of(step);
        let lines = Lines::new(axis, self.board);
        let line = lines.through(from);
        let mut length = 0;
        while length < most && self.contains(walk(from, step, length)) == held {
            let position = walk(from, step, length)[axis.coordinate()];
            let mut to_next_edge = most - length;
            let mut consider = |range: Range<u32>| {
                if range.is_empty() {
                    return;
                }
                for edge in [range.start, range.end] {
                    if forward && edge > position {
                        to_next_edge = to_next_edge.min(edge - position);
                    } else if !forward && edge <= position {
                        to_next_edge = to_next_edge.min(position - edge + 1);
                    }
                }
            };
            for cell in loose.clone().filter(|&cell| lines.through(cell) == line) {
                consider(lines.inside(line, Area::cell(cell)));
            }
            for generation in generations.iter().chain(sorted) {
                let index = generation.by_line[axis as usize]
                    .get_or_init(|| ByLine::new(&generation.bands, lines));
                meter.add(
                    costs::LINE_LOOKUP
                        + 2 * search_work(generation.bands.size())
                        + costs::LINE_BOX * index.large.len() as u64,
                )?;
                index.near(lines, line, position).for_each(&mut consider);
            }
            meter.add(costs::LINE_STRETCH)?;
            length += to_next_edge;
        }
        Ok(length)
    }
}
