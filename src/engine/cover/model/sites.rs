//! Where a new piece may stand and could be of use. On a vast board that is only near the targets.

use super::cell_list::CellList;
use super::job::{Choice, Goal, Job};
use crate::engine::grid::geometry::Extent;
use crate::engine::grid::{Area, Board, Budget, Budgeted, Cell, Cells, NodeId, Task};

/// A linked job takes every allowed site if there are no more than this. Otherwise it keeps near its targets.
const MAX_RELAY_SITES: u64 = 1_000_000;
/// How far from its targets and old pieces such a job looks for sites, beyond the reach of its pieces.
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

/// What decides where a choice fits: its size, and the cells that are barred to it.
type Need = (Cell, Option<NodeId>);

fn need(choice: &Choice) -> Need {
    (choice.design.size, choice.barred)
}

/// The corners, before they are listed one by one.
pub struct SiteSets {
    pub any: Cells,
    by_need: Vec<(Need, Cells)>,
    lacks_relays: bool,
    is_barren: bool,
}

impl SiteSets {
    pub fn listed(self, job: &Job) -> Sites {
        let corners = CellList::new(self.any.iter().collect());
        let set_of = |need: Need| {
            self.by_need
                .iter()
                .find(|(own, _)| *own == need)
                .map(|(_, cells)| cells)
        };
        let sets: Vec<_> = job
            .choices
            .iter()
            .map(|choice| set_of(need(choice)))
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
    let near = match job.extent() {
        Some(extent) if job.goal != Goal::Pack && (lacks_relays || !job.linked) => {
            let corners_for = |cells: Area| {
                let Extent { low, end } = cells.extent();
                let low = std::array::from_fn(|axis| low[axis] - (extent.end[axis] - 1));
                Extent {
                    low,
                    end: std::array::from_fn(|axis| end[axis] - extent.low[axis]),
                }
                .within(board.area())
            };
            let mut boxes: Vec<Area> = targets.iter().copied().map(corners_for).collect();
            if job.linked {
                let old = board
                    .pieces()
                    .filter(|piece| board.design(piece).links.is_some())
                    .map(|piece| Area::cell(piece.cell));
                let hull = boxes.into_iter().chain(old).fold(Area::EMPTY, Area::hull);
                boxes = vec![hull.extent().grown(RELAY_MARGIN).within(board.area())];
            }
            budget.spend(40 * boxes.len() as u64, Task::Covering)?;
            job.region.boxes(&boxes)
        }
        _ => job.region.all(),
    };
    let mut needs: Vec<Need> = job.choices.iter().map(need).collect();
    needs.sort_unstable();
    needs.dedup();
    let (mut anywhere, mut by_need) = (job.region.nothing(), Vec::new());
    for &(size, barred) in &needs {
        let allowed = barred.map_or(allowed, |barred| job.region.except(allowed, barred));
        let fitting = job.region.corners(allowed, size);
        let useful = job.region.and(near, fitting);
        anywhere = job.region.or(anywhere, fitting);
        if needs.len() > 1 {
            by_need.push(((size, barred), board.cells(&job.region, useful, budget)?));
        }
    }
    let any = job.region.and(near, anywhere);
    let any = board.cells(&job.region, any, budget)?;
    let is_barren =
        any.count() == 0 && !targets.is_empty() && board.count(&job.region, anywhere, budget)? == 0;
    Ok(SiteSets {
        any,
        by_need,
        lacks_relays,
        is_barren,
    })
}
