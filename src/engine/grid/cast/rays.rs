//! The union of many rays, as segments of lines. Rays on one line share the search for a blocker.

use std::ops::Range;

use rayon::prelude::*;

use crate::engine::grid::board::{Blockers, Piece};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell, Point, plus, point};
use crate::engine::grid::set::{Axis, Lines, Segment, Segments, append, sort_by_pair};
use crate::engine::grid::shape::Ray;
use crate::engine::grid::thresholds::PARALLEL_RAYS;

/// Both rays that leave one cell along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beam {
    axis: Axis,
    offset: Point,
    /// The lengths of the backward ray and of the forward ray.
    lengths: [u32; 2],
    /// Whether the cell that the rays start from is painted too.
    takes_origin: bool,
}

impl Beam {
    pub fn gather(rays: &[(Point, Ray)], take_own_cell: bool) -> Vec<Self> {
        let mut beams: Vec<Self> = Vec::new();
        for &(offset, ray) in rays {
            let (axis, forward) = Axis::of(ray.step);
            // Looking back a few beams pairs up the rays of any shape that a person would write.
            let recent = beams.len().saturating_sub(8)..beams.len();
            let at = recent
                .into_iter()
                .find(|&at| (beams[at].axis, beams[at].offset) == (axis, offset))
                .unwrap_or_else(|| {
                    beams.push(Self {
                        axis,
                        offset,
                        lengths: [0; 2],
                        takes_origin: take_own_cell && offset == [0; 3],
                    });
                    beams.len() - 1
                });
            let length = &mut beams[at].lengths[usize::from(forward)];
            *length = ray.length.max(*length);
        }
        beams
    }
}

#[derive(Clone, Copy)]
struct Start {
    line: u64,
    position: u32,
    beam: u32,
}

/// Rays being gathered, to be cast together.
pub struct Fan<'a> {
    blockers: &'a Blockers,
    window: Area,
    lines: [Lines; 5],
    beams: Vec<Beam>,
    /// The starts of the beams along each axis.
    starts: [Vec<Start>; 5],
    count: usize,
}

impl<'a> Fan<'a> {
    pub fn new(blockers: &'a Blockers, window: Area) -> Self {
        let lines = Axis::ALL.map(|axis| Lines::new(axis, blockers.board));
        Self {
            blockers,
            window,
            lines,
            beams: Vec::new(),
            starts: Default::default(),
            count: 0,
        }
    }

    /// Registers beams, and returns the ids by which `add` knows them.
    pub fn learn(&mut self, beams: Vec<Beam>) -> Range<u32> {
        let first = self.beams.len() as u32;
        self.beams.extend(beams);
        first..self.beams.len() as u32
    }

    pub fn add(&mut self, pieces: &[Piece], beams: Range<u32>) {
        self.count += pieces.len() * beams.len();
        for beam in beams {
            let Beam { axis, offset, .. } = self.beams[beam as usize];
            let lines = self.lines[axis as usize];
            let coordinate = axis.coordinate();
            let is_unshifted = offset == [0; 3];
            let origin = |piece: &Piece| {
                if is_unshifted {
                    Some(piece.cell)
                } else {
                    self.blockers.origin(plus(point(piece.cell), offset))
                }
            };
            let start = |from: Cell| Start {
                line: lines.through(from),
                position: from[coordinate],
                beam,
            };
            self.starts[axis as usize].extend(pieces.iter().filter_map(origin).map(start));
        }
    }

    /// The cells of the window that the rays reach, the blockers that end them included.
    pub fn cast(mut self, budget: &Budget) -> Budgeted<Segments> {
        budget.spend(costs::BEAM * self.count as u64, Task::Rays)?;
        let starts = std::mem::take(&mut self.starts);
        let cast = |(starts, lines): (Vec<Start>, Lines)| self.cast_axis(starts, lines, budget);
        let axes: Budgeted<Vec<_>> = if self.count < PARALLEL_RAYS {
            starts.into_iter().zip(self.lines).map(cast).collect()
        } else {
            starts
                .into_par_iter()
                .zip(self.lines)
                .with_max_len(1)
                .map(cast)
                .collect()
        };
        Ok(axes?.try_into().unwrap_or_default())
    }

    fn cast_axis(
        &self,
        mut starts: Vec<Start>,
        lines: Lines,
        budget: &Budget,
    ) -> Budgeted<Vec<Segment>> {
        sort_by_pair(&mut starts, |start| (start.line, start.position));
        let cast = |starts: &[Start], room: usize| {
            let mut caster = LineCaster::new(self, lines, budget);
            caster.segments.reserve(room);
            starts
                .chunk_by(|a, b| a.line == b.line)
                .try_for_each(|line| caster.cast(line))
                .map(|()| caster.segments)
        };
        if self.count < PARALLEL_RAYS {
            return cast(&starts, starts.len());
        }
        // One axis may be much slower than another, so each is cast in two halves as well.
        let middle = starts.get(starts.len() / 2).map_or(0, |start| start.line);
        let (first, second) = starts.split_at(starts.partition_point(|start| start.line < middle));
        let (first, second) =
            rayon::join(|| cast(first, starts.len()), || cast(second, second.len()));
        let mut segments = first?;
        segments.extend(second?);
        Ok(segments)
    }
}

/// Casts the lines of one axis, in order.
struct LineCaster<'a> {
    fan: &'a Fan<'a>,
    lines: Lines,
    meter: Meter<'a>,
    /// The reached stretches of the current line.
    found: Vec<Range<u32>>,
    segments: Vec<Segment>,
}

impl<'a> LineCaster<'a> {
    fn new(fan: &'a Fan<'a>, lines: Lines, budget: &'a Budget<'a>) -> Self {
        Self {
            fan,
            lines,
            meter: Meter::new(budget, Task::Rays),
            found: Vec::new(),
            segments: Vec::new(),
        }
    }

    /// Casts the beams of one line. `starts` are all of them, in order.
    fn cast(&mut self, starts: &[Start]) -> Budgeted<()> {
        let Some(&Start { line, .. }) = starts.first() else {
            return Ok(());
        };
        let inside = self.lines.inside(line, self.fan.window);
        if inside.is_empty() {
            return Ok(());
        }
        self.cast_one_way(starts.iter().rev(), &inside, false)?;
        self.found.reverse();
        self.cast_one_way(starts.iter(), &inside, true)?;
        self.found.sort_by_key(|range| range.start);
        for range in self.found.drain(..) {
            append(
                &mut self.segments,
                Segment {
                    line,
                    start: range.start.max(inside.start),
                    end: range.end.min(inside.end),
                },
            );
        }
        Ok(())
    }

    /// Casts the rays of one direction. `starts` come in the order that the rays travel. Positions
    /// are negated for backward rays, so that they always grow.
    #[inline]
    fn cast_one_way<'s>(
        &mut self,
        starts: impl Iterator<Item = &'s Start>,
        inside: &Range<u32>,
        forward: bool,
    ) -> Budgeted<()> {
        let Self {
            fan,
            lines,
            meter,
            found,
            ..
        } = self;
        let sign = if forward { 1 } else { -1 };
        let step = lines.axis.step().map(|part| part * sign as i8);
        let last_inside = if forward {
            i64::from(inside.end) - 1
        } else {
            -i64::from(inside.start)
        };
        // The furthest cell that a ray has reached, and whether a blocker stands there.
        let mut reached = i64::MIN;
        let mut stopped = false;
        // The start after which every cell up to `reached` is reached.
        let mut since = i64::MIN;
        for start in starts {
            let from = sign * i64::from(start.position);
            let beam = &fan.beams[start.beam as usize];
            let wanted = last_inside.min(from + i64::from(beam.lengths[usize::from(forward)]));
            if forward && beam.takes_origin && (from > reached || from == since) {
                found.push(start.position..start.position + 1);
            }
            if from >= reached {
                since = from;
                reached = from;
                stopped = false;
            }
            if stopped || wanted <= reached {
                continue;
            }
            let first = reached + 1;
            let most = (wanted - reached) as u32;
            let clear = if fan.blockers.is_empty() {
                most
            } else {
                fan.blockers.clear_run(
                    lines.cell(start.line, (sign * first) as u32),
                    step,
                    most,
                    meter,
                )?
            };
            reached = wanted.min(first + i64::from(clear));
            stopped = clear < most;
            found.push(if forward {
                first as u32..reached as u32 + 1
            } else {
                -reached as u32..(1 - first) as u32
            });
        }
        Ok(())
    }
}
