//! Cuts a scan's window into strips of about equal work.

use super::nodes::Scan;
use crate::engine::grid::budget::{Budgeted, Task};
use crate::engine::grid::geometry::{Area, ROW};
use crate::engine::grid::query::paint::Painting;
use crate::engine::grid::strategy::{Strategy, strip_height};

/// A shape that crosses from one strip to the next is painted slowly. So a strip is at least this
/// many times as tall as the average shape, up to `TALL_ENOUGH` rows.
const SHAPES_A_STRIP: u64 = 8;
const TALL_ENOUGH: u64 = 1024;

pub fn strips(scan: &Scan) -> Budgeted<Vec<Area>> {
    let work = scan.total(Painting::work);
    // The estimate ignores that blockers hide shapes, so only a hopeless scan is refused here.
    scan.budget.afford(work / 64, Task::Painting)?;
    let words = scan.total(|painting| {
        if painting.is_dense {
            painting.frame.words()
        } else {
            0
        }
    });
    let busy = scan
        .paintings()
        .fold(Area::EMPTY, |busy, painting| busy.hull(painting.frame));
    let busy = busy.low[ROW].max(scan.window.low[ROW])..busy.end[ROW].min(scan.window.end[ROW]);
    // A strip must be tall compared with the shapes in it, and with the rows that shifts add.
    let least = || {
        let rows = scan.total(|painting| painting.load.rows);
        let for_boxes = rows / scan.total(|painting| painting.load.boxes).max(1);
        let for_shapes =
            SHAPES_A_STRIP * (rows / scan.total(|painting| painting.load.shapes).max(1));
        (4 * scan.halo() - 3)
            .max(for_boxes)
            .max(for_shapes.min(TALL_ENOUGH).min(busy.len() as u64 / 8))
    };
    if busy.is_empty() {
        return Ok(vec![scan.window]);
    }
    let Some(height) = strip_height(busy.len() as u64, work, words, least) else {
        return Ok(vec![scan.window]);
    };
    Strategy::Strips.runs();
    let cuts = (u64::from(busy.start)..busy.end.into())
        .step_by(height as usize)
        .map(|row| row as u32);
    Ok(scan.cut_at(cuts.chain([busy.end]).collect()))
}
