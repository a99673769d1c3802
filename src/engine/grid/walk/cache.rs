//! Keeps the latest walks, so that asking about one again costs nothing while what it depends on is unchanged.

use super::search::Search;
use crate::engine::grid::board::Board;
use crate::engine::grid::region::{Node, NodeId, Region};
use crate::engine::grid::shape::Shape;

const MAX_ENTRIES: usize = 12;
/// What the entries other than the latest may hold.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    Search,
    /// With whether each door needs every cell of its key.
    Reach(Vec<bool>),
    Within(u64),
    Route,
    LacksStart,
    PartCount,
    LargestPart,
}

/// All that an answer depends on. It is the same for equal regions, whichever statement they are a part of.
#[derive(PartialEq, Eq)]
pub struct Key {
    question: Question,
    /// For each node, a number that changes whenever its cells may have.
    revisions: Vec<u64>,
    roots: Vec<NodeId>,
    nodes: Vec<Node>,
    moving: Option<Shape>,
}

impl Key {
    pub fn new(
        question: Question,
        region: &Region,
        roots: &[NodeId],
        moving: Option<&Shape>,
        board: &Board,
    ) -> Self {
        let (excerpt, roots) = region.excerpt(roots);
        let revision = |node: &Node| match node {
            Node::Stored(marks) => board.stored(*marks).map_or(0, |store| store.revision()),
            Node::Painted(_) => board.revision,
            Node::Boxes(_)
            | Node::Given(_)
            | Node::Not(_)
            | Node::And(..)
            | Node::Or(..)
            | Node::Shifted(..) => 0,
        };
        let revisions = excerpt.nodes.iter().map(revision).collect();
        Self {
            question,
            revisions,
            roots,
            nodes: excerpt.nodes,
            moving: moving.cloned(),
        }
    }

    pub fn size(&self) -> u64 {
        self.nodes.len() as u64
    }

    /// Whether it is for the same question as `newer`, on a board that has changed since.
    fn is_replaced_by(&self, newer: &Self) -> bool {
        (&self.question, &self.roots, &self.nodes) == (&newer.question, &newer.roots, &newer.nodes)
            && self.moving == newer.moving
    }
}

pub enum Answer {
    /// A given set of cells, and its size in bytes.
    Cells(Node, u64),
    Number(u64),
    /// With how far its window goes round the starts.
    Search(Box<Search>, u64),
}

/// The walks of one board, the latest first.
#[derive(Default)]
pub struct WalkCache(Vec<(Key, Answer)>);

impl WalkCache {
    pub(super) fn take(&mut self, key: &Key) -> Option<Answer> {
        let at = self
            .0
            .iter()
            .position(|(other, _)| other.is_replaced_by(key))?;
        let (old, answer) = self.0.remove(at);
        (old == *key).then_some(answer)
    }

    pub(super) fn put(&mut self, key: Key, answer: Answer) {
        let mut held = 0;
        self.0.truncate(MAX_ENTRIES - 1);
        self.0.retain(|(_, answer)| {
            held += match answer {
                Answer::Cells(_, bytes) => *bytes,
                Answer::Number(_) => 0,
                Answer::Search(search, _) => search.bytes(),
            };
            held <= MAX_BYTES
        });
        self.0.insert(0, (key, answer));
    }
}
