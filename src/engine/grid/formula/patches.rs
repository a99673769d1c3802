//! Cuts the cells that are asked about into boxes of a size that suits the work.

use std::array::from_fn;

use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, ROW};
use crate::engine::grid::set::Cells;

/// A box is worked out whole if at least one in this many of its cells is asked about.
const MAX_SPARSENESS: u64 = 32;
/// The work of sorting one box to one side of a cut.
const BOX_WORK: u64 = 20;
/// A part is at least this many times as long as the margin round it that has to be read.
const MIN_LENGTH_PER_HALO: u32 = 4;
/// A part has at least this many columns, so that loops along a row are worth starting.
const MIN_COLUMNS: u32 = 256;

/// Disjoint boxes that hold all `count` cells of a set, and not many times as many.
pub fn patches(cells: &Cells, count: u64, budget: &Budget) -> Budgeted<Vec<Area>> {
    let is_dense = |frame: Area, count: u64| frame.volume() <= count.saturating_mul(MAX_SPARSENESS);
    if is_dense(cells.frame(), count) {
        return Ok(Vec::from_iter((count > 0).then(|| cells.frame())));
    }
    let mut patches = Vec::new();
    let mut waiting: Vec<Vec<Area>> = vec![cells.boxes().collect()];
    while let Some(boxes) = waiting.pop() {
        budget.spend(BOX_WORK * (boxes.len() as u64 + 1), Task::Fields)?;
        let frame = boxes.iter().copied().fold(Area::EMPTY, Area::hull);
        if boxes.is_empty() {
            continue;
        }
        if is_dense(frame, boxes.iter().map(Area::volume).sum()) {
            patches.push(frame);
            continue;
        }
        let axis = cutting_axis(frame, &boxes);
        let middle = frame.low[axis] + frame.length(axis) / 2;
        for half in [middle..frame.end[axis], frame.low[axis]..middle] {
            let half = frame.with_range(axis, half);
            let parts = boxes.iter().map(|area| area.meet(half));
            waiting.push(parts.filter(|part| !part.is_empty()).collect());
        }
    }
    Ok(patches)
}

/// The axis along which the frame is longest beside its boxes, so that a cut splits few of them.
fn cutting_axis(frame: Area, boxes: &[Area]) -> usize {
    let slack = |axis: usize| {
        let lengths = boxes.iter().map(|area| u64::from(area.length(axis)));
        let mean = lengths.sum::<u64>() / boxes.len() as u64;
        (u64::from(frame.length(axis)) / mean, frame.length(axis))
    };
    (0..3).max_by_key(|&axis| slack(axis)).unwrap_or(ROW)
}

/// Cuts a box into parts of about `volume` cells, or larger ones if the halo is long.
pub fn cut(area: Area, volume: u64, halo: [u32; 3]) -> impl Iterator<Item = Area> {
    let mut size: Cell = halo.map(|halo| halo.saturating_mul(MIN_LENGTH_PER_HALO).max(1));
    size[COLUMN] = size[COLUMN].max(MIN_COLUMNS);
    size = from_fn(|axis| size[axis].min(area.length(axis)));
    for axis in [COLUMN, ROW, LAYER] {
        let others = Area::sized(size).volume() / u64::from(size[axis]);
        // With a power of two, parts line up with the tiles of stored fields.
        let room = 1 << (volume / others).max(1).ilog2().min(u32::BITS - 1);
        size[axis] = size[axis].max(room).min(area.length(axis));
    }
    let parts = Area::sized(from_fn(|axis| area.length(axis).div_ceil(size[axis])));
    parts.cells().map(move |index| {
        let low: Cell = from_fn(|axis| area.low[axis] + index[axis] * size[axis]);
        let end = from_fn(|axis| low[axis].saturating_add(size[axis]).min(area.end[axis]));
        Area { low, end }
    })
}
