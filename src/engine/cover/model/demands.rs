//! The targets that are not yet done, and their demands. A target demands pieces that reach it, or
//! light, or both.

use super::cell_list::{CellList, Run, merge, run_total};
use super::job::{Addition, Job};
use crate::engine::cover::costs;
use crate::engine::grid::{Area, Board, Budget, Budgeted, Cells, Meter, NodeId, Shape, Task};
use crate::engine::solve::Lists;

/// A cell, or the footprint of a piece.
#[derive(Clone, Copy)]
pub struct Target {
    pub area: Area,
    /// How many more pieces must reach the target.
    pub lacks: u32,
    pub is_unlit: bool,
}

/// The demands for pieces are numbered first, and then the demands for light. Each group is in the
/// order of its targets.
pub struct Demands {
    pub targets: Vec<Target>,
    /// For each demand, the position of its target.
    pub owners: Vec<u32>,
    pub needs: Vec<u32>,
    /// A box round all the targets.
    pub bounds: Area,
    /// The cells of the targets that demand pieces.
    unreached: CellList,
    /// Where the targets are pieces, the demands on each cell of `unreached`.
    on_cell: Option<Lists>,
    /// The cells of the targets that demand light.
    unlit: CellList,
}

impl Demands {
    /// Targets that are cells must be in reading order.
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
            let mut meter = Meter::new(budget, Task::Covering);
            meter.add(costs::CAST)?;
            let mut cursor = 0;
            let mut paint = |area| meter.add(cells.runs_within(area, &mut cursor, runs));
            job.cast(board, shape, piece.cell, cells.bounds, budget, &mut paint)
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
            let first_run = served.len();
            let first_demand = (self.needs.len() - self.unlit.cells.len()) as u32;
            cast(&choice.lighting(level), &self.unlit, served)?;
            for run in &mut served[first_run..] {
                *run = run.start + first_demand..run.end + first_demand;
            }
        }
        merge(served);
        Ok(())
    }

    /// Turns runs of `unreached` into runs of demands. They differ only if the targets are pieces.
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
        budget.spend(costs::PIECE_DEMAND * runs.len() as u64, Task::Covering)
    }
}

/// No board has as many sites as `i32::MAX`, so a greater need is just as far out of reach.
fn capped(need: u64) -> u32 {
    need.min(i32::MAX as u64) as u32
}

/// Sets what each target lacks to `times`, less the listed pieces on the board that reach it. Every
/// target must have `lacks` above 0 beforehand.
fn count_old_pieces(
    board: &Board,
    job: &Job,
    targets: Vec<Target>,
    budget: &Budget,
) -> Budgeted<Vec<Target>> {
    let mut demands = Demands::new(targets, job.targets_pieces);
    let mut lacks = vec![job.times.unwrap_or(1); demands.needs.len()];
    let mut meter = Meter::new(budget, Task::Covering);
    let mut runs = Vec::new();
    budget.spend(
        costs::OLD_PIECE * board.piece_count() as u64,
        Task::Covering,
    )?;
    for piece in job.listed_pieces(board) {
        let cells = &demands.unreached;
        let shape = &board.design(piece).shape;
        let mut cursor = 0;
        let mut paint = |area| meter.add(cells.runs_within(area, &mut cursor, &mut runs));
        board
            .caster(budget)
            .cast(shape, piece.cell, cells.bounds, &mut paint)?;
        demands.cells_to_demands(&mut runs, budget)?;
        merge(&mut runs);
        meter.add(run_total(&runs))?;
        for demand in runs.drain(..).flatten() {
            lacks[demand as usize] = lacks[demand as usize].saturating_sub(1);
        }
    }
    for (target, lacks) in demands.targets.iter_mut().zip(lacks) {
        target.lacks = capped(lacks);
    }
    Ok(demands.targets)
}

/// Makes a target of each cell in `undone`, which holds the cells of the node `pending`.
pub fn undone_cells(
    board: &mut Board,
    job: &mut Job,
    pending: NodeId,
    undone: &Cells,
    budget: &Budget,
) -> Budgeted<Vec<Target>> {
    let reached = job.reached();
    let lit = job.lit();
    let [unreached, unlit] = [reached, lit].map(|done| job.region.except(pending, done));
    let unreached = board.cells(&job.region, unreached, budget)?;
    let unlit = board.cells(&job.region, unlit, budget)?;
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
        let cells = job.region.boxes(footprints);
        let reached = job.reached();
        let done = job.region.and(cells, reached);
        let done = board.cells(&job.region, done, budget)?;
        targets.retain(|target| !target.area.cells().any(|cell| done.contains(cell)));
    }
    Ok(targets)
}
