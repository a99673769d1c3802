//! Works out walks, and the parts of a region.

use super::Regions;
use crate::engine::grid::{self, Facing, NodeId, Quantifier, Walker};
use crate::lang::diagnostic::Span;
use crate::lang::eval::stmt::Failure;
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::explain::walks::{self, Asked, WalkRecord};
use crate::lang::lower::program::{Num, Parts, Region, Spanned, Steps, Walk};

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
        let from = self.term(&walk.from.node, out)?;
        let through = walk
            .through
            .as_ref()
            .map(|through| self.term(&through.node, out))
            .transpose()?;
        let avoided = walk
            .avoiding
            .iter()
            .map(|part| Ok((self.term(&part.node, out)?, part.span)));
        let avoided: Vec<(NodeId, Span)> = avoided.collect::<Flow<_>>()?;
        let avoiding = avoided
            .iter()
            .map(|(node, _)| *node)
            .reduce(|a, b| out.nodes.or(a, b));
        let moving = walk
            .moving
            .as_ref()
            .map(|shape| self.shape(shape, Facing::EAST, [1; 3]))
            .transpose()?;
        let mut doors = Vec::new();
        for door in &walk.doors {
            let (cells, key) = (
                self.term(&door.cells.node, out)?,
                self.term(&door.key.node, out)?,
            );
            doors.push(grid::Door {
                cells,
                key,
                needs_every_key: door.needs_every_key,
            });
        }
        Ok(WalkRecord {
            walk: grid::Walk {
                from,
                through,
                avoiding,
                moving,
                doors,
            },
            from: walk.from.span,
            through: walk.through.as_ref().map(|through| through.span),
            avoided,
            doors: walk
                .doors
                .iter()
                .map(|door| [door.cells.span, door.key.span])
                .collect(),
            asked: Asked::Reach,
            cells: None,
        })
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
            Asked::To(goal, to.span, Quantifier::Any),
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
            asked: Asked::To(goal, steps.to.span, quantifier),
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
        let of = self.term(&parts.of, out)?;
        Ok((
            of,
            parts
                .moving
                .as_ref()
                .map(|shape| self.shape(shape, Facing::EAST, [1; 3]))
                .transpose()?,
        ))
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
