//! Finds pieces by cell, by variant, by what they reach nearby, and by the lines of their long
//! rays.
//!
//! Placing a piece touches no table. Each table catches up with the list when it is next asked.

use smallvec::SmallVec;

use super::occupancy::Occupancy;
use super::pieces::{Piece, PieceId, Pieces};
use super::spatial_hash::{Keying, SpatialHash, tile_lookups};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs::{self, search_work};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::{Axis, Lines};
use crate::engine::grid::shape::{Variant, VariantId};
use crate::engine::grid::strategy::{self, Strategy};

/// Positions in `Index::tables`. From `BY_LINE` on, there is a table for each axis.
const BY_CELL: usize = 0;
const BY_FOOTPRINT: usize = 1;
const BY_REACH: usize = 2;
const BY_VARIANT: usize = 3;
const BY_LINE: usize = 4;

#[derive(Debug)]
pub struct Index {
    board: Area,
    tables: [SpatialHash; BY_LINE + Axis::ALL.len()],
    /// How often a query passed over all pieces where the tables would have been quicker.
    pub needless_passes: u32,
    occupancy: Occupancy,
    /// How many unfiled pieces have been passed over in searches of the list.
    searched: usize,
    /// The axes of the long rays in use, each with the offset from the piece to the ray's start.
    ray_offsets: Vec<(Axis, [i64; 3])>,
}

impl Index {
    pub fn new(board: Area) -> Self {
        let key = |at: usize| match at {
            BY_CELL => Keying::Cell,
            BY_FOOTPRINT => Keying::Footprint,
            BY_VARIANT => Keying::Variant,
            BY_REACH => Keying::Reach,
            _ => Keying::Line(Lines::new(Axis::ALL[at - BY_LINE], board)),
        };
        Self {
            board,
            tables: std::array::from_fn(|at| SpatialHash::new(key(at), board)),
            occupancy: Occupancy::new(board),
            searched: 0,
            needless_passes: 0,
            ray_offsets: Vec::new(),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.tables.iter().map(SpatialHash::bytes).sum::<u64>() + self.occupancy.bytes()
    }

    /// Notes the long rays of a new variant.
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
        for table in &mut self.tables {
            table.unlink(id);
        }
    }

    pub fn relink(&mut self, id: PieceId) {
        for table in &mut self.tables {
            table.relink(id);
        }
    }

    /// Forgets the pieces from `first` on, as if they had just been placed.
    pub fn rewind(&mut self, first: usize, pieces: &Pieces) {
        for table in &mut self.tables {
            table.rewind(first, pieces);
        }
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
        let filed = self.tables[BY_CELL].filed();
        let unfiled = pieces.list.len() - filed;
        if strategy::postpones_filing(unfiled, self.searched) {
            Strategy::LateFiling.runs();
            let found = pieces.list[filed..]
                .iter()
                .rposition(|piece| piece.cell == cell && piece.is_live());
            let passed = unfiled - found.unwrap_or(0);
            self.searched += passed;
            budget.spend(costs::PIECE_CELL_TEST * passed as u64, Task::Pieces)?;
            if let Some(at) = found {
                return Ok(Some((filed + at) as PieceId));
            }
        } else {
            self.tables[BY_CELL].catch_up(pieces, budget)?;
        }
        Ok(self.tables[BY_CELL].on(cell, pieces).next())
    }

    /// The pieces that have a cell on this one, in no particular order.
    #[inline]
    pub fn on(
        &mut self,
        cell: Cell,
        pieces: &Pieces,
        budget: &Budget,
    ) -> Budgeted<SmallVec<[PieceId; 4]>> {
        if pieces.large > 0 {
            return self.within(Area::cell(cell), pieces, budget);
        }
        if !self.occupancy.may_hold(cell, pieces, budget)? {
            return Ok(SmallVec::new());
        }
        self.tables[BY_CELL].catch_up(pieces, budget)?;
        Ok(self.tables[BY_CELL].on(cell, pieces).collect())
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
        let mut ids = SmallVec::<[PieceId; 4]>::new();
        let mut meter = Meter::new(budget, Task::Pieces);
        let is_there = |&id: &PieceId| !pieces.footprint(pieces.get(id)).meet(area).is_empty();
        if pieces.large == 0 && strategy::searches_by_cell(area) {
            self.tables[BY_CELL].catch_up(pieces, budget)?;
            for cell in area.cells() {
                meter.add(costs::CELL_LOOKUP)?;
                if self.occupancy.may_hold(cell, pieces, budget)? {
                    ids.extend(self.tables[BY_CELL].on(cell, pieces));
                }
            }
        } else if strategy::searches_by_tile(tile_lookups(area), pieces.list.len() as u64) {
            Strategy::Tiles.runs();
            let table = &mut self.tables[BY_FOOTPRINT];
            table.catch_up(pieces, budget)?;
            table.any_tile(area, |tile| {
                let mut looks = 1;
                ids.extend(table.chain(tile).inspect(|_| looks += 1).filter(is_there));
                meter.add(costs::TILE_LOOKUP * looks)?;
                Ok(false)
            })?;
        } else {
            meter.add(costs::PIECE_BOX_TEST * pieces.list.len() as u64)?;
            ids.extend(pieces.iter().map(|(id, _)| id).filter(is_there));
        }
        meter.add(costs::PIECE_ID_SORT * ids.len() as u64)?;
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    /// Brings the table that `of_variant` reads up to date. It must be called first.
    pub fn prepare_variants(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<()> {
        self.tables[BY_VARIANT].catch_up(pieces, budget)
    }

    /// The live pieces of a variant, in no particular order.
    pub fn of_variant<'a>(
        &self,
        variant: VariantId,
        pieces: &'a Pieces,
    ) -> impl Iterator<Item = &'a Piece> {
        let ids = self.tables[BY_VARIANT].of_variant(variant);
        ids.map(|id| pieces.get(id))
    }

    /// An estimate of how many keys `reaching` looks up for `window`.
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

    /// Brings the tables that `reaching` reads up to date. It must be called first.
    pub fn prepare_reach(&mut self, pieces: &Pieces, budget: &Budget) -> Budgeted<()> {
        self.tables[BY_REACH].catch_up(pieces, budget)?;
        self.ray_offsets.iter().try_for_each(|(axis, _)| {
            self.tables[BY_LINE + *axis as usize].catch_up(pieces, budget)
        })
    }

    /// Visits the pieces that might reach `window`, until `visit` returns true. A piece may be
    /// visited twice.
    pub fn reaching(
        &self,
        window: Area,
        meter: &mut Meter,
        mut visit: impl FnMut(PieceId) -> Budgeted<bool>,
    ) -> Budgeted<bool> {
        let mut search = |table: &SpatialHash, key: u64| -> Budgeted<bool> {
            let work = costs::HASH_ENTRY + search_work(table.filed() as u64) / 4;
            meter.add(work)?;
            for id in table.chain(key) {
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
                    && search(&self.tables[BY_LINE + axis as usize], line)?
                {
                    return Ok(true);
                }
            }
        }
        self.tables[BY_REACH].any_tile(window, |tile| search(&self.tables[BY_REACH], tile))
    }
}
