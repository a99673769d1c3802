//! A hash table from cells, tiles or lines to the pieces there.

use super::pieces::{Piece, PieceId, Pieces};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs::{self, search_work};
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW};
use crate::engine::grid::set::Lines;
use crate::engine::grid::shape::VariantId;
use crate::engine::grid::thresholds::FILING_BATCH;

const NONE: PieceId = PieceId::MAX;
/// Tiles are at least 2³ cells wide.
const FINEST_TILES: u32 = 3;

/// What a table files each piece under.
#[derive(Clone, Copy, Debug)]
pub enum Keying {
    /// The corner of the piece's footprint.
    Cell,
    /// The tile of the piece's footprint.
    Footprint,
    /// The tile of the box round the piece's reach, not counting long rays.
    Reach,
    /// The piece's variant.
    Variant,
    /// The line that the piece stands on, if it has a long ray along that line.
    Line(Lines),
}

fn cell_key(board: Area, cell: Cell) -> u64 {
    (u64::from(cell[LAYER]) * u64::from(board.end[ROW]) + u64::from(cell[ROW]))
        * u64::from(board.end[COLUMN])
        + u64::from(cell[COLUMN])
}

/// The base-2 logarithm of the width of the tiles that a box is filed under. Those are the smallest
/// tiles that are as wide as the box, and the box belongs to the tile of its lowest corner.
fn tile_scale(bounds: Area) -> u32 {
    let widest = (0..3)
        .map(|axis| u64::from(bounds.length(axis)))
        .fold(1, u64::max);
    widest.next_power_of_two().ilog2().max(FINEST_TILES)
}

/// The key of a tile. A square of 4 × 4 tiles has consecutive keys. Two tiles may share a key,
/// which costs only time.
fn tile_key(board: Area, scale: u32, [layer, row, column]: Cell) -> u64 {
    let square = cell_key(board, [layer, row / 4, column / 4]);
    (square << 4 | u64::from(row % 4 * 4 + column % 4)) ^ u64::from(scale) << 58
}

fn tile_of(cell: Cell, scale: u32) -> Cell {
    cell.map(|part| (u64::from(part) >> scale) as u32)
}

/// The tiles of one scale whose boxes, of at most `size`, could meet `window`.
fn tiles_near(window: Area, scale: u32, size: Cell) -> Area {
    if window.is_empty() {
        return Area::EMPTY;
    }
    let earliest = std::array::from_fn(|axis| window.low[axis].saturating_sub(size[axis] - 1));
    Area::between(
        tile_of(earliest, scale),
        tile_of(window.end.map(|end| end - 1), scale),
    )
}

/// An estimate of the most tiles that a search of `window` looks up.
pub fn tile_lookups(window: Area) -> u64 {
    tiles_near(window, FINEST_TILES, [1 << FINEST_TILES; 3]).volume()
}

/// A piece's place in the doubly linked list of its bucket.
#[derive(Clone, Copy, Debug)]
struct Link {
    later: PieceId,
    earlier: PieceId,
    /// The hash of the piece's key, or 0 if it has no key.
    hash: u32,
}

/// Sixteen consecutive keys hash to one cache line, since they are often looked up together.
fn hash_of(key: u64) -> u32 {
    let mixed = u128::from(key >> 4) * 0x9E37_79B9_7F4A_7C15;
    let hash = (mixed as u64 ^ (mixed >> 64) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32;
    ((hash ^ key & 15) as u32).max(1)
}

/// Variants are numbered without gaps, so their numbers make a hash with no collisions. A collision
/// would hide one rare piece in a chain of very many others.
fn variant_hash(variant: VariantId) -> u32 {
    variant + 1
}

/// A chained hash table of the live pieces, with the latest piece first in each chain.
///
/// Filing a piece touches one word of the table. For a million pieces, that takes a third of the
/// time that a general map does.
#[derive(Debug)]
pub struct SpatialHash {
    key: Keying,
    board: Area,
    heads: Vec<PieceId>,
    /// A link for each piece of the list that the table has caught up with.
    links: Vec<Link>,
    /// Each scale of tile in use, with the size of the largest box that is filed at that scale.
    scales: Vec<(u32, Cell)>,
}

impl SpatialHash {
    pub fn new(key: Keying, board: Area) -> Self {
        Self {
            key,
            board,
            heads: vec![NONE],
            links: Vec::new(),
            scales: Vec::new(),
        }
    }

    /// How many pieces of the list the table has caught up with.
    pub fn filed(&self) -> usize {
        self.links.len()
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.heads[..]) + size_of_val(&self.links[..])) as u64
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.heads.len() - 1)
    }

    #[inline]
    fn hash_of_piece(&mut self, piece: &Piece, pieces: &Pieces) -> u32 {
        let key = match self.key {
            Keying::Cell => Some(cell_key(self.board, piece.cell)),
            Keying::Line(lines) => pieces.variant_of(piece).long_axes[lines.axis as usize]
                .then(|| lines.through(piece.cell)),
            Keying::Variant => return variant_hash(piece.variant()),
            Keying::Footprint => self.tile_of_box(pieces.footprint(piece)),
            Keying::Reach => {
                self.tile_of_box(pieces.variant_of(piece).near.bounds(piece.cell, self.board))
            }
        };
        key.map_or(0, hash_of)
    }

    fn tile_of_box(&mut self, bounds: Area) -> Option<u64> {
        if bounds.is_empty() {
            return None;
        }
        let scale = tile_scale(bounds);
        let size = std::array::from_fn(|axis| bounds.length(axis));
        match self.scales.iter_mut().find(|(known, _)| *known == scale) {
            Some((_, largest)) => {
                *largest = std::array::from_fn(|axis| largest[axis].max(size[axis]))
            }
            None => self.scales.push((scale, size)),
        }
        Some(tile_key(self.board, scale, tile_of(bounds.low, scale)))
    }

    /// Visits the keys of the tiles whose boxes could meet `window`, until `visit` returns true.
    #[inline]
    pub fn any_tile(
        &self,
        window: Area,
        mut visit: impl FnMut(u64) -> Budgeted<bool>,
    ) -> Budgeted<bool> {
        for &(scale, size) in &self.scales {
            let tiles = tiles_near(window, scale, size);
            for layer in tiles.range(LAYER) {
                for row in tiles.range(ROW) {
                    for column in tiles.range(COLUMN) {
                        if visit(tile_key(self.board, scale, [layer, row, column]))? {
                            return Ok(true);
                        }
                    }
                }
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn catch_up(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<()> {
        if pieces.list.len() == self.links.len() {
            Ok(())
        } else {
            self.file_the_rest(pieces, budget)
        }
    }

    fn file_the_rest(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<()> {
        let count = pieces.list.len();
        let filed = self.links.len();
        // Pieces filed in a batch share their cache misses.
        let sharing = if count - filed > FILING_BATCH { 8 } else { 4 };
        let each = costs::HASH_ENTRY + search_work(count as u64) / sharing;
        budget.spend(each * (count - filed) as u64, Task::Pieces)?;
        self.links.reserve(count - filed);
        for piece in &pieces.list[filed..] {
            let hash = self.hash_of_piece(piece, pieces);
            self.links.push(Link {
                later: NONE,
                earlier: NONE,
                hash,
            });
        }
        let is_full = count > self.heads.len();
        if is_full {
            self.heads = vec![NONE; (count + filed).next_power_of_two()];
        }
        let first = if is_full { 0 } else { filed };
        for id in (first..count).filter(|&id| pieces.list[id].is_live()) {
            if let hash @ 1.. = self.links[id].hash {
                let bucket = self.bucket(hash);
                let earlier = std::mem::replace(&mut self.heads[bucket], id as PieceId);
                self.links[id] = Link {
                    later: NONE,
                    earlier,
                    hash,
                };
                // Loading the head is slow. With no branch on it, the next piece need not wait.
                self.links[(earlier as usize).min(id)].later =
                    if earlier == NONE { NONE } else { id as PieceId };
            }
        }
        Ok(())
    }

    fn filed_bucket(&self, id: PieceId) -> Option<usize> {
        self.links
            .get(id as usize)
            .filter(|link| link.hash != 0)
            .map(|link| self.bucket(link.hash))
    }

    fn join(&mut self, bucket: usize, later: PieceId, earlier: PieceId) {
        if later == NONE {
            self.heads[bucket] = earlier;
        } else {
            self.links[later as usize].earlier = earlier;
        }
        if earlier != NONE {
            self.links[earlier as usize].later = later;
        }
    }

    pub fn unlink(&mut self, id: PieceId) {
        if let Some(bucket) = self.filed_bucket(id) {
            let Link { later, earlier, .. } = self.links[id as usize];
            self.join(bucket, later, earlier);
        }
    }

    pub fn relink(&mut self, id: PieceId) {
        if let Some(bucket) = self.filed_bucket(id) {
            // Only the table of cells must keep its chains in order, to find the latest piece.
            let in_order = matches!(self.key, Keying::Cell);
            let later = self
                .in_bucket(bucket)
                .take_while(|&other| in_order && other > id)
                .last()
                .unwrap_or(NONE);
            let earlier = if later == NONE {
                self.heads[bucket]
            } else {
                self.links[later as usize].earlier
            };
            self.join(bucket, later, id);
            self.join(bucket, id, earlier);
        }
    }

    /// Forgets the pieces from `first` on.
    pub fn rewind(&mut self, first: usize, pieces: &Pieces) {
        for id in (first..self.links.len())
            .rev()
            .filter(|&id| pieces.list[id].is_live())
        {
            self.unlink(id as PieceId);
        }
        self.links.truncate(first);
    }

    #[inline]
    fn in_bucket(&self, bucket: usize) -> impl Iterator<Item = PieceId> {
        let present = |id: PieceId| (id != NONE).then_some(id);
        std::iter::successors(present(self.heads[bucket]), move |&id| {
            present(self.links[id as usize].earlier)
        })
    }

    /// The pieces filed under a key, the latest first, and any whose key has the same hash.
    #[inline]
    pub fn chain(&self, key: u64) -> impl Iterator<Item = PieceId> {
        self.with_hash(hash_of(key))
    }

    /// The pieces of a variant. The key must be `Keying::Variant`.
    pub fn of_variant(&self, variant: VariantId) -> impl Iterator<Item = PieceId> {
        self.with_hash(variant_hash(variant))
    }

    #[inline]
    fn with_hash(&self, hash: u32) -> impl Iterator<Item = PieceId> {
        self.in_bucket(self.bucket(hash))
            .filter(move |&id| self.links[id as usize].hash == hash)
    }

    /// The pieces whose corner is on a cell, the latest first. The key must be `Keying::Cell`.
    #[inline]
    pub fn on(&self, cell: Cell, pieces: &Pieces) -> impl Iterator<Item = PieceId> {
        self.chain(cell_key(self.board, cell))
            .filter(move |&id| pieces.get(id).cell == cell)
    }
}
