//! Finds where a new piece may stand and could be of use, which is only near the targets.

use super::cell_list::CellList;
use super::job::{Choice, Goal, Job};
use crate::engine::cover::costs;
use crate::engine::grid::geometry::Extent;
use crate::engine::grid::{Area, Board, Budget, Budgeted, Cell, Cells, NodeId, Task};

/// A linked job takes every allowed site as a possible relay, unless there are more than this.
const MAX_RELAY_SITES: u64 = 1_000_000;
/// A larger job takes the sites in a box round its targets and old pieces, with this margin.
const RELAY_MARGIN: u64 = 40;

/// The cells that can be the corner of a new piece.
#[derive(Default)]
pub struct Sites {
    pub corners: CellList,
    /// For each corner in turn, whether each choice fits there.
    pub fits: Vec<bool>,
    /// Whether allowed sites were left out that might have held a relay.
    pub lacks_relays: bool,
    /// Whether no choice fits on any allowed site, near the targets or not.
    pub is_barren: bool,
}

impl Sites {
    /// Makes no choice fit on the corners that pass a test.
    pub fn bar(&mut self, is_barred: impl Fn(Cell) -> bool) {
        let choices = self.fits.len() / self.corners.cells.len().max(1);
        for (site, &corner) in self.corners.cells.iter().enumerate() {
            if is_barred(corner) {
                self.fits[site * choices..][..choices].fill(false);
            }
        }
    }

    /// A box round the footprints of all entries. It may stick out of the board.
    pub fn footprint_bounds(&self, job: &Job) -> Area {
        let corners = self.corners.bounds;
        let furthest = job
            .choices
            .iter()
            .map(|choice| choice.design.footprint(corners.end));
        furthest.fold(corners, Area::hull)
    }
}

/// A box round the corners from which a piece with this `extent` could reach `target`.
pub fn corners_reaching(target: Area, extent: Extent) -> Extent {
    let Extent { low, end } = target.extent();
    Extent {
        low: std::array::from_fn(|axis| low[axis] - (extent.end[axis] - 1)),
        end: std::array::from_fn(|axis| end[axis] - extent.low[axis]),
    }
}

/// What decides where a choice fits: its size, and the cells that are barred to it.
type FitKey = (Cell, Option<NodeId>);

fn fit_key(choice: &Choice) -> FitKey {
    (choice.design.size, choice.barred)
}

/// The corners, before they are listed one by one.
pub struct SiteSets {
    /// The corners where some choice fits.
    pub any: Cells,
    /// The corners for each key. This is empty if all choices have the same key.
    by_key: Vec<(FitKey, Cells)>,
    lacks_relays: bool,
    is_barren: bool,
}

impl SiteSets {
    pub fn listed(self, job: &Job) -> Sites {
        let corners = CellList::new(self.any.iter().collect());
        let set_of = |fit_key: FitKey| {
            self.by_key
                .iter()
                .find(|(own, _)| *own == fit_key)
                .map(|(_, cells)| cells)
        };
        let sets: Vec<_> = job
            .choices
            .iter()
            .map(|choice| set_of(fit_key(choice)))
            .collect();
        let fits_at = |&corner: &Cell| {
            sets.iter()
                .map(move |set| set.is_none_or(|set| set.contains(corner)))
        };
        Sites {
            fits: corners.cells.iter().flat_map(fits_at).collect(),
            corners,
            lacks_relays: self.lacks_relays,
            is_barren: self.is_barren,
        }
    }
}

/// `targets` are boxes that hold every target.
pub fn useful_sites(
    board: &mut Board,
    job: &mut Job,
    targets: &[Area],
    budget: &Budget,
) -> Budgeted<SiteSets> {
    let ground = if job.replaces_walls {
        job.region.walls()
    } else {
        job.region.empty()
    };
    let allowed = job.region.and(job.sites, ground);
    let lacks_relays = job.linked && board.count(&job.region, allowed, budget)? > MAX_RELAY_SITES;
    let keeps_near = job.goal != Goal::Pack && (lacks_relays || !job.linked);
    let near = if keeps_near && let Some(extent) = job.extent() {
        let boxes = boxes_near(board, job, targets, extent);
        budget.spend(costs::SITE_BOX * boxes.len() as u64, Task::Covering)?;
        job.region.boxes(&boxes)
    } else {
        job.region.all()
    };
    let mut keys: Vec<FitKey> = job.choices.iter().map(fit_key).collect();
    keys.sort_unstable();
    keys.dedup();
    let mut anywhere = job.region.nothing();
    let mut by_key = Vec::new();
    for &(size, barred) in &keys {
        let allowed = barred.map_or(allowed, |barred| job.region.except(allowed, barred));
        let fitting = job.region.corners(allowed, size);
        let useful = job.region.and(near, fitting);
        anywhere = job.region.or(anywhere, fitting);
        if keys.len() > 1 {
            by_key.push(((size, barred), board.cells(&job.region, useful, budget)?));
        }
    }
    let any = job.region.and(near, anywhere);
    let any = board.cells(&job.region, any, budget)?;
    let is_barren =
        any.count() == 0 && !targets.is_empty() && board.count(&job.region, anywhere, budget)? == 0;
    Ok(SiteSets {
        any,
        by_key,
        lacks_relays,
        is_barren,
    })
}

/// Boxes that hold every corner from which a piece with this `extent` could reach a target. For a
/// linked job, there is one box, with room for relays.
fn boxes_near(board: &Board, job: &Job, targets: &[Area], extent: Extent) -> Vec<Area> {
    let boxes = targets
        .iter()
        .map(|&target| corners_reaching(target, extent).within(board.area()));
    if !job.linked {
        return boxes.collect();
    }
    let wired = board
        .pieces()
        .filter(|piece| board.design(piece).links.is_some());
    let old = wired.map(|piece| Area::cell(piece.cell));
    let hull = boxes.chain(old).fold(Area::EMPTY, Area::hull);
    vec![hull.extent().grown(RELAY_MARGIN).within(board.area())]
}
