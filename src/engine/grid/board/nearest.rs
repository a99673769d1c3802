//! Finds the pieces nearest to a cell, by asking the index for ever larger boxes round it.

use super::contents::Board;
use super::pieces::{Piece, PieceId};
use super::spatial_hash::tile_lookups;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::shape::Design;
use crate::engine::grid::strategy::searches_nearby;

/// The square of the straight distance from `cell` to the nearest cell of `area`.
fn squared_distance(area: Area, cell: Cell) -> u128 {
    let gaps = area.gaps(Area::cell(cell));
    gaps.into_iter().map(|gap| u128::from(gap).pow(2)).sum()
}

impl Board {
    /// Up to `most` pieces whose design is wanted, the nearest to `cell` first. Of equally near
    /// pieces, the one that was placed first comes first.
    pub fn nearest_where(
        &mut self,
        cell: Cell,
        most: usize,
        is_wanted: impl Fn(&Design) -> bool,
        budget: &Budget,
    ) -> Budgeted<Vec<Piece>> {
        // With nothing to find, the search would widen until it had looked at every piece.
        let variants = &self.pieces.variants;
        if !variants.iter().any(|variant| is_wanted(&variant.design)) {
            return Ok(Vec::new());
        }
        let mut radius = 2;
        let ranked = loop {
            let window = Area::cell(cell).extent().grown(radius).within(self.area());
            let count = self.pieces.list.len() as u64;
            if window == self.area() || !searches_nearby(tile_lookups(window), count) {
                budget.spend(costs::PIECE_DISTANCE * count, Task::Pieces)?;
                let all = self.pieces.iter().map(|(id, _)| id);
                break self.rank_by_distance(all, cell, most, &is_wanted);
            }
            let ids = self.index.within(window, &self.pieces, budget)?;
            budget.spend(costs::PIECE_DISTANCE * ids.len() as u64, Task::Pieces)?;
            let ranked = self.rank_by_distance(ids, cell, most, &is_wanted);
            // A piece outside the window is more than `radius` away.
            let is_certain = |&(squared, _): &(u128, PieceId)| squared <= u128::from(radius).pow(2);
            if ranked.len() == most && ranked.iter().all(is_certain) {
                break ranked;
            }
            radius *= 2;
        };
        Ok(ranked.iter().map(|&(_, id)| *self.pieces.get(id)).collect())
    }

    /// The `most` nearest wanted pieces among `ids`, in order, each after its squared distance.
    fn rank_by_distance(
        &self,
        ids: impl IntoIterator<Item = PieceId>,
        cell: Cell,
        most: usize,
        is_wanted: impl Fn(&Design) -> bool,
    ) -> Vec<(u128, PieceId)> {
        let mut ranked = Vec::new();
        for id in ids {
            let piece = self.pieces.get(id);
            let entry = (squared_distance(self.footprint(piece), cell), id);
            let rank = ranked.partition_point(|other| *other < entry);
            if rank < most && is_wanted(self.design(piece)) {
                ranked.insert(rank, entry);
                ranked.truncate(most);
            }
        }
        ranked
    }
}
