//! Tells whether a board holds what it held at its savepoint, or what another board holds.
//!
//! Pieces are compared by their cell and design, in any order.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::contents::Board;
use super::pieces::Piece;
use super::undo::{Change, Savepoint};
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::region::Marks;
use crate::engine::grid::set::{Cells, Operator, Store};
use crate::engine::grid::shape::VariantId;

/// What it costs to look at one change in the log, and to sort and compare one piece.
const CHANGE_WORK: u64 = 20;
const COMPARED_PIECE_WORK: u64 = 60;

/// What makes a piece the same as another on one board.
type PieceKey = (Cell, VariantId);

fn key(piece: &Piece) -> PieceKey {
    (piece.cell, piece.variant())
}

impl Board {
    /// Whether the changes since the savepoint add up to any. The cost follows those changes, and
    /// not the board.
    pub fn has_changed(&self, budget: &Budget) -> Budgeted<bool> {
        let Some(savepoint) = &self.savepoint else {
            return Ok(false);
        };
        if self.portals().len() != savepoint.portals {
            return Ok(true);
        }
        budget.spend(CHANGE_WORK * savepoint.changes.len() as u64, Task::Sets)?;
        let mut growth: FxHashMap<Marks, i128> = FxHashMap::default();
        let mut removed = Vec::new();
        for change in &savepoint.changes {
            let (marks, count, added) = match change {
                Change::Cell(marks, _, added) => (marks, 1, added),
                Change::Cells(marks, cells, added) => (marks, i128::from(cells.count()), added),
                // Faces are only ever taken away.
                Change::Faces(cells) if cells.count() > 0 => return Ok(true),
                Change::Faces(_) => continue,
                Change::Removed(id) => {
                    removed.push(key(self.pieces.get(*id)));
                    continue;
                }
            };
            *growth.entry(*marks).or_default() += if *added { count } else { -count };
        }
        if growth.values().any(|&cells| cells != 0) {
            return Ok(true);
        }
        if !self.fields.same_as(&savepoint.fields, budget)? {
            return Ok(true);
        }
        let placed = self.pieces.list[savepoint.pieces..].iter();
        let placed = placed.filter(|piece| piece.is_live()).map(key).collect();
        Ok(!are_same_pieces(removed, placed, budget)?
            || self.have_marks_moved(savepoint, budget)?)
    }

    /// Whether some cell of the walls or a zone has been toggled an odd number of times.
    fn have_marks_moved(&self, savepoint: &Savepoint, budget: &Budget) -> Budgeted<bool> {
        let mut toggled: FxHashMap<Marks, Store> = FxHashMap::default();
        let new_store = || Store::new(self.area());
        for change in &savepoint.changes {
            if let Change::Cell(marks, cell, _) = change {
                let store = toggled.entry(*marks).or_insert_with(new_store);
                store.toggle_cell(*cell, !store.contains(*cell), budget)?;
            } else if let Change::Cells(marks, cells, _) = change {
                let store = toggled.entry(*marks).or_insert_with(new_store);
                let newly_toggled = store.set((**cells).clone(), true, budget)?;
                store.toggle(cells, false, budget)?;
                store.toggle(&newly_toggled, true, budget)?;
            }
        }
        Ok(toggled.values().any(|store| !store.is_empty()))
    }

    /// Whether another board of the same size has the same contents.
    pub fn holds_same_as(&self, other: &Self, budget: &Budget) -> Budgeted<bool> {
        let zones = self.zones.keys().chain(other.zones.keys());
        for marks in zones.map(|&zone| Marks::Zone(zone)).chain([Marks::Walls]) {
            if !self.has_same_marks(other, marks, budget)? {
                return Ok(false);
            }
        }
        if !self.fields.same_as(&other.fields, budget)?
            || !self.has_portals_of(other, budget)?
            || !other.has_portals_of(self, budget)?
        {
            return Ok(false);
        }
        let their_variants: Vec<Option<VariantId>> = (self.pieces.variants.iter())
            .map(|variant| other.pieces.id_of(&variant.design))
            .collect();
        let translated =
            |piece: &Piece| Some((piece.cell, their_variants[piece.variant() as usize]?));
        match self.pieces().map(translated).collect() {
            Some(own) => are_same_pieces(own, other.pieces().map(key).collect(), budget),
            None => Ok(false),
        }
    }

    fn has_portals_of(&self, other: &Self, budget: &Budget) -> Budgeted<bool> {
        for portal in other.portals() {
            if !self.portals.hold(portal, budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn has_same_marks(&self, other: &Self, marks: Marks, budget: &Budget) -> Budgeted<bool> {
        let (Some(own), Some(theirs)) = (self.stored(marks), other.stored(marks)) else {
            return Ok(!self.has_any(marks) && !other.has_any(marks));
        };
        if own.count() != theirs.count() {
            return Ok(false);
        }
        let window: Area = own.bounds();
        let own = Cow::Owned(own.view(window, budget)?);
        let theirs = theirs.view(window, budget)?;
        Ok(Cells::zip(own, Operator::Except, &theirs, window, budget)?.count() == 0)
    }
}

fn are_same_pieces(
    mut some: Vec<PieceKey>,
    mut others: Vec<PieceKey>,
    budget: &Budget,
) -> Budgeted<bool> {
    if some.len() != others.len() {
        return Ok(false);
    }
    budget.spend(COMPARED_PIECE_WORK * some.len() as u64, Task::Pieces)?;
    some.sort_unstable();
    others.sort_unstable();
    Ok(some == others)
}
