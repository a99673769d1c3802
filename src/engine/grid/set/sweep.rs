//! Turns boxes that may overlap into bands.
//!
//! A sweep goes down the rows and keeps track of each column's depth: how many boxes lie over it.

use std::ops::{Range, RangeInclusive};

use super::bands::{Bands, BandsBuilder};
use super::sorting::sort_by_pair;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, COLUMN, LAYER, ROW};

/// A column, and by how much the depth changes there.
type DepthChange = (u32, i32);

/// The boxes of one layer. Most are one row high, and are kept in a form that is quicker to sort.
#[derive(Clone, Default)]
struct LayerBoxes {
    /// The row, first column and end column of each box that is one row high.
    flat: Vec<[u32; 3]>,
    /// The corners of the taller boxes. Each is a row, and a change that holds from that row on.
    corners: Vec<(u32, DepthChange)>,
}

impl LayerBoxes {
    #[inline]
    fn add(&mut self, area: Area) {
        let (rows, columns) = (area.range(ROW), area.range(COLUMN));
        if rows.len() == 1 {
            return self.flat.push([rows.start, columns.start, columns.end]);
        }
        for (row, sign) in [(rows.start, 1), (rows.end, -1)] {
            self.corners
                .extend([(row, (columns.start, sign)), (row, (columns.end, -sign))]);
        }
    }

    /// Visits each stretch of equal rows with its changes, in order. Unless `exact` is set, a depth
    /// above 1 may be reported as less.
    fn rows(
        mut self,
        exact: bool,
        meter: &mut Meter,
        visit: &mut impl FnMut(Range<u32>, &[DepthChange]) -> Budgeted<()>,
    ) -> Budgeted<()> {
        sort_by_pair(&mut self.flat, |&[row, column, _]| (row.into(), column));
        sort_by_pair(&mut self.corners, |&(row, (column, _))| {
            (row.into(), column)
        });
        let (mut flat, mut corners) = (&self.flat[..], &self.corners[..]);
        // The changes of the tall boxes that cross the current row, and those of its flat boxes.
        let mut standing: Vec<DepthChange> = Vec::new();
        let mut passing: Vec<DepthChange> = Vec::new();
        let mut merged: Vec<DepthChange> = Vec::new();
        let next_row = |flat: &[[u32; 3]], corners: &[(u32, DepthChange)]| {
            flat.first()
                .map_or(u32::MAX, |run| run[0])
                .min(corners.first().map_or(u32::MAX, |corner| corner.0))
        };
        let mut row = next_row(flat, corners);
        while row != u32::MAX {
            let in_row = corners.iter().take_while(|corner| corner.0 == row).count();
            if in_row > 0 {
                merge(
                    &standing,
                    corners[..in_row].iter().map(|corner| corner.1),
                    &mut merged,
                );
                std::mem::swap(&mut standing, &mut merged);
                corners = &corners[in_row..];
            }
            passing.clear();
            while let [[on, start, end], rest @ ..] = flat
                && *on == row
            {
                match passing.last_mut() {
                    Some((last, _)) if !exact && *last >= *start => *last = (*last).max(*end),
                    _ => passing.extend([(*start, 1), (*end, -1)]),
                }
                flat = rest;
            }
            meter.add(costs::SWEPT_ROW + costs::CARRIED_EDGE * standing.len() as u64)?;
            let next = next_row(flat, corners);
            if passing.is_empty() {
                visit(row..next, &standing)?;
                row = next;
                continue;
            }
            if exact {
                passing.sort_unstable_by_key(|change| change.0);
            }
            if exact || !standing.is_empty() {
                merge(&standing, passing.iter().copied(), &mut merged);
                std::mem::swap(&mut passing, &mut merged);
            }
            visit(row..row + 1, &passing)?;
            row = if standing.is_empty() { next } else { row + 1 };
        }
        Ok(())
    }
}

/// Merges two sorted lists of changes. Changes in one column are summed, and dropped if they
/// cancel.
fn merge(mut a: &[DepthChange], b: impl Iterator<Item = DepthChange>, out: &mut Vec<DepthChange>) {
    out.clear();
    let mut push = |change: DepthChange| match out.last_mut() {
        Some(last) if last.0 == change.0 && last.1 + change.1 == 0 => drop(out.pop()),
        Some(last) if last.0 == change.0 => last.1 += change.1,
        _ => out.push(change),
    };
    for change in b {
        while let [first, rest @ ..] = a
            && first.0 <= change.0
        {
            push(*first);
            a = rest;
        }
        push(change);
    }
    a.iter().copied().for_each(push);
}

pub struct Sweep<'a> {
    /// The layers of the first box, and all boxes with just those layers. On a flat board, that is
    /// every box.
    first: Option<(Range<u32>, LayerBoxes)>,
    others: Vec<Area>,
    bytes: u64,
    meter: Meter<'a>,
    budget: &'a Budget<'a>,
}

impl<'a> Sweep<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self {
            first: None,
            others: Vec::new(),
            bytes: 0,
            meter: Meter::new(budget, Task::Painting),
            budget,
        }
    }

    #[inline]
    pub fn add(&mut self, area: Area) -> Budgeted<()> {
        if area.is_empty() {
            return Ok(());
        }
        match self
            .first
            .get_or_insert_with(|| (area.range(LAYER), LayerBoxes::default()))
        {
            (layers, sheet) if *layers == area.range(LAYER) => sheet.add(area),
            _ => self.others.push(area),
        }
        let weight = if area.length(ROW) == 1 { 1 } else { 4 };
        self.bytes += 32 * weight;
        self.budget.hold(self.bytes, Task::Painting)?;
        self.meter.add(costs::SWEPT_ITEM * weight)
    }

    /// Visits each stretch of equal layers with its boxes.
    fn sheets(
        mut self,
        mut visit: impl FnMut(Range<u32>, LayerBoxes, &mut Meter) -> Budgeted<()>,
    ) -> Budgeted<()> {
        let Some((first_layers, first)) = self.first.take() else {
            return Ok(());
        };
        if self.others.is_empty() {
            return visit(first_layers, first, &mut self.meter);
        }
        self.others.sort_unstable_by_key(|area| area.low[LAYER]);
        let mut cuts: Vec<u32> = self
            .others
            .iter()
            .flat_map(|area| [area.low[LAYER], area.end[LAYER]])
            .collect();
        cuts.extend([first_layers.start, first_layers.end]);
        cuts.sort_unstable();
        cuts.dedup();
        let mut waiting = self.others.iter().peekable();
        let mut active = Vec::new();
        for cut in cuts.windows(2) {
            active.extend(std::iter::from_fn(|| {
                waiting.next_if(|area| area.low[LAYER] <= cut[0])
            }));
            active.retain(|area: &&Area| area.end[LAYER] > cut[0]);
            let mut sheet = if first_layers.contains(&cut[0]) {
                first.clone()
            } else {
                LayerBoxes::default()
            };
            for &&area in &active {
                sheet.add(area);
            }
            self.meter.add(
                costs::SWEPT_LAYER
                    + costs::SWEPT_ITEM * (sheet.flat.len() + sheet.corners.len()) as u64,
            )?;
            visit(cut[0]..cut[1], sheet, &mut self.meter)?;
        }
        Ok(())
    }

    pub fn union(self) -> Budgeted<Bands> {
        self.deep(1..=u64::MAX)
    }

    /// The cells under a number of boxes that is in `depths`, which starts at 1 or more.
    pub fn deep(self, depths: RangeInclusive<u64>) -> Budgeted<Bands> {
        let mut out = BandsBuilder::default();
        let budget = self.budget;
        let exact = depths != (1..=u64::MAX);
        self.sheets(|layers, sheet, meter| {
            sheet.rows(exact, meter, &mut |rows, changes| {
                let mut depth = 0;
                let mut inside = false;
                for &(column, change) in changes {
                    depth += change;
                    if depths.contains(&(depth as u64)) != inside {
                        inside = !inside;
                        out.edges().push(column);
                    }
                }
                out.end_rows(rows);
                budget.hold(2 * out.bytes(), Task::Painting)
            })?;
            out.end_layers(layers);
            Ok(())
        })?;
        Ok(out.finish())
    }

    /// Visits disjoint boxes, each with its depth, wherever that is not zero.
    pub fn depths(self, mut visit: impl FnMut(Area, u32)) -> Budgeted<()> {
        self.sheets(|layers, sheet, meter| {
            sheet.rows(true, meter, &mut |rows, changes| {
                let mut depth = 0;
                for pair in changes.windows(2) {
                    depth += pair[0].1;
                    if depth > 0 {
                        let area = Area {
                            low: [layers.start, rows.start, pair[0].0],
                            end: [layers.end, rows.end, pair[1].0],
                        };
                        visit(area, depth as u32);
                    }
                }
                Ok(())
            })
        })
    }
}
