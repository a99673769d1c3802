//! What a board holds, and the plain facts that can be read from it.

use rustc_hash::FxHashMap;

use super::blockers::Blockers;
use super::caches::Caches;
use super::index::Index;
use super::pieces::{Piece, Pieces};
use super::portal_list::Portals;
use super::undo::Savepoint;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::field::{Field, FieldId, Fields};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::region::{Marks, Node, NodeId, Region, RegionBounds};
use crate::engine::grid::set::Store;
use crate::engine::grid::shape::{Design, Shape, VariantId};

pub const MAX_SIDE: u32 = 3_000_000_000;
pub const MAX_CELLS: u64 = 9_000_000_000_000_000_000;
/// The estimated memory of a variant with a simple shape, and of each further part of a shape.
const VARIANT_BYTES: u64 = 900;
const SHAPE_PART_BYTES: u64 = 500;

#[derive(Debug)]
pub struct Board {
    pub(in crate::engine::grid) blockers: Blockers,
    pub(in crate::engine::grid) pieces: Pieces,
    pub(in crate::engine::grid) index: Index,
    pub(in crate::engine::grid) caches: Caches,
    /// Grows with every change that could alter what is covered.
    pub(in crate::engine::grid) revision: u64,
    pub(super) zones: FxHashMap<u32, Store>,
    pub(super) portals: Portals,
    pub(super) fields: Fields,
    /// The highest level that any variant gives.
    brightest_light: u64,
    pub(super) savepoint: Option<Savepoint>,
    /// The memory of variants, zones and the undo log. It is a running total, to save adding it up.
    pub(super) other_bytes: u64,
}

impl Board {
    /// Each side is from 1 to `MAX_SIDE`, and their product at most `MAX_CELLS`.
    pub fn new(size: Cell) -> Self {
        let area = Area::sized(size);
        Self {
            blockers: Blockers::new(area),
            index: Index::new(area),
            pieces: Pieces::default(),
            caches: Caches::default(),
            revision: 0,
            zones: FxHashMap::default(),
            portals: Portals::default(),
            fields: Fields::default(),
            brightest_light: 0,
            savepoint: None,
            other_bytes: 0,
        }
    }

    pub fn area(&self) -> Area {
        self.blockers.board
    }

    /// An estimate of the board's memory.
    pub fn bytes(&self) -> u64 {
        let stores = self.blockers.walls.bytes()
            + self.blockers.solids.bytes()
            + self.blockers.faces.bytes();
        self.other_bytes
            + stores
            + self.fields.bytes()
            + self.portals.bytes()
            + self.index.bytes()
            + self.caches.bytes()
            + size_of_val(&self.pieces.list[..]) as u64
    }

    /// The id that all pieces of this design share.
    pub fn variant(&mut self, design: Design, budget: &Budget) -> Budgeted<VariantId> {
        let weight = design.shape.weight();
        budget.spend(costs::VARIANT_LOOKUP * weight, Task::Pieces)?;
        let (id, is_new) = self.pieces.intern(design, self.blockers.board);
        if is_new {
            let variant = &self.pieces.variants[id as usize];
            self.index.learn(variant);
            if let Some((steps, true)) = variant.spread {
                self.brightest_light = self.brightest_light.max(steps + 1);
            }
            self.other_bytes += VARIANT_BYTES + SHAPE_PART_BYTES * (weight - 1);
            budget.spend(costs::NEW_VARIANT * weight, Task::Pieces)?;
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

    pub(in crate::engine::grid) fn bounded<'a>(
        &self,
        region: &'a Region,
        root: NodeId,
    ) -> RegionBounds<'a> {
        RegionBounds::new(self.area(), region, root, |marks| {
            self.stored(marks).map_or(Area::EMPTY, Store::bounds)
        })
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
        Ok(self
            .index
            .latest(cell, &self.pieces, budget)?
            .map(|id| *self.pieces.get(id)))
    }

    pub fn is_blocked(&self, cell: Cell) -> bool {
        self.is_wall(cell) || self.blockers.solids.contains(cell)
    }

    #[inline(always)]
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.blockers.walls.contains(cell)
    }

    /// The cost of `is_blocked`. It is left to the caller to charge, so that hot loops can batch
    /// it.
    #[inline]
    pub fn lookup_work(&self) -> u64 {
        self.blockers.walls.lookup_work() + self.blockers.solids.lookup_work()
    }

    pub(in crate::engine::grid) fn stored(&self, marks: Marks) -> Option<&Store> {
        match marks {
            Marks::Walls => Some(&self.blockers.walls),
            Marks::Zone(zone) => self.zones.get(&zone),
        }
    }

    /// A number that changes whenever the cells of a node may have, apart from its children's.
    pub(in crate::engine::grid) fn revision_of(&self, node: &Node) -> u64 {
        match node {
            Node::Stored(marks) => self.stored(*marks).map_or(0, Store::revision),
            Node::Painted(_) => self.revision,
            Node::Boxes(_)
            | Node::Given(_)
            | Node::Not(_)
            | Node::And(..)
            | Node::Or(..)
            | Node::Shifted(..) => 0,
        }
    }

    /// No cell has a higher level than this.
    pub(in crate::engine::grid) fn brightest_light(&self) -> u64 {
        self.brightest_light
    }

    pub fn fields(&self) -> &Fields {
        &self.fields
    }

    pub fn field_mut(&mut self, id: FieldId, budget: &Budget) -> Budgeted<&mut Field> {
        self.fields.field_mut(id, self.blockers.board, budget)
    }

    /// Makes a field 0 everywhere.
    pub fn clear_field(&mut self, id: FieldId, budget: &Budget) -> Budgeted<()> {
        self.fields.clear(id, budget)
    }

    pub fn has_any(&self, marks: Marks) -> bool {
        self.stored(marks).is_some_and(|store| !store.is_empty())
    }
}
