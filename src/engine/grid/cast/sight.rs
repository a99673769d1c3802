//! Symmetric shadowcasting, as Albert Ford defines it, with exact slopes.
//!
//! Each quarter of the view is scanned outward, a line of cells at a time. A floor cell is seen if
//! its centre is in the light, and a blocker if any part of it is.

use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, ROW, Step};

/// A fraction: the sideways distance over the outward distance, which is positive.
#[derive(Clone, Copy)]
struct Gradient(i64, i64);

impl Gradient {
    /// The edge between `side - 1` and `side`, at this depth.
    fn edge(side: i64, depth: i64) -> Self {
        Self(2 * side - 1, 2 * depth)
    }

    fn is_below(self, other: Self) -> bool {
        i128::from(self.0) * i128::from(other.1) < i128::from(other.0) * i128::from(self.1)
    }

    fn min(self, other: Self) -> Self {
        if self.is_below(other) { self } else { other }
    }

    fn mirrored(self) -> Self {
        Self(-self.0, self.1)
    }

    /// The sideways position of the slope at this depth, plus `halves` half cells, rounded down.
    fn floor(self, depth: i64, halves: i64) -> i64 {
        match self
            .0
            .checked_mul(2 * depth)
            .and_then(|twice| twice.checked_add(halves * self.1))
        {
            Some(twice) => twice.div_euclid(2 * self.1),
            None => (i128::from(self.0) * i128::from(2 * depth) + i128::from(halves * self.1))
                .div_euclid((2 * self.1).into()) as i64,
        }
    }
}

struct Quarter {
    from: Cell,
    outward: usize,
    sign: i64,
    sideways: usize,
}

impl Quarter {
    fn cell(&self, depth: i64, side: i64) -> Cell {
        let mut cell = self.from;
        cell[self.outward] = (i64::from(cell[self.outward]) + self.sign * depth) as u32;
        cell[self.sideways] = (i64::from(cell[self.sideways]) + side) as u32;
        cell
    }

    /// The first and last offsets of a box along an axis.
    fn offsets(&self, area: Area, axis: usize) -> (i64, i64) {
        let from = i64::from(self.from[axis]);
        (
            i64::from(area.low[axis]) - from,
            i64::from(area.end[axis]) - 1 - from,
        )
    }

    /// Calls `reveal` for each run of seen cells, with its depth, its first and last sideways
    /// offset, and whether the cells are blockers.
    fn scan(
        &self,
        window: Area,
        blockers: &Blockers,
        meter: &mut Meter,
        mut reveal: impl FnMut(i64, i64, i64, bool) -> Budgeted<()>,
    ) -> Budgeted<()> {
        let (near, far) = self.offsets(window, self.outward);
        let (near, far) = if self.sign > 0 {
            (near.max(1), far)
        } else {
            ((-far).max(1), -near)
        };
        if near > far {
            return Ok(());
        }
        // Only the light that can fall on the window is followed.
        let lowest = |side| match Gradient::edge(side, near).min(Gradient::edge(side, far)) {
            slope if slope.is_below(Gradient(-1, 1)) => Gradient(-1, 1),
            slope => slope,
        };
        let (left, right) = self.offsets(window, self.sideways);
        let (board_left, board_right) = self.offsets(blockers.board, self.sideways);
        let mut along: Step = [0; 3];
        along[self.sideways] = 1;
        let mut beams = vec![(1, lowest(left), lowest(-right).mirrored())];
        beams.retain(|(_, start, end)| start.is_below(*end));
        while let Some((depth, start, end)) = beams.pop() {
            let first = start.floor(depth, 1).max(board_left);
            let last = (-end.mirrored().floor(depth, 1)).min(board_right);
            let centres = (-start.mirrored().floor(depth, 0), end.floor(depth, 0));
            let mut side = first;
            meter.add(costs::SIGHT_LINE)?;
            while side <= last {
                let cell = self.cell(depth, side);
                let most = (last - side + 1) as u32;
                let clear = i64::from(blockers.clear_run(cell, along, most, meter)?);
                if clear == 0 {
                    let blocked = i64::from(blockers.blocked_run(cell, along, most, meter)?);
                    reveal(depth, side, side + blocked - 1, true)?;
                    side += blocked;
                    continue;
                }
                reveal(
                    depth,
                    side.max(centres.0),
                    (side + clear - 1).min(centres.1),
                    false,
                )?;
                if depth < far {
                    let start = if side > first {
                        Gradient::edge(side, depth)
                    } else {
                        start
                    };
                    let end = if side + clear > last {
                        end
                    } else {
                        Gradient::edge(side + clear, depth)
                    };
                    beams.push((depth + 1, start, end));
                }
                side += clear;
            }
        }
        Ok(())
    }
}

/// Paints, as disjoint boxes, what is seen from `from` of `window`, which lies in the same layer.
pub fn cast(
    from: Cell,
    window: Area,
    blockers: &Blockers,
    budget: &Budget,
    paint: &mut dyn FnMut(Area) -> Budgeted<()>,
) -> Budgeted<()> {
    let between = window.hull(Area::cell(from));
    if [&blockers.walls, &blockers.solids]
        .iter()
        .all(|set| set.is_empty() || set.bounds().meet(between).is_empty())
    {
        return paint(window);
    }
    let mut meter = Meter::new(budget, Task::Sight);
    let mut paint = |area: Area| {
        let area = area.meet(window);
        if area.is_empty() { Ok(()) } else { paint(area) }
    };
    paint(Area::cell(from))?;
    // Two quarters share each diagonal. They agree on its floor cells, which the first quarter
    // paints. They may see different blockers on it, so those are collected and painted once.
    let mut diagonal_blockers = Vec::new();
    for (outward, sideways, sign) in [
        (ROW, COLUMN, -1),
        (ROW, COLUMN, 1),
        (COLUMN, ROW, -1),
        (COLUMN, ROW, 1),
    ] {
        let quarter = Quarter {
            from,
            outward,
            sign,
            sideways,
        };
        quarter.scan(
            window,
            blockers,
            &mut meter,
            |depth, first, last, blocked| {
                for side in [first, last] {
                    if blocked && side.abs() == depth {
                        diagonal_blockers.push(quarter.cell(depth, side));
                    }
                }
                let widest = if blocked || outward == COLUMN {
                    depth - 1
                } else {
                    depth
                };
                let (first, last) = (first.max(-widest), last.min(widest));
                if first > last {
                    Ok(())
                } else {
                    paint(Area::between(
                        quarter.cell(depth, first),
                        quarter.cell(depth, last),
                    ))
                }
            },
        )?;
    }
    diagonal_blockers.sort_unstable();
    diagonal_blockers.dedup();
    diagonal_blockers
        .into_iter()
        .try_for_each(|cell| paint(Area::cell(cell)))
}
