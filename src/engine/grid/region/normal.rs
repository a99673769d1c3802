//! The normal form of a region on one board, so that speed does not depend on spelling.

use super::graph::{Among, Marks, Node, NodeId, Painted, Region, ShapePart};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::shape::Variant;

/// With more variants than this, checking which are on the board costs more than it saves.
const MAX_VARIANTS: usize = 64;

/// Simplifies a region. It drops the nodes that the root does not need, and those that cannot
/// matter on this board.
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
        for child in region.nodes[at].children() {
            is_needed[child.index()] |= is_needed[at];
        }
    }
    let mut normal = Region::default();
    let mut ids = vec![root; is_needed.len()];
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

/// Simplifies the selection of pieces in `painted`. Returns `None` if it selects no piece on the
/// board, and makes it `Among::All` if it selects every piece.
fn for_live_pieces(mut painted: Painted, variants: &[Variant]) -> Option<Painted> {
    let counts = || {
        variants
            .iter()
            .filter(|variant| variant.live > 0)
            .map(|variant| painted.among().holds(&variant.design))
    };
    let any = counts().any(|counts| counts);
    let all = counts().all(|counts| counts);
    if all
        && let Painted::Standing(among) | Painted::Reached { among, .. } | Painted::Times(among, _) =
            &mut painted
    {
        *among = Among::All;
    }
    any.then_some(painted)
}

/// Joins "no piece stands here" and "no piece reaches here" into one painting, if `root` asks for
/// both. That is `empty and uncovered`, the commonest question. If `holds` is false, the complement
/// of `root` is searched instead.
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
        part: ShapePart::Whole,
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

/// Splits "a cell is in `root`" into conditions that must all be met, or its negation if `holds` is
/// false. Each condition is a node, with whether the cell must be in it.
fn conditions(region: &Region, root: NodeId, holds: bool) -> Vec<(NodeId, bool)> {
    let mut is_wanted = vec![[false; 2]; root.index() + 1];
    let mut found = Vec::new();
    is_wanted[root.index()][usize::from(holds)] = true;
    for (id, holds) in region
        .ids(root)
        .rev()
        .flat_map(|id| [(id, false), (id, true)])
    {
        if !is_wanted[id.index()][usize::from(holds)] {
            continue;
        }
        match (&region.nodes[id.index()], holds) {
            (Node::Not(inner), _) => is_wanted[inner.index()][usize::from(!holds)] = true,
            (Node::And(a, b), true) | (Node::Or(a, b), false) => {
                is_wanted[a.index()][usize::from(holds)] = true;
                is_wanted[b.index()][usize::from(holds)] = true;
            }
            _ => found.push((id, holds)),
        }
    }
    found
}
