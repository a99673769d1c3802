//! One stored field. Only the tiles that have been set exist, so a few numbers on a vast board are
//! cheap. Copies of a field share their tiles until one of them is changed.

use std::array::from_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::interval::Interval;
use super::lane::Lane;
use super::numbers::Numbers;
use super::tile::Tile;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW};
use crate::engine::grid::set::{Array3, Bits};

/// A tile has up to 2 to this power cells.
const TILE_BITS: u32 = 12;
/// A tile has up to 2 to this power columns, unless the board has too few rows to fill it.
const TILE_COLUMN_BITS: u32 = 8;

/// The work of finding a tile, of storing one number, and of starting on a row of a tile.
const TILE_WORK: u64 = 40;
const CELL_WORK: u64 = 12;
const ROW_WORK: u64 = 10;
/// One unit of work copies or compares this many bytes.
const BYTES_PER_WORK: u64 = 4;

/// The latest revision that any field was given.
static REVISION: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, Debug)]
pub struct Field {
    board: Area,
    /// The length of a tile along each axis, as a power of two.
    tile_bits: [u32; 3],
    /// The key of a tile is its place among the tiles along each axis.
    tiles: FxHashMap<Cell, Arc<Tile>>,
    interval: Interval,
    revision: u64,
    bytes: u64,
}

/// Shares out the cells of a tile among the axes, so that little of a tile lies off the board.
fn tile_bits(board: Area) -> [u32; 3] {
    let mut bits = [0; 3];
    let limits = [
        (COLUMN, TILE_COLUMN_BITS),
        (ROW, TILE_BITS),
        (LAYER, TILE_BITS),
        (COLUMN, TILE_BITS),
    ];
    for (axis, limit) in limits {
        let needed = u64::from(board.length(axis)).next_power_of_two().ilog2();
        let spare = TILE_BITS - bits.iter().sum::<u32>();
        bits[axis] = needed.min(limit).min(bits[axis] + spare);
    }
    bits
}

impl Field {
    /// A field that is 0 everywhere.
    pub fn new(board: Area) -> Self {
        Self {
            board,
            tile_bits: tile_bits(board),
            tiles: FxHashMap::default(),
            interval: Interval::only(0),
            revision: 0,
            bytes: 0,
        }
    }

    /// Bounds on every number that it has held.
    pub fn interval(&self) -> Interval {
        self.interval
    }

    /// Forgets the numbers that it has held before. All its present ones lie in `interval`.
    pub fn tighten(&mut self, interval: Interval) {
        self.interval = interval;
    }

    /// Two fields with the same revision hold the same numbers. It is 0 until a number is stored.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The work of a look at each tile, or of a copy that shares the tiles.
    pub fn listing_work(&self) -> u64 {
        TILE_WORK * self.tiles.len() as u64
    }

    #[inline]
    fn key(&self, cell: Cell) -> Cell {
        from_fn(|axis| cell[axis] >> self.tile_bits[axis])
    }

    fn tile_area(&self, key: Cell) -> Area {
        let low = from_fn(|axis| key[axis] << self.tile_bits[axis]);
        Area::at(low, self.tile_bits.map(|bits| 1 << bits)).meet(self.board)
    }

    /// The keys of the tiles that have a cell in a box.
    fn keys(&self, area: Area) -> impl Iterator<Item = Cell> + use<> {
        if area.is_empty() {
            return Area::EMPTY.cells();
        }
        Area::between(self.key(area.low), self.key(area.end.map(|end| end - 1))).cells()
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> i64 {
        let tile = self.tiles.get(&self.key(cell));
        tile.map_or(0, |tile| tile.get(cell))
    }

    /// The numbers of a box, in a type that holds them. The caller pays for the work.
    pub fn read<T: Lane>(&self, area: Area) -> Array3<T> {
        let mut array = Array3::filled(area, T::default());
        for key in self.keys(area) {
            if let Some(tile) = self.tiles.get(&key) {
                tile.copy_to(&mut array, self.tile_area(key).meet(area));
            }
        }
        array
    }

    /// Boxes that hold every cell that is not 0, in no particular order.
    pub fn support(&self) -> Vec<Area> {
        let mut boxes = Vec::new();
        for tile in self.tiles.values() {
            tile.add_support(&mut boxes);
        }
        boxes
    }

    /// Changes one tile, and returns the work of copying or widening it.
    fn edit(&mut self, key: Cell, change: impl FnOnce(&mut Tile, Area)) -> u64 {
        let area = self.tile_area(key);
        let old_bytes = self.tiles.get(&key).map_or(0, |tile| tile.bytes());
        let shared = self.tiles.entry(key).or_insert_with(|| Tile::EMPTY.into());
        let was_shared = Arc::strong_count(shared) > 1;
        let tile = Arc::make_mut(shared);
        change(tile, area);
        let mut new_bytes = tile.bytes();
        if matches!(tile, Tile::Sparse(listed) if listed.is_empty()) {
            self.tiles.remove(&key);
            new_bytes = 0;
        }
        self.bytes = self.bytes + new_bytes - old_bytes;
        let kept_bytes = if was_shared { 0 } else { old_bytes };
        TILE_WORK + new_bytes.saturating_sub(kept_bytes) / BYTES_PER_WORK
    }

    fn note_change(&mut self, interval: Interval) {
        self.interval = self.interval.hull(interval);
        self.revision = REVISION.fetch_add(1, Relaxed) + 1;
    }

    pub fn set(&mut self, cell: Cell, number: i64, budget: &Budget) -> Budgeted<()> {
        self.note_change(Interval::only(number));
        let work = self.edit(self.key(cell), |tile, area| tile.set(area, cell, number));
        budget.spend(work, Task::Fields)
    }

    /// Stores one number on every cell of a box.
    pub fn fill(&mut self, area: Area, number: i64, budget: &Budget) -> Budgeted<()> {
        budget.afford(area.volume(), Task::Fields)?;
        for key in self.keys(area) {
            let part = self.tile_area(key).meet(area);
            budget.spend(TILE_WORK + part.volume(), Task::Fields)?;
            self.write(
                &Numbers::narrowed(&Array3::filled(part, number)),
                None,
                budget,
            )?;
        }
        Ok(())
    }

    /// Stores the numbers of a box. With a `mask` over that box, only its cells are changed.
    pub fn write(
        &mut self,
        numbers: &Numbers,
        mask: Option<&Bits>,
        budget: &Budget,
    ) -> Budgeted<()> {
        self.note_change(numbers.interval());
        let mut meter = Meter::new(budget, Task::Fields);
        for key in self.keys(numbers.area()) {
            let part = self.tile_area(key).meet(numbers.area());
            let work = match mask {
                Some(mask) if !mask.meets(part) => 0,
                Some(mask) => {
                    let work = self.edit(key, |tile, area| {
                        for cell in part.cells().filter(|&cell| mask.contains(cell)) {
                            tile.set(area, cell, numbers.get(cell));
                        }
                    });
                    work + CELL_WORK * part.volume()
                }
                None => self.edit(key, |tile, area| tile.write(area, numbers, part)),
            };
            meter.add(work + ROW_WORK * part.rows() + part.volume() / BYTES_PER_WORK)?;
        }
        budget.keep(self.bytes, Task::Fields)
    }

    pub fn is_zero(&self, budget: &Budget) -> Budgeted<bool> {
        self.same_as(&Self::new(self.board), budget)
    }

    /// Returns true if both hold the same numbers.
    pub fn same_as(&self, other: &Self, budget: &Budget) -> Budgeted<bool> {
        if self.revision == other.revision {
            return Ok(true);
        }
        budget.spend(self.listing_work() + other.listing_work(), Task::Fields)?;
        let empty = Arc::new(Tile::EMPTY);
        let only_in_other = other
            .tiles
            .keys()
            .filter(|key| !self.tiles.contains_key(*key));
        for key in self.tiles.keys().chain(only_in_other) {
            let [own, others] = [self, other].map(|field| field.tiles.get(key).unwrap_or(&empty));
            if Arc::ptr_eq(own, others) {
                continue;
            }
            budget.spend(own.bytes().max(others.bytes()), Task::Fields)?;
            if !own.same_as(others, self.tile_area(*key)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
