//! One box of a board as bitmaps, and where a step from each of its cells lands.

use std::array::from_fn;
use std::borrow::Cow;
use std::ops::Range;

use super::moves::Moves;
use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, OverBudget, Resource, Task};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::geometry::{Area, COLUMN, Cell, ROW, negated, point};
use crate::engine::grid::set::{Bits, Cells, Operator};
use crate::engine::grid::shape::{Figure, Shape};

/// The position of a cell's bit in a `Stepper`'s bitmaps.
pub type Position = u32;

pub struct Stepper {
    /// The cells that the bitmaps hold.
    pub area: Area,
    /// The bitmaps have a border this wide that cannot be entered, so that no offset needs a range
    /// check.
    border: Cell,
    pub enterable: Bits,
    /// What each offset adds to a position, wrapping round.
    pub offsets: Vec<Position>,
    /// The same for one step of each ray, and the ray's length.
    rays: Vec<(Position, u32)>,
    shapes: Vec<Shape>,
    /// The cells that may not be entered, for the shapes.
    blockers: Blockers,
    /// The enterable cells on the area's rim that `fence_in` has made blockers.
    fence: Option<Cells>,
}

/// Refuses a box that is too large to be searched cell by cell.
pub fn afford(area: Area, moves: &Moves, budget: &Budget) -> Budgeted<Area> {
    let border = moves.stride();
    let end = from_fn(|axis| area.end[axis].saturating_add(border[axis].saturating_mul(2)));
    let padded = Area { low: area.low, end };
    let positions = padded.words().saturating_mul(64);
    budget.hold(positions.saturating_mul(2), Task::Walking)?;
    if positions > Position::MAX.into() || end.contains(&u32::MAX) {
        return Err(OverBudget {
            resource: Resource::Memory,
            task: Task::Walking,
        });
    }
    Ok(padded)
}

impl Stepper {
    /// `enterable` lies in `area`, which `afford` has let pass.
    pub fn new(
        area: Area,
        enterable: &Cells,
        moves: &Moves,
        board: Area,
        budget: &Budget,
    ) -> Budgeted<Self> {
        let mut blockers = Blockers::new(board);
        if moves.has_stoppable_shape() {
            let closed = Cells::zip(
                Cow::Owned(Cells::of(area)),
                Operator::Except,
                enterable,
                area,
                budget,
            )?;
            // They count as solid pieces and not as walls, since a walk may start on one and still
            // look out.
            blockers.solids.toggle(&closed, true, budget)?;
        }
        let blank = Bits::new(afford(area, moves, budget)?, budget)?;
        let pitch = blank.pitch();
        let apart = |offset: [i64; 3]| {
            (0..3)
                .map(|axis| offset[axis] * pitch[axis] as i64)
                .sum::<i64>() as Position
        };
        let offsets = moves.offsets.iter().map(|&offset| apart(offset)).collect();
        let rays = moves
            .rays
            .iter()
            .map(|ray| (apart(ray.step.map(i64::from)), ray.length))
            .collect();
        let mut stepper = Self {
            area,
            border: moves.stride(),
            enterable: blank,
            offsets,
            rays,
            shapes: moves.shapes.clone(),
            blockers,
            fence: None,
        };
        stepper.enterable = stepper.bitmap(enterable.clone(), budget)?;
        Ok(stepper)
    }

    /// Blocks sight at the rim of the area, except along the edges of the board.
    ///
    /// Sight shows every blocker that it touches. So a line of sight that would leave the area now
    /// shows an enterable cell of the rim. Landing there tells the search that its window is too
    /// small.
    pub fn fence_in(&mut self, budget: &Budget) -> Budgeted<()> {
        let area = self.area;
        let board = self.blockers.board;
        let mut sides = Vec::new();
        for axis in [ROW, COLUMN] {
            if area.low[axis] > board.low[axis] {
                sides.push(area.with_range(axis, area.low[axis]..area.low[axis] + 1));
            }
            if area.end[axis] < board.end[axis] {
                sides.push(area.with_range(axis, area.end[axis] - 1..area.end[axis]));
            }
        }
        if !sides.is_empty() {
            let rim = Cells::union(sides, budget)?;
            let enterable_rim = self.blockers.solids.set(rim, true, budget)?;
            self.fence = Some(Cells::Bands(enterable_rim.into_bands(budget)?));
        }
        Ok(())
    }

    pub fn blank(&self, budget: &Budget) -> Budgeted<Bits> {
        Bits::new(self.enterable.area(), budget)
    }

    /// `cells` lie in the area.
    pub fn bitmap(&self, mut cells: Cells, budget: &Budget) -> Budgeted<Bits> {
        let mut bits = self.blank(budget)?;
        cells.translate(point(self.border));
        cells.toggle_in(&mut bits, budget)?;
        Ok(bits)
    }

    /// The inverse of `bitmap`.
    pub fn cells(&self, bits: &Bits, budget: &Budget) -> Budgeted<Cells> {
        let mut bits = bits.reframed(
            Area {
                low: self.padded(self.area.low),
                end: self.padded(self.area.end),
            },
            budget,
        )?;
        bits.translate(negated(point(self.border)));
        Ok(Cells::Bits(bits))
    }

    fn padded(&self, cell: Cell) -> Cell {
        from_fn(|axis| cell[axis] + self.border[axis])
    }

    /// The positions of each row of a box.
    pub fn rows(&self, area: Area) -> impl Iterator<Item = Range<Position>> {
        area.with_range(COLUMN, area.low[COLUMN]..area.low[COLUMN] + 1)
            .cells()
            .map(move |first| {
                let start = self.enterable.position(self.padded(first)) as Position;
                start..start + area.length(COLUMN)
            })
    }

    fn cell(&self, position: Position) -> Cell {
        let [layer, row, _] = self.enterable.pitch().map(|pitch| pitch as u32);
        let within = [position / layer, position % layer / row, position % row];
        from_fn(|axis| self.area.low[axis] + within[axis] - self.border[axis])
    }

    /// A cell of the fence that can be seen from a position, if there is one.
    fn fence_in_sight(&self, from: Position, budget: &Budget) -> Budgeted<Option<Cell>> {
        let Some(fence) = &self.fence else {
            return Ok(None);
        };
        let caster = Caster {
            blockers: &self.blockers,
            budget,
        };
        let mut seen = None;
        caster.cast(
            &Figure::Sight.into(),
            self.cell(from),
            self.area,
            &mut |area| {
                if seen.is_none() && fence.meets(area) {
                    seen = fence.clip(area, budget)?.iter().next();
                }
                Ok(())
            },
        )?;
        Ok(seen)
    }

    pub fn has_rays(&self) -> bool {
        !self.rays.is_empty()
    }

    pub fn has_only_offsets(&self) -> bool {
        self.rays.is_empty() && self.shapes.is_empty()
    }

    /// Gives `land` the runs of positions that the rays and shapes reach from `from`. A ray ends
    /// early on a cell of `relays`, whose own ray in that direction goes at least as far.
    pub fn cast(
        &self,
        from: Position,
        relays: Option<&Bits>,
        budget: &Budget,
        meter: &mut Meter,
        mut land: impl FnMut(Range<usize>),
    ) -> Budgeted<()> {
        for &(step, length) in &self.rays {
            let mut at = from as usize;
            let mut steps = 0;
            while steps < length {
                at = (at as Position).wrapping_add(step) as usize;
                steps += 1;
                land(at..at + 1);
                if !self.enterable.at(at) || relays.is_some_and(|relays| relays.at(at)) {
                    break;
                }
            }
            meter.add(4 + 3 * u64::from(steps))?;
        }
        if let Some(gap) = self.fence_in_sight(from, budget)? {
            let position = self.enterable.position(self.padded(gap));
            land(position..position + 1);
            return Ok(());
        }
        let caster = Caster {
            blockers: &self.blockers,
            budget,
        };
        for shape in &self.shapes {
            meter.add(100)?;
            caster.cast(shape, self.cell(from), self.area, &mut |area| {
                for row in self.rows(area) {
                    land(row.start as usize..row.end as usize);
                }
                meter.add(10 + 6 * area.rows() + area.words())
            })?;
        }
        Ok(())
    }
}
