//! What a walk is, and the cells that it may start on, enter and end on.

use super::cache::{Answer, Key, Question, WalkCache};
use super::moves::Moves;
use super::ways::{Jump, PortalUse, Walked, Ways};
use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Task, WORK_LIMIT};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::region::{Among, NodeId, Region};
use crate::engine::grid::set::Cells;
use crate::engine::grid::shape::Shape;
use crate::engine::grid::strategy;

const KEY_WORK: u64 = 300;
const KEY_NODE_WORK: u64 = 80;
const KEY_FIGURE_WORK: u64 = 40;

#[derive(Clone)]
pub struct Walk {
    pub from: NodeId,
    /// By default, the open cells without a solid piece.
    pub through: Option<NodeId>,
    pub avoiding: Option<NodeId>,
    pub ways: Ways,
    pub doors: Vec<Door>,
}

impl Walk {
    /// A walk through the open cells without a solid piece.
    pub fn new(from: NodeId, ways: Ways) -> Self {
        Self {
            from,
            through: None,
            avoiding: None,
            ways,
            doors: Vec::new(),
        }
    }

    /// The walk for a question that counts no steps. It keeps its costs only if meeting one could
    /// be an error.
    pub(super) fn uncounted(&self) -> Self {
        let mut walk = self.clone();
        walk.ways
            .cost
            .take_if(|cost| cost.interval().least >= 0 && !cost.formula.can_fail(cost.root));
        walk
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub cells: NodeId,
    pub key: NodeId,
    pub needs_every_key: bool,
}

/// A walk's rules as three sets of cells, with no door left to open.
#[derive(Clone, Copy)]
pub struct Terrain {
    pub starts: NodeId,
    /// The cells that the walk goes on from.
    pub enterable: NodeId,
    /// The cells that a step may land on, which include the enterable ones.
    pub landable: NodeId,
}

impl Terrain {
    /// The terrain for a question with no goal, where a step lands only on a cell that it enters.
    pub fn without_dead_ends(self) -> Self {
        Self {
            landable: self.enterable,
            ..self
        }
    }

    pub fn roots(self) -> [NodeId; 3] {
        [self.starts, self.enterable, self.landable]
    }
}

/// Answers questions about walks whose regions are nodes of `region`. A set of cells comes back as
/// a new node.
pub struct Walker<'a> {
    pub board: &'a mut Board,
    pub region: &'a mut Region,
    /// The cache must belong to this board.
    pub cache: &'a mut WalkCache,
    pub budget: &'a Budget<'a>,
}

impl Walker<'_> {
    pub fn count(&mut self, node: NodeId) -> Budgeted<u64> {
        self.board.count(self.region, node, self.budget)
    }

    pub fn cells_in(&mut self, node: NodeId, window: Area) -> Budgeted<Cells> {
        self.board.cells_in(self.region, node, window, self.budget)
    }

    /// Does work that is worth having only if it succeeds and leaves most of the budget.
    pub fn trial<T>(&mut self, work: impl FnOnce(&mut Walker) -> Walked<T>) -> Option<T> {
        self.trial_within(self.budget.left().min(WORK_LIMIT) / 4, work)
    }

    /// Does work that is worth having only if it succeeds and costs no more than `allowance`.
    pub(super) fn trial_within<T>(
        &mut self,
        allowance: u64,
        work: impl FnOnce(&mut Walker) -> Walked<T>,
    ) -> Option<T> {
        let outcome = self.budget.trial(allowance, |budget| {
            Ok(work(&mut Walker {
                board: self.board,
                region: self.region,
                cache: self.cache,
                budget,
            }))
        });
        outcome?.ok()
    }

    pub(super) fn moves(&self, shape: Option<&Shape>) -> Budgeted<Moves> {
        Moves::new(shape, self.board.area(), self.budget)
    }

    /// Returns true if the board has a portal that these ways could take.
    pub(super) fn meets_portals(&self, ways: &Ways) -> bool {
        ways.portals != PortalUse::Never && self.board.inner_portals().next().is_some()
    }

    /// Returns true if the plain searches can follow these ways, and the general one is not needed.
    pub fn is_plain(&self, ways: &Ways) -> bool {
        ways.is_uniform() && !self.meets_portals(ways) && strategy::walks_plainly()
    }

    /// Walls, and the cells of solid pieces.
    pub(super) fn blocked(&mut self) -> NodeId {
        let walls = self.region.walls();
        // Leaving out pieces where none is solid keeps a cached walk good while others are placed.
        if self.board.blockers.solids.is_empty() {
            return walls;
        }
        let solids = self.region.standing(Among::Solid);
        self.region.or(walls, solids)
    }

    pub(super) fn not_avoided(&mut self, cells: NodeId, walk: &Walk) -> NodeId {
        match walk.avoiding {
            Some(avoided) => self.region.except(cells, avoided),
            None => cells,
        }
    }

    /// The cells where a key counts as found from one step away.
    pub(super) fn levers(&mut self, walk: &Walk) -> NodeId {
        let blocked = self.blocked();
        self.not_avoided(blocked, walk)
    }

    /// The cells that are a floor for the cell north of them.
    pub(super) fn supports(&mut self, walk: &Walk, jump: Jump) -> NodeId {
        let enterable = self.terrain(walk).enterable;
        let mut supports = self.region.not(enterable);
        for cells in jump.platforms.into_iter().chain(jump.ladders) {
            supports = self.region.or(supports, cells);
        }
        if let Some(doors) = self.door_cells(walk, 0..walk.doors.len()) {
            supports = self.region.except(supports, doors);
        }
        self.not_avoided(supports, walk)
    }

    /// The cells that a walk may enter, as if it had no doors.
    pub fn enterable(&mut self, walk: &Walk) -> NodeId {
        self.terrain(walk).enterable
    }

    /// The terrain of a walk, as if it had no doors.
    pub(super) fn terrain(&mut self, walk: &Walk) -> Terrain {
        let walls = self.region.walls();
        let open = self.region.not(walls);
        let blocked = self.blocked();
        let enterable = walk.through.unwrap_or_else(|| self.region.not(blocked));
        let landable = match walk.through {
            Some(through) => self.region.or(open, through),
            None => open,
        };
        let landable = self.not_avoided(landable, walk);
        Terrain {
            starts: self.region.and(walk.from, landable),
            enterable: self.not_avoided(enterable, walk),
            landable,
        }
    }

    pub(super) fn key(&self, question: Question, roots: &[NodeId], ways: &Ways) -> Budgeted<Key> {
        let key = Key::new(question, self.region, roots, ways, self.board);
        let work = KEY_WORK + KEY_NODE_WORK * key.size() + KEY_FIGURE_WORK * ways.weight();
        self.budget.spend(work, Task::Walking)?;
        Ok(key)
    }

    /// The key of a question about a walk over `terrain`, which depends on `others` too.
    pub(super) fn walk_key(
        &mut self,
        question: Question,
        walk: &Walk,
        terrain: Terrain,
        others: &[NodeId],
    ) -> Budgeted<Key> {
        let mut roots = [&terrain.roots(), others].concat();
        if let Some(jump) = walk.ways.jump {
            roots.push(self.supports(walk, jump));
        }
        self.key(question, &roots, &walk.ways)
    }

    /// The key of the search that all questions about the steps over `terrain` share.
    pub(super) fn search_key(&mut self, walk: &Walk, terrain: Terrain) -> Budgeted<Key> {
        self.walk_key(Question::Search, walk, terrain, &[])
    }

    pub(super) fn cached_cells(
        &mut self,
        key: Key,
        find: impl FnOnce(&mut Self) -> Walked<Cells>,
    ) -> Walked<NodeId> {
        let (id, bytes) = if let Some(Answer::Cells(node, bytes)) = self.cache.take(&key) {
            (self.region.node(node), bytes)
        } else {
            let cells = find(self)?;
            let bytes = cells.bytes();
            (self.region.given(cells), bytes)
        };
        let node = self.region.nodes[id.index()].clone();
        self.cache.put(key, Answer::Cells(node, bytes));
        Ok(id)
    }

    pub(super) fn cached_number(
        &mut self,
        key: Key,
        find: impl FnOnce(&mut Self) -> Walked<u64>,
    ) -> Walked<u64> {
        let number = match self.cache.take(&key) {
            Some(Answer::Number(number)) => number,
            _ => find(self)?,
        };
        self.cache.put(key, Answer::Number(number));
        Ok(number)
    }

    /// Returns true if the walk's `from` region has cells, and yet it may start on none of them.
    pub fn lacks_start(&mut self, walk: &Walk) -> Walked<bool> {
        let starts = self.terrain(walk).starts;
        let key = self.key(Question::LacksStart, &[walk.from, starts], &Ways::default())?;
        let lacks = self.cached_number(key, |this| {
            Ok((this.count(starts)? == 0 && this.count(walk.from)? > 0).into())
        })?;
        Ok(lacks == 1)
    }
}
