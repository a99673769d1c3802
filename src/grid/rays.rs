//! The union of many rays, as segments of lines. Rays on one line share the search for the blocker that ends them.

use std::ops::Range;

use rayon::prelude::*;

use super::axis::{Axis, Lines};
use super::blockers::Blockers;
use super::budget::{Budget, Meter, Spent, Task};
use super::geometry::{Area, Cell, Point, plus, point};
use super::pieces::Piece;
use super::shape::Ray;
use super::sorting::sort_by_pair;

/// Below this many rays, threads cost more than they save.
const PARALLEL_RAYS: usize = 20_000;

/// The positions `start..end` of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    pub line: u64,
    pub start: u32,
    pub end: u32,
}

impl Segment {
    pub fn length(&self) -> u64 {
        (self.end - self.start).into()
    }
}

/// For each axis, disjoint segments in order.
pub type Segments = [Vec<Segment>; 5];

/// Adds a segment that starts no earlier than the last one.
#[inline]
pub fn append(segments: &mut Vec<Segment>, segment: Segment) {
    match segments.last_mut() {
        _ if segment.start >= segment.end => {}
        Some(last) if last.line == segment.line && last.end >= segment.start => last.end = last.end.max(segment.end),
        _ => segments.push(segment),
    }
}

/// Both rays that leave one cell along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beam {
    axis: Axis,
    offset: Point,
    /// Against the axis's way, and with it.
    lengths: [u32; 2],
}

impl Beam {
    pub fn gather(rays: &[(Point, Ray)]) -> Vec<Self> {
        let mut beams: Vec<Self> = Vec::new();
        for &(offset, ray) in rays {
            let (axis, forward) = Axis::of(ray.step);
            // Looking back a few beams pairs up the rays of any shape that a person would write.
            let recent = beams.len().saturating_sub(8)..beams.len();
            let at = recent
                .into_iter()
                .find(|&at| (beams[at].axis, beams[at].offset) == (axis, offset))
                .unwrap_or_else(|| {
                    beams.push(Self { axis, offset, lengths: [0; 2] });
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
    /// An index into `Fan::lengths`.
    beam: u32,
}

/// Rays being gathered, to be cast together.
pub struct Fan<'a> {
    blockers: &'a Blockers,
    window: Area,
    lines: [Lines; 5],
    starts: [Vec<Start>; 5],
    lengths: Vec<[u32; 2]>,
}

impl<'a> Fan<'a> {
    pub fn new(blockers: &'a Blockers, window: Area) -> Self {
        let lines = Axis::ALL.map(|axis| Lines::new(axis, blockers.board));
        Self { blockers, window, lines, starts: Default::default(), lengths: Vec::new() }
    }

    /// Gives the number by which `add` knows these beams.
    pub fn learn(&mut self, beams: &[Beam]) -> u32 {
        self.lengths.extend(beams.iter().map(|beam| beam.lengths));
        (self.lengths.len() - beams.len()) as u32
    }

    pub fn add(&mut self, pieces: &[Piece], beams: &[Beam], number: u32) {
        for (beam, number) in beams.iter().zip(number..) {
            let (lines, coordinate) = (self.lines[beam.axis as usize], beam.axis.coordinate());
            let start = |from: Cell| Start { line: lines.through(from), position: from[coordinate], beam: number };
            let (cells, starts) = (pieces.iter().map(|piece| piece.cell), &mut self.starts[beam.axis as usize]);
            if beam.offset == [0; 3] {
                starts.extend(cells.map(start));
            } else {
                starts.extend(cells.filter_map(|cell| self.blockers.origin(plus(point(cell), beam.offset))).map(start));
            }
        }
    }

    /// The cells of the window that the rays reach, the blockers that end them included.
    pub fn cast(mut self, budget: &Budget) -> Spent<Segments> {
        let total: usize = self.starts.iter().map(Vec::len).sum();
        budget.spend(60 * total as u64, Task::Rays)?;
        let starts = std::mem::take(&mut self.starts);
        let cast = |(starts, lines): (Vec<Start>, Lines)| self.cast_axis(starts, lines, budget);
        let axes: Spent<Vec<_>> = if total < PARALLEL_RAYS {
            starts.into_iter().zip(self.lines).map(cast).collect()
        } else {
            starts.into_par_iter().zip(self.lines).with_max_len(1).map(cast).collect()
        };
        Ok(axes?.try_into().unwrap_or_default())
    }

    fn cast_axis(&self, mut starts: Vec<Start>, lines: Lines, budget: &Budget) -> Spent<Vec<Segment>> {
        sort_by_pair(&mut starts, |start| (start.line, start.position));
        let (mut segments, mut found) = (Vec::new(), Vec::new());
        let mut meter = Meter::new(budget, Task::Rays);
        for starts in starts.chunk_by(|a, b| a.line == b.line) {
            let line = starts[0].line;
            let inside = lines.inside(line, self.window);
            if inside.is_empty() {
                continue;
            }
            found.clear();
            self.cast_one_way(starts.iter().rev(), lines, &inside, false, &mut found, &mut meter)?;
            found.reverse();
            self.cast_one_way(starts.iter(), lines, &inside, true, &mut found, &mut meter)?;
            if !found.is_sorted_by_key(|range| range.start) {
                found.sort_by_key(|range| range.start);
            }
            for range in &found {
                append(
                    &mut segments,
                    Segment { line, start: range.start.max(inside.start), end: range.end.min(inside.end) },
                );
            }
        }
        Ok(segments)
    }

    /// `starts` come in the order that the rays travel. Positions are mirrored for the backward ones.
    #[inline]
    fn cast_one_way<'s>(
        &self,
        starts: impl Iterator<Item = &'s Start>,
        lines: Lines,
        inside: &Range<u32>,
        forward: bool,
        found: &mut Vec<Range<u32>>,
        meter: &mut Meter,
    ) -> Spent<()> {
        let sign = if forward { 1 } else { -1 };
        let step = lines.axis.step().map(|part| part * sign as i8);
        let last_inside = if forward { i64::from(inside.end) - 1 } else { -i64::from(inside.start) };
        // The furthest cell that a ray has reached, and whether a blocker stands there.
        let (mut reached, mut stopped) = (i64::MIN, false);
        for start in starts {
            let from = sign * i64::from(start.position);
            let wanted = last_inside.min(from + i64::from(self.lengths[start.beam as usize][usize::from(forward)]));
            if from >= reached {
                (reached, stopped) = (from, false);
            }
            if stopped || wanted <= reached {
                continue;
            }
            let (first, most) = (reached + 1, (wanted - reached) as u32);
            let clear = self.blockers.clear_run(lines.cell(start.line, (sign * first) as u32), step, most, meter)?;
            (reached, stopped) = (wanted.min(first + i64::from(clear)), clear < most);
            found.push(if forward { first as u32..reached as u32 + 1 } else { -reached as u32..(1 - first) as u32 });
        }
        Ok(())
    }
}
