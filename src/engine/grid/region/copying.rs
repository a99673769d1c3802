//! Copies parts of a region's graph.

use rustc_hash::FxHashMap;

use super::graph::{NodeId, Region};

impl Region {
    /// Copies `roots` and the nodes below them to a new region, and returns their ids there.
    pub(in crate::engine::grid) fn excerpt(&self, roots: &[NodeId]) -> (Self, Vec<NodeId>) {
        let mut excerpt = Self::default();
        let mut copies = FxHashMap::default();
        let mut waiting: Vec<NodeId> = roots.iter().rev().copied().collect();
        while let Some(&id) = waiting.last() {
            let node = &self.nodes[id.index()];
            match node.children().find(|child| !copies.contains_key(child)) {
                Some(child) => waiting.push(child),
                None => {
                    let copy = excerpt.node(node.with_children(|child| copies[&child]));
                    copies.insert(id, copy);
                    waiting.pop();
                }
            }
        }
        (excerpt, roots.iter().map(|root| copies[root]).collect())
    }

    /// A copy of `root` in which each of the `flipped` nodes is replaced by its complement.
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
