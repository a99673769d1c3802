//! The normal form of a region on one board, so that speed does not depend on spelling.

use super::graph::{Among, Marks, Node, NodeId, Painted, Part, Region};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::shape::Variant;

/// With more variants than this, a look at each would cost more than a small question does.
const MAX_VARIANTS: usize = 64;

/// Leaves out what the root does not need, and what cannot matter on this board.
pub fn normal_form(
    region: &Region,
    root: NodeId,
    board: Area,
    variants: &[Variant],
    has_any: impl Fn(Marks) -> bool,
) -> (Region, NodeId) {
    let mut is_needed = vec![false; root.index() + 1];
    is_needed[root.index()] = true;
    for at in (0..is_needed.len()).rev() {
        region.nodes[at]
            .children()
            .for_each(|child| is_needed[child.index()] |= is_needed[at]);
    }
    let (mut normal, mut ids) = (Region::default(), vec![root; is_needed.len()]);
    for (at, node) in region
        .nodes
        .iter()
        .enumerate()
        .take(ids.len())
        .filter(|(at, _)| is_needed[*at])
    {
        ids[at] = match node.with_children(|child| ids[child.index()]) {
            Node::Boxes(boxes) if boxes.contains(&board) => normal.all(),
            Node::Shifted(_, by) if board.extent().moved(by).within(board).is_empty() => {
                normal.nothing()
            }
            Node::Stored(marks) if !has_any(marks) => normal.nothing(),
            Node::Painted(painted) if variants.len() <= MAX_VARIANTS => {
                match for_live_pieces(painted, variants) {
                    Some(painted) => normal.node(Node::Painted(painted)),
                    None => normal.nothing(),
                }
            }
            node @ (Node::Boxes(_)
            | Node::Given(_)
            | Node::Stored(_)
            | Node::Painted(_)
            | Node::Not(_)
            | Node::And(..)
            | Node::Or(..)
            | Node::Shifted(..)) => normal.simplified(node),
        };
    }
    let root = ids[root.index()];
    let root = painted_once(&mut normal, root, true)
        .or_else(|| painted_once(&mut normal, root, false))
        .unwrap_or(root);
    (normal, root)
}

/// `None` if no piece on the board counts. If all of them do, it no longer tells them apart.
fn for_live_pieces(mut painted: Painted, variants: &[Variant]) -> Option<Painted> {
    let counts = || {
        variants
            .iter()
            .filter(|variant| variant.live > 0)
            .map(|variant| painted.among().holds(&variant.design))
    };
    let (any, all) = (counts().any(|counts| counts), counts().all(|counts| counts));
    if all
        && let Painted::Standing(among) | Painted::Reached { among, .. } | Painted::Times(among, _) =
            &mut painted
    {
        *among = Among::All;
    }
    any.then_some(painted)
}

/// Makes one painting of where pieces stand and what they reach, if the root (or, unless `holds`, its complement)
/// leaves out both. `empty and uncovered` is the commonest question of all.
fn painted_once(region: &mut Region, root: NodeId, holds: bool) -> Option<NodeId> {
    let mut conditions = conditions(region, root, holds);
    let denied = |&(id, holds): &(NodeId, bool)| match (&region.nodes[id.index()], holds) {
        (Node::Painted(painted), false) => Some(painted),
        _ => None,
    };
    let standing = conditions
        .iter()
        .position(|condition| matches!(denied(condition), Some(Painted::Standing(_))))?;
    let among = denied(&conditions.swap_remove(standing))?.among().clone();
    let reached = conditions
        .iter()
        .position(|condition| denied(condition) == Some(&Painted::reached(among.clone())))?;
    conditions[reached].0 = region.node(Node::Painted(Painted::Reached {
        among,
        with_footprints: true,
        part: Part::Whole,
    }));
    let mut all = region.all();
    for (id, holds) in conditions {
        all = if holds {
            region.and(all, id)
        } else {
            region.except(all, id)
        };
    }
    Some(if holds { all } else { region.not(all) })
}

/// Nodes that a cell must be in (true) or outside (false), all of them, for it to be in `root` or outside it.
fn conditions(region: &Region, root: NodeId, holds: bool) -> Vec<(NodeId, bool)> {
    let (mut is_wanted, mut found) = (vec![[false; 2]; root.index() + 1], Vec::new());
    is_wanted[root.index()][usize::from(holds)] = true;
    for (id, holds) in region
        .ids(root)
        .rev()
        .flat_map(|id| [(id, false), (id, true)])
    {
        match (
            is_wanted[id.index()][usize::from(holds)],
            &region.nodes[id.index()],
            holds,
        ) {
            (false, ..) => {}
            (true, Node::Not(inner), _) => is_wanted[inner.index()][usize::from(!holds)] = true,
            (true, Node::And(a, b), true) | (true, Node::Or(a, b), false) => [a, b]
                .into_iter()
                .for_each(|part| is_wanted[part.index()][usize::from(holds)] = true),
            (true, ..) => found.push((id, holds)),
        }
    }
    found
}
