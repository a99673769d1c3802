//! A region as a list of nodes, each made from earlier nodes.
//!
//! Equal nodes are shared, so each is worked out once.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::engine::grid::geometry::{Area, Cell, FACES, Point, stride};
use crate::engine::grid::set::Cells;
use crate::engine::grid::shape::{Design, KindId};

/// Few regions have more nodes than this, so room for them is made at once.
const USUAL_NODES: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    pub(in crate::engine::grid) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A stored set of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marks {
    Walls,
    /// A zone, by the id that the caller gave it.
    Zone(u32),
}

/// A selection of pieces.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Among {
    All,
    /// The pieces of these kinds, which are sorted.
    Kinds(Arc<[KindId]>),
    /// The pieces that do not stack.
    Exclusive,
    Solid,
}

impl Among {
    pub fn kinds(mut kinds: Vec<KindId>) -> Self {
        kinds.sort_unstable();
        kinds.dedup();
        Self::Kinds(kinds.into())
    }

    pub fn holds(&self, design: &Design) -> bool {
        match self {
            Self::All => true,
            Self::Kinds(kinds) => kinds.binary_search(&design.kind).is_ok(),
            Self::Exclusive => !design.stacks,
            Self::Solid => design.solid,
        }
    }
}

/// A set of cells that is painted from the pieces. It may include walls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Painted {
    Standing(Among),
    Reached {
        among: Among,
        with_footprints: bool,
        part: ShapePart,
    },
    /// The cells reached by a number of pieces in this range, which starts at 1 or more.
    Times(Among, RangeInclusive<u64>),
    /// The cells whose light level is at least this, which is 1 or more.
    Lit(u64),
}

/// The part of each piece's shape to paint. Counting by crossings treats rays apart from the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShapePart {
    Whole,
    Rays,
    AllButRays,
}

impl Painted {
    pub fn reached(among: Among) -> Self {
        Self::Reached {
            among,
            with_footprints: false,
            part: ShapePart::Whole,
        }
    }

    pub fn among(&self) -> &Among {
        match self {
            Self::Standing(among) | Self::Reached { among, .. } | Self::Times(among, _) => among,
            Self::Lit(_) => &Among::All,
        }
    }
}

/// Cells that were worked out elsewhere. They are compared by identity, not by content.
#[derive(Clone, Debug)]
pub struct Given {
    pub cells: Arc<Cells>,
    pub frame: Area,
}

impl PartialEq for Given {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cells, &other.cells)
    }
}

impl Eq for Given {}

impl Hash for Given {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.cells).hash(state);
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Boxes(Arc<[Area]>),
    Given(Given),
    Stored(Marks),
    Painted(Painted),
    Not(NodeId),
    And(NodeId, NodeId),
    Or(NodeId, NodeId),
    Shifted(NodeId, Point),
}

#[derive(Clone, Debug, Default)]
pub struct Region {
    pub(in crate::engine::grid) nodes: Vec<Node>,
    /// Finds the id of a node by its hash.
    shared: HashTable<NodeId>,
}

impl Region {
    pub fn node(&mut self, node: Node) -> NodeId {
        if self.nodes.is_empty() {
            self.nodes = Vec::with_capacity(USUAL_NODES);
            self.shared = HashTable::with_capacity(USUAL_NODES);
        }
        let hash = FxBuildHasher.hash_one(&node);
        let nodes = &mut self.nodes;
        if let Some(&id) = self.shared.find(hash, |id| nodes[id.index()] == node) {
            return id;
        }
        let id = NodeId(nodes.len() as u32);
        nodes.push(node);
        let hash_of = |id: &NodeId| FxBuildHasher.hash_one(&nodes[id.index()]);
        self.shared.insert_unique(hash, id, hash_of);
        id
    }

    /// Adds a node, and drops an operation that changes nothing, such as a shift by 0 or `and all`.
    pub(in crate::engine::grid) fn simplified(&mut self, node: Node) -> NodeId {
        match node {
            Node::Not(inner) => self.not(inner),
            Node::And(a, b) => self.and(a, b),
            Node::Or(a, b) => self.or(a, b),
            Node::Shifted(inner, by) if by == [0; 3] || self.constant(inner) == Some(false) => {
                inner
            }
            Node::Boxes(_)
            | Node::Given(_)
            | Node::Stored(_)
            | Node::Painted(_)
            | Node::Shifted(..) => self.node(node),
        }
    }

    /// Returns `Some(true)` for the node of all cells, and `Some(false)` for the node of none.
    fn constant(&self, id: NodeId) -> Option<bool> {
        let is_nothing = |node: &Node| matches!(node, Node::Boxes(boxes) if boxes.is_empty());
        let node = &self.nodes[id.index()];
        let is_all = matches!(node, Node::Not(inner) if is_nothing(&self.nodes[inner.index()]));
        (is_all || is_nothing(node)).then_some(is_all)
    }

    pub(in crate::engine::grid) fn ids(
        &self,
        root: NodeId,
    ) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..=root.0).map(NodeId)
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn boxes(&mut self, boxes: &[Area]) -> NodeId {
        self.node(Node::Boxes(boxes.into()))
    }

    pub fn given(&mut self, cells: impl Into<Arc<Cells>>) -> NodeId {
        let cells = cells.into();
        self.node(Node::Given(Given {
            frame: cells.frame(),
            cells,
        }))
    }

    /// Returns true if the node is a given set that is known to be empty.
    pub fn is_given_empty(&self, id: NodeId) -> bool {
        matches!(&self.nodes[id.index()], Node::Given(given) if given.cells.is_surely_empty())
    }

    pub fn nothing(&mut self) -> NodeId {
        self.boxes(&[])
    }

    pub fn all(&mut self) -> NodeId {
        let nothing = self.nothing();
        self.not(nothing)
    }

    pub fn not(&mut self, inner: NodeId) -> NodeId {
        if let Node::Not(original) = self.nodes[inner.index()] {
            original
        } else {
            self.node(Node::Not(inner))
        }
    }

    pub fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.joined(a, b, true)
            .unwrap_or_else(|| self.node(Node::And(a.min(b), a.max(b))))
    }

    pub fn or(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.joined(a, b, false)
            .unwrap_or_else(|| self.node(Node::Or(a.min(b), a.max(b))))
    }

    /// The operand that equals the result of `and` or `or`, if there is one. `neutral` is the
    /// constant that the operator ignores: true for `and`, and false for `or`.
    fn joined(&self, a: NodeId, b: NodeId, neutral: bool) -> Option<NodeId> {
        let decides = |one: NodeId, other: NodeId| {
            self.constant(one)
                .map(|is_all| if is_all == neutral { other } else { one })
        };
        decides(a, b)
            .or_else(|| decides(b, a))
            .or((a == b).then_some(a))
    }

    /// The lowest corners of the boxes of `size` that lie wholly in `inner`.
    pub fn corners(&mut self, mut inner: NodeId, size: Cell) -> NodeId {
        for (axis, length) in size.into_iter().enumerate() {
            let mut done = 1;
            while done < length {
                let more = done.min(length - done);
                let by =
                    std::array::from_fn(|other| if other == axis { -i128::from(more) } else { 0 });
                let ahead = self.node(Node::Shifted(inner, by));
                inner = self.and(inner, ahead);
                done += more;
            }
        }
        inner
    }

    pub fn except(&mut self, a: NodeId, b: NodeId) -> NodeId {
        let outside = self.not(b);
        self.and(a, outside)
    }

    pub fn beside(&mut self, inner: NodeId) -> NodeId {
        let mut union = self.nothing();
        for face in FACES {
            let shifted = self.node(Node::Shifted(inner, stride(face, 1)));
            union = self.or(union, shifted);
        }
        union
    }

    pub fn walls(&mut self) -> NodeId {
        self.node(Node::Stored(Marks::Walls))
    }

    /// The open cells of `inner`.
    pub fn open(&mut self, inner: NodeId) -> NodeId {
        let walls = self.walls();
        self.except(inner, walls)
    }

    pub fn standing(&mut self, among: Among) -> NodeId {
        self.node(Node::Painted(Painted::Standing(among)))
    }

    pub fn empty(&mut self) -> NodeId {
        let occupied = self.standing(Among::All);
        let free = self.not(occupied);
        self.open(free)
    }

    /// Open cells that a number of pieces in `times` reach.
    pub fn covered(&mut self, among: Among, times: RangeInclusive<u64>) -> NodeId {
        let query = |times: RangeInclusive<u64>| {
            Node::Painted(if times == (1..=u64::MAX) {
                Painted::reached(among)
            } else {
                Painted::Times(among, times)
            })
        };
        let cells = match (*times.start(), *times.end()) {
            _ if times.is_empty() => self.nothing(),
            (0, u64::MAX) => self.all(),
            (0, most) => {
                let more = self.node(query(most + 1..=u64::MAX));
                self.not(more)
            }
            _ => self.node(query(times)),
        };
        self.open(cells)
    }

    /// Open cells whose level is in `levels`.
    pub fn level(&mut self, levels: RangeInclusive<u64>) -> NodeId {
        let mut at_least = |level: Option<u64>| match level {
            None => self.nothing(),
            Some(0) => self.all(),
            Some(level) => self.node(Node::Painted(Painted::Lit(level))),
        };
        let high_enough = at_least(Some(*levels.start()));
        let too_high = at_least(levels.end().checked_add(1));
        let cells = self.except(high_enough, too_high);
        self.open(cells)
    }
}

impl Node {
    /// How far the node moves the cells of its children.
    pub(in crate::engine::grid) fn shift(&self) -> Point {
        if let Self::Shifted(_, by) = self {
            *by
        } else {
            [0; 3]
        }
    }

    pub(in crate::engine::grid) fn children(&self) -> impl Iterator<Item = NodeId> + use<> {
        let pair = match *self {
            Self::Not(inner) | Self::Shifted(inner, _) => [Some(inner), None],
            Self::And(a, b) | Self::Or(a, b) => [Some(a), Some(b)],
            Self::Boxes(_) | Self::Given(_) | Self::Stored(_) | Self::Painted(_) => [None, None],
        };
        pair.into_iter().flatten()
    }

    pub(in crate::engine::grid) fn with_children(&self, new: impl Fn(NodeId) -> NodeId) -> Self {
        match *self {
            Self::Not(inner) => Self::Not(new(inner)),
            Self::Shifted(inner, by) => Self::Shifted(new(inner), by),
            Self::And(a, b) => Self::And(new(a), new(b)),
            Self::Or(a, b) => Self::Or(new(a), new(b)),
            Self::Boxes(_) | Self::Given(_) | Self::Stored(_) | Self::Painted(_) => self.clone(),
        }
    }
}
