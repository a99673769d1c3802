//! Turns a region of the program into one of the engine, checking it against the board.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::faults::SpannedOperand;
use crate::engine::grid::geometry::{COLUMN, DOWN, FACES, LAYER, ROW, Step, UP, stride};
use crate::engine::grid::{
    self, Among, Area, Cell, Cells, Facing, Marks, Node, NodeId, Piece, Task,
};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Flow, Machine};
use crate::lang::explain::walks::WalkRecord;
use crate::lang::lower::program::{
    self, Body, CallId, Compare, Direction, KindRef, Line, Num, Region, RegionWord, SetOperator,
    Spanned, ZoneId,
};

/// What it costs to convert one node of a region, one of its boxes, and one kind after `by`.
const NODE_WORK: u64 = 250;
const BOX_WORK: u64 = 40;
const KIND_WORK: u64 = 10;
/// The memory that a node takes.
const NODE_BYTES: u64 = 400;

/// The engine's regions for one statement. Each zone is converted only once.
#[derive(Default)]
pub struct Regions {
    pub nodes: grid::Region,
    /// The walks within the regions, for the report of a failure.
    pub walks: Vec<WalkRecord>,
    /// The costs and heights of those walks, for the report of a cell that has no value.
    pub operands: Vec<SpannedOperand>,
    zones: FxHashMap<ZoneId, NodeId>,
    /// The region arguments that have been converted, by their call's serial and their number.
    pub arguments: FxHashMap<(u64, u32), NodeId>,
    /// Each `cells where` that has been worked out, with the call whose parameters it can name.
    pub comparisons: FxHashMap<(Span, Option<u64>), NodeId>,
    /// How many zones are being followed.
    depth: usize,
}

impl Regions {
    /// Notes that the walks from this index on stand in a term of another.
    pub fn enclose_walks_from(&mut self, first: usize) {
        for record in &mut self.walks[first..] {
            record.is_in_term = true;
        }
    }

    /// The zones that have been named, directly or through others, in the order declared.
    pub fn named_zones(&self) -> Vec<ZoneId> {
        let mut zones: Vec<ZoneId> = self.zones.keys().copied().collect();
        zones.sort_unstable();
        zones
    }

    /// The cells of `inner` that have a face neighbour outside it, or off the board.
    fn edge(&mut self, inner: NodeId, dimensions: usize) -> NodeId {
        let surrounded = FACES[..2 * dimensions].iter().fold(inner, |cells, &face| {
            let neighbours = self.nodes.node(Node::Shifted(inner, stride(face, 1)));
            self.nodes.and(cells, neighbours)
        });
        self.nodes.except(inner, surrounded)
    }

    /// The open cells whose number (a count or a level) compares so with `number`.
    fn compared(
        &mut self,
        compare: Compare,
        number: i64,
        cells: impl Fn(&mut grid::Region, RangeInclusive<u64>) -> NodeId,
    ) -> NodeId {
        let number = i128::from(number);
        let mut between = |least: i128, most: i128| match u64::try_from(most) {
            Ok(most) => cells(&mut self.nodes, least.max(0) as u64..=most),
            Err(_) => self.nodes.nothing(),
        };
        match compare {
            Compare::Equal => between(number, number),
            Compare::Less => between(0, number - 1),
            Compare::AtMost => between(0, number),
            Compare::Greater => between(number + 1, u64::MAX.into()),
            Compare::AtLeast => between(number, u64::MAX.into()),
            Compare::NotEqual => {
                let any = between(0, u64::MAX.into());
                let equal = between(number, number);
                self.nodes.except(any, equal)
            }
        }
    }
}

impl Machine<'_> {
    /// One step in a direction. `ahead`, `left` and the like are relative to `facing`.
    pub fn step(&self, direction: Spanned<Direction>, facing: Facing) -> Result<Step, Diagnostic> {
        match direction.node {
            Direction::Compass(eighths) => Ok(Facing::new(eighths).step()),
            Direction::Turn(_) if !facing.is_compass() => Err(Diagnostic::error(format!(
                "a direction that turns with the piece cannot face {}",
                crate::lang::view::facing_words(facing)
            ))
            .label(direction.span, "this turns only by multiples of 45 degrees")
            .help("a `cone` turns to any angle; for a narrow beam, write `sight and cone 10`")),
            Direction::Turn(eighths) => Ok(facing.turned(eighths).step()),
            Direction::Up => self
                .state
                .current
                .frame
                .require_layers(direction.span)
                .map(|()| UP),
            Direction::Down => self
                .state
                .current
                .frame
                .require_layers(direction.span)
                .map(|()| DOWN),
        }
    }

    /// The cell, if the region is written as just one.
    #[inline]
    pub fn lone_cell(&mut self, region: &Region) -> Flow<Option<Cell>> {
        let Region::Boxes(boxes) = region else {
            return Ok(None);
        };
        if let [(cell, None)] = &boxes[..] {
            self.cell(cell).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Adds a region to `out`. If there is no board yet, the error points at `span`.
    pub fn region(&mut self, region: &Region, span: Span, out: &mut Regions) -> Flow<NodeId> {
        self.state.current.frame.require(span)?;
        self.node(region, out)
    }

    pub fn count(&mut self, region: &Region, span: Span) -> Flow<u64> {
        let mut out = Regions::default();
        let root = self.region(region, span, &mut out)?;
        Ok(self
            .state
            .current
            .board
            .count(&out.nodes, root, self.budget)?)
    }

    pub fn cells(&mut self, region: &Region, span: Span) -> Flow<Cells> {
        let mut out = Regions::default();
        let root = self.region(region, span, &mut out)?;
        Ok(self
            .state
            .current
            .board
            .cells(&out.nodes, root, self.budget)?)
    }

    /// The pieces that have a cell in a region, in the order placed.
    pub fn pieces_on(&mut self, region: &Region, span: Span) -> Flow<Vec<Piece>> {
        let mut out = Regions::default();
        let root = self.region(region, span, &mut out)?;
        Ok(self
            .state
            .current
            .board
            .pieces_on_region(&mut out.nodes, root, self.budget)?)
    }

    fn cells_of_pieces(&mut self, on: NodeId, out: &mut Regions) -> Flow<NodeId> {
        let board = &mut self.state.current.board;
        let pieces = board.pieces_on_region(&mut out.nodes, on, self.budget)?;
        Ok(out.nodes.given(board.footprints(&pieces, self.budget)?))
    }

    fn mirrored(
        &mut self,
        inner: &Region,
        direction: Spanned<Direction>,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        let step = self.step(direction, Facing::EAST)?;
        let axis = step.iter().position(|&part| part != 0).unwrap_or(COLUMN);
        let inner = self.node(inner, out)?;
        let board = &mut self.state.current.board;
        let cells = board.cells(&out.nodes, inner, self.budget)?;
        let image = cells.mirrored(axis, board.area().length(axis), self.budget)?;
        Ok(out.nodes.given(image))
    }

    /// Recurses as deep as the region is nested, so long arms have their own methods.
    pub fn node(&mut self, region: &Region, out: &mut Regions) -> Flow<NodeId> {
        self.charge(NODE_WORK)?;
        self.budget
            .hold(NODE_BYTES * out.nodes.size() as u64, Task::Sets)?;
        Ok(match region {
            Region::Call(call) => self.zone_call(*call, out)?,
            Region::Parameter(index) => self.parameter(*index, out)?,
            Region::Zone(zone, span) => self.zone(*zone, *span, out)?,
            Region::Shifted(inner, shift) => {
                let by = stride(
                    self.step(shift.direction, Facing::EAST)?,
                    self.number(shift.distance)?,
                );
                let inner = self.node(inner, out)?;
                out.nodes.node(Node::Shifted(inner, by))
            }
            Region::Mirrored(inner, direction) => self.mirrored(inner, *direction, out)?,
            Region::Beside(inner) => self.node(inner, out).map(|inner| out.nodes.beside(inner))?,
            Region::Edge(inner) => self
                .node(inner, out)
                .map(|inner| out.edge(inner, self.state.current.frame.dimensions))?,
            Region::PiecesOn(inner) => self
                .node(inner, out)
                .and_then(|inner| self.cells_of_pieces(inner, out))?,
            Region::Reachable(walk) => self.reachable(walk, out)?,
            Region::Within(walk, steps) => self.within(walk, *steps, out)?,
            Region::Route(walk, to) => self.route(walk, to, out)?,
            Region::LeadingInto(walk) => self.leading_into(walk, out)?,
            Region::LargestPart(parts) => self.largest_part(parts, out)?,
            Region::FirstCellsOfParts(parts) => self.first_cells_of_parts(parts, out)?,
            Region::Not(inner) => self.node(inner, out).map(|inner| out.nodes.not(inner))?,
            Region::Chain(first, rest) => {
                let mut cells = self.node(first, out)?;
                for run in rest.chunk_by(|a, b| a.0 == b.0) {
                    let operator = run[0].0;
                    let parts = self.balanced(run, out)?;
                    cells = match operator {
                        SetOperator::And => out.nodes.and(cells, parts),
                        SetOperator::Or => out.nodes.or(cells, parts),
                        SetOperator::Except => out.nodes.except(cells, parts),
                    };
                }
                cells
            }
            Region::Boxes(boxes) => self.boxes(boxes, out)?,
            Region::Lines(line, first, last, span) => {
                self.lines(*line, [*first, *last], *span, out)?
            }
            Region::Word(word) => self.word(*word, &mut out.nodes)?,
            Region::Covered { by, times } => self.covered(by, *times, out)?,
            Region::Level(compare, level) => {
                out.compared(*compare, self.number(*level)?, grid::Region::level)
            }
            Region::Where(test) => self.cells_where(test, out)?,
            Region::Kind(kind) => out.nodes.standing(Among::kinds(vec![self.kind(*kind)])),
        })
    }

    fn word(&mut self, word: RegionWord, nodes: &mut grid::Region) -> Flow<NodeId> {
        let board = &mut self.state.current.board;
        Ok(match word {
            RegionWord::All => nodes.all(),
            RegionWord::Wall => nodes.walls(),
            RegionWord::Open => nodes.covered(Among::All, 0..=u64::MAX),
            RegionWord::Occupied => nodes.standing(Among::All),
            RegionWord::Empty => nodes.empty(),
            RegionWord::Uncovered => nodes.covered(Among::All, 0..=0),
            RegionWord::PortalStarts => nodes.given(board.portal_starts(self.budget)?),
            RegionWord::PortalEnds => nodes.given(board.portal_ends(self.budget)?),
        })
    }

    /// Joins the operands of one operator by halves, so that a long chain costs little more than
    /// its parts.
    fn balanced(&mut self, run: &[(SetOperator, Region)], out: &mut Regions) -> Flow<NodeId> {
        if let [(_, only)] = run {
            return self.node(only, out);
        }
        let (first, second) = run.split_at(run.len() / 2);
        let first = self.balanced(first, out)?;
        let second = self.balanced(second, out)?;
        Ok(if run[0].0 == SetOperator::And {
            out.nodes.and(first, second)
        } else {
            out.nodes.or(first, second)
        })
    }

    fn boxes(
        &mut self,
        boxes: &[(program::Cell, Option<program::Cell>)],
        out: &mut Regions,
    ) -> Flow<NodeId> {
        self.charge(BOX_WORK * boxes.len() as u64)?;
        let area = |(first, last): &(_, Option<_>)| {
            let first = self.cell(first)?;
            Ok(Area::between(
                first,
                last.as_ref().map_or(Ok(first), |last| self.cell(last))?,
            ))
        };
        Ok(out
            .nodes
            .boxes(&boxes.iter().map(area).collect::<Flow<Vec<_>>>()?))
    }

    fn lines(
        &mut self,
        line: Line,
        [first, last]: [Num; 2],
        span: Span,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        let frame = self.state.current.frame;
        let start = self.number(first)?;
        let end = if last == first {
            start
        } else {
            self.number(last)?
        };
        let numbers = [start, end];
        let axis = match line {
            Line::Layer => frame.require_layers(span).map(|()| LAYER)?,
            Line::Row => ROW,
            Line::Column => COLUMN,
        };
        let [first, last] = numbers.map(|number| {
            frame
                .index(axis, number)
                .ok_or_else(|| frame.not_a_line(axis, number, span))
        });
        let first = first?;
        let last = last?;
        Ok(out.nodes.boxes(&[frame
            .area()
            .with_range(axis, first.min(last)..first.max(last) + 1)]))
    }

    /// The pieces of the kinds after `by`, or all pieces if there are none.
    pub(super) fn among(&mut self, by: &[KindRef]) -> Flow<Among> {
        self.charge(KIND_WORK * by.len() as u64)?;
        Ok(if by.is_empty() {
            Among::All
        } else {
            Among::kinds(by.iter().map(|kind| self.kind(*kind)).collect())
        })
    }

    fn covered(
        &mut self,
        by: &[KindRef],
        times: Option<(Compare, Num)>,
        out: &mut Regions,
    ) -> Flow<NodeId> {
        let among = self.among(by)?;
        let (compare, times) = times.unwrap_or((Compare::AtLeast, Num::Small(1)));
        Ok(out.compared(compare, self.number(times)?, |nodes, times| {
            nodes.covered(among.clone(), times)
        }))
    }

    fn zone_call(&mut self, call: CallId, out: &mut Regions) -> Flow<NodeId> {
        self.in_call(call, |this, body| {
            let Body::Zone(region) = body else {
                return Ok(out.nodes.nothing());
            };
            this.node(region, out)
        })
    }

    fn zone(&mut self, id: ZoneId, span: Span, out: &mut Regions) -> Flow<NodeId> {
        let zone = &self.program.zones[id as usize];
        let node = match (&zone.region, out.zones.get(&id)) {
            (_, Some(&known)) => known,
            (None, _) => {
                self.warn_if_empty(id, span)?;
                out.nodes.node(Node::Stored(Marks::Zone(id)))
            }
            (Some(region), _) => {
                self.warn_if_outdated(zone.span, span)?;
                out.depth += 1;
                let node = self.node(region, out);
                out.depth -= 1;
                let is_outermost = out.depth == 0;
                node.map_err(|stop| {
                    stop.map_error(|error| {
                        if is_outermost {
                            error.label_first(span, "in this zone")
                        } else {
                            error
                        }
                    })
                })?
            }
        };
        out.zones.insert(id, node);
        Ok(node)
    }
}
