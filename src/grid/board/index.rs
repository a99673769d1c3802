//! Finds pieces by cell, by what they reach nearby, and by the lines of their long rays.
//!
//! Placing a piece touches no index. Each catches up with the list when it is next asked.

use rustc_hash::FxHashMap;

use super::pieces::{Piece, PieceId, Pieces};
use crate::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::grid::costs::search_work;
use crate::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW};
use crate::grid::set::{Axis, Bits, Lines};
use crate::grid::shape::Variant;
use crate::grid::strategy::stores_bitmap;

const NONE: PieceId = PieceId::MAX;
/// Tiles are at least 2³ cells wide.
const FINEST_TILES: u32 = 3;
/// Filing many pieces by cell costs as much as searching through them about this often, so that is done first.
const SEARCHES_FOR_FILING: u32 = 32;
const FAR_BEHIND: usize = 100;

#[derive(Clone, Copy, Debug)]
enum Key {
    Cell,
    Tile,
    Line(Lines),
}

fn cell_key(board: Area, cell: Cell) -> u64 {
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

/// The live pieces of each key, as a linked list with the latest first.
#[derive(Debug)]
struct Chains {
    key: Key,
    board: Area,
    heads: FxHashMap<u64, PieceId>,
    /// The later and the earlier neighbour of each piece that has been filed or passed over.
    links: Vec<[PieceId; 2]>,
    /// A bit for each scale of tile in use.
    scales: u64,
}

impl Chains {
    fn new(key: Key, board: Area) -> Self {
        Self { key, board, heads: FxHashMap::default(), links: Vec::new(), scales: 0 }
    }

    #[inline]
    fn key_of(&mut self, piece: &Piece, pieces: &Pieces) -> Option<u64> {
        match self.key {
            Key::Cell => Some(cell_key(self.board, piece.cell)),
            Key::Line(lines) => {
                pieces.variant_of(piece).long_axes[lines.axis as usize].then(|| lines.through(piece.cell))
            }
            Key::Tile => {
                let bounds = Some(pieces.variant_of(piece).near.bounds(piece.cell, self.board))
                    .filter(|bounds| !bounds.is_empty())?;
                let scale = tile_scale(bounds);
                self.scales |= 1 << scale;
                Some(tile_key(self.board, scale, tile_of(bounds.low, scale)))
            }
        }
    }

    #[inline]
    fn catch_up(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<()> {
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

    fn unlink(&mut self, id: PieceId, pieces: &Pieces) {
        if let Some(key) = self.filed_key(id, pieces) {
            let [later, earlier] = self.links[id as usize];
            self.join(key, later, earlier);
        }
    }

    fn relink(&mut self, id: PieceId, pieces: &Pieces) {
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
    fn chain(&self, key: u64) -> impl Iterator<Item = PieceId> {
        self.from(self.heads.get(&key).copied())
    }

    #[inline]
    fn from(&self, first: Option<PieceId>) -> impl Iterator<Item = PieceId> {
        std::iter::successors(first, |&id| Some(self.links[id as usize][1]).filter(|&id| id != NONE))
    }
}

#[derive(Debug)]
pub struct Index {
    board: Area,
    /// By cell, by tile, then by the lines of each axis.
    chains: [Chains; 7],
    /// The cells where a piece has stood, and how many pieces that covers. It spares most lookups by cell.
    ever_occupied: Option<(Bits, usize)>,
    searches: u32,
    /// The axes of long rays, with how far from the piece they are cast.
    ray_offsets: Vec<(Axis, [i64; 3])>,
}

impl Index {
    pub fn new(board: Area) -> Self {
        let key = |at: usize| {
            [Key::Cell, Key::Tile].get(at).copied().unwrap_or_else(|| Key::Line(Lines::new(Axis::ALL[at - 2], board)))
        };
        Self {
            board,
            chains: std::array::from_fn(|at| Chains::new(key(at), board)),
            ever_occupied: None,
            searches: 0,
            ray_offsets: Vec::new(),
        }
    }

    pub fn bytes(&self) -> u64 {
        let chains =
            self.chains.iter().map(|chains| 17 * chains.heads.capacity() + 8 * chains.links.len()).sum::<usize>();
        chains as u64 + self.ever_occupied.as_ref().map_or(0, |(bits, _)| 8 * bits.area().words())
    }

    pub fn learn(&mut self, variant: &Variant) {
        for (offset, ray) in &variant.rays {
            let entry = (Axis::of(ray.step).0, offset.map(|part| part.clamp(-1 << 40, 1 << 40) as i64));
            if variant.long_axes[entry.0 as usize] && !self.ray_offsets.contains(&entry) {
                self.ray_offsets.push(entry);
            }
        }
    }

    pub fn unlink(&mut self, id: PieceId, pieces: &Pieces) {
        self.chains.iter_mut().for_each(|chains| chains.unlink(id, pieces));
    }

    pub fn relink(&mut self, id: PieceId, pieces: &Pieces) {
        self.chains.iter_mut().for_each(|chains| chains.relink(id, pieces));
    }

    /// Forgets the pieces from `first` on, as if they had just been placed.
    pub fn rewind(&mut self, first: usize, pieces: &Pieces) {
        for chains in &mut self.chains {
            for id in (first..chains.links.len()).rev().filter(|&id| pieces.list[id].is_live()) {
                chains.unlink(id as PieceId, pieces);
            }
            chains.links.truncate(first);
        }
        if let Some((_, known)) = &mut self.ever_occupied {
            *known = first.min(*known);
        }
    }

    /// Notes the next piece of the list in `ever_occupied`, if that is up to date.
    #[inline(always)]
    pub fn placing(&mut self, cell: Cell, id: usize) {
        if let Some((bits, known)) = self.ever_occupied.as_mut().filter(|(_, known)| *known == id) {
            bits.set_at(bits.position(cell));
            *known += 1;
        }
    }

    /// False if surely no piece stands on the cell.
    #[inline(always)]
    fn may_be_taken(&mut self, cell: Cell, pieces: &Pieces, budget: &Budget) -> Budgeted<bool> {
        if self.ever_occupied.as_ref().is_none_or(|(_, known)| *known < pieces.list.len()) {
            self.note_occupied(pieces, budget)?;
        }
        Ok(self.ever_occupied.as_ref().is_none_or(|(bits, _)| bits.at(bits.position(cell))))
    }

    fn note_occupied(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<()> {
        if self.ever_occupied.is_none() && stores_bitmap(self.board, pieces.list.len() as u64) {
            self.ever_occupied = Some((Bits::new(self.board, budget)?, 0));
        }
        if let Some((bits, known)) = &mut self.ever_occupied {
            let behind = &pieces.list[std::mem::replace(known, pieces.list.len())..];
            behind.iter().for_each(|piece| bits.set_at(bits.position(piece.cell)));
        }
        Ok(())
    }

    /// The latest piece on a cell.
    #[inline(always)]
    pub fn latest(&mut self, cell: Cell, pieces: &Pieces, budget: &Budget) -> Budgeted<Option<PieceId>> {
        if self.may_be_taken(cell, pieces, budget)? { self.find_latest(cell, pieces, budget) } else { Ok(None) }
    }

    fn find_latest(&mut self, cell: Cell, pieces: &Pieces, budget: &Budget) -> Budgeted<Option<PieceId>> {
        let filed = self.chains[0].links.len();
        let behind = pieces.list.len() - filed;
        if behind > FAR_BEHIND && self.searches < SEARCHES_FOR_FILING {
            self.searches += 1;
            budget.spend(2 * behind as u64, Task::Pieces)?;
            if let Some(at) = pieces.list[filed..].iter().rposition(|piece| piece.cell == cell && piece.is_live()) {
                return Ok(Some((filed + at) as PieceId));
            }
        } else {
            self.chains[0].catch_up(pieces, budget)?;
        }
        Ok(self.chains[0].heads.get(&cell_key(self.board, cell)).copied())
    }

    /// The pieces on a cell, the latest first.
    pub fn on(&mut self, cell: Cell, pieces: &Pieces, budget: &Budget) -> Budgeted<impl Iterator<Item = PieceId>> {
        let is_possible = self.may_be_taken(cell, pieces, budget)?;
        if is_possible {
            self.chains[0].catch_up(pieces, budget)?;
        }
        let chains = &self.chains[0];
        Ok(chains.from(is_possible.then(|| chains.heads.get(&cell_key(self.board, cell)).copied()).flatten()))
    }

    /// Must be called before `reaching`.
    pub fn prepare_reach(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<()> {
        self.chains[1].catch_up(pieces, budget)?;
        self.ray_offsets.iter().try_for_each(|(axis, _)| self.chains[2 + *axis as usize].catch_up(pieces, budget))
    }

    /// Visits every piece that reaches `window`, and some that do not, perhaps twice, until `visit` gives true.
    pub fn reaching(
        &self,
        window: Area,
        meter: &mut Meter,
        mut visit: impl FnMut(PieceId) -> Budgeted<bool>,
    ) -> Budgeted<bool> {
        let mut search = |chains: &Chains, key: u64| -> Budgeted<bool> {
            let work = 20 + search_work(chains.links.len() as u64) / 4;
            meter.add(work)?;
            for id in chains.chain(key) {
                meter.add(work)?;
                if visit(id)? {
                    return Ok(true);
                }
            }
            Ok(false)
        };
        for &(axis, offset) in &self.ray_offsets {
            let lines = Lines::new(axis, self.board);
            for line in lines.crossing(window).flatten() {
                let anchor = lines.anchor(line);
                if let Some(line) = lines.through_point(std::array::from_fn(|axis| anchor[axis] - offset[axis]))
                    && search(&self.chains[2 + axis as usize], line)?
                {
                    return Ok(true);
                }
            }
        }
        let mut scales = self.chains[1].scales;
        while scales != 0 {
            let scale = scales.trailing_zeros();
            scales &= scales - 1;
            let earliest = window.low.map(|part| u64::from(part).saturating_sub((1 << scale) - 1) as u32);
            for tile in Area::between(tile_of(earliest, scale), tile_of(window.end.map(|end| end - 1), scale)).cells() {
                if search(&self.chains[1], tile_key(self.board, scale, tile))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
