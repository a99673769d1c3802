//! Cuts a scan's window into strips of about equal work.

use super::Scan;
use crate::grid::budget::{Budgeted, Task};
use crate::grid::geometry::{Area, ROW};
use crate::grid::painting::Painting;
use crate::grid::region::Node;

/// The work and the bitmap of one strip. These keep a strip's bitmaps and lists in a core's own cache.
const STRIP_WORK: u64 = 1 << 19;
const STRIP_WORDS: u64 = 1 << 15;
const MOST_STRIPS: u64 = 1 << 16;
/// A small shape that crosses from one strip to the next is painted slowly, so few should.
const SHAPES_A_STRIP: u64 = 8;
const TALL_ENOUGH: u64 = 1024;

impl Scan<'_> {
    pub(super) fn total(&self, measure: impl Fn(&Painting) -> u64) -> u64 {
        self.paintings().map(measure).fold(0, u64::saturating_add)
    }

    /// How many rows of a node it may take to work out one row of the region.
    pub(super) fn halo(&self) -> u64 {
        let mut offsets = vec![None::<(i128, i128)>; self.leaves.len()];
        offsets.last_mut().into_iter().for_each(|root| *root = Some((0, 0)));
        let mut halo = 1;
        for (at, node) in self.outlined.region.nodes[..offsets.len()].iter().enumerate().rev() {
            let Some((least, most)) = offsets[at] else { continue };
            halo = halo.max((most - least + 1).min(self.board.area().length(ROW).into()) as u64);
            let by = if let Node::Shifted(_, by) = node { by[ROW] } else { 0 };
            for child in node.children() {
                let (low, high) = offsets[child.index()].unwrap_or((least + by, most + by));
                offsets[child.index()] = Some((low.min(least + by), high.max(most + by)));
            }
        }
        halo
    }

    pub(super) fn strips(&self) -> Budgeted<Vec<Area>> {
        let work = self.total(Painting::work);
        // The estimate takes no account of what hides a shape, so only a hopeless scan is refused before it starts.
        self.budget.afford(work / 64, Task::Painting)?;
        let words = self.total(|painting| if painting.is_dense { painting.frame.words() } else { 0 });
        let busy = self.paintings().fold(Area::EMPTY, |busy, painting| busy.hull(painting.frame));
        let busy = busy.low[ROW].max(self.window.low[ROW])..busy.end[ROW].min(self.window.end[ROW]);
        let wanted = (work / STRIP_WORK).max(words / STRIP_WORDS).min(MOST_STRIPS);
        if wanted < 2 || busy.is_empty() {
            return Ok(vec![self.window]);
        }
        // A strip must be tall beside the things that cross it, and beside the rows that its shifts bring in.
        let halo = self.halo();
        let rows = self.total(|painting| painting.load.rows);
        let for_boxes = rows / self.total(|painting| painting.load.boxes).max(1);
        let for_shapes = SHAPES_A_STRIP * (rows / self.total(|painting| painting.load.things).max(1));
        let for_shapes = for_shapes.min(TALL_ENOUGH).min(busy.len() as u64 / 8);
        let height = (busy.len() as u64 / wanted).max(4 * halo - 3).max(for_boxes).max(for_shapes);
        let cuts = (u64::from(busy.start)..busy.end.into()).step_by(height as usize).map(|row| row as u32);
        Ok(self.cut_at(cuts.chain([busy.end]).collect()))
    }

    /// The window in parts, each starting at one of these rows or at its top.
    pub(super) fn cut_at(&self, mut rows: Vec<u32>) -> Vec<Area> {
        rows.extend([self.window.low[ROW], self.window.end[ROW]]);
        rows.sort_unstable();
        rows.dedup();
        rows.windows(2).map(|cut| self.window.with_range(ROW, cut[0]..cut[1])).collect()
    }
}
