//! Narrows a region's nodes to the boxes that matter, so that cost follows the question rather than the board.

use super::graph::{Node, NodeId, Region};
use crate::grid::board::Board;
use crate::grid::geometry::{Area, negated};

/// A region, with a box round each node that holds all of its cells.
pub struct RegionBounds<'a> {
    pub region: &'a Region,
    root: NodeId,
    bounds: Vec<Area>,
}

impl<'a> RegionBounds<'a> {
    pub fn new(board: &Board, region: &'a Region, root: NodeId) -> Self {
        let mut bounds: Vec<Area> = Vec::with_capacity(root.index() + 1);
        for node in &region.nodes[..=root.index()] {
            bounds.push(match node {
                Node::Boxes(boxes) => boxes.iter().copied().fold(Area::EMPTY, Area::hull),
                Node::Stored(marks) => board.stored(*marks).map_or(Area::EMPTY, |store| store.bounds()),
                Node::Painted(_) | Node::Not(_) => board.area(),
                Node::And(a, b) => bounds[a.index()].meet(bounds[b.index()]),
                Node::Or(a, b) => bounds[a.index()].hull(bounds[b.index()]),
                Node::Shifted(inner, by) => bounds[inner.index()].extent().moved(*by).within(board.area()),
            });
        }
        Self { region, root, bounds }
    }

    pub fn bounds(&self) -> Area {
        self.bounds[self.root.index()]
    }

    /// What must be known of each node to know the root in `window`.
    pub fn windows(&self, window: Area) -> Vec<Area> {
        let mut windows = vec![Area::EMPTY; self.bounds.len()];
        windows[self.root.index()] = window;
        for at in (0..windows.len()).rev() {
            let (node, own) = (&self.region.nodes[at], windows[at].meet(self.bounds[at]));
            windows[at] = own;
            let needed = match node {
                Node::Shifted(inner, by) => own.extent().moved(negated(*by)).within(self.bounds[inner.index()]),
                Node::Boxes(_) | Node::Stored(_) | Node::Painted(_) | Node::Not(_) | Node::And(..) | Node::Or(..) => {
                    own
                }
            };
            node.children().for_each(|child| windows[child.index()] = windows[child.index()].hull(needed));
        }
        windows
    }
}
