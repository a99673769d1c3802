//! Pieces filed under keys, each key with a linked list of its own.

use rustc_hash::FxHashMap;

use super::pieces::{Piece, PieceId, Pieces};
use crate::grid::budget::{Budget, Budgeted, Task};
use crate::grid::costs::search_work;
use crate::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW};
use crate::grid::set::Lines;

/// With more pieces than this to file, they are filed in batches.
pub const FAR_BEHIND: usize = 100;
const NONE: PieceId = PieceId::MAX;
/// Tiles are at least 2³ cells wide.
const FINEST_TILES: u32 = 3;
#[derive(Clone, Copy, Debug)]
pub enum Key {
    /// The corner of its footprint.
    Cell,
    /// The tile of its footprint.
    Footprint,
    /// The tile of the box round what it reaches, long rays aside.
    Reach,
    /// The line that it stands on, if it has a long ray that way.
    Line(Lines),
}

pub fn cell_key(board: Area, cell: Cell) -> u64 {
    (u64::from(cell[LAYER]) * u64::from(board.end[ROW]) + u64::from(cell[ROW])) * u64::from(board.end[COLUMN])
        + u64::from(cell[COLUMN])
}

/// A box is filed under the tile of its lowest corner, among tiles that are at least as wide as the box.
fn tile_scale(bounds: Area) -> u32 {
    let widest = (0..3).map(|axis| u64::from(bounds.length(axis))).fold(1, u64::max);
    widest.next_power_of_two().ilog2().max(FINEST_TILES)
}

/// Tiles may share a key, which costs only time.
fn tile_key(board: Area, scale: u32, tile: Cell) -> u64 {
    cell_key(board, tile) ^ u64::from(scale) << 58
}

fn tile_of(cell: Cell, scale: u32) -> Cell {
    cell.map(|part| (u64::from(part) >> scale) as u32)
}

/// The tiles of one scale whose boxes could meet `window`.
fn tiles_near(window: Area, scale: u32) -> Area {
    if window.is_empty() {
        return Area::EMPTY;
    }
    let earliest = window.low.map(|part| u64::from(part).saturating_sub((1 << scale) - 1) as u32);
    Area::between(tile_of(earliest, scale), tile_of(window.end.map(|end| end - 1), scale))
}

/// At most about how many tiles a search of `window` looks at.
pub fn tile_lookups(window: Area) -> u64 {
    tiles_near(window, FINEST_TILES).volume()
}

/// The live pieces of each key, as a linked list with the latest first.
#[derive(Debug)]
pub struct Chains {
    key: Key,
    board: Area,
    pub heads: FxHashMap<u64, PieceId>,
    /// The later and the earlier neighbour of each piece that has been filed or passed over.
    pub links: Vec<[PieceId; 2]>,
    /// A bit for each scale of tile in use.
    scales: u64,
}

impl Chains {
    pub fn new(key: Key, board: Area) -> Self {
        Self { key, board, heads: FxHashMap::default(), links: Vec::new(), scales: 0 }
    }

    #[inline]
    fn key_of(&mut self, piece: &Piece, pieces: &Pieces) -> Option<u64> {
        match self.key {
            Key::Cell => Some(cell_key(self.board, piece.cell)),
            Key::Line(lines) => {
                pieces.variant_of(piece).long_axes[lines.axis as usize].then(|| lines.through(piece.cell))
            }
            Key::Footprint => self.tile_of_box(pieces.footprint(piece)),
            Key::Reach => self.tile_of_box(pieces.variant_of(piece).near.bounds(piece.cell, self.board)),
        }
    }

    fn tile_of_box(&mut self, bounds: Area) -> Option<u64> {
        let scale = tile_scale(Some(bounds).filter(|bounds| !bounds.is_empty())?);
        self.scales |= 1 << scale;
        Some(tile_key(self.board, scale, tile_of(bounds.low, scale)))
    }

    /// The keys of the tiles whose boxes could meet `window`.
    pub fn tiles(&self, window: Area) -> impl Iterator<Item = u64> {
        let scales = std::iter::successors(Some(self.scales), |scales| Some(scales & scales.wrapping_sub(1)));
        scales
            .take_while(|&scales| scales != 0)
            .map(u64::trailing_zeros)
            .flat_map(move |scale| tiles_near(window, scale).cells().map(move |tile| tile_key(self.board, scale, tile)))
    }

    #[inline]
    pub fn catch_up(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<()> {
        let behind = pieces.list.len() - self.links.len();
        if behind == 0 {
            return Ok(());
        }
        // Pieces filed in batches share their cache misses.
        let each = 20 + search_work(pieces.list.len() as u64) / if behind > FAR_BEHIND { 4 } else { 2 };
        budget.spend(each * behind as u64, Task::Pieces)?;
        if behind > 1 {
            budget.hold(24 * pieces.list.len() as u64, Task::Pieces)?;
        }
        if !matches!(self.key, Key::Line(_)) {
            self.heads.reserve(behind);
        }
        // With a batch's keys known ahead, the processor overlaps the cache misses of filing them.
        let mut keys = [None; 32];
        for batch in pieces.list[self.links.len()..].chunks(keys.len()) {
            for (key, piece) in keys.iter_mut().zip(batch) {
                *key = if piece.is_live() { self.key_of(piece, pieces) } else { None };
            }
            for key in &keys[..batch.len()] {
                let id = self.links.len() as PieceId;
                let earlier = key.and_then(|key| self.heads.insert(key, id)).unwrap_or(NONE);
                self.links.push([NONE, earlier]);
                if earlier != NONE {
                    self.links[earlier as usize][0] = id;
                }
            }
        }
        Ok(())
    }

    fn filed_key(&mut self, id: PieceId, pieces: &Pieces) -> Option<u64> {
        if (id as usize) < self.links.len() { self.key_of(pieces.get(id), pieces) } else { None }
    }

    fn join(&mut self, key: u64, later: PieceId, earlier: PieceId) {
        match (later, earlier) {
            (NONE, NONE) => drop(self.heads.remove(&key)),
            (NONE, _) => drop(self.heads.insert(key, earlier)),
            _ => self.links[later as usize][1] = earlier,
        }
        if earlier != NONE {
            self.links[earlier as usize][0] = later;
        }
    }

    pub fn unlink(&mut self, id: PieceId, pieces: &Pieces) {
        if let Some(key) = self.filed_key(id, pieces) {
            let [later, earlier] = self.links[id as usize];
            self.join(key, later, earlier);
        }
    }

    pub fn relink(&mut self, id: PieceId, pieces: &Pieces) {
        if let Some(key) = self.filed_key(id, pieces) {
            // Only the order within a cell means anything.
            let in_order = matches!(self.key, Key::Cell);
            let later = self.chain(key).take_while(|&other| in_order && other > id).last().unwrap_or(NONE);
            let earlier =
                if later == NONE { self.chain(key).next().unwrap_or(NONE) } else { self.links[later as usize][1] };
            self.join(key, later, id);
            self.join(key, id, earlier);
        }
    }

    #[inline]
    pub fn chain(&self, key: u64) -> impl Iterator<Item = PieceId> {
        self.from(self.heads.get(&key).copied())
    }

    #[inline]
    pub fn from(&self, first: Option<PieceId>) -> impl Iterator<Item = PieceId> {
        std::iter::successors(first, |&id| Some(self.links[id as usize][1]).filter(|&id| id != NONE))
    }
}
