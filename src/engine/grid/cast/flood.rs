//! Spreading round blockers.
//!
//! One breadth-first search serves all sources. A source joins it when the search has as many steps
//! left as that source has.

use std::cmp::Reverse;

use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, Cell};
use crate::engine::grid::set::{Bits, Cells, Operator};

/// A bitmap up to this size is always worth making.
const SMALL_WORDS: u64 = 1 << 21;
/// On a larger bitmap, a search is first limited to this many steps, since walls may end it early.
const FIRST_TRY: u64 = 64;

#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub cell: Cell,
    pub steps: u64,
    /// Whether the source is a light, which the faces of partly filled cells can stop.
    pub shines: bool,
}

impl Source {
    /// A piece spreads from each of its cells.
    pub fn all(footprint: Area, steps: u64, shines: bool) -> impl Iterator<Item = Self> {
        footprint.cells().map(move |cell| Self {
            cell,
            steps,
            shines,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Flood<'a> {
    /// The cells of interest. The way to them may lead outside the window.
    pub window: Area,
    pub blockers: &'a Blockers,
    pub budget: &'a Budget<'a>,
}

impl Flood<'_> {
    /// The cells of the window that the sources reach.
    pub fn cells(self, sources: Vec<Source>) -> Budgeted<Cells> {
        let mut patches = Vec::new();
        self.run(sources, &mut |_, _| (), &mut patches)?;
        match <[Bits; 1]>::try_from(patches) {
            Ok([patch]) if patch.area() == self.window => Ok(Cells::Bits(patch)),
            Ok([patch]) => Cells::Bits(patch).clip(self.window, self.budget),
            Err(patches) => Cells::union(
                patches
                    .iter()
                    .flat_map(Bits::runs)
                    .map(|run| run.meet(self.window)),
                self.budget,
            ),
        }
    }

    /// Visits the reached cells of the window, each with the steps left there. A cell may be
    /// visited again with fewer steps.
    pub fn steps_left(
        self,
        sources: Vec<Source>,
        mut visit: impl FnMut(Cell, u64),
    ) -> Budgeted<()> {
        let mut visit = |cell, left| {
            if self.window.contains(cell) {
                visit(cell, left);
            }
        };
        self.run(sources, &mut visit, &mut Vec::new())
    }

    fn run(
        self,
        mut sources: Vec<Source>,
        visit: &mut impl FnMut(Cell, u64),
        patches: &mut Vec<Bits>,
    ) -> Budgeted<()> {
        sources.retain(|source| {
            !self.window.is_empty() && self.window.distance(source.cell) <= source.steps
        });
        // Without faces, light spreads as anything else does, so one search serves both.
        let has_faces = !self.blockers.faces.cells.is_empty();
        for source in &mut sources {
            source.shines &= has_faces;
        }
        sources.sort_by_key(|source| source.shines);
        let mut held = 0;
        sources
            .chunk_by_mut(|a, b| a.shines == b.shines)
            .try_for_each(|alike| self.cluster(alike, visit, patches, &mut held))
    }

    /// A box round every way from a source to the window, within `most` steps of the source.
    fn frame(self, source: &Source, most: u64) -> Area {
        let near_source = Area::cell(source.cell)
            .extent()
            .grown(source.steps.min(most));
        near_source
            .meet(self.window.extent().grown(source.steps))
            .within(self.blockers.board)
    }

    /// Searches from sources that lie close together in one bitmap. Distant sources are split
    /// first.
    fn cluster(
        self,
        sources: &mut [Source],
        visit: &mut impl FnMut(Cell, u64),
        patches: &mut Vec<Bits>,
        held: &mut u64,
    ) -> Budgeted<()> {
        let hull = |sources: &[Source], most| {
            sources.iter().fold(Area::EMPTY, |hull, source| {
                hull.hull(self.frame(source, most))
            })
        };
        self.budget.spend(
            costs::FLOOD + costs::FLOOD_SOURCE * sources.len() as u64,
            Task::Spreading,
        )?;
        let whole = hull(sources, u64::MAX);
        let mut most = if whole.words() <= SMALL_WORDS {
            u64::MAX
        } else {
            FIRST_TRY
        };
        let apart = sources.iter().fold(0u64, |sum, source| {
            sum.saturating_add(self.frame(source, most).words() + 64)
        });
        if sources.len() > 1 && hull(sources, most).words() > apart.saturating_mul(16) {
            let spread = sources.iter().fold(Area::EMPTY, |hull, source| {
                hull.hull(Area::cell(source.cell))
            });
            let axis = (0..3).max_by_key(|&axis| spread.length(axis)).unwrap_or(0);
            let half = sources.len() / 2;
            sources.select_nth_unstable_by_key(half, |source| source.cell[axis]);
            let (first, second) = sources.split_at_mut(half);
            self.cluster(first, visit, patches, held)?;
            return self.cluster(second, visit, patches, held);
        }
        sources.sort_unstable_by_key(|source| Reverse(source.steps));
        while !sources.is_empty() {
            let frame = if most == u64::MAX {
                whole
            } else {
                hull(sources, most)
            };
            self.budget.hold(
                frame.words().saturating_mul(16).saturating_add(*held),
                Task::Spreading,
            )?;
            let Self {
                blockers, budget, ..
            } = self;
            let patch = if sources[0].shines && blockers.faces.cells.meets(frame, budget)? {
                let faced = blockers.faces.cells.view(frame, budget)?;
                let faced = faced.as_bits(frame, budget)?;
                let is_barred = |cells: [Cell; 2], [a, b]: [usize; 2], closed: &Bits| {
                    let has_faces = |cell: Cell| faced.at(if cell == cells[0] { a } else { b });
                    // A step to a closed cell leads nowhere anyway.
                    (faced.at(a) || faced.at(b))
                        && !closed.at(b)
                        && blockers.faces.bar_if(cells, has_faces)
                };
                self.search(
                    sources,
                    &blockers.opaque(frame, budget)?,
                    is_barred,
                    [frame, whole],
                    visit,
                )?
            } else {
                self.search(
                    sources,
                    &blockers.view(frame, budget)?,
                    |_, _, _| false,
                    [frame, whole],
                    visit,
                )?
            };
            if let Some(patch) = patch {
                *held += 8 * frame.words();
                patches.push(patch);
                break;
            }
            most = most.saturating_mul(4);
        }
        Ok(())
    }

    /// The cells of `frame` that are reached, or `None` if the search would leave `frame` for
    /// another part of `whole`. `is_barred` takes the two cells of a step, and their positions in
    /// the bitmap.
    fn search(
        self,
        sources: &[Source],
        blocked: &Cells,
        is_barred: impl Fn([Cell; 2], [usize; 2], &Bits) -> bool,
        [frame, whole]: [Area; 2],
        visit: &mut impl FnMut(Cell, u64),
    ) -> Budgeted<Option<Bits>> {
        let blocked = blocked.as_bits(frame, self.budget)?;
        let mut closed = blocked.as_ref().clone();
        let pitch = blocked.pitch().map(|pitch| pitch as usize);
        let mut front: Vec<Cell> = Vec::new();
        let mut next: Vec<Cell> = Vec::new();
        let mut waiting = sources.iter().peekable();
        let mut left = 0;
        let mut meter = Meter::new(self.budget, Task::Spreading);
        loop {
            match waiting.peek() {
                Some(source) if front.is_empty() => left = source.steps,
                None if front.is_empty() => break,
                _ => {}
            }
            while let Some(source) = waiting.next_if(|source| source.steps == left) {
                closed.set_at(closed.position(source.cell));
                front.push(source.cell);
            }
            meter.add(costs::FLOOD_STEP + costs::FLOOD_CELL * front.len() as u64)?;
            for &cell in &front {
                visit(cell, left);
            }
            if left == 0 {
                break;
            }
            // Every neighbour is written, and kept only if it is open. A branch would mispredict.
            next.resize(next.len().max(6 * front.len()), [0; 3]);
            let mut kept = 0;
            for cell in front.drain(..) {
                let position = closed.position(cell);
                for axis in 0..3 {
                    let mut enter = |there: usize, along: u32| {
                        let neighbour =
                            std::array::from_fn(
                                |other| if other == axis { along } else { cell[other] },
                            );
                        if !is_barred([cell, neighbour], [position, there], &closed) {
                            next[kept] = neighbour;
                            kept += usize::from(!closed.at(there));
                            closed.set_at(there);
                        }
                    };
                    if cell[axis] > frame.low[axis] {
                        enter(position - pitch[axis], cell[axis] - 1);
                    } else if cell[axis] > whole.low[axis] {
                        return Ok(None);
                    }
                    if cell[axis] + 1 < frame.end[axis] {
                        enter(position + pitch[axis], cell[axis] + 1);
                    } else if cell[axis] + 1 < whole.end[axis] {
                        return Ok(None);
                    }
                }
            }
            front.extend_from_slice(&next[..kept]);
            left -= 1;
        }
        closed.zip(Operator::Except, &blocked);
        for source in sources {
            closed.set_at(closed.position(source.cell));
        }
        Ok(Some(closed))
    }
}
