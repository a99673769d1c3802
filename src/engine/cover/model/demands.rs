//! The targets that are not yet done, and what each still demands: pieces that reach it, light, or both.

use super::cell_list::{CellList, Run, merge};
use super::job::{Addition, Job};
use crate::engine::grid::{Area, Board, Budget, Budgeted, Cells, Meter, NodeId, Shape, Task};
use crate::engine::solve::Lists;

/// A cell, or the footprint of a piece.
#[derive(Clone, Copy)]
pub struct Target {
    pub area: Area,
    /// How many more pieces must reach it.
    pub lacks: u32,
    pub is_unlit: bool,
}

/// The demands for pieces are numbered first and those for light after them, each in the order of their targets.
pub struct Demands {
    pub targets: Vec<Target>,
    /// For each demand, the position of its target.
    pub owners: Vec<u32>,
    pub needs: Vec<u32>,
    /// A box round all the targets.
    pub bounds: Area,
    unreached: CellList,
    /// Where the targets are pieces, the demands on each cell of `unreached`.
    on_cell: Option<Lists>,
    unlit: CellList,
}

impl Demands {
    /// Targets that are cells are in reading order.
    pub fn new(targets: Vec<Target>, are_pieces: bool) -> Self {
        let numbered = || (0..).zip(&targets);
        let for_pieces = || numbered().filter(|(_, target)| target.lacks > 0);
        let for_light = || numbered().filter(|(_, target)| target.is_unlit);
        let (unreached, on_cell) = if are_pieces {
            let (cells, owners) = CellList::of_areas(for_pieces().map(|(_, target)| target.area));
            (cells, Some(owners))
        } else {
            (
                CellList::new(for_pieces().map(|(_, target)| target.area.low).collect()),
                None,
            )
        };
        let unlit = CellList::new(for_light().map(|(_, target)| target.area.low).collect());
        Self {
            owners: for_pieces()
                .chain(for_light())
                .map(|(owner, _)| owner)
                .collect(),
            needs: for_pieces()
                .map(|(_, target)| target.lacks)
                .chain(for_light().map(|_| 1))
                .collect(),
            bounds: unreached.bounds.hull(unlit.bounds),
            unreached,
            on_cell,
            unlit,
            targets,
        }
    }

    pub fn area(&self, demand: u32) -> Area {
        self.targets[self.owners[demand as usize] as usize].area
    }

    /// Puts in `served` the demands that a new piece would serve, as merged runs.
    pub fn served(
        &self,
        board: &Board,
        job: &Job,
        piece: Addition,
        budget: &Budget,
        served: &mut Vec<Run>,
    ) -> Budgeted<()> {
        let choice = &job.choices[piece.choice];
        let cast = |shape: &Shape, cells: &CellList, runs: &mut Vec<Run>| {
            let (mut meter, mut cursor) = (Meter::new(budget, Task::Covering), 0);
            meter.add(60)?;
            job.cast(
                board,
                (shape, piece.cell),
                cells.bounds,
                budget,
                &mut |area| meter.add(cells.runs_within(area, &mut cursor, runs)),
            )
        };
        served.clear();
        if !self.unreached.cells.is_empty() {
            cast(&choice.design.shape, &self.unreached, served)?;
        }
        if job.standing_counts() {
            self.unreached
                .runs_within(job.footprint(piece), &mut 0, served);
        }
        self.cells_to_demands(served, budget)?;
        if let Some(level) = job.level {
            let (first, offset) = (
                served.len(),
                (self.needs.len() - self.unlit.cells.len()) as u32,
            );
            cast(&choice.lighting(level), &self.unlit, served)?;
            served[first..]
                .iter_mut()
                .for_each(|run| *run = run.start + offset..run.end + offset);
        }
        merge(served);
        Ok(())
    }

    fn cells_to_demands(&self, runs: &mut Vec<Run>, budget: &Budget) -> Budgeted<()> {
        let Some(on_cell) = &self.on_cell else {
            return Ok(());
        };
        *runs = runs
            .drain(..)
            .flatten()
            .flat_map(|cell| on_cell.get(cell))
            .map(|&demand| demand..demand + 1)
            .collect();
        budget.spend(15 * runs.len() as u64, Task::Covering)
    }
}

/// No board has as many sites as `i32::MAX`, so a greater need is just as far out of reach.
fn capped(need: u64) -> u32 {
    need.min(i32::MAX as u64) as u32
}

/// Takes from each target what the listed pieces on the board do for it. All of `targets` lack some.
fn count_old_pieces(
    board: &Board,
    job: &Job,
    targets: Vec<Target>,
    budget: &Budget,
) -> Budgeted<Vec<Target>> {
    let (listed, mut demands, mut runs) = (
        job.listed(),
        Demands::new(targets, job.targets_pieces),
        Vec::new(),
    );
    let (mut lacks, mut meter) = (
        vec![job.times.unwrap_or(1); demands.needs.len()],
        Meter::new(budget, Task::Covering),
    );
    budget.spend(60 * board.piece_count() as u64, Task::Covering)?;
    for piece in board
        .pieces()
        .filter(|piece| listed.holds(board.design(piece)))
    {
        let (cells, mut cursor) = (&demands.unreached, 0);
        board.caster(budget).cast(
            &board.design(piece).shape,
            piece.cell,
            cells.bounds,
            &mut |area| meter.add(cells.runs_within(area, &mut cursor, &mut runs)),
        )?;
        demands.cells_to_demands(&mut runs, budget)?;
        merge(&mut runs);
        meter.add(runs.iter().map(|run| run.len() as u64).sum())?;
        runs.drain(..)
            .flatten()
            .for_each(|demand| lacks[demand as usize] = lacks[demand as usize].saturating_sub(1));
    }
    demands
        .targets
        .iter_mut()
        .zip(lacks)
        .for_each(|(target, lacks)| target.lacks = capped(lacks));
    Ok(demands.targets)
}

/// `undone` holds the cells of the node `pending`, none of which is done.
pub fn undone_cells(
    board: &mut Board,
    job: &mut Job,
    pending: NodeId,
    undone: &Cells,
    budget: &Budget,
) -> Budgeted<Vec<Target>> {
    let (reached, lit) = (job.reached(), job.lit());
    let [unreached, unlit] = [reached, lit].map(|done| job.region.except(pending, done));
    let (unreached, unlit) = (
        board.cells(&job.region, unreached, budget)?,
        board.cells(&job.region, unlit, budget)?,
    );
    let is_counted = job.times > Some(1);
    let target = |cell| Target {
        area: Area::cell(cell),
        lacks: u32::from(is_counted || unreached.contains(cell)),
        is_unlit: unlit.contains(cell),
    };
    let targets = undone.iter().map(target).collect();
    if is_counted {
        count_old_pieces(board, job, targets, budget)
    } else {
        Ok(targets)
    }
}

/// Those pieces, given by their footprints, that are not done.
pub fn undone_pieces(
    board: &mut Board,
    job: &mut Job,
    footprints: &[Area],
    budget: &Budget,
) -> Budgeted<Vec<Target>> {
    let mut targets: Vec<Target> = footprints
        .iter()
        .map(|&area| Target {
            area,
            lacks: 1,
            is_unlit: false,
        })
        .collect();
    if job.times > Some(1) {
        targets = count_old_pieces(board, job, targets, budget)?;
        targets.retain(|target| target.lacks > 0);
    } else {
        let (cells, reached) = (job.region.boxes(footprints), job.reached());
        let done = job.region.and(cells, reached);
        let done = board.cells(&job.region, done, budget)?;
        targets.retain(|target| !target.area.cells().any(|cell| done.contains(cell)));
    }
    Ok(targets)
}
