//! What a walk is, and the cells that it may start on, enter and end on.

use super::cache::{Answer, Key, Question, WalkCache};
use super::moves::Moves;
use super::parts::Parts;
use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Task, WORK_LIMIT};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::region::{Among, NodeId, Region};
use crate::engine::grid::set::Cells;
use crate::engine::grid::shape::Shape;

#[derive(Clone, Debug)]
pub struct Walk {
    pub from: NodeId,
    /// By default, the open cells without a solid piece.
    pub through: Option<NodeId>,
    pub avoiding: Option<NodeId>,
    /// By default, a step through a face.
    pub moving: Option<Shape>,
    pub doors: Vec<Door>,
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
    /// The cells that it goes on from.
    pub enterable: NodeId,
    /// The cells that a step may land on, which include the enterable ones.
    pub landable: NodeId,
}

/// Answers questions about walks whose regions are nodes of `region`. A set of cells comes back as a new node.
pub struct Walker<'a> {
    pub board: &'a mut Board,
    pub region: &'a mut Region,
    /// It must belong to this board.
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

    /// Does work that is worth having only if it leaves most of the budget.
    pub fn trial<T>(&mut self, work: impl FnOnce(&mut Walker) -> Budgeted<T>) -> Option<T> {
        let Self {
            board,
            region,
            cache,
            budget,
        } = self;
        budget.trial(budget.left().min(WORK_LIMIT) / 4, |budget| {
            work(&mut Walker {
                board,
                region,
                cache,
                budget,
            })
        })
    }

    pub(super) fn moves(&self, shape: Option<&Shape>) -> Budgeted<Moves> {
        Moves::new(shape, self.board.area(), self.budget)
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
        walk.avoiding
            .map_or(cells, |avoided| self.region.except(cells, avoided))
    }

    /// The terrain of a walk, as if it had no doors.
    pub(super) fn terrain(&mut self, walk: &Walk) -> Terrain {
        let (walls, blocked) = (self.region.walls(), self.blocked());
        let open = self.region.not(walls);
        let (enterable, landable) = match walk.through {
            None => (self.region.not(blocked), open),
            Some(through) => (through, self.region.or(open, through)),
        };
        let [enterable, landable] =
            [enterable, landable].map(|cells| self.not_avoided(cells, walk));
        Terrain {
            starts: self.region.and(walk.from, landable),
            enterable,
            landable,
        }
    }

    pub(super) fn key(
        &self,
        question: Question,
        roots: &[NodeId],
        moving: Option<&Shape>,
    ) -> Budgeted<Key> {
        let key = Key::new(question, self.region, roots, moving, self.board);
        self.budget.spend(
            300 + 80 * key.size() + moving.map_or(0, |shape| 40 * shape.weight()),
            Task::Walking,
        )?;
        Ok(key)
    }

    pub(super) fn cached_cells(
        &mut self,
        key: Key,
        find: impl FnOnce(&mut Self) -> Budgeted<Cells>,
    ) -> Budgeted<NodeId> {
        let (id, bytes) = if let Some(Answer::Cells(node, bytes)) = self.cache.take(&key) {
            (self.region.node(node), bytes)
        } else {
            let cells = find(self)?;
            let bytes = cells.bytes();
            (self.region.given(cells), bytes)
        };
        self.cache.put(
            key,
            Answer::Cells(self.region.nodes[id.index()].clone(), bytes),
        );
        Ok(id)
    }

    fn cached_number(
        &mut self,
        key: Key,
        find: impl FnOnce(&mut Self) -> Budgeted<u64>,
    ) -> Budgeted<u64> {
        let number = if let Some(Answer::Number(number)) = self.cache.take(&key) {
            number
        } else {
            find(self)?
        };
        self.cache.put(key, Answer::Number(number));
        Ok(number)
    }

    /// Whether its `from` region has cells, and yet the walk may start on none of them.
    pub fn lacks_start(&mut self, walk: &Walk) -> Budgeted<bool> {
        let starts = self.terrain(walk).starts;
        let key = self.key(Question::LacksStart, &[walk.from, starts], None)?;
        Ok(self.cached_number(key, |this| {
            Ok((this.count(starts)? == 0 && this.count(walk.from)? > 0).into())
        })? == 1)
    }

    fn parts(&mut self, of: NodeId, moving: Option<&Shape>) -> Budgeted<Parts> {
        let board = self.board.area();
        Parts::new(
            self.cells_in(of, board)?,
            self.moves(moving)?,
            board,
            self.budget,
        )
    }

    pub fn count_parts(&mut self, of: NodeId, moving: Option<&Shape>) -> Budgeted<u64> {
        let key = self.key(Question::PartCount, &[of], moving)?;
        self.cached_number(key, |this| Ok(this.parts(of, moving)?.count()))
    }

    pub fn largest_part(&mut self, of: NodeId, moving: Option<&Shape>) -> Budgeted<NodeId> {
        let key = self.key(Question::LargestPart, &[of], moving)?;
        self.cached_cells(key, |this| this.parts(of, moving)?.largest(this.budget))
    }

    /// The first cell of each part, in reading order.
    pub fn first_cells_of_parts(&mut self, of: NodeId, moving: Option<&Shape>) -> Budgeted<NodeId> {
        let cells = self.parts(of, moving)?.first_cells(self.budget)?;
        Ok(self.region.given(cells))
    }
}
