//! Works out the ways of a walk, and words the errors that they cause.

use std::sync::Arc;

use super::Regions;
use crate::engine::grid::{
    self, Calculator, Cell, Facing, Gait, Jump, NodeId, Operand, PortalUse, Slope, WalkError,
    Walked, Walker, Ways,
};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::explain::walks::{self, Asked, WalkRecord, WalkSpans};
use crate::lang::lower::program::{Body, Door, Formula, Region, Spanned, Way};

/// A walk whose ways are being gathered. Ladders and platforms may come before the jump.
struct Gathered {
    record: WalkRecord,
    ladders: Option<NodeId>,
    platforms: Option<NodeId>,
}

impl Machine<'_> {
    /// Adds a term of a walk. The walks within the term are noted as such, for a failure's report.
    pub(super) fn term(&mut self, term: &Region, out: &mut Regions) -> Flow<NodeId> {
        let earlier = out.walks.len();
        let node = self.node(term, out)?;
        out.enclose_walks_from(earlier);
        Ok(node)
    }

    fn walk_operand(&mut self, formula: &Formula, out: &mut Regions) -> Flow<Operand> {
        let earlier = out.walks.len();
        let spanned = self.operand(formula, out)?;
        out.enclose_walks_from(earlier);
        let operand = spanned.operand.clone();
        out.operands.push(spanned);
        Ok(operand)
    }

    /// The engine's form of a walk, with the places of its terms. Nothing is asked of it yet.
    pub(super) fn walk_from(
        &mut self,
        from: &Spanned<Region>,
        ways: &[Spanned<Way>],
        out: &mut Regions,
    ) -> Flow<WalkRecord> {
        let mut gathered = Gathered {
            record: WalkRecord {
                walk: grid::Walk::new(self.term(&from.node, out)?, Ways::default()),
                spans: WalkSpans::new(self.calls.written(from)),
                asked: Asked::Reach,
                cells: None,
                is_in_term: false,
            },
            ladders: None,
            platforms: None,
        };
        for way in ways {
            self.add_way(way, &mut gathered, out)?;
        }
        if let Some(jump) = &mut gathered.record.walk.ways.jump {
            jump.ladders = gathered.ladders;
            jump.platforms = gathered.platforms;
        }
        Ok(gathered.record)
    }

    fn add_way(&mut self, way: &Spanned<Way>, gathered: &mut Gathered, out: &mut Regions) -> Flow {
        let WalkRecord { walk, spans, .. } = &mut gathered.record;
        match &way.node {
            Way::Through(region) => {
                walk.through = Some(self.term(&region.node, out)?);
                spans.through = Some(self.calls.written(region));
            }
            Way::Avoiding(regions) => {
                for region in regions {
                    let cells = self.add_cells(&region.node, &mut walk.avoiding, out)?;
                    spans.avoided.push((cells, self.calls.written(region)));
                }
            }
            Way::Moving(shape) => {
                walk.ways.moving = Some(self.shape(shape, Facing::EAST, [1; 3])?)
            }
            Way::MovingFrom(shape, from) => {
                walk.ways.gaits.push(Gait {
                    shape: self.shape(shape, Facing::EAST, [1; 3])?,
                    from: self.term(from, out)?,
                });
                spans.gaits.push(way.span);
            }
            Way::Rising {
                compare,
                limit,
                height,
            } => {
                let limit = self.number(*limit)?;
                let height = self.walk_operand(height, out)?;
                walk.ways
                    .slopes
                    .push(Slope::new(height, limit, |order| compare.holds(order)));
                spans.slopes.push(way.span);
            }
            Way::Costing(cost) => {
                walk.ways.cost = Some(self.walk_operand(cost, out)?);
                spans.cost = Some(way.span);
            }
            Way::Sliding(ice) => _ = self.add_cells(ice, &mut walk.ways.ice, out)?,
            Way::Jumping { high, across } => {
                self.require_side_view(way.span)?;
                walk.ways.jump = Some(Jump {
                    high: self.number(*high)? as u64,
                    across: self.number(*across)? as u64,
                    ladders: None,
                    platforms: None,
                });
            }
            Way::Climbing(cells) => _ = self.add_cells(cells, &mut gathered.ladders, out)?,
            Way::Standing(cells) => _ = self.add_cells(cells, &mut gathered.platforms, out)?,
            Way::Opening(door) => self.add_door(door, &mut gathered.record, out)?,
            Way::TakingPortals if walk.ways.portals == PortalUse::Never => {}
            Way::TakingPortals => walk.ways.portals = PortalUse::Forced,
            Way::WithoutPortals => walk.ways.portals = PortalUse::Never,
            Way::By(call) => self.in_call(*call, |this, body| {
                if let Body::Ways(ways, _) = body {
                    for way in ways {
                        this.add_way(way, gathered, out)?;
                    }
                }
                Ok(())
            })?,
        }
        Ok(())
    }

    /// Adds a term to the cells of the earlier ways of its sort, and gives the term's own.
    fn add_cells(
        &mut self,
        term: &Region,
        sum: &mut Option<NodeId>,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        let cells = self.term(term, out)?;
        *sum = Some(sum.map_or(cells, |earlier| out.nodes.or(earlier, cells)));
        Ok(cells)
    }

    fn require_side_view(&self, jump: Span) -> Result<(), Diagnostic> {
        if self.state.current.frame.dimensions == 2 {
            return Ok(());
        }
        Err(
            Diagnostic::error("`jumping` is for a 2D board, seen from the side")
                .label(jump, "this board has layers")
                .help("to limit how far a step may climb in 3D, write `rising <= 1 in layer`"),
        )
    }

    fn add_door(&mut self, door: &Door, record: &mut WalkRecord, out: &mut Regions) -> Flow {
        let cells = self.term(&door.cells.node, out)?;
        let key = self.term(&door.key.node, out)?;
        let spans = [&door.cells, &door.key].map(|term| self.calls.written(term));
        // A judge's input may well hold no key, but a level with none has most likely lost it.
        if door.needs_every_key && !self.is_map_from_input() {
            let mut walker = self.walker(&mut out.nodes);
            if !walker.has_cells(key)? && walker.has_cells(cells)? {
                let error = walks::keyless_door(&self.reporter.sources, spans);
                return Err(error.about(self.state.current.file.as_deref()).into());
            }
        }
        record.walk.doors.push(grid::Door {
            cells,
            key,
            needs_every_key: door.needs_every_key,
        });
        record.spans.doors.push(spans);
        Ok(())
    }

    /// Puts a question about a walk to the engine.
    pub(super) fn ask_walker<T>(
        &mut self,
        record: &WalkRecord,
        out: &mut Regions,
        ask: impl FnOnce(&mut Walker, &grid::Walk) -> Walked<T>,
    ) -> Flow<T> {
        let answer = ask(&mut self.walker(&mut out.nodes), &record.walk);
        answer.map_err(|error| self.walk_error(error, record, out))
    }

    #[cold]
    fn walk_error(&mut self, error: WalkError, record: &WalkRecord, out: &Regions) -> Stop {
        let frame = &self.state.current.frame;
        let cost_span = record.spans.cost.unwrap_or(record.spans.from);
        match error {
            WalkError::OverBudget(over) => over.into(),
            WalkError::NegativeCost(cell, cost) => {
                let cell = frame.written(cell);
                Diagnostic::error(format!("a step cannot cost less than 0, as the one to {cell} would"))
                    .label(cost_span, format!("this is {cost} at {cell}"))
                    .help("keep the walk off such cells with `avoiding`, or raise their cost with `max(0, …)`")
                    .into()
            }
            WalkError::Undefined(cell, operand) => self.fault_of(&operand, cell, out),
            WalkError::TotalOverflows => Diagnostic::error("the cost of this walk overflows")
                .label(cost_span, "these add up to more than 64 bits can hold")
                .into(),
        }
    }

    /// The error for a cell at which one of a walk's operands has no value.
    fn fault_of(&mut self, operand: &Operand, cell: Cell, out: &Regions) -> Stop {
        let current = &mut self.state.current;
        let mut calculator = Calculator {
            board: &mut current.board,
            region: &out.nodes,
            formula: &operand.formula,
            budget: self.budget,
        };
        let fault = match calculator.fault_at(operand.root, cell) {
            Ok(fault) => fault,
            Err(over) => return over.into(),
        };
        let mut known = out.operands.iter();
        match known.find(|known| Arc::ptr_eq(&known.operand.formula, &operand.formula)) {
            Some(spanned) => spanned.error(fault, &current.frame).into(),
            None => unreachable!("`walk_operand` keeps every operand of a walk"),
        }
    }
}
