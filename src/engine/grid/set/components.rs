//! The connected parts of a set. They are found a box at a time, so cost follows the set's outline.

use super::bands::{Band, Bands, BandsBuilder, touching};
use super::union_find::UnionFind;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::Cell;
use crate::engine::grid::thresholds::PARALLEL_EDGES;

/// What two cells must share to be neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    Faces,
    /// A face, an edge or a corner.
    Corners,
}

impl Bands {
    /// Joins the boxes that touch. They are numbered in the order of `boxes`.
    pub fn components(&self, contact: Contact, budget: &Budget) -> Budgeted<UnionFind> {
        let mut parts = UnionFind::new(self.size(), budget)?;
        let slack = u32::from(contact == Contact::Corners);
        let mut meter = Meter::new(budget, Task::Walking);
        let mut contacts = Vec::<[u32; 2]>::new();
        let mut neighbours = self.neighbouring_bands(slack);
        loop {
            let mut batch = Vec::new();
            let mut edges = 0;
            while edges < PARALLEL_EDGES
                && let Some(pair) = neighbours.next()
            {
                let own = pair.iter().map(|band| band.edges.len()).sum::<usize>();
                meter.add(costs::BAND_PAIR + costs::BAND_PAIR_EDGE * own as u64)?;
                batch.push(pair);
                edges += own;
            }
            // One thread finds the contacts of a batch while another joins those of the last.
            let find = || self.contacts(&batch, edges, slack);
            let mut join = || {
                for &[a, b] in &contacts {
                    parts.join(a, b);
                }
            };
            (contacts, ()) = if edges >= PARALLEL_EDGES {
                rayon::join(find, join)
            } else {
                (find(), join())
            };
            if batch.is_empty() {
                return Ok(parts);
            }
        }
    }

    /// The pairs of bands whose boxes could touch.
    fn neighbouring_bands(&self, slack: u32) -> impl Iterator<Item = [&Band; 2]> {
        let pairs = self
            .slabs
            .iter()
            .flat_map(|slab| self.bands_of(slab).windows(2));
        let in_a_layer = pairs
            .filter(|pair| pair[0].rows.end == pair[1].rows.start)
            .map(|pair| [&pair[0], &pair[1]]);
        let slabs = self
            .slabs
            .windows(2)
            .filter(|pair| pair[0].layers.end == pair[1].layers.start);
        in_a_layer.chain(slabs.flat_map(move |pair| {
            self.bands_of(&pair[0]).iter().flat_map(move |band| {
                let rows = band.rows.start.saturating_sub(slack)..band.rows.end + slack;
                touching(self.bands_of(&pair[1]), |band| &band.rows, &rows)
                    .iter()
                    .map(move |next| [band, next])
            })
        }))
    }

    /// The pairs of boxes that touch, within `pairs` of bands that have `edges` edges in all.
    fn contacts(&self, pairs: &[[&Band; 2]], edges: usize, slack: u32) -> Vec<[u32; 2]> {
        let mut contacts = vec![[0; 2]; edges / 2];
        let mut found = 0;
        for [a, b] in pairs {
            let (first, second) = (self.edges_of(a), self.edges_of(b));
            let (mut i, mut j) = (0, 0);
            while i + 1 < first.len() && j + 1 < second.len() {
                // Every pair is written, and kept only if it touches. A branch would mispredict.
                contacts[found] = [
                    (a.edges.start + i as u32) / 2,
                    (b.edges.start + j as u32) / 2,
                ];
                found += usize::from(
                    (first[i] < second[j + 1] + slack) & (second[j] < first[i + 1] + slack),
                );
                let first_ends_sooner = usize::from(first[i + 1] <= second[j + 1]);
                i += 2 * first_ends_sooner;
                j += 2 - 2 * first_ends_sooner;
            }
        }
        contacts.truncate(found);
        contacts
    }

    /// The number of the box that holds a cell, in the order of `boxes`.
    pub fn box_at(&self, [layer, row, column]: Cell) -> Option<u32> {
        let slab = touching(&self.slabs, |slab| &slab.layers, &(layer..layer + 1)).first()?;
        let band = touching(self.bands_of(slab), |band| &band.rows, &(row..row + 1)).first()?;
        let edges = self.edges_of(band).partition_point(|&edge| edge <= column) as u32;
        (edges % 2 == 1).then(|| (band.edges.start + edges) / 2)
    }

    /// The boxes whose numbers pass a test.
    pub fn filter(&self, mut keeps: impl FnMut(u32) -> bool, budget: &Budget) -> Budgeted<Self> {
        budget.spend(
            costs::FILTER
                + costs::FILTERED_BOX * self.size()
                + costs::FILTERED_BAND * self.bands.len() as u64,
            Task::Sets,
        )?;
        let mut out = BandsBuilder::default();
        for slab in &self.slabs {
            for band in self.bands_of(slab) {
                let runs = (band.edges.start / 2..).zip(self.edges_of(band).chunks_exact(2));
                for (number, run) in runs {
                    if keeps(number) {
                        out.edges().extend_from_slice(run);
                    }
                }
                out.end_rows(band.rows.clone());
            }
            out.end_layers(slab.layers.clone());
        }
        Ok(out.finish())
    }
}
