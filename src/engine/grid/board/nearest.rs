//! Finds the pieces nearest to a cell, through a k-d tree once that has been asked often enough to pay for one.

use super::pieces::{PieceId, Pieces};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::strategy::{Strategy, builds_tree};

/// A run of the tree has its root in the middle, and a half on either side.
#[derive(Debug, Default)]
pub struct Neighbours {
    /// Each piece with the box round the footprints of the run whose root it is.
    tree: Vec<(PieceId, Area)>,
    /// How many pieces of the list the tree has taken in, or passed over as removed.
    known: usize,
    /// How many looks a new tree would have spared.
    wasted: u64,
}

/// The squared distance and the id of the nearest pieces so far, in order.
type Best = Vec<(u128, PieceId)>;

struct Search<'a> {
    pieces: &'a Pieces,
    cell: Cell,
    most: usize,
    best: Best,
    meter: Meter<'a>,
    dead: u64,
}

impl Search<'_> {
    fn distance(&self, area: Area) -> u128 {
        area.gaps(Area::cell(self.cell))
            .into_iter()
            .map(|gap| u128::from(u64::from(gap).pow(2)))
            .sum()
    }

    fn consider(&mut self, id: PieceId) -> Budgeted<()> {
        let piece = self.pieces.get(id);
        let entry = (self.distance(self.pieces.footprint(piece)), id);
        if !piece.is_live() {
            self.dead += 1;
        } else if self
            .best
            .get(self.most - 1)
            .is_none_or(|worst| entry < *worst)
        {
            self.best
                .insert(self.best.partition_point(|other| *other < entry), entry);
            self.best.truncate(self.most);
        }
        self.meter.add(15)
    }

    fn descend(&mut self, run: &[(PieceId, Area)]) -> Budgeted<()> {
        let distance = |this: &Self, run: &[(PieceId, Area)]| {
            run.get(run.len() / 2).map(|root| this.distance(root.1))
        };
        let Some(least) = distance(self, run) else {
            return Ok(());
        };
        self.meter.add(40)?;
        if self
            .best
            .get(self.most - 1)
            .is_some_and(|worst| least > worst.0)
        {
            return Ok(());
        }
        let middle = run.len() / 2;
        self.consider(run[middle].0)?;
        let mut halves = [&run[..middle], &run[middle + 1..]];
        halves.sort_by_key(|half| distance(self, half));
        halves.into_iter().try_for_each(|half| self.descend(half))
    }
}

/// Each entry holds its piece's footprint beforehand.
fn build(run: &mut [(PieceId, Area)]) {
    if run.len() > 1 {
        let (bounds, middle) = (
            run.iter()
                .fold(Area::EMPTY, |bounds, entry| bounds.hull(entry.1)),
            run.len() / 2,
        );
        let axis = (0..3).max_by_key(|&axis| bounds.length(axis)).unwrap_or(0);
        let (before, root, after) =
            run.select_nth_unstable_by_key(middle, |entry| entry.1.low[axis]);
        root.1 = bounds;
        build(before);
        build(after);
    }
}

impl Neighbours {
    /// The pieces from `first` on are about to get other ids.
    pub fn rewind(&mut self, first: usize) {
        if first < self.known {
            *self = Self::default();
        }
    }

    /// A piece that was removed is back. The tree lacks it if it was built in between.
    pub fn revive(&mut self, id: PieceId) {
        if self.tree.len() < self.known {
            self.rewind(id as usize);
        }
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.tree[..]) as u64
    }

    /// Up to `most` pieces, the nearest first, and of equals the earliest.
    pub fn nearest(
        &mut self,
        cell: Cell,
        most: usize,
        pieces: &Pieces,
        budget: &Budget,
    ) -> Budgeted<Vec<PieceId>> {
        if builds_tree(self.wasted, pieces.live as u64) {
            Strategy::Tree.runs();
            budget.spend(300 * pieces.list.len() as u64, Task::Pieces)?;
            let tree = pieces
                .iter()
                .map(|(id, piece)| (id, pieces.footprint(piece)))
                .collect();
            *self = Self {
                tree,
                known: pieces.list.len(),
                wasted: 0,
            };
            build(&mut self.tree);
        }
        let meter = Meter::new(budget, Task::Pieces);
        let mut search = Search {
            pieces,
            cell,
            most,
            best: Vec::new(),
            meter,
            dead: 0,
        };
        (self.known..pieces.list.len()).try_for_each(|id| search.consider(id as PieceId))?;
        search.descend(&self.tree)?;
        self.wasted += (pieces.list.len() - self.known) as u64 + search.dead;
        Ok(search.best.into_iter().map(|(_, id)| id).collect())
    }
}
