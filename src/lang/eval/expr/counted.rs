//! Finds the cells behind a value, so that a failed comparison can show them on a map.

use super::failure::Failure;
use crate::engine::grid::{Among, Area, Cell, Cells, Marks, Node, NodeId};
use crate::lang::diagnostic::Span;
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{Parts, Subject, Value};

use super::Regions;

const COUNTED: &str = "counted";

impl Machine<'_> {
    /// Adds the cells that `value` counts or asks about to a failure.
    pub fn with_cells_of_value(
        &mut self,
        value: &Value,
        span: Span,
        mut failure: Failure,
    ) -> Flow<Failure> {
        let regions = &mut failure.regions;
        let (root, title) = match value {
            Value::Number(_) => return Ok(failure),
            Value::Steps(steps) => {
                self.fewest_steps(steps, regions)?;
                return Ok(failure);
            }
            Value::Count(Subject::Cells(region)) => (self.region(region, span, regions)?, COUNTED),
            Value::Count(Subject::Pieces(region)) => {
                let pieces = self.pieces_on(region, span)?;
                let corners = pieces.iter().map(|piece| Area::cell(piece.cell));
                let corners = Cells::union(corners, self.budget)?;
                (regions.nodes.given(corners), COUNTED)
            }
            Value::Parts(parts) => self.stray_parts(parts, regions)?,
            Value::Networks(kinds) => {
                let kinds = kinds.iter().map(|kind| self.kind(kind.node)).collect();
                (regions.nodes.standing(Among::kinds(kinds)), COUNTED)
            }
            Value::Total(total) => match self.extreme_cells(total, span, regions)? {
                Some(found) => found,
                None => return Ok(failure),
            },
            Value::At(_, cell) => (regions.nodes.boxes(&[Area::cell(self.cell(cell)?)]), ""),
        };
        let count = self.count_of_node(root, regions)?;
        if count == 0 {
            failure.centre = Some(self.first_cell_of_named_zones(regions)?.unwrap_or_default());
        }
        Ok(failure.with_cells(root, count, title))
    }

    /// The cells outside the largest part, or all cells if there is only one part, with a title.
    fn stray_parts(&mut self, parts: &Parts, out: &mut Regions) -> Flow<(NodeId, &'static str)> {
        let all = self.node(&parts.of.node, out)?;
        let largest = self.largest_part(parts, out)?;
        let stray = out.nodes.except(all, largest);
        Ok(if self.count_of_node(stray, out)? > 0 {
            (stray, "outside the largest part")
        } else {
            (all, "in the one part")
        })
    }

    pub fn count_of_node(&mut self, node: NodeId, regions: &Regions) -> Flow<u64> {
        let board = &mut self.state.current.board;
        Ok(board.count(&regions.nodes, node, self.budget)?)
    }

    pub fn first_cell_of_named_zones(&mut self, regions: &mut Regions) -> Flow<Option<Cell>> {
        let board = &mut self.state.current.board;
        for zone in regions.named_zones() {
            let node = regions.nodes.node(Node::Stored(Marks::Zone(zone)));
            if let [first] = board.first_cells(&regions.nodes, node, 1, self.budget)?[..] {
                return Ok(Some(first));
            }
        }
        Ok(None)
    }
}
