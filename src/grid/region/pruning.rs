//! Drops a part of a region that cannot matter on this board, so that it need not be painted.

use std::borrow::Cow;

use super::graph::{Among, Node, NodeId, Painted, Region};
use crate::grid::board::Pieces;

/// While every piece reaches its own cell, `empty and uncovered`, the commonest question of all, is just `uncovered`.
pub fn pruned<'a>(region: &'a Region, root: NodeId, pieces: &Pieces) -> (Cow<'a, Region>, NodeId) {
    let denied = |id: NodeId| {
        if let Node::Not(inner) = region.nodes[id.index()] { Some(&region.nodes[inner.index()]) } else { None }
    };
    let is_uncovered = |&id: &NodeId| denied(id) == Some(&Node::Painted(Painted::Reached(Among::All)));
    let is_vacant = |&id: &NodeId| matches!(denied(id), Some(Node::Painted(Painted::Standing(_))));
    let conditions = if pieces.outside_own_reach == 0 { conditions(region, root) } else { Vec::new() };
    if !conditions.iter().any(is_uncovered) || !conditions.iter().any(is_vacant) {
        return (Cow::Borrowed(region), root);
    }
    let mut pruned = region.clone();
    let root = conditions.into_iter().filter(|id| !is_vacant(id)).reduce(|a, b| pruned.and(a, b)).unwrap_or(root);
    (Cow::Owned(pruned), root)
}

/// The nodes that `root` is the intersection of, each once.
fn conditions(region: &Region, root: NodeId) -> Vec<NodeId> {
    let (mut is_part, mut found) = (vec![false; root.index() + 1], Vec::new());
    is_part[root.index()] = true;
    for id in region.ids(root).rev() {
        match (is_part[id.index()], &region.nodes[id.index()]) {
            (false, _) => {}
            (true, Node::And(a, b)) => [a, b].into_iter().for_each(|part| is_part[part.index()] = true),
            (true, _) => found.push(id),
        }
    }
    found
}
