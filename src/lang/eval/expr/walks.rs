//! Works out walks, and the parts of a region.

use std::sync::Arc;

use super::Regions;
use super::failure::Failure;
use crate::engine::grid::{self, NodeId, PortalUse, Quantifier, Walked, Walker, Ways};
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::explain::walks::{self, Asked, WalkRecord};
use crate::lang::lower::program::{Num, Parts, Region, Spanned, Steps, Walk};

impl Machine<'_> {
    pub fn walker<'w>(&'w mut self, region: &'w mut grid::Region) -> Walker<'w> {
        let current = &mut self.state.current;
        Walker {
            board: &mut current.board,
            region,
            cache: &mut current.walks,
            budget: self.budget,
        }
    }

    /// Warns if a walk's first term has cells, and yet the walk may start on none of them. Such a
    /// walk would let an `expect` pass unchecked, so there the warning fails the case.
    fn warn_of_no_start(&mut self, walk: &Walk, record: &WalkRecord, out: &mut Regions) -> Flow {
        if walk.is_in_pack
            || !self.ask_walker(record, out, |walker, walk| walker.lacks_start(walk))?
        {
            return Ok(());
        }
        let warning = walks::no_start(&self.reporter.sources, record, self.is_expecting);
        // An earlier warning from outside an `expect` must not hide the one that fails the case.
        let place = if self.is_expecting {
            walk.span
        } else {
            record.spans.from
        };
        self.reporter.warn_once(place, || warning)
    }

    /// Works out a region by a walk, and keeps the walk for the report of a failure.
    fn walked_cells(
        &mut self,
        walk: &Walk,
        mut record: WalkRecord,
        asked: Asked,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        let cells = self.ask_walker(&record, out, |walker, walk| match asked {
            Asked::Reach => walker.reachable(walk),
            Asked::Within(steps) => walker.within(walk, steps),
            Asked::To(goal, ..) => walker.route(walk, goal),
            Asked::LeadingInto => walker.leading_into(walk),
        })?;
        record.asked = asked;
        record.cells = Some(cells);
        if out.nodes.is_given_empty(cells) {
            self.warn_of_no_start(walk, &record, out)?;
        }
        out.walks.push(record);
        Ok(cells)
    }

    /// One more than the fewest steps to each cell that a walk reaches, and 0 elsewhere.
    pub(super) fn step_counts(&mut self, walk: &Walk, out: &mut Regions) -> Flow<Arc<grid::Field>> {
        let record = self.walk_from(&walk.from, &walk.ways, out)?;
        let counts = self.ask_walker(&record, out, |walker, walk| walker.step_counts(walk))?;
        if counts.interval().greatest == 0 {
            self.warn_of_no_start(walk, &record, out)?;
        }
        Ok(counts)
    }

    pub(super) fn reachable(&mut self, walk: &Walk, out: &mut Regions) -> Flow<NodeId> {
        let record = self.walk_from(&walk.from, &walk.ways, out)?;
        self.walked_cells(walk, record, Asked::Reach, out)
    }

    pub(super) fn leading_into(&mut self, walk: &Walk, out: &mut Regions) -> Flow<NodeId> {
        let record = self.walk_from(&walk.from, &walk.ways, out)?;
        self.walked_cells(walk, record, Asked::LeadingInto, out)
    }

    pub(super) fn within(&mut self, walk: &Walk, steps: Num, out: &mut Regions) -> Flow<NodeId> {
        let steps = self.number(steps)? as u64;
        let record = self.walk_from(&walk.from, &walk.ways, out)?;
        self.walked_cells(walk, record, Asked::Within(steps), out)
    }

    pub(super) fn route(
        &mut self,
        walk: &Walk,
        to: &Spanned<Region>,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        let record = self.walk_from(&walk.from, &walk.ways, out)?;
        let goal = self.term(&to.node, out)?;
        let asked = Asked::To(goal, self.calls.written(to), Quantifier::Any);
        self.walked_cells(walk, record, asked, out)
    }

    /// `None` if there is no such walk.
    pub fn fewest_steps(&mut self, steps: &Steps, out: &mut Regions) -> Flow<Option<i64>> {
        let walk = &steps.walk;
        self.state.current.frame.require(walk.span)?;
        let mut record = self.walk_from(&walk.from, &walk.ways, out)?;
        let goal = self.term(&steps.to.node, out)?;
        let quantifier = if steps.to_every {
            Quantifier::Every
        } else {
            Quantifier::Any
        };
        record.asked = Asked::To(goal, self.calls.written(&steps.to), quantifier);
        let found = self.ask_walker(&record, out, |walker, walk| {
            walker.steps(walk, goal, quantifier)
        })?;
        if matches!(found, None | Some(0)) {
            self.warn_of_no_start(walk, &record, out)?;
        }
        out.walks.push(record);
        Ok(found)
    }

    /// With no walk and no `else`, it counts as a failed expectation, and the scenario stops.
    pub(super) fn steps(&mut self, steps: &Steps) -> Flow<i64> {
        let mut regions = Regions::default();
        match (self.fewest_steps(steps, &mut regions)?, steps.otherwise) {
            (Some(found), _) => Ok(found),
            (None, Some(otherwise)) => self.number(otherwise),
            (None, None) => {
                self.verdict(steps.walk.span, false, |this| {
                    Ok(Failure {
                        regions,
                        ..Failure::new(walks::no_walk(&this.reporter.sources, steps))
                    })
                })?;
                Err(Stop::Abandoned)
            }
        }
    }

    /// Puts a question about the parts of a region to the engine. No portal joins two parts.
    fn ask_of_parts<T>(
        &mut self,
        parts: &Parts,
        out: &mut Regions,
        ask: impl FnOnce(&mut Walker, NodeId, &Ways) -> Walked<T>,
    ) -> Flow<T> {
        let mut record = self.walk_from(&parts.of, &parts.ways, out)?;
        record.walk.ways.portals = PortalUse::Never;
        self.ask_walker(&record, out, |walker, walk| {
            ask(walker, walk.from, &walk.ways)
        })
    }

    pub(super) fn count_parts(&mut self, parts: &Parts, span: Span) -> Flow<u64> {
        self.state.current.frame.require(span)?;
        let out = &mut Regions::default();
        self.ask_of_parts(parts, out, |walker, of, ways| walker.count_parts(of, ways))
    }

    pub(super) fn largest_part(&mut self, parts: &Parts, out: &mut Regions) -> Flow<NodeId> {
        self.ask_of_parts(parts, out, |walker, of, ways| walker.largest_part(of, ways))
    }

    pub(super) fn first_cells_of_parts(
        &mut self,
        parts: &Parts,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        self.ask_of_parts(parts, out, |walker, of, ways| {
            walker.first_cells_of_parts(of, ways)
        })
    }
}
