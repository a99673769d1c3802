//! Finds pieces by cell, by what they reach nearby, and by the lines of their long rays.
//!
//! Placing a piece touches no index. Each catches up with the list when it is next asked.

use smallvec::SmallVec;

use super::nearest::Neighbours;
use super::occupancy::Occupancy;
use super::pieces::{PieceId, Pieces};
use super::spatial_hash::{FAR_BEHIND, Key, SpatialHash, tile_lookups};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs::search_work;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::{Axis, Lines};
use crate::engine::grid::shape::Variant;

/// Filing many pieces by cell costs as much as searching through them about this often, so that is done first.
const SEARCHES_FOR_FILING: usize = 12;
/// A box of up to so many cells is searched cell by cell, which the bitmap of occupied cells makes quick.
const FEW_CELLS: u64 = 4096;

/// The positions of the chains.
const BY_CELL: usize = 0;
const BY_FOOTPRINT: usize = 1;
const BY_REACH: usize = 2;
const BY_LINE: usize = 3;

#[derive(Debug)]
pub struct Index {
    board: Area,
    chains: [SpatialHash; 8],
    pub neighbours: Neighbours,
    /// How often every piece was looked at for a question that the chains would have made quick.
    pub needless_passes: u32,
    occupancy: Occupancy,
    /// How many pieces have been passed over in searches of the list.
    searched: usize,
    /// The axes of long rays, with how far from the piece they are cast.
    ray_offsets: Vec<(Axis, [i64; 3])>,
}

impl Index {
    pub fn new(board: Area) -> Self {
        let key = |at: usize| {
            [Key::Cell, Key::Footprint, Key::Reach]
                .get(at)
                .copied()
                .unwrap_or_else(|| Key::Line(Lines::new(Axis::ALL[at - BY_LINE], board)))
        };
        Self {
            board,
            chains: std::array::from_fn(|at| SpatialHash::new(key(at), board)),
            occupancy: Occupancy::new(board),
            searched: 0,
            neighbours: Neighbours::default(),
            needless_passes: 0,
            ray_offsets: Vec::new(),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.chains.iter().map(SpatialHash::bytes).sum::<u64>() + self.occupancy.bytes()
    }

    pub fn learn(&mut self, variant: &Variant) {
        for (offset, ray) in &variant.rays {
            let entry = (
                Axis::of(ray.step).0,
                offset.map(|part| part.clamp(-1 << 40, 1 << 40) as i64),
            );
            if variant.long_axes[entry.0 as usize] && !self.ray_offsets.contains(&entry) {
                self.ray_offsets.push(entry);
            }
        }
    }

    pub fn unlink(&mut self, id: PieceId) {
        self.chains.iter_mut().for_each(|chains| chains.unlink(id));
    }

    pub fn relink(&mut self, id: PieceId) {
        self.chains.iter_mut().for_each(|chains| chains.relink(id));
    }

    /// Forgets the pieces from `first` on, as if they had just been placed.
    pub fn rewind(&mut self, first: usize, pieces: &Pieces) {
        self.neighbours.rewind(first);
        self.chains
            .iter_mut()
            .for_each(|chains| chains.rewind(first, pieces));
        self.occupancy.rewind(first);
    }

    /// The latest piece on a cell.
    #[inline(always)]
    pub fn latest(
        &mut self,
        cell: Cell,
        pieces: &Pieces,
        budget: &Budget,
    ) -> Budgeted<Option<PieceId>> {
        if self.occupancy.may_hold(cell, pieces, budget)? {
            self.find_latest(cell, pieces, budget)
        } else {
            Ok(None)
        }
    }

    fn find_latest(
        &mut self,
        cell: Cell,
        pieces: &Pieces,
        budget: &Budget,
    ) -> Budgeted<Option<PieceId>> {
        if pieces.large > 0 {
            return Ok(self.within(Area::cell(cell), pieces, budget)?.pop());
        }
        let filed = self.chains[BY_CELL].filed();
        let behind = pieces.list.len() - filed;
        if behind > FAR_BEHIND && self.searched < SEARCHES_FOR_FILING * behind {
            let found = pieces.list[filed..]
                .iter()
                .rposition(|piece| piece.cell == cell && piece.is_live());
            self.searched += behind - found.unwrap_or(0);
            budget.spend(2 * (behind - found.unwrap_or(0)) as u64, Task::Pieces)?;
            if let Some(at) = found {
                return Ok(Some((filed + at) as PieceId));
            }
        } else {
            self.chains[BY_CELL].catch_up(pieces, budget)?;
        }
        Ok(self.chains[BY_CELL].on(cell, pieces).next())
    }

    /// The pieces that have a cell in a box, in the order placed.
    #[inline]
    pub fn within(
        &mut self,
        area: Area,
        pieces: &Pieces,
        budget: &Budget,
    ) -> Budgeted<SmallVec<[PieceId; 4]>> {
        if !self.occupancy.may_meet(area, pieces, budget)? {
            return Ok(SmallVec::new());
        }
        self.search_within(area, pieces, budget)
    }

    fn search_within(
        &mut self,
        area: Area,
        pieces: &Pieces,
        budget: &Budget,
    ) -> Budgeted<SmallVec<[PieceId; 4]>> {
        let (mut ids, mut meter) = (
            SmallVec::<[PieceId; 4]>::new(),
            Meter::new(budget, Task::Pieces),
        );
        let is_there = |&id: &PieceId| !pieces.footprint(pieces.get(id)).meet(area).is_empty();
        if pieces.large == 0 && area.volume() <= FEW_CELLS {
            self.chains[BY_CELL].catch_up(pieces, budget)?;
            for cell in area.cells() {
                meter.add(30)?;
                if self.occupancy.may_hold(cell, pieces, budget)? {
                    ids.extend(self.chains[BY_CELL].on(cell, pieces));
                }
            }
        } else if tile_lookups(area) > pieces.list.len() as u64 {
            meter.add(10 * pieces.list.len() as u64)?;
            ids.extend(pieces.iter().map(|(id, _)| id).filter(is_there));
        } else {
            let chains = &mut self.chains[BY_FOOTPRINT];
            chains.catch_up(pieces, budget)?;
            chains.any_tile(area, |tile| {
                let mut looks = 1;
                ids.extend(chains.chain(tile).inspect(|_| looks += 1).filter(is_there));
                meter.add(40 * looks).map(|()| false)
            })?;
        }
        meter.add(10 * ids.len() as u64)?;
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    /// About how many keys a search for the pieces that reach `window` looks up.
    pub fn lookups(&self, window: Area) -> u64 {
        let lines = |axis: Axis| {
            let mut sheets = Lines::new(axis, self.board).crossing(window);
            (sheets.len() as u64)
                .saturating_mul(sheets.next().map_or(0, |lines| lines.end - lines.start))
        };
        self.ray_offsets
            .iter()
            .map(|(axis, _)| lines(*axis))
            .fold(tile_lookups(window), u64::saturating_add)
    }

    /// Must be called before `reaching`.
    pub fn prepare_reach(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<()> {
        self.chains[BY_REACH].catch_up(pieces, budget)?;
        self.ray_offsets.iter().try_for_each(|(axis, _)| {
            self.chains[BY_LINE + *axis as usize].catch_up(pieces, budget)
        })
    }

    /// Visits every piece that reaches `window`, and some that do not, perhaps twice, until `visit` gives true.
    pub fn reaching(
        &self,
        window: Area,
        meter: &mut Meter,
        mut visit: impl FnMut(PieceId) -> Budgeted<bool>,
    ) -> Budgeted<bool> {
        let mut search = |chains: &SpatialHash, key: u64| -> Budgeted<bool> {
            let work = 20 + search_work(chains.filed() as u64) / 4;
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
                if let Some(line) =
                    lines.through_point(std::array::from_fn(|axis| anchor[axis] - offset[axis]))
                    && search(&self.chains[BY_LINE + axis as usize], line)?
                {
                    return Ok(true);
                }
            }
        }
        self.chains[BY_REACH].any_tile(window, |tile| search(&self.chains[BY_REACH], tile))
    }
}
