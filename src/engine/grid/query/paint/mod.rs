//! Paints what pieces stand on or reach, one strip of a window at a time.

mod brush;
mod by_row;
mod gather;

use std::borrow::Cow;
use std::ops::RangeInclusive;

use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::cast::{Caster, Flood, RayMap};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell, ROW, walk};
use crate::engine::grid::region::Painted;
use crate::engine::grid::set::{Axis, Bands, Bits, Cells, Lines, MergedUnion, Operator, Sweep};
use crate::engine::grid::shape::Shape;
use crate::engine::grid::strategy::{Strategy, merging_allowance, uses_bitmap};
use crate::engine::grid::thresholds::SWEPT_BOX;
use by_row::{ByRow, Filing};
use gather::{Dab, Gathered, Tool};
pub use gather::{gather, shortlist};

/// A straight run of cells that rays reach.
#[derive(Clone, Copy, Debug)]
struct Stroke {
    from: Cell,
    length: u32,
    axis: Axis,
}

impl Stroke {
    fn last(&self) -> Cell {
        walk(self.from, self.axis.step(), self.length - 1)
    }

    fn bounds(&self) -> Area {
        Area::between(self.from, self.last())
    }

    fn is_diagonal(&self) -> bool {
        matches!(self.axis, Axis::Southeast | Axis::Southwest)
    }

    fn paint(&self, window: Area, paint: &mut impl FnMut(Area) -> Budgeted<()>) -> Budgeted<()> {
        let bounds = self.bounds().meet(window);
        if !self.is_diagonal() {
            return paint(bounds);
        }
        bounds.range(ROW).try_for_each(|row| {
            paint(Area::cell(walk(self.from, self.axis.step(), row - self.from[ROW])).meet(window))
        })
    }
}

/// The estimated size of a painting, from which its method and the strips of a scan are chosen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    /// The number of pieces and strokes.
    pub shapes: u64,
    pub boxes: u64,
    /// The sum of their heights.
    pub rows: u64,
    /// Words of a bitmap that the painting would touch.
    words: u64,
    /// Boxes more than a row high, which a sweep has to carry from row to row.
    tall: u64,
    /// The sum of the heights of the shapes that have such boxes.
    tall_rows: u64,
}

impl Load {
    fn add(&mut self, uses: u64, boxes: u64, size: Area, words: u64) {
        let sum = |sum: u64, each: u64| sum.saturating_add(each.saturating_mul(uses));
        let tall = if size.rows() > boxes { boxes } else { 0 };
        *self = Self {
            shapes: sum(self.shapes, 1),
            boxes: sum(self.boxes, boxes),
            rows: sum(self.rows, size.length(ROW).into()),
            words: sum(self.words, words),
            tall: sum(self.tall, tall),
            tall_rows: sum(self.tall_rows, tall.min(1) * u64::from(size.length(ROW))),
        };
    }

    fn on_bitmap(&self, frame: Area) -> u64 {
        self.words.saturating_add(frame.words())
    }

    fn by_sweep(&self, frame: Area) -> u64 {
        let carried = self
            .tall
            .saturating_mul(self.boxes.min(frame.rows()))
            .min(frame.volume());
        self.boxes
            .saturating_mul(SWEPT_BOX)
            .saturating_add(carried)
            .saturating_add(256)
    }
}

/// What pieces stand on or reach within a window, ready to be painted a strip at a time.
pub struct Painting {
    tools: Vec<Tool>,
    dabs: ByRow<Dab>,
    strokes: ByRow<Stroke>,
    /// The cells that were worked out for all pieces at once: floods, and rays on a `RayMap`.
    filled: Cells,
    /// If set, only the cells that a number of pieces in this range reach are wanted.
    times: Option<RangeInclusive<u64>>,
    /// A box round the dabs and strokes.
    pub frame: Area,
    pub load: Load,
    /// Whether a bitmap is quicker than a sweep.
    pub is_dense: bool,
}

impl Painting {
    pub fn new(
        board: &mut Board,
        query: &Painted,
        window: Area,
        budget: &Budget,
    ) -> Budgeted<Self> {
        let Gathered {
            tools,
            dabs,
            mut frame,
            fan,
            ray_maps,
            sources,
        } = gather(board, query, window, budget)?;
        let mut load = Load::default();
        for tool in &tools {
            load.add(
                tool.uses,
                tool.brush.boxes(tool.size),
                tool.size,
                tool.size.words(),
            );
        }
        let segments = fan.cast(budget)?;
        let mut strokes = Filing::new(segments.iter().map(Vec::len).sum(), window.range(ROW));
        for (axis, segments) in Axis::ALL.into_iter().zip(segments) {
            let lines = Lines::new(axis, board.area());
            for segment in segments {
                let stroke = Stroke {
                    from: lines.cell(segment.line, segment.start),
                    length: segment.end - segment.start,
                    axis,
                };
                let bounds = stroke.bounds();
                let (boxes, words) = if stroke.is_diagonal() {
                    (segment.length(), segment.length())
                } else {
                    (1, bounds.words())
                };
                load.add(1, boxes, bounds, words);
                frame = frame.hull(bounds);
                strokes.push(stroke, bounds.low[ROW], bounds.length(ROW));
            }
        }
        let flooded = if sources.is_empty() {
            Cells::default()
        } else {
            Flood {
                window,
                blockers: &board.blockers,
                budget,
            }
            .cells(sources)?
        };
        let mapped = RayMap::cast(&ray_maps, &board.blockers, window, budget)?;
        let filled = Cells::zip(Cow::Owned(flooded), Operator::Or, &mapped, window, budget)?;
        let times = if let Painted::Times(_, times) = query {
            Some(times.clone())
        } else {
            None
        };
        let is_dense = times.is_none() && uses_bitmap(load.on_bitmap(frame), load.by_sweep(frame));
        Ok(Self {
            tools,
            dabs: dabs.finish(),
            strokes: strokes.finish(),
            filled,
            times,
            frame,
            load,
            is_dense,
        })
    }

    /// A box round all cells of the painting.
    pub fn bounds(&self) -> Area {
        self.frame.hull(self.filled.frame())
    }

    /// The estimated work of painting everything.
    pub fn work(&self) -> u64 {
        if self.is_dense {
            self.load.on_bitmap(self.frame)
        } else {
            self.load.boxes.saturating_mul(SWEPT_BOX)
        }
    }

    pub fn bytes(&self) -> u64 {
        self.filled.bytes()
            + self
                .tools
                .iter()
                .map(|tool| 200 + tool.uses * size_of::<Dab>() as u64)
                .sum::<u64>()
    }

    /// The cells in `window`. If the result is a bitmap, it is over exactly that box.
    pub fn paint(&self, window: Area, caster: Caster) -> Budgeted<Cells> {
        let frame = self.frame.meet(window);
        let budget = caster.budget;
        let painted = match &self.times {
            _ if frame.is_empty() => Cells::default(),
            Some(times) => Cells::Bands(self.sweep(frame, caster)?.deep(times.clone())?),
            None if !self.is_dense => Cells::Bands(self.union(frame, caster)?),
            None if window.words() <= 2 * frame.words() => {
                Cells::Bits(self.bitmap(window, caster)?)
            }
            None => Cells::Bits(self.bitmap(frame, caster)?).clip(window, budget)?,
        };
        if self.filled.is_surely_empty() {
            return Ok(painted);
        }
        Cells::zip(
            Cow::Owned(self.filled.clip(window, budget)?),
            Operator::Or,
            &painted,
            window,
            budget,
        )
    }

    /// The parts of the painting within `window`: each piece with its shape, the ends of each
    /// stroke, and the cells that are already filled.
    pub fn parts(
        &self,
        window: Area,
    ) -> (
        impl Iterator<Item = (Cell, &Shape)>,
        impl Iterator<Item = [Cell; 2]>,
        &Cells,
    ) {
        let dabs = self.dabs.near(window.range(ROW)).flatten().map(|dab| {
            (
                dab.piece,
                &self.tools[dab.brush as usize].brush.bounded.shape,
            )
        });
        let strokes = self.strokes.near(window.range(ROW)).flatten();
        (
            dabs,
            strokes.map(|stroke| [stroke.from, stroke.last()]),
            &self.filled,
        )
    }

    fn paint_strokes(
        &self,
        window: Area,
        budget: &Budget,
        paint: &mut impl FnMut(Area) -> Budgeted<()>,
    ) -> Budgeted<()> {
        for strokes in self.strokes.near(window.range(ROW)) {
            budget.spend(costs::STROKE * strokes.len() as u64, Task::Painting)?;
            strokes
                .iter()
                .try_for_each(|stroke| stroke.paint(window, paint))?;
        }
        Ok(())
    }

    /// Paints every box in `window`. The boxes of different pieces may overlap.
    fn paint_boxes(
        &self,
        window: Area,
        caster: Caster,
        paint: &mut impl FnMut(Area) -> Budgeted<()>,
    ) -> Budgeted<()> {
        for dabs in self.dabs.near(window.range(ROW)) {
            caster
                .budget
                .spend(costs::DAB * dabs.len() as u64, Task::Painting)?;
            for dab in dabs {
                let brush = &self.tools[dab.brush as usize].brush;
                brush.paint(dab.piece, window, caster, paint)?;
            }
        }
        self.paint_strokes(window, caster.budget, paint)
    }

    /// Every box that is painted in `window`, ready to be swept.
    pub fn sweep<'a>(&self, window: Area, caster: Caster<'a>) -> Budgeted<Sweep<'a>> {
        Strategy::Sweep.runs();
        let mut sweep = Sweep::new(caster.budget);
        self.paint_boxes(window, caster, &mut |area| sweep.add(area))?;
        Ok(sweep)
    }

    /// The union of the boxes in `window`. Where many tall boxes share rows, merging is tried
    /// first.
    fn union(&self, window: Area, caster: Caster) -> Budgeted<Bands> {
        let merge = |budget: &Budget| {
            let mut union = MergedUnion::new(budget);
            let caster = Caster { budget, ..caster };
            self.paint_boxes(window, caster, &mut |area| union.add(area))?;
            union.finish()
        };
        let per_row = self.load.tall_rows / u64::from(self.frame.length(ROW));
        if let Some(allowance) = merging_allowance(per_row, window.length(ROW), self.load.tall)
            && let Some(union) = caster.budget.trial(allowance, merge)
        {
            return Ok(union);
        }
        self.sweep(window, caster)?.union()
    }

    fn bitmap(&self, window: Area, caster: Caster) -> Budgeted<Bits> {
        Strategy::Bitmap.runs();
        let mut bits = Bits::new(window, caster.budget)?;
        let mut meter = Meter::new(caster.budget, Task::Painting);
        let mut stencils = rustc_hash::FxHashMap::default();
        let fill = |bits: &mut Bits, meter: &mut Meter, area: Area| {
            bits.fill(area);
            meter.add(costs::fill(area))
        };
        for alike in self
            .dabs
            .near(window.range(ROW))
            .flat_map(|dabs| dabs.chunk_by(|a, b| a.brush == b.brush))
        {
            let Tool { brush, size, .. } = &self.tools[alike[0].brush as usize];
            let stencil = if brush.has_stamp() {
                stencils
                    .entry(alike[0].brush)
                    .or_insert_with(|| brush.stencil(&bits))
                    .as_ref()
            } else {
                None
            };
            let mut stencilled = 0;
            for dab in alike {
                if stencil.is_some_and(|stencil| stencil.paint(dab.piece, &mut bits)) {
                    stencilled += 1;
                } else {
                    meter.add(costs::DAB)?;
                    brush.paint(dab.piece, window, caster, &mut |area| {
                        fill(&mut bits, &mut meter, area)
                    })?;
                }
            }
            meter.add(stencilled * costs::fill(*size))?;
        }
        self.paint_strokes(window, caster.budget, &mut |area| {
            fill(&mut bits, &mut meter, area)
        })?;
        Ok(bits)
    }
}
