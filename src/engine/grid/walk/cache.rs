//! Keeps walks, so that asking about one again costs nothing while what it depends on is unchanged.

use std::any::Any;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::search::Search;
use super::ways::{PortalUse, Ways};
use crate::engine::grid::board::Board;
use crate::engine::grid::formula::FormulaKey;
use crate::engine::grid::region::{Node, NodeId, Region};

/// How many of the latest answers are kept, whether or not they have been asked for twice.
const MAX_RECENT: usize = 12;
/// What the recent answers other than the latest may hold, and what the recurring ones may.
const MAX_BYTES: u64 = 256 << 20;
/// What an entry takes besides its answer, for each node of its key.
const NODE_BYTES: u64 = 200;
/// When this many questions have a history, all histories are forgotten.
const MAX_HISTORIES: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Search,
    /// The search from a goal, against the direction of the steps.
    SearchBack,
    /// With whether each door needs every cell of its key.
    Reach(Vec<bool>),
    Within(u64),
    Route,
    StepCounts,
    LeadingInto,
    LacksStart,
    PartCount,
    LargestPart,
}

/// A question with its regions and ways. It is the same whichever statement they are a part of.
#[derive(PartialEq, Eq)]
struct Topic {
    question: Question,
    roots: Vec<NodeId>,
    nodes: Vec<Node>,
    ways: Ways<()>,
}

impl Topic {
    /// A hash that is the same in every run, and so does not use the addresses of given sets.
    fn fingerprint(&self) -> u64 {
        let mut hasher = FxHasher::default();
        (&self.question, &self.roots, &self.ways).hash(&mut hasher);
        for node in &self.nodes {
            if let Node::Given(given) = node {
                given.frame.hash(&mut hasher);
            } else {
                node.hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

/// All that an answer depends on.
#[derive(PartialEq, Eq)]
pub struct Key {
    fingerprint: u64,
    topic: Topic,
    /// Numbers that change whenever the cells of a node, or the portals, may have.
    revisions: Vec<u64>,
    operands: Vec<FormulaKey>,
}

impl Key {
    pub fn new(
        question: Question,
        region: &Region,
        roots: &[NodeId],
        ways: &Ways,
        board: &Board,
    ) -> Self {
        let operands = ways.operands().map(|operand| operand.key(board, region));
        let mut ways = ways.without_operands();
        let mut all_roots = roots.to_vec();
        all_roots.extend(ways.regions_mut().map(|node| *node));
        let (excerpt, all_roots) = region.excerpt(&all_roots);
        for (node, copy) in ways.regions_mut().zip(&all_roots[roots.len()..]) {
            *node = *copy;
        }
        let mut revisions: Vec<u64> = excerpt
            .nodes
            .iter()
            .map(|node| board.revision_of(node))
            .collect();
        if ways.portals != PortalUse::Never {
            revisions.push(board.portal_revision());
        }
        let topic = Topic {
            question,
            roots: all_roots,
            nodes: excerpt.nodes,
            ways,
        };
        Self {
            fingerprint: topic.fingerprint(),
            topic,
            revisions,
            operands: operands.collect(),
        }
    }

    pub fn size(&self) -> u64 {
        let operands = self.operands.iter().map(FormulaKey::size);
        self.topic.nodes.len() as u64 + operands.sum::<u64>()
    }

    fn has_topic_of(&self, other: &Self) -> bool {
        let mut operands = self.operands.iter().zip(&other.operands);
        self.fingerprint == other.fingerprint
            && self.topic == other.topic
            && operands.all(|(own, other)| own.is_for_same_formula(other))
    }

    /// A hash of the topic on the board as it is now.
    pub fn history_id(&self) -> u64 {
        let mut hasher = FxHasher::default();
        (self.fingerprint, &self.revisions, &self.operands).hash(&mut hasher);
        hasher.finish()
    }
}

pub enum Answer {
    /// A given set of cells, and its size in bytes.
    Cells(Node, u64),
    Number(u64),
    /// With how far its window goes round the starts.
    Search(Box<Search>, u64),
    /// What the general search has found, and its size in bytes.
    General(Box<dyn Any + Send>, u64),
}

struct CachedAnswer {
    key: Key,
    answer: Answer,
    bytes: u64,
}

/// What is remembered of a question whose answer is not kept. It only ever affects speed.
#[derive(Default)]
pub struct History {
    was_dropped: bool,
    /// Whether a search from these starts has been begun, or done without.
    pub was_asked: bool,
    /// The work of the searches that have each gone forwards to this goal.
    pub work_forwards: u64,
    /// What `work_forwards` was when a search back from this goal last cost too much.
    pub work_at_last_try: u64,
}

/// The walks of one board.
///
/// A loop may ask many questions once each, or a few in rotation. So the latest answers are always
/// kept, and an older one only if it has had to be worked out twice.
#[derive(Default)]
pub struct WalkCache {
    /// The latest first.
    recent: Vec<CachedAnswer>,
    /// By the fingerprints of their keys.
    recurring: FxHashMap<u64, CachedAnswer>,
    recurring_bytes: u64,
    /// How many answers have found no room in `recurring` since one was last taken from it.
    turned_away: usize,
    histories: FxHashMap<u64, History>,
}

impl WalkCache {
    pub(super) fn holds(&self, key: &Key) -> bool {
        let recurring = self.recurring.get(&key.fingerprint);
        self.recent
            .iter()
            .chain(recurring)
            .any(|entry| entry.key == *key)
    }

    /// Removes the answer about a key's topic, and gives it if it is still good.
    pub(super) fn take(&mut self, key: &Key) -> Option<Answer> {
        let entry = match self
            .recent
            .iter()
            .position(|entry| entry.key.has_topic_of(key))
        {
            Some(index) => self.recent.remove(index),
            None => {
                let entry = self.recurring.remove(&key.fingerprint)?;
                self.recurring_bytes -= entry.bytes;
                self.turned_away = 0;
                entry
            }
        };
        (entry.key == *key).then_some(entry.answer)
    }

    /// As `take`, for an answer of the general search.
    pub(super) fn take_general<T: Any>(&mut self, key: &Key) -> Option<Box<T>> {
        match self.take(key)? {
            Answer::General(answer, _) => answer.downcast().ok(),
            Answer::Cells(..) | Answer::Number(_) | Answer::Search(..) => None,
        }
    }

    pub(super) fn put(&mut self, key: Key, answer: Answer) {
        let mut held = 0;
        let fitting = self.recent.iter().take(MAX_RECENT - 1).take_while(|entry| {
            held += entry.bytes;
            held <= MAX_BYTES
        });
        for entry in self.recent.split_off(fitting.count()) {
            self.retire(entry);
        }
        let answer_bytes = match &answer {
            Answer::Cells(_, bytes) | Answer::General(_, bytes) => *bytes,
            Answer::Number(_) => 0,
            Answer::Search(search, _) => search.bytes(),
        };
        let bytes = answer_bytes + NODE_BYTES * key.size();
        self.recent.insert(0, CachedAnswer { key, answer, bytes });
    }

    /// Drops an answer that is no longer recent, unless it has been dropped before.
    fn retire(&mut self, entry: CachedAnswer) {
        let history = self.history(entry.key.history_id());
        if !std::mem::replace(&mut history.was_dropped, true) {
            return;
        }
        if self.recurring_bytes + entry.bytes <= MAX_BYTES {
            self.recurring_bytes += entry.bytes;
            if let Some(replaced) = self.recurring.insert(entry.key.fingerprint, entry) {
                self.recurring_bytes -= replaced.bytes;
            }
        } else if self.turned_away < MAX_RECENT * self.recurring.len() {
            self.turned_away += 1;
        } else {
            // The answers that fill the table are no longer asked for.
            self.recurring.clear();
            self.recurring_bytes = 0;
            self.turned_away = 0;
        }
    }

    pub(super) fn history(&mut self, id: u64) -> &mut History {
        if self.histories.len() >= MAX_HISTORIES {
            self.histories.clear();
        }
        self.histories.entry(id).or_default()
    }
}
