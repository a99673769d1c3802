//! Where a new piece may stand and could be of use. On a vast board that is only near the cells to be done.

use crate::grid::geometry::Extent;
use crate::grid::{Area, Board, Budget, Budgeted, Cells, Figure, Task};

use super::job::Job;

pub fn useful_sites(board: &mut Board, job: &mut Job, undone: &Cells, budget: &Budget) -> Budgeted<Cells> {
    let near = match reach(job) {
        None => job.region.all(),
        Some(reach) => {
            let sites_for = |cells: Area| {
                let Extent { low, end } = cells.extent();
                let low = std::array::from_fn(|axis| low[axis] - (reach.end[axis] - 1));
                Extent { low, end: std::array::from_fn(|axis| end[axis] - reach.low[axis]) }.within(board.area())
            };
            let boxes: Vec<Area> = undone.boxes().map(sites_for).collect();
            budget.spend(40 * boxes.len() as u64, Task::Covering)?;
            job.region.boxes(&boxes)
        }
    };
    let empty = job.region.empty();
    let allowed = job.region.and(job.sites, empty);
    let useful = job.region.and(near, allowed);
    board.cells(&job.region, useful, budget)
}

/// A box round the offsets that any choice serves, unless one reaches a box of the board from anywhere.
fn reach(job: &Job) -> Option<Extent> {
    job.choices.iter().try_fold(Extent::around([0; 3], [0; 3]), |reach, choice| {
        let shape = &choice.design.shape;
        let is_fixed = shape.any(&mut |figure| matches!(figure, Figure::Box(area) if !area.is_empty()));
        (!is_fixed).then(|| reach.hull(shape.extent([0; 3])))
    })
}
