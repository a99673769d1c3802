//! A set of cells as bands of equal rows. Its size follows the set's outline, not its area.

use std::ops::Range;

use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs::{self, search_work};
use crate::engine::grid::geometry::{Area, COLUMN, Cell, LAYER, Point, ROW};

/// The edges of a set fit a core's own cache if there are at most this many.
const CACHED_EDGES: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    And,
    Or,
    Except,
    Xor,
}

impl Operator {
    #[inline(always)]
    pub fn on<T>(self, a: T, b: T) -> T
    where
        T: std::ops::BitAnd<Output = T>
            + std::ops::BitOr<Output = T>
            + std::ops::BitXor<Output = T>
            + std::ops::Not<Output = T>,
    {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Except => a & !b,
            Self::Xor => a ^ b,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Band {
    pub rows: Range<u32>,
    pub edges: Range<u32>,
}

#[derive(Clone, Debug)]
pub struct Slab {
    pub layers: Range<u32>,
    pub bands: Range<u32>,
}

/// Equal neighbouring layers make a slab, and equal neighbouring rows of a slab make a band. A
/// band's edges are the columns where its runs start and end.
#[derive(Clone, Debug, Default)]
pub struct Bands {
    pub(super) slabs: Vec<Slab>,
    pub(super) bands: Vec<Band>,
    edges: Vec<u32>,
}

fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

fn meet(a: &Range<u32>, b: &Range<u32>) -> Range<u32> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The items whose ranges meet `wanted`.
pub fn touching<'a, T>(
    items: &'a [T],
    range: impl Fn(&T) -> &Range<u32>,
    wanted: &Range<u32>,
) -> &'a [T] {
    let items = &items[items.partition_point(|item| range(item).end <= wanted.start)..];
    &items[..items.partition_point(|item| range(item).start < wanted.end)]
}

/// Walks two sorted lists of disjoint ranges, and visits each stretch where either has an item.
fn overlay<'a, T>(
    mut a: &'a [T],
    mut b: &'a [T],
    range: impl Fn(&T) -> &Range<u32>,
    mut visit: impl FnMut(Range<u32>, Option<&'a T>, Option<&'a T>) -> Budgeted<()>,
) -> Budgeted<()> {
    let mut at = 0;
    while !a.is_empty() || !b.is_empty() {
        let next = |items: &[T]| {
            items
                .first()
                .map_or(u32::MAX..u32::MAX, |item| range(item).clone())
        };
        let (next_a, next_b) = (next(a), next(b));
        at = at.max(next_a.start.min(next_b.start));
        let change = |next: &Range<u32>| {
            if next.start <= at {
                next.end
            } else {
                next.start
            }
        };
        let end = change(&next_a).min(change(&next_b));
        visit(
            at..end,
            if next_a.start <= at { a.first() } else { None },
            if next_b.start <= at { b.first() } else { None },
        )?;
        a = &a[usize::from(next_a.end == end)..];
        b = &b[usize::from(next_b.end == end)..];
        at = end;
    }
    Ok(())
}

fn zip_edges(operator: Operator, a: &[u32], b: &[u32], out: &mut Vec<u32>) {
    let (mut i, mut j) = (0, 0);
    let mut inside = false;
    while i < a.len() && j < b.len() {
        let column = a[i].min(b[j]);
        i += usize::from(a[i] == column);
        j += usize::from(b[j] == column);
        if operator.on(i % 2 == 1, j % 2 == 1) != inside {
            inside = !inside;
            out.push(column);
        }
    }
    if operator.on(true, false) {
        out.extend_from_slice(&a[i..]);
    }
    if operator.on(false, true) {
        out.extend_from_slice(&b[j..]);
    }
}

/// Builds a set in reading order. Call `end_rows` after adding a row's edges, and `end_layers`
/// after a layer's last row.
#[derive(Default)]
pub struct BandsBuilder(Bands);

impl BandsBuilder {
    pub fn edges(&mut self) -> &mut Vec<u32> {
        &mut self.0.edges
    }

    fn open_bands(&self) -> Range<u32> {
        self.0.slabs.last().map_or(0, |slab| slab.bands.end)..self.0.bands.len() as u32
    }

    #[inline]
    pub fn end_rows(&mut self, rows: Range<u32>) {
        let has_open_band = !self.open_bands().is_empty();
        let Bands { bands, edges, .. } = &mut self.0;
        let new = bands.last().map_or(0, |band| band.edges.end)..edges.len() as u32;
        match bands.last_mut() {
            _ if new.is_empty() => {}
            Some(last)
                if has_open_band
                    && last.rows.end == rows.start
                    && edges[indices(&last.edges)].iter().eq(&edges[indices(&new)]) =>
            {
                last.rows.end = rows.end;
                edges.truncate(new.start as usize);
            }
            _ => bands.push(Band { rows, edges: new }),
        }
    }

    pub fn end_layers(&mut self, layers: Range<u32>) {
        let new = Slab {
            layers,
            bands: self.open_bands(),
        };
        let set = &mut self.0;
        let Some(first) = set.bands_of(&new).first() else {
            return;
        };
        let first_edge = first.edges.start as usize;
        let rows = |slab| {
            set.bands_of(slab)
                .iter()
                .map(|band| (&band.rows, set.edges_of(band)))
        };
        let repeats = set
            .slabs
            .last()
            .is_some_and(|last| last.layers.end == new.layers.start && rows(last).eq(rows(&new)));
        match set.slabs.last_mut() {
            Some(last) if repeats => {
                last.layers.end = new.layers.end;
                set.bands.truncate(new.bands.start as usize);
                set.edges.truncate(first_edge);
            }
            _ => set.slabs.push(new),
        }
    }

    pub fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    pub fn finish(self) -> Bands {
        self.0
    }
}

impl Bands {
    pub fn of(area: Area) -> Self {
        let mut out = BandsBuilder::default();
        if !area.is_empty() {
            out.edges().extend([area.low[COLUMN], area.end[COLUMN]]);
            out.end_rows(area.range(ROW));
            out.end_layers(area.range(LAYER));
        }
        out.finish()
    }

    pub(super) fn bands_of(&self, slab: &Slab) -> &[Band] {
        &self.bands[indices(&slab.bands)]
    }

    pub(super) fn edges_of(&self, band: &Band) -> &[u32] {
        &self.edges[indices(&band.edges)]
    }

    pub fn is_empty(&self) -> bool {
        self.slabs.is_empty()
    }

    /// How many boxes `boxes` gives.
    pub fn size(&self) -> u64 {
        self.edges.len() as u64 / 2
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.slabs[..]) + size_of_val(&self.bands[..]) + size_of_val(&self.edges[..]))
            as u64
    }

    /// Disjoint boxes that make up the set.
    pub fn boxes(&self) -> impl Iterator<Item = Area> {
        self.slabs.iter().flat_map(move |slab| {
            self.bands_of(slab).iter().flat_map(move |band| {
                self.edges_of(band).chunks_exact(2).map(move |run| Area {
                    low: [slab.layers.start, band.rows.start, run[0]],
                    end: [slab.layers.end, band.rows.end, run[1]],
                })
            })
        })
    }

    /// Each run of each row, in reading order.
    pub fn runs(&self) -> impl Iterator<Item = Area> {
        let layers = self
            .slabs
            .iter()
            .flat_map(|slab| slab.layers.clone().map(move |layer| (layer, slab)));
        layers.flat_map(move |(layer, slab)| {
            let rows = self
                .bands_of(slab)
                .iter()
                .flat_map(|band| band.rows.clone().map(move |row| (row, band)));
            rows.flat_map(move |(row, band)| {
                self.edges_of(band)
                    .chunks_exact(2)
                    .map(move |run| Area::row(layer, row, run[0]..run[1]))
            })
        })
    }

    pub fn count(&self) -> u64 {
        let length = |range: &Range<u32>| u64::from(range.end - range.start);
        let width = |band| {
            self.edges_of(band)
                .chunks_exact(2)
                .map(|run| u64::from(run[1] - run[0]))
                .sum::<u64>()
        };
        let area = |slab| {
            self.bands_of(slab)
                .iter()
                .map(|band| length(&band.rows) * width(band))
                .sum::<u64>()
        };
        self.slabs
            .iter()
            .map(|slab| length(&slab.layers) * area(slab))
            .sum()
    }

    pub fn contains(&self, [layer, row, column]: Cell) -> bool {
        let slab = self
            .slabs
            .get(self.slabs.partition_point(|slab| slab.layers.end <= layer));
        let bands = slab
            .filter(|slab| slab.layers.start <= layer)
            .map_or(&[][..], |slab| self.bands_of(slab));
        let band = bands
            .get(bands.partition_point(|band| band.rows.end <= row))
            .filter(|band| band.rows.start <= row);
        band.is_some_and(|band| {
            self.edges_of(band).partition_point(|&edge| edge <= column) % 2 == 1
        })
    }

    pub fn meets(&self, area: Area) -> bool {
        let mut bands = touching(&self.slabs, |slab| &slab.layers, &area.range(LAYER))
            .iter()
            .flat_map(|slab| touching(self.bands_of(slab), |band| &band.rows, &area.range(ROW)));
        bands.any(|band| {
            let edges = self.edges_of(band);
            let next = edges.partition_point(|&edge| edge <= area.low[COLUMN]);
            next % 2 == 1 || edges.get(next).is_some_and(|&edge| edge < area.end[COLUMN])
        })
    }

    pub fn clip(&self, window: Area, budget: &Budget) -> Budgeted<Self> {
        let mut out = BandsBuilder::default();
        let mut meter = Meter::new(budget, Task::Sets);
        let [layers, rows, columns] = [LAYER, ROW, COLUMN].map(|axis| window.range(axis));
        let cache_misses = if self.edges.len() > CACHED_EDGES {
            5
        } else {
            1
        };
        let slabs = if window.is_empty() {
            &[][..]
        } else {
            touching(&self.slabs, |slab| &slab.layers, &layers)
        };
        for slab in slabs {
            for band in touching(self.bands_of(slab), |band| &band.rows, &rows) {
                let edges = self.edges_of(band);
                let first = edges.partition_point(|&edge| edge <= columns.start) / 2 * 2;
                let last = edges
                    .partition_point(|&edge| edge < columns.end)
                    .next_multiple_of(2);
                meter.add(
                    costs::CLIPPED_BAND
                        + cache_misses * search_work(edges.len() as u64)
                        + (last - first) as u64,
                )?;
                out.edges().extend(
                    edges[first..last]
                        .iter()
                        .map(|&edge| edge.clamp(columns.start, columns.end)),
                );
                out.end_rows(meet(&band.rows, &rows));
            }
            meter.add(costs::CLIPPED_SLAB + 2 * search_work(self.bands.len() as u64))?;
            out.end_layers(meet(&slab.layers, &layers));
        }
        Ok(out.finish())
    }

    /// Adds a set whose rows all come after this set's. Both must lie in the same single layer.
    pub fn append(&mut self, below: &Self) {
        let offset = self.edges.len() as u32;
        let moved = |band: &Band| Band {
            rows: band.rows.clone(),
            edges: band.edges.start + offset..band.edges.end + offset,
        };
        self.edges.extend(&below.edges);
        self.bands.extend(below.bands.iter().map(moved));
        if let Some(slab) = below.slabs.first() {
            self.slabs = vec![Slab {
                layers: slab.layers.clone(),
                bands: 0..self.bands.len() as u32,
            }];
        }
    }

    /// Moves a set that the caller knows will stay on the board.
    pub fn translate(&mut self, by: Point) {
        let moved = |at: u32, axis: usize| at.wrapping_add(by[axis] as u32);
        for slab in &mut self.slabs {
            slab.layers = moved(slab.layers.start, LAYER)..moved(slab.layers.end, LAYER);
        }
        for band in &mut self.bands {
            band.rows = moved(band.rows.start, ROW)..moved(band.rows.end, ROW);
        }
        for edge in &mut self.edges {
            *edge = moved(*edge, COLUMN);
        }
    }

    pub fn zip(&self, operator: Operator, other: &Self, budget: &Budget) -> Budgeted<Self> {
        let mut out = BandsBuilder::default();
        let mut meter = Meter::new(budget, Task::Sets);
        meter.add(costs::BANDS_ZIP)?;
        overlay(
            &self.slabs,
            &other.slabs,
            |slab| &slab.layers,
            |layers, a, b| {
                let a = a.map_or(&[][..], |a| self.bands_of(a));
                let b = b.map_or(&[][..], |b| other.bands_of(b));
                overlay(
                    a,
                    b,
                    |band| &band.rows,
                    |rows, a, b| {
                        let a = a.map_or(&[][..], |a| self.edges_of(a));
                        let b = b.map_or(&[][..], |b| other.edges_of(b));
                        meter.add(
                            costs::ZIPPED_BAND + costs::ZIPPED_EDGE * (a.len() + b.len()) as u64,
                        )?;
                        zip_edges(operator, a, b, out.edges());
                        out.end_rows(rows);
                        budget.hold(2 * out.bytes(), Task::Sets)
                    },
                )?;
                out.end_layers(layers);
                Ok(())
            },
        )?;
        Ok(out.finish())
    }
}
