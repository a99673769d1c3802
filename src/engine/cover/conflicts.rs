//! Finds what `apart` forbids: that a new piece reaches a cell of another listed piece, or is
//! reached by such a piece.

use super::costs;
use super::model::{Catalogue, CellList, Run};
use crate::engine::grid::{Area, Board, Budget, Budgeted, Meter, OverBudget, Piece, Task};
use crate::engine::solve::{Lists, cliques};

/// Why a job's table could not be built.
pub enum TableError {
    /// Holds an estimate of the number of pairs.
    TooManyPairs(u64),
    Casting(OverBudget),
}

impl From<OverBudget> for TableError {
    fn from(over: OverBudget) -> Self {
        Self::Casting(over)
    }
}

/// Finds which of a list of footprints a cast hits. Results are positions in that list, in order.
pub struct FootprintIndex {
    cells: CellList,
    /// The footprints on each of `cells`.
    owners: Lists,
}

impl FootprintIndex {
    pub fn new(footprints: impl Iterator<Item = Area>) -> Self {
        let (cells, owners) = CellList::of_areas(footprints);
        Self { cells, owners }
    }

    /// The footprints that a piece on the board reaches.
    pub fn hit_by_piece(
        &self,
        board: &Board,
        piece: &Piece,
        budget: &Budget,
    ) -> Budgeted<Vec<u32>> {
        let shape = &board.design(piece).shape;
        self.hit(budget, |paint| {
            board
                .caster(budget)
                .cast(shape, piece.cell, self.cells.bounds, paint)
        })
    }

    /// The footprints that an entry would reach or overlap.
    fn hit_by_entry(
        &self,
        catalogue: Catalogue,
        entry: u32,
        budget: &Budget,
    ) -> Budgeted<Vec<u32>> {
        let Catalogue { board, job, .. } = catalogue;
        let piece = catalogue.addition(entry);
        let shape = &job.choices[piece.choice].design.shape;
        self.hit(budget, |paint| {
            paint(job.footprint(piece))?;
            job.cast(board, shape, piece.cell, self.cells.bounds, budget, paint)
        })
    }

    fn hit(
        &self,
        budget: &Budget,
        cast: impl FnOnce(&mut dyn FnMut(Area) -> Budgeted<()>) -> Budgeted<()>,
    ) -> Budgeted<Vec<u32>> {
        let mut runs = Vec::<Run>::new();
        let mut cursor = 0;
        let mut meter = Meter::new(budget, Task::Covering);
        cast(&mut |area| meter.add(self.cells.runs_within(area, &mut cursor, &mut runs)))?;
        let cells = runs.into_iter().flatten();
        let mut hit: Vec<u32> = cells
            .flat_map(|cell| self.owners.get(cell))
            .copied()
            .collect();
        meter.add(costs::FOOTPRINT_HITS.of(hit.len()))?;
        hit.sort();
        hit.dedup();
        Ok(hit)
    }
}

/// For each entry, whether it reaches an old piece of a listed kind, or is reached by one.
pub fn with_old_pieces(catalogue: Catalogue, budget: &Budget) -> Budgeted<Vec<bool>> {
    let board = catalogue.board;
    let old: Vec<&Piece> = catalogue.job.listed_pieces(board).collect();
    let mut is_barred = vec![false; catalogue.count() as usize];
    if old.is_empty() {
        return Ok(is_barred);
    }
    let entries: Vec<u32> = (0..catalogue.count())
        .filter(|&entry| catalogue.fits(entry))
        .collect();
    let of_entries = FootprintIndex::new(entries.iter().map(|&entry| catalogue.footprint(entry)));
    for piece in &old {
        for at in of_entries.hit_by_piece(board, piece, budget)? {
            is_barred[entries[at as usize] as usize] = true;
        }
    }
    let of_old = FootprintIndex::new(old.iter().map(|piece| board.footprint(piece)));
    for entry in entries {
        if !is_barred[entry as usize] {
            is_barred[entry as usize] = !of_old.hit_by_entry(catalogue, entry, budget)?.is_empty();
        }
    }
    Ok(is_barred)
}

/// Cliques of positions in `entries`. Two entries share a clique just when they overlap, or one
/// reaches the other.
pub fn among(
    catalogue: Catalogue,
    entries: &[u32],
    most_pairs: u64,
    budget: &Budget,
) -> Result<Lists, TableError> {
    let index = FootprintIndex::new(entries.iter().map(|&entry| catalogue.footprint(entry)));
    let mut reaches = Lists::default();
    for (at, &entry) in (0..).zip(entries) {
        let hit = index.hit_by_entry(catalogue, entry, budget)?;
        reaches.push(hit.into_iter().filter(|&other| other != at));
        let pairs = reaches.total() as u64;
        if pairs > most_pairs {
            let estimate = pairs * entries.len() as u64 / u64::from(at + 1);
            return Err(TableError::TooManyPairs(estimate));
        }
    }
    let reached_by = reaches.transposed(entries.len());
    let either_way = |(reaches, reached_by): (&[u32], &[u32])| {
        let mut both = [reaches, reached_by].concat();
        both.sort();
        both.dedup();
        both
    };
    let neighbours = reaches.iter().zip(reached_by.iter()).map(either_way);
    Ok(cliques(&neighbours.collect()))
}
