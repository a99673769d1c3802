//! The union of many rays, as segments of lines. Rays on one line share the search for the blocker that ends them.

use std::ops::Range;

use rayon::prelude::*;

use crate::grid::board::{Blockers, Piece};
use crate::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::grid::costs::{PARALLEL_PIECES, PARALLEL_RAYS};
use crate::grid::geometry::{Area, Point, ROW, plus, point};
use crate::grid::set::{Axis, Bits, Lines, Segment, Segments, append, merged, sort_by_pair};
use crate::grid::shape::Ray;
use crate::grid::strategy::{Strategy, uses_ray_map};

/// Both rays that leave one cell along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beam {
    axis: Axis,
    offset: Point,
    /// Against the axis's way, and with it.
    lengths: [u32; 2],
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
                    beams.push(Self { axis, offset, lengths: [0; 2], takes_origin: take_own_cell && offset == [0; 3] });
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
    bundle: u32,
}

/// Where the rays of one beam start.
struct Bundle {
    beam: Beam,
    /// A row for each line, if the pieces are so many that this is smaller than a list. It also spares the sorting.
    map: Option<Bits>,
}

/// Rays being gathered, to be cast together.
pub struct Fan<'a> {
    blockers: &'a Blockers,
    window: Area,
    lines: [Lines; 5],
    bundles: Vec<Bundle>,
    /// For each axis, the starts of the bundles that have no map.
    listed: [Vec<Start>; 5],
    count: usize,
}

/// Does two things, side by side if they are worth it.
fn both<T: Send>(is_large: bool, first: impl FnOnce() -> T + Send, second: impl FnOnce() -> T + Send) -> (T, T) {
    if is_large { rayon::join(first, second) } else { (first(), second()) }
}

impl<'a> Fan<'a> {
    pub fn new(blockers: &'a Blockers, window: Area) -> Self {
        let lines = Axis::ALL.map(|axis| Lines::new(axis, blockers.board));
        Self { blockers, window, lines, bundles: Vec::new(), listed: Default::default(), count: 0 }
    }

    /// Gives the number by which `add` knows these beams, which about so many pieces have.
    pub fn learn(&mut self, beams: &[Beam], pieces: u32, budget: &Budget) -> Budgeted<u32> {
        let board = self.blockers.board;
        for &beam @ Beam { axis, .. } in beams {
            let lines =
                self.lines[axis as usize].crossing(board).next_back().and_then(|last| u32::try_from(last.end).ok());
            let size = lines.map(|lines| Area::sized([1, lines, board.end[axis.coordinate()]]));
            let size = size.filter(|size| uses_ray_map(*size, pieces, board, self.window));
            self.bundles.push(Bundle { beam, map: size.map(|size| Bits::new(size, budget)).transpose()? });
        }
        Ok((self.bundles.len() - beams.len()) as u32)
    }

    pub fn add(&mut self, pieces: &[Piece], beams: &[Beam], number: u32) {
        self.count += pieces.len() * beams.len();
        let (blockers, lines) = (self.blockers, &self.lines);
        let starts = |beam: Beam, bundle: u32| {
            let (lines, coordinate, is_unshifted) =
                (lines[beam.axis as usize], beam.axis.coordinate(), beam.offset == [0; 3]);
            let origin = move |piece: &Piece| match is_unshifted {
                true => Some(piece.cell),
                false => blockers.origin(plus(point(piece.cell), beam.offset)),
            };
            pieces.iter().filter_map(origin).map(move |from| Start {
                line: lines.through(from),
                position: from[coordinate],
                bundle,
            })
        };
        let bundles = &mut self.bundles[number as usize..][..beams.len()];
        for (bundle, number) in bundles.iter().zip(number..).filter(|(bundle, _)| bundle.map.is_none()) {
            self.listed[bundle.beam.axis as usize].extend(starts(bundle.beam, number));
        }
        let fill = |Bundle { beam, map }: &mut Bundle| {
            if let Some(map) = map {
                starts(*beam, 0).for_each(|start| map.set_at(map.position([0, start.line as u32, start.position])));
            }
        };
        if pieces.len() < PARALLEL_PIECES {
            bundles.iter_mut().for_each(fill)
        } else {
            bundles.par_iter_mut().for_each(fill)
        }
    }

    /// The cells of the window that the rays reach, the blockers that end them included.
    pub fn cast(mut self, budget: &Budget) -> Budgeted<Segments> {
        budget.spend(60 * self.count as u64, Task::Rays)?;
        let listed = std::mem::take(&mut self.listed);
        let cast = |(listed, lines): (Vec<Start>, Lines)| self.cast_axis(listed, lines, budget);
        let axes: Budgeted<Vec<_>> = if self.count < PARALLEL_RAYS {
            listed.into_iter().zip(self.lines).map(cast).collect()
        } else {
            listed.into_par_iter().zip(self.lines).with_max_len(1).map(cast).collect()
        };
        Ok(axes?.try_into().unwrap_or_default())
    }

    /// One axis may be much slower than another, so each is cast in two halves as well.
    fn cast_axis(&self, mut listed: Vec<Start>, lines: Lines, budget: &Budget) -> Budgeted<Vec<Segment>> {
        let is_large = self.count >= PARALLEL_RAYS;
        let joined = |(first, second): (Budgeted<Vec<Segment>>, Budgeted<Vec<Segment>>)| {
            first.and_then(|mut first| second.map(|second| first.extend(second)).map(|()| first))
        };
        sort_by_pair(&mut listed, |start| (start.line, start.position));
        let middle = listed.get(listed.len() / 2).map_or(0, |start| start.line);
        let (first, second) = listed.split_at(listed.partition_point(|start| start.line < middle));
        let cast_listed = |starts: &[Start]| {
            let mut caster = LineCaster::new(self, lines, budget);
            starts
                .chunk_by(|a, b| a.line == b.line)
                .try_for_each(|starts| caster.cast(starts))
                .map(|()| caster.segments)
        };
        let mut segments = joined(both(is_large, || cast_listed(first), || cast_listed(second)))?;
        for (bundle, Bundle { map, .. }) in
            (0..).zip(&self.bundles).filter(|(_, bundle)| bundle.beam.axis == lines.axis)
        {
            let Some(map) = map else { continue };
            Strategy::RayMaps.runs();
            let cast_mapped = |numbers: Range<u32>| {
                let (mut caster, mut starts) = (LineCaster::new(self, lines, budget), Vec::new());
                for line in numbers {
                    starts.clear();
                    map.each_in_row(0, line, |position| starts.push(Start { line: line.into(), position, bundle }));
                    caster.cast(&starts)?;
                }
                Ok(caster.segments)
            };
            let count = map.area().length(ROW);
            let mapped = joined(both(is_large, || cast_mapped(0..count / 2), || cast_mapped(count / 2..count)))?;
            budget.spend(10 * segments.len() as u64, Task::Rays)?;
            segments = if segments.is_empty() { mapped } else { merged(segments.into_iter(), mapped.into_iter()) };
        }
        Ok(segments)
    }
}

/// Casts the lines of one axis, in order.
struct LineCaster<'a> {
    fan: &'a Fan<'a>,
    lines: Lines,
    meter: Meter<'a>,
    /// What is reached of the current line.
    found: Vec<Range<u32>>,
    segments: Vec<Segment>,
}

impl<'a> LineCaster<'a> {
    fn new(fan: &'a Fan<'a>, lines: Lines, budget: &'a Budget<'a>) -> Self {
        Self { fan, lines, meter: Meter::new(budget, Task::Rays), found: Vec::new(), segments: Vec::new() }
    }

    /// `starts` are all those of one line, in order.
    fn cast(&mut self, starts: &[Start]) -> Budgeted<()> {
        let Some(&Start { line, .. }) = starts.first() else { return Ok(()) };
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
                Segment { line, start: range.start.max(inside.start), end: range.end.min(inside.end) },
            );
        }
        Ok(())
    }

    /// `starts` come in the order that the rays travel. Positions are mirrored for the backward ones.
    #[inline]
    fn cast_one_way<'s>(
        &mut self,
        starts: impl Iterator<Item = &'s Start>,
        inside: &Range<u32>,
        forward: bool,
    ) -> Budgeted<()> {
        let Self { fan, lines, meter, found, .. } = self;
        let sign = if forward { 1 } else { -1 };
        let step = lines.axis.step().map(|part| part * sign as i8);
        let last_inside = if forward { i64::from(inside.end) - 1 } else { -i64::from(inside.start) };
        // The furthest cell that a ray has reached, and whether a blocker stands there.
        let (mut reached, mut stopped) = (i64::MIN, false);
        // The origin after which every cell up to that one is reached.
        let mut since = i64::MIN;
        for start in starts {
            let from = sign * i64::from(start.position);
            let beam = &fan.bundles[start.bundle as usize].beam;
            let wanted = last_inside.min(from + i64::from(beam.lengths[usize::from(forward)]));
            if forward && beam.takes_origin && (from > reached || from == since) {
                found.push(start.position..start.position + 1);
            }
            if from >= reached {
                (since, reached, stopped) = (from, from, false);
            }
            if stopped || wanted <= reached {
                continue;
            }
            let (first, most) = (reached + 1, (wanted - reached) as u32);
            let clear = if fan.blockers.is_empty() {
                most
            } else {
                fan.blockers.clear_run(lines.cell(start.line, (sign * first) as u32), step, most, meter)?
            };
            (reached, stopped) = (wanted.min(first + i64::from(clear)), clear < most);
            found.push(if forward { first as u32..reached as u32 + 1 } else { -reached as u32..(1 - first) as u32 });
        }
        Ok(())
    }
}
