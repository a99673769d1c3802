//! What `apart` forbids: that a new piece reaches a cell of another listed piece, or is reached by one.

use super::model::{Catalogue, CellList, Run};
use crate::engine::grid::{Area, Budget, Budgeted, Meter, OverBudget, Task};
use crate::engine::solve::{Lists, cliques};

/// Why a job gets no table.
pub enum Untabled {
    /// It would have about so many pairs.
    Pairs(u64),
    Casting(OverBudget),
}

impl From<OverBudget> for Untabled {
    fn from(over: OverBudget) -> Self {
        Self::Casting(over)
    }
}

/// The cells of some footprints, and the footprints on each.
pub struct Ground {
    cells: CellList,
    users: Lists,
}

impl Ground {
    pub fn new(footprints: impl Iterator<Item = Area>) -> Self {
        let (cells, users) = CellList::of_areas(footprints);
        Self { cells, users }
    }

    /// The footprints that `cast` paints some cell of, in rising order. It is given the window to paint in.
    pub fn hit(
        &self,
        budget: &Budget,
        cast: impl FnOnce(Area, &mut dyn FnMut(Area) -> Budgeted<()>) -> Budgeted<()>,
    ) -> Budgeted<Vec<u32>> {
        let (mut runs, mut cursor, mut meter) =
            (Vec::<Run>::new(), 0, Meter::new(budget, Task::Covering));
        cast(self.cells.bounds, &mut |area| {
            meter.add(self.cells.runs_within(area, &mut cursor, &mut runs))
        })?;
        let mut hit: Vec<u32> = runs
            .into_iter()
            .flatten()
            .flat_map(|cell| self.users.get(cell))
            .copied()
            .collect();
        meter.add(60 + 10 * hit.len() as u64)?;
        hit.sort();
        hit.dedup();
        Ok(hit)
    }
}

fn hit_by_entry(
    catalogue: Catalogue,
    entry: u32,
    ground: &Ground,
    budget: &Budget,
) -> Budgeted<Vec<u32>> {
    let (job, piece) = (catalogue.job, catalogue.addition(entry));
    ground.hit(budget, |window, paint| {
        paint(job.footprint(piece))?;
        job.cast(
            catalogue.board,
            (&job.choices[piece.choice].design.shape, piece.cell),
            window,
            budget,
            paint,
        )
    })
}

/// For each entry, whether it reaches an old piece of the listed kinds or is reached by one.
pub fn with_old_pieces(catalogue: Catalogue, budget: &Budget) -> Budgeted<Vec<bool>> {
    let (board, listed) = (catalogue.board, catalogue.job.listed());
    let old = || {
        board
            .pieces()
            .filter(|piece| listed.holds(board.design(piece)))
    };
    let mut is_barred = vec![false; catalogue.count() as usize];
    if old().next().is_none() {
        return Ok(is_barred);
    }
    let entries: Vec<u32> = (0..catalogue.count())
        .filter(|&entry| catalogue.fits(entry))
        .collect();
    let ground = Ground::new(entries.iter().map(|&entry| catalogue.footprint(entry)));
    for piece in old() {
        let hit = ground.hit(budget, |window, paint| {
            board
                .caster(budget)
                .cast(&board.design(piece).shape, piece.cell, window, paint)
        })?;
        hit.into_iter()
            .for_each(|at| is_barred[entries[at as usize] as usize] = true);
    }
    let ground = Ground::new(old().map(|piece| board.footprint(piece)));
    for entry in entries {
        is_barred[entry as usize] = is_barred[entry as usize]
            || !hit_by_entry(catalogue, entry, &ground, budget)?.is_empty();
    }
    Ok(is_barred)
}

/// Cliques of positions in `entries`. Two entries are in a clique together just when they overlap or one reaches the other.
pub fn among(
    catalogue: Catalogue,
    entries: &[u32],
    most_pairs: u64,
    budget: &Budget,
) -> Result<Lists, Untabled> {
    let ground = Ground::new(entries.iter().map(|&entry| catalogue.footprint(entry)));
    let mut reaches = Lists::default();
    for (at, &entry) in (0..).zip(entries) {
        reaches.push(
            hit_by_entry(catalogue, entry, &ground, budget)?
                .into_iter()
                .filter(|&other| other != at),
        );
        if reaches.total() as u64 > most_pairs {
            return Err(Untabled::Pairs(
                reaches.total() as u64 * entries.len() as u64 / u64::from(at + 1),
            ));
        }
    }
    let reached_by = reaches.transposed(entries.len());
    let either_way = |(reaches, reached_by): (&[u32], &[u32])| {
        let mut both = [reaches, reached_by].concat();
        both.sort();
        both.dedup();
        both
    };
    Ok(cliques(
        &reaches
            .iter()
            .zip(reached_by.iter())
            .map(either_way)
            .collect(),
    ))
}
