//! Drops a part of a region that cannot matter on this board, so that it need not be painted.

use std::borrow::Cow;

use super::pieces::Pieces;
use super::region::{Among, Node, NodeId, Query, Region};

/// While every piece reaches its own cell, `empty and uncovered`, the commonest question of all, is just `uncovered`.
pub fn pruned<'a>(region: &'a Region, root: NodeId, pieces: &Pieces) -> (Cow<'a, Region>, NodeId) {
    let denied = |id: NodeId| match region.nodes[id.index()] {
        Node::Not(inner) => Some(&region.nodes[inner.index()]),
        _ => None,
    };
    let is_uncovered = |&id: &NodeId| denied(id) == Some(&Node::Painted(Query::Reached(Among::All)));
    let is_vacant = |&id: &NodeId| matches!(denied(id), Some(Node::Painted(Query::Standing(_))));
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
        match region.nodes[id.index()] {
            _ if !is_part[id.index()] => {}
            Node::And(a, b) => [a, b].into_iter().for_each(|part| is_part[part.index()] = true),
            _ => found.push(id),
        }
    }
    found
}
