//! A board and every change to it. A scenario is a savepoint in a log of changes, not a copy.

mod blockers;
mod caches;
mod chains;
mod faces;
mod index;
mod nearest;
mod occupancy;
mod pieces;
mod undo;

use rustc_hash::FxHashMap;

use crate::grid::budget::{Budget, Budgeted, OverBudget, Task};
use crate::grid::geometry::{Area, Cell};
use crate::grid::region::{Marks, NodeId, Region, RegionBounds};
use crate::grid::set::{Cells, Store};
use crate::grid::shape::{Design, KindId, Shape, Variant, VariantId};
pub use blockers::Blockers;
pub use caches::{Cache, Caches, Edit, Tally};
use faces::Faces;
pub use faces::Sides;
use index::Index;
pub use pieces::{Piece, PieceId, Pieces};
use undo::Change;
pub use undo::Savepoint;

pub const MAX_SIDE: u32 = 3_000_000_000;
pub const MAX_CELLS: u64 = 9_000_000_000_000_000_000;
pub const MAX_PIECES: usize = 50_000_000;

/// Why a piece cannot be placed.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    /// Part of its footprint is off the board.
    Outside,
    Wall,
    Taken(Piece),
    TooManyPieces,
    Budget(OverBudget),
}

impl From<OverBudget> for Refusal {
    fn from(over: OverBudget) -> Self {
        Self::Budget(over)
    }
}

#[derive(Debug)]
pub struct Board {
    pub(super) blockers: Blockers,
    pub(super) pieces: Pieces,
    pub(super) index: Index,
    pub(super) caches: Caches,
    /// Grows with every change that could alter what is covered.
    pub(super) revision: u64,
    zones: FxHashMap<u32, Store>,
    savepoint: Option<Savepoint>,
    /// Memory in variants, zones and the log, which would take long to add up each time.
    other_bytes: u64,
}

impl Board {
    /// Each side is from 1 to `MAX_SIDE`, and their product at most `MAX_CELLS`.
    pub fn new(size: Cell) -> Self {
        let area = Area::sized(size);
        let (blockers, index) = (Blockers::new(area), Index::new(area));
        Self {
            blockers,
            index,
            pieces: Pieces::default(),
            caches: Caches::default(),
            revision: 0,
            zones: FxHashMap::default(),
            savepoint: None,
            other_bytes: 0,
        }
    }

    pub fn area(&self) -> Area {
        self.blockers.board
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> u64 {
        let stores = self.blockers.walls.bytes() + self.blockers.solids.bytes() + self.blockers.faces.bytes();
        self.other_bytes
            + stores
            + self.index.bytes()
            + self.index.neighbours.bytes()
            + self.caches.bytes()
            + size_of_val(&self.pieces.list[..]) as u64
    }

    pub fn variant(&mut self, design: Design, budget: &Budget) -> Budgeted<VariantId> {
        let weight = design.shape.weight();
        budget.spend(60 * weight, Task::Pieces)?;
        let (id, is_new) = self.pieces.intern(design, self.blockers.board);
        if is_new {
            self.index.learn(&self.pieces.variants[id as usize]);
            self.other_bytes += 900 + 500 * (weight - 1);
            budget.spend(500 * weight, Task::Pieces)?;
        }
        Ok(id)
    }

    pub fn design(&self, piece: &Piece) -> &Design {
        &self.pieces.variant_of(piece).design
    }

    pub fn design_of(&self, variant: VariantId) -> &Design {
        &self.pieces.variants[variant as usize].design
    }

    /// The normal form of a variant's shape, which is the quickest to cast.
    pub fn shape_of(&self, variant: VariantId) -> &Shape {
        &self.pieces.variants[variant as usize].shape
    }

    pub fn footprint(&self, piece: &Piece) -> Area {
        self.pieces.footprint(piece)
    }

    pub(super) fn bounded<'a>(&self, region: &'a Region, root: NodeId) -> RegionBounds<'a> {
        RegionBounds::new(self.area(), region, root, |marks| self.stored(marks).map_or(Area::EMPTY, Store::bounds))
    }

    /// Every piece, in the order placed.
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().map(|(_, piece)| piece)
    }

    pub fn piece_count(&self) -> usize {
        self.pieces.live
    }

    /// The latest piece on a cell.
    #[inline(always)]
    pub fn occupant(&mut self, cell: Cell, budget: &Budget) -> Budgeted<Option<Piece>> {
        Ok(self.index.latest(cell, &self.pieces, budget)?.map(|id| *self.pieces.get(id)))
    }

    pub fn is_blocked(&self, cell: Cell) -> bool {
        self.is_wall(cell) || self.blockers.solids.contains(cell)
    }

    #[inline]
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.blockers.walls.contains(cell)
    }

    /// What a look at the walls and solids on one cell costs, which callers in a hurry pay for themselves.
    #[inline]
    pub fn lookup_work(&self) -> u64 {
        self.blockers.walls.lookup_work() + self.blockers.solids.lookup_work()
    }

    #[inline(always)]
    pub fn place(&mut self, piece: Piece, budget: &Budget) -> Result<(), Refusal> {
        let Variant { design: Design { stacks, solid, size, .. }, is_large, .. } = *self.pieces.variant_of(&piece);
        let footprint = Area::at(piece.cell, size);
        if is_large {
            self.check_room(footprint, stacks, budget)?;
        } else if self.is_wall(piece.cell) {
            return Err(Refusal::Wall);
        } else if (!stacks || self.pieces.exclusive > 0)
            && let Some(other) = self.occupant(piece.cell, budget)?
            && !(stacks && self.design(&other).stacks)
        {
            return Err(Refusal::Taken(other));
        }
        if self.pieces.live >= MAX_PIECES {
            return Err(Refusal::TooManyPieces);
        }
        if solid {
            self.take_faces(footprint, || Cells::of(footprint), budget)?;
            self.block(footprint, budget)?;
        }
        self.revision += 1;
        self.caches.note(Edit::Piece(piece));
        self.pieces.push(piece, footprint);
        Ok(())
    }

    /// Refuses a footprint of several cells that does not fit.
    fn check_room(&mut self, footprint: Area, stacks: bool, budget: &Budget) -> Result<(), Refusal> {
        if footprint.meet(self.area()) != footprint {
            return Err(Refusal::Outside);
        }
        if footprint.words() > 8 {
            budget.spend(10 * footprint.words(), Task::Pieces)?;
        }
        if self.blockers.walls.meets(footprint, budget)? {
            return Err(Refusal::Wall);
        }
        if stacks && self.pieces.exclusive == 0 {
            return Ok(());
        }
        let others = self.index.within(footprint, &self.pieces, budget)?;
        let mut others = others.iter().map(|&id| *self.pieces.get(id));
        others.find(|other| !(stacks && self.design(other).stacks)).map_or(Ok(()), |other| Err(Refusal::Taken(other)))
    }

    fn block(&mut self, footprint: Area, budget: &Budget) -> Budgeted<()> {
        let solids = &mut self.blockers.solids;
        match footprint.volume() {
            1 if solids.contains(footprint.low) => Ok(()),
            1 => solids.toggle_cell(footprint.low, true, budget),
            _ => solids.set(Cells::of(footprint), true, budget).map(drop),
        }
    }

    /// The pieces that have a cell among `cells`, in the order placed.
    pub(super) fn ids_on(&mut self, cells: &Cells, budget: &Budget) -> Budgeted<Vec<PieceId>> {
        if cells.count() > self.pieces.list.len() as u64 / 16 {
            budget.spend(30 * self.pieces.list.len() as u64, Task::Pieces)?;
            return Ok(self
                .pieces
                .iter()
                .filter(|(_, piece)| cells.meets(self.footprint(piece)))
                .map(|(id, _)| id)
                .collect());
        }
        let mut ids = Vec::new();
        for area in cells.boxes() {
            budget.spend(60, Task::Pieces)?;
            ids.extend(self.index.within(area, &self.pieces, budget)?);
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    /// Removes the pieces that have a cell among `cells`, or only those of one kind.
    pub fn remove(&mut self, cells: &Cells, kind: Option<KindId>, budget: &Budget) -> Budgeted<()> {
        let mut doomed = self.ids_on(cells, budget)?;
        doomed.retain(|&id| kind.is_none_or(|kind| self.design(self.pieces.get(id)).kind == kind));
        self.take_away(&doomed, budget)
    }

    pub fn remove_at(&mut self, cell: Cell, budget: &Budget) -> Budgeted<()> {
        let doomed = self.index.within(Area::cell(cell), &self.pieces, budget)?;
        self.take_away(&doomed, budget)
    }

    fn take_away(&mut self, doomed: &[PieceId], budget: &Budget) -> Budgeted<()> {
        budget.spend((100 + self.lookup_work()) * doomed.len() as u64, Task::Pieces)?;
        for &id in doomed {
            let (piece, footprint) = (self.pieces.get(id), self.footprint(self.pieces.get(id)));
            if self.design(piece).solid {
                self.take_faces(footprint, || Cells::of(footprint), budget)?;
            }
        }
        self.revision += 1;
        let first_own = self.savepoint.as_ref().map_or(0, |savepoint| savepoint.pieces);
        for &id in doomed {
            self.index.unlink(id);
            self.set_live(id, false);
            if let Some(savepoint) = self.savepoint.as_mut().filter(|_| (id as usize) < first_own) {
                savepoint.changes.push(Change::Removed(id));
                savepoint.live -= 1;
            }
        }
        // From here on the work is paid for, and stopping half way would leave the solids wrong.
        let paid = Budget::new(None, &|| ());
        doomed.iter().try_for_each(|&id| self.unblock(*self.pieces.get(id), &paid))?;
        let own = self.pieces.list.len() - first_own;
        if own > 2 * (self.pieces.live - self.savepoint.as_ref().map_or(0, |savepoint| savepoint.live)) + 16 {
            self.index.rewind(first_own, &self.pieces);
            let kept: Vec<Piece> = self.pieces.list.drain(first_own..).filter(Piece::is_live).collect();
            self.pieces.list.extend(kept);
        }
        Ok(())
    }

    fn set_live(&mut self, id: PieceId, live: bool) {
        self.caches.note(Edit::Piece(*self.pieces.get(id)));
        self.pieces.set_live(id, live);
    }

    /// Unblocks the cells of a piece that is gone, but for those where another solid piece is stacked.
    fn unblock(&mut self, gone: Piece, budget: &Budget) -> Budgeted<()> {
        let (Design { solid, stacks, .. }, footprint) = (self.design(&gone), self.footprint(&gone));
        let (solid, stacks, solids) = (*solid, *stacks, &mut self.blockers.solids);
        match footprint.volume() {
            _ if !solid => return Ok(()),
            1 if !solids.contains(gone.cell) => {}
            1 => solids.toggle_cell(gone.cell, false, budget)?,
            _ => drop(solids.set(Cells::of(footprint), false, budget)?),
        }
        for id in if stacks { self.index.within(footprint, &self.pieces, budget)? } else { Default::default() } {
            let other = *self.pieces.get(id);
            if self.design(&other).solid {
                self.block(self.footprint(&other).meet(footprint), budget)?;
            }
        }
        Ok(())
    }

    pub(super) fn stored(&self, marks: Marks) -> Option<&Store> {
        match marks {
            Marks::Walls => Some(&self.blockers.walls),
            Marks::Zone(zone) => self.zones.get(&zone),
        }
    }

    /// What `mark_cell` costs, which callers in a hurry pay for themselves.
    #[inline]
    pub fn marking_work(&self, marks: Marks) -> u64 {
        self.stored(marks).map_or(0, Store::lookup_work)
    }

    pub fn has_any(&self, marks: Marks) -> bool {
        self.stored(marks).is_some_and(|store| !store.is_empty())
    }

    /// Changes a stored set within `area`.
    #[inline]
    fn edit<T>(&mut self, marks: Marks, area: Area, edit: impl FnOnce(&mut Store) -> Budgeted<T>) -> Budgeted<T> {
        let Marks::Zone(zone) = marks else {
            self.revision += 1;
            self.caches.note(Edit::Walls(area));
            return edit(&mut self.blockers.walls);
        };
        self.caches.note(Edit::Zone(area));
        let store = self.zones.entry(zone).or_insert_with(|| Store::new(self.blockers.board));
        let before = store.bytes();
        let result = edit(store)?;
        self.other_bytes = (self.other_bytes + store.bytes()).saturating_sub(before);
        Ok(result)
    }

    /// Gives cells their faces, by their places in `sides`. This is for a new board, once its walls and pieces stand.
    pub fn give_faces(&mut self, sides: Vec<Sides>, cells: &[(Cell, u16)], budget: &Budget) -> Budgeted<()> {
        budget.spend(50 * cells.len() as u64, Task::Sets)?;
        self.blockers.faces = Faces::new(self.area(), sides, cells, budget)?;
        self.edit(Marks::Walls, self.area(), |_| Ok(()))
    }

    /// Makes `cells`, which lie in `area`, the same all through.
    #[inline]
    fn take_faces(&mut self, area: Area, cells: impl FnOnce() -> Cells, budget: &Budget) -> Budgeted<()> {
        if !self.blockers.faces.cells.meets(area, budget)? {
            return Ok(());
        }
        let changed = self.blockers.faces.cells.set(cells(), false, budget)?;
        self.edit(Marks::Walls, changed.frame(), |_| Ok(()))?;
        self.log(Change::Faces(Box::new(changed)));
        Ok(())
    }

    /// Adds a cell to a stored set, or takes it away. The caller sees to it that no wall is built on a piece.
    #[inline]
    pub fn mark_cell(&mut self, marks: Marks, cell: Cell, adding: bool, budget: &Budget) -> Budgeted<()> {
        if marks == Marks::Walls {
            self.take_faces(Area::cell(cell), || Cells::of(Area::cell(cell)), budget)?;
        }
        if self.stored(marks).is_some_and(|store| store.contains(cell)) == adding {
            return Ok(());
        }
        self.edit(marks, Area::cell(cell), |store| store.toggle_cell(cell, adding, budget))?;
        self.log(Change::Cell(marks, cell, adding));
        Ok(())
    }

    /// As `mark_cell`, for many.
    pub fn mark(&mut self, marks: Marks, cells: Cells, adding: bool, budget: &Budget) -> Budgeted<()> {
        if marks == Marks::Walls && !self.blockers.faces.cells.is_empty() {
            self.take_faces(cells.frame(), || cells.clone(), budget)?;
        }
        let changed = self.edit(marks, cells.frame(), |store| store.set(cells, adding, budget))?;
        if !changed.is_surely_empty() {
            self.log(Change::Cells(marks, Box::new(changed), adding));
        }
        Ok(())
    }

    fn log(&mut self, change: Change) {
        if let Some(savepoint) = &mut self.savepoint {
            self.other_bytes += change.bytes();
            savepoint.changes.push(change);
        }
    }

    /// Starts to log changes, so that `roll_back` can undo them.
    pub fn save(&mut self) {
        self.savepoint =
            Some(Savepoint { pieces: self.pieces.list.len(), live: self.pieces.live, changes: Vec::new() });
    }

    /// As `save`, inside a savepoint that may be there already. That one is set aside, to be given to `resume`.
    pub fn save_within(&mut self) -> Option<Savepoint> {
        let outer = self.savepoint.take();
        self.save();
        outer
    }

    /// Goes back to the outer savepoint, which takes over any changes that were not rolled back.
    pub fn resume(&mut self, outer: Option<Savepoint>) {
        let kept = std::mem::replace(&mut self.savepoint, outer).map_or(Vec::new(), |inner| inner.changes);
        for change in kept {
            match (&mut self.savepoint, change) {
                (Some(outer), Change::Removed(id)) if id as usize >= outer.pieces => {}
                (Some(outer), change) => {
                    outer.live -= usize::from(matches!(change, Change::Removed(_)));
                    outer.changes.push(change);
                }
                (None, change) => self.other_bytes = self.other_bytes.saturating_sub(change.bytes()),
            }
        }
    }

    /// Costs no more than the changes did, so it is not charged.
    pub fn roll_back(&mut self) -> Budgeted<()> {
        let Some(savepoint) = self.savepoint.take() else { return Ok(()) };
        let paid = &Budget::new(None, &|| ());
        self.revision += u64::from(!savepoint.changes.is_empty() || savepoint.pieces != self.pieces.list.len());
        self.index.rewind(savepoint.pieces, &self.pieces);
        let mut solids = Vec::new();
        for id in savepoint.pieces as PieceId..self.pieces.list.len() as PieceId {
            let piece = *self.pieces.get(id);
            if piece.is_live() {
                self.set_live(id, false);
                solids.extend(Some(piece).filter(|piece| self.design(piece).solid));
            }
        }
        self.pieces.list.truncate(savepoint.pieces);
        solids.into_iter().try_for_each(|piece| self.unblock(piece, paid))?;
        for change in savepoint.changes.into_iter().rev() {
            self.other_bytes = self.other_bytes.saturating_sub(change.bytes());
            match change {
                Change::Cell(marks, cell, added) => {
                    self.edit(marks, Area::cell(cell), |store| store.toggle_cell(cell, !added, paid))?;
                }
                Change::Cells(marks, cells, added) => {
                    self.edit(marks, cells.frame(), |store| store.toggle(&cells, !added, paid))?;
                }
                Change::Faces(cells) => {
                    self.edit(Marks::Walls, cells.frame(), |_| Ok(()))?;
                    self.blockers.faces.cells.set(*cells, true, paid)?;
                }
                Change::Removed(id) => {
                    self.set_live(id, true);
                    self.index.relink(id);
                    self.index.neighbours.revive(id);
                    let piece = *self.pieces.get(id);
                    if self.design(&piece).solid {
                        self.block(self.footprint(&piece), paid)?;
                    }
                }
            }
        }
        Ok(())
    }
}
