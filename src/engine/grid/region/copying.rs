//! Copies parts of a region's graph.

use rustc_hash::FxHashMap;

use super::graph::{NodeId, Region};

impl Region {
    /// A region of just the nodes that `roots` are made of, and their numbers in it.
    pub(in crate::engine::grid) fn excerpt(&self, roots: &[NodeId]) -> (Self, Vec<NodeId>) {
        let (mut excerpt, mut copies) = (Self::default(), FxHashMap::default());
        let mut waiting: Vec<NodeId> = roots.iter().rev().copied().collect();
        while let Some(&id) = waiting.last() {
            let node = &self.nodes[id.index()];
            match node.children().find(|child| !copies.contains_key(child)) {
                Some(child) => waiting.push(child),
                None => {
                    let copy = excerpt.node(node.with_children(|child| copies[&child]));
                    copies.extend(waiting.pop().map(|id| (id, copy)));
                }
            }
        }
        (excerpt, roots.iter().map(|root| copies[root]).collect())
    }

    /// What `root` would be if each of `flipped` had just the cells that it lacks.
    pub fn with_complements(&mut self, root: NodeId, flipped: &[NodeId]) -> NodeId {
        let mut copies: Vec<NodeId> = Vec::new();
        for id in self.ids(root) {
            let copy =
                self.node(self.nodes[id.index()].with_children(|child| copies[child.index()]));
            copies.push(if flipped.contains(&id) {
                self.not(copy)
            } else {
                copy
            });
        }
        copies[root.index()]
    }
}
