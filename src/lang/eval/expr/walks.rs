//! Works out walks, and the parts of a region.

use super::Regions;
use crate::engine::grid::{self, Facing, NodeId, Quantifier, Walker};
use crate::lang::diagnostic::Span;
use crate::lang::eval::stmt::Failure;
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::explain::walks::{self, Asked, WalkRecord};
use crate::lang::lower::program::{Body, Num, Parts, Region, Spanned, Steps, Walk, Way};

impl<'a> Machine<'a> {
    pub fn walker<'w>(&'w mut self, region: &'w mut grid::Region) -> Walker<'w> {
        let current = &mut self.state.current;
        Walker {
            board: &mut current.board,
            region,
            cache: &mut current.walks,
            budget: self.budget,
        }
    }

    /// A walk within a term is not kept for a failure's report, which tells only of the outermost.
    fn term(&mut self, term: &Region, out: &mut Regions) -> Flow<NodeId> {
        let walks = out.walks.len();
        self.node(term, out).inspect(|_| out.walks.truncate(walks))
    }

    /// The engine's form of a walk, with the places of its terms. What it is asked is filled in by `record`.
    fn walk(&mut self, walk: &Walk, out: &mut Regions) -> Flow<WalkRecord> {
        self.walk_from(&walk.from, &walk.ways, out)
    }

    fn walk_from(
        &mut self,
        from: &Spanned<Region>,
        ways: &[Spanned<Way>],
        out: &mut Regions,
    ) -> Flow<WalkRecord> {
        let mut record = WalkRecord {
            walk: grid::Walk {
                from: self.term(&from.node, out)?,
                through: None,
                avoiding: None,
                moving: None,
                doors: Vec::new(),
            },
            from: self.calls.written(from),
            through: None,
            avoided: Vec::new(),
            doors: Vec::new(),
            asked: Asked::Reach,
            cells: None,
        };
        self.add_ways(ways, &mut record, out)?;
        Ok(record)
    }

    fn add_ways(
        &mut self,
        ways: &[Spanned<Way>],
        record: &mut WalkRecord,
        out: &mut Regions,
    ) -> Flow {
        for way in ways {
            match &way.node {
                Way::Through(region) => {
                    record.walk.through = Some(self.term(&region.node, out)?);
                    record.through = Some(self.calls.written(region));
                }
                Way::Avoiding(regions) => {
                    for region in regions {
                        let cells = self.term(&region.node, out)?;
                        let avoided = record
                            .walk
                            .avoiding
                            .map_or(cells, |earlier| out.nodes.or(earlier, cells));
                        record.walk.avoiding = Some(avoided);
                        record.avoided.push((cells, self.calls.written(region)));
                    }
                }
                Way::Moving(shape) => {
                    record.walk.moving = Some(self.shape(shape, Facing::EAST, [1; 3])?)
                }
                Way::Opening(door) => {
                    record.walk.doors.push(grid::Door {
                        cells: self.term(&door.cells.node, out)?,
                        key: self.term(&door.key.node, out)?,
                        needs_every_key: door.needs_every_key,
                    });
                    record
                        .doors
                        .push([&door.cells, &door.key].map(|term| self.calls.written(term)));
                }
                Way::By(call) => self.in_call(*call, |this, body| {
                    let Body::Ways(ways, _) = body else {
                        return Ok(());
                    };
                    this.add_ways(ways, record, out)
                })?,
            }
        }
        Ok(())
    }

    /// Keeps a walk for the report of a failure. If it got nowhere, that may be for want of a start.
    fn record(&mut self, record: WalkRecord, got_nowhere: bool, out: &mut Regions) -> Flow {
        if got_nowhere && self.walker(&mut out.nodes).lacks_start(&record.walk)? {
            let warning = walks::no_start(&self.reporter.sources, &record);
            self.reporter.warn_once(record.from, || warning)?;
        }
        out.walks.push(record);
        Ok(())
    }

    fn record_cells(
        &mut self,
        record: WalkRecord,
        asked: Asked,
        cells: NodeId,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        let got_nowhere = out.nodes.is_given_empty(cells);
        self.record(
            WalkRecord {
                asked,
                cells: Some(cells),
                ..record
            },
            got_nowhere,
            out,
        )
        .map(|()| cells)
    }

    pub(super) fn reachable(&mut self, walk: &Walk, out: &mut Regions) -> Flow<NodeId> {
        let record = self.walk(walk, out)?;
        let cells = self.walker(&mut out.nodes).reachable(&record.walk)?;
        self.record_cells(record, Asked::Reach, cells, out)
    }

    pub(super) fn within(&mut self, walk: &Walk, steps: Num, out: &mut Regions) -> Flow<NodeId> {
        let (steps, record) = (self.number(steps)? as u64, self.walk(walk, out)?);
        let cells = self.walker(&mut out.nodes).within(&record.walk, steps)?;
        self.record_cells(record, Asked::Within(steps), cells, out)
    }

    pub(super) fn route(
        &mut self,
        walk: &Walk,
        to: &Spanned<Region>,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        let (record, goal) = (self.walk(walk, out)?, self.term(&to.node, out)?);
        let cells = self.walker(&mut out.nodes).route(&record.walk, goal)?;
        self.record_cells(
            record,
            Asked::To(goal, self.calls.written(to), Quantifier::Any),
            cells,
            out,
        )
    }

    /// `None` if there is no such walk.
    pub fn fewest_steps(&mut self, steps: &Steps, out: &mut Regions) -> Flow<Option<u64>> {
        self.state.current.frame.require(steps.walk.span)?;
        let (record, goal) = (
            self.walk(&steps.walk, out)?,
            self.term(&steps.to.node, out)?,
        );
        let quantifier = if steps.to_every {
            Quantifier::Every
        } else {
            Quantifier::Any
        };
        let found = self
            .walker(&mut out.nodes)
            .steps(&record.walk, goal, quantifier)?;
        let record = WalkRecord {
            asked: Asked::To(goal, self.calls.written(&steps.to), quantifier),
            ..record
        };
        self.record(record, matches!(found, None | Some(0)), out)
            .map(|()| found)
    }

    /// With no walk and no `else`, it counts as a failed expectation, and the scenario stops.
    pub(super) fn steps(&mut self, steps: &Steps) -> Flow<i64> {
        let mut regions = Regions::default();
        match (self.fewest_steps(steps, &mut regions)?, steps.otherwise) {
            (Some(found), _) => Ok(found as i64),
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

    /// The region of which the parts are wanted, and the moves that join them.
    fn parts(&mut self, parts: &Parts, out: &mut Regions) -> Flow<(NodeId, Option<grid::Shape>)> {
        let walk = self.walk_from(&parts.of, &parts.ways, out)?.walk;
        Ok((walk.from, walk.moving))
    }

    pub(super) fn count_parts(&mut self, parts: &Parts, span: Span) -> Flow<u64> {
        self.state.current.frame.require(span)?;
        let mut out = Regions::default();
        let (of, moving) = self.parts(parts, &mut out)?;
        Ok(self
            .walker(&mut out.nodes)
            .count_parts(of, moving.as_ref())?)
    }

    pub(super) fn largest_part(&mut self, parts: &Parts, out: &mut Regions) -> Flow<NodeId> {
        let (of, moving) = self.parts(parts, out)?;
        Ok(self
            .walker(&mut out.nodes)
            .largest_part(of, moving.as_ref())?)
    }

    pub(super) fn first_cells_of_parts(
        &mut self,
        parts: &Parts,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        let (of, moving) = self.parts(parts, out)?;
        Ok(self
            .walker(&mut out.nodes)
            .first_cells_of_parts(of, moving.as_ref())?)
    }
}
