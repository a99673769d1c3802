//! Bounding boxes for a region's nodes, so that cost follows the question and not the board.

use super::graph::{Marks, Node, NodeId, Region};
use crate::engine::grid::geometry::{Area, Point, negated, plus};

/// The most different shifts of one node that `shifts` lists.
const MAX_SHIFTS: usize = 64;

/// A region, with a box round each node that holds all of its cells.
pub struct RegionBounds<'a> {
    pub region: &'a Region,
    board: Area,
    /// The box of each node. The root's box is the last.
    bounds: Vec<Area>,
}

impl<'a> RegionBounds<'a> {
    /// `stored` gives the bounding box of the walls or of a zone.
    pub fn new(
        board: Area,
        region: &'a Region,
        root: NodeId,
        stored: impl Fn(Marks) -> Area,
    ) -> Self {
        let mut this = Self {
            region,
            board,
            bounds: vec![board; root.index() + 1],
        };
        this.narrow(|at| {
            if let Node::Stored(marks) = region.nodes[at] {
                Some(stored(marks))
            } else {
                None
            }
        });
        this
    }

    /// Shrinks the boxes. `found` may give a smaller box for the leaf at a position.
    pub fn narrow(&mut self, found: impl Fn(usize) -> Option<Area>) {
        for at in 0..self.bounds.len() {
            let bounds = |id: &NodeId| self.bounds[id.index()];
            let own = match &self.region.nodes[at] {
                Node::Boxes(boxes) => boxes.iter().copied().fold(Area::EMPTY, Area::hull),
                Node::Given(given) => given.frame,
                Node::Stored(_) | Node::Painted(_) | Node::Not(_) => {
                    found(at).unwrap_or(self.board)
                }
                Node::And(a, b) => bounds(a).meet(bounds(b)),
                Node::Or(a, b) => bounds(a).hull(bounds(b)),
                Node::Shifted(inner, by) => bounds(inner).extent().moved(*by).within(self.board),
            };
            self.bounds[at] = self.bounds[at].meet(own);
        }
    }

    pub fn bounds(&self) -> Area {
        self.bounds.last().copied().unwrap_or_default()
    }

    /// For each node, the box in which its cells are needed to work out the root within `window`.
    pub fn windows(&self, window: Area) -> Vec<Area> {
        let mut windows = vec![Area::EMPTY; self.bounds.len()];
        windows[self.bounds.len() - 1] = window;
        for at in (0..windows.len()).rev() {
            let node = &self.region.nodes[at];
            let own = windows[at].meet(self.bounds[at]);
            windows[at] = own;
            let needed = own.extent().moved(negated(node.shift())).within(self.board);
            for child in node.children() {
                windows[child.index()] = windows[child.index()].hull(needed);
            }
        }
        windows
    }

    /// For each node, the total shift along each path from it to the root. Returns `None` if a node
    /// has too many different shifts.
    pub fn shifts(&self) -> Option<Vec<Vec<Point>>> {
        let mut shifts: Vec<Vec<Point>> = vec![Vec::new(); self.bounds.len()];
        shifts.last_mut()?.push([0; 3]);
        for (at, node) in self.region.nodes[..shifts.len()].iter().enumerate().rev() {
            shifts[at].sort_unstable();
            shifts[at].dedup();
            if shifts[at].len() > MAX_SHIFTS {
                return None;
            }
            let passed: Vec<Point> = shifts[at]
                .iter()
                .map(|&shift| plus(shift, node.shift()))
                .collect();
            for child in node.children() {
                shifts[child.index()].extend(&passed);
            }
        }
        Some(shifts)
    }
}
