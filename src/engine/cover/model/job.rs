//! What a `cover` or `pack` statement asks for, and what it means for a cell to be done.

use crate::engine::grid::geometry::{Extent, ONE_CELL};
use crate::engine::grid::{
    Among, Area, Board, Budget, Budgeted, Caster, Cell, Design, Figure, NodeId, Piece, Region,
    Shape,
};

/// A kind that may be added, with one facing.
///
/// No new piece changes what another reaches. Either it is not solid, or it takes the place of a
/// wall, or reach does not matter to the job.
pub struct Choice {
    pub design: Design,
    pub cost: u64,
    /// Allowed cells that this choice alone may not take.
    pub barred: Option<NodeId>,
}

impl Choice {
    /// The shape of the cells that such a piece lights to at least `level`.
    pub fn lighting(&self, level: u64) -> Shape {
        let Some((steps, true)) = self.design.shape.spread() else {
            return Shape::NOTHING;
        };
        let Some(steps) = steps.checked_sub(level.saturating_sub(1)) else {
            return Shape::NOTHING;
        };
        let light = Shape::from(Figure::Spread {
            steps,
            shines: true,
        });
        if self.design.size == ONE_CELL {
            light
        } else {
            Shape::Swept(Box::new(light), self.design.size)
        }
    }

    /// A box round what such a piece stands on or reaches, as offsets from its corner. Returns
    /// `None` if part of its shape is a fixed box of the board.
    pub fn extent(&self) -> Option<Extent> {
        let shape = &self.design.shape;
        let footprint = self.design.footprint([0; 3]).extent();
        shape
            .follows_piece()
            .then(|| footprint.hull(shape.extent([0; 3])))
    }
}

/// A new piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Addition {
    /// The lowest corner of its footprint.
    pub cell: Cell,
    /// A position in the job's choices.
    pub choice: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Every target is done, at the least cost.
    All,
    /// The most targets are done, by at most this number of pieces.
    Most(u64),
    /// The most pieces are added. There are no targets.
    Pack,
}

impl Goal {
    /// The most pieces that may be added, if that is limited.
    pub fn quota(self) -> Option<u64> {
        match self {
            Self::Most(pieces) => Some(pieces),
            Self::All | Self::Pack => None,
        }
    }
}

pub struct Job {
    pub goal: Goal,
    /// The graph that holds the nodes `cells`, `sites` and `preferred`.
    pub region: Region,
    pub cells: NodeId,
    /// Whether the targets are the pieces on `cells`, and not those cells themselves.
    pub targets_pieces: bool,
    pub sites: NodeId,
    /// Whether new pieces replace the walls of `sites`, instead of standing on its empty cells.
    pub replaces_walls: bool,
    pub preferred: Option<NodeId>,
    /// The facings of one kind are next to each other, with the default facing first.
    pub choices: Vec<Choice>,
    /// How many pieces must reach each target.
    pub times: Option<u64>,
    /// The light level that each target must have.
    pub level: Option<u64>,
    pub apart: bool,
    pub linked: bool,
    pub where_possible: bool,
}

impl Job {
    /// Whether any choice gives the level that is asked for, if only to its own cell.
    pub fn can_light(&self) -> bool {
        self.level.is_some_and(|level| {
            self.choices
                .iter()
                .any(|choice| choice.lighting(level) != Shape::NOTHING)
        })
    }

    pub fn footprint(&self, addition: Addition) -> Area {
        self.choices[addition.choice]
            .design
            .footprint(addition.cell)
    }

    /// Selects the kinds that the statement lists.
    pub fn listed(&self) -> Among {
        Among::kinds(
            self.choices
                .iter()
                .map(|choice| choice.design.kind)
                .collect(),
        )
    }

    /// The pieces on the board that are of a listed kind.
    pub fn listed_pieces<'a>(&self, board: &'a Board) -> impl Iterator<Item = &'a Piece> + use<'a> {
        let listed = self.listed();
        board
            .pieces()
            .filter(move |piece| listed.holds(board.design(piece)))
    }

    /// Whether a target is done by a piece that only stands on it.
    pub fn standing_counts(&self) -> bool {
        self.times.is_none() && self.level.is_none()
    }

    /// A box round the extents of all choices.
    pub fn extent(&self) -> Option<Extent> {
        self.choices
            .iter()
            .try_fold(Area::cell([0; 3]).extent(), |all, choice| {
                Some(all.hull(choice.extent()?))
            })
    }

    /// Paints what a new piece with this shape would reach from `corner`.
    pub fn cast(
        &self,
        board: &Board,
        shape: &Shape,
        corner: Cell,
        window: Area,
        budget: &Budget,
        paint: &mut dyn FnMut(Area) -> Budgeted<()>,
    ) -> Budgeted<()> {
        let cast = if self.replaces_walls {
            Caster::cast_from_wall
        } else {
            Caster::cast
        };
        cast(board.caster(budget), shape, corner, window, paint)
    }

    /// The cells that enough listed pieces reach, or stand on where that counts.
    pub fn reached(&mut self) -> NodeId {
        let listed = self.listed();
        if self.standing_counts() {
            let covered = self.region.covered(listed.clone(), 1..=u64::MAX);
            let standing = self.region.standing(listed);
            return self.region.or(covered, standing);
        }
        self.region
            .covered(listed, self.times.unwrap_or(0)..=u64::MAX)
    }

    pub fn lit(&mut self) -> NodeId {
        self.region.level(self.level.unwrap_or(0)..=u64::MAX)
    }

    /// Those of `cells` that are not done.
    pub fn undone(&mut self, cells: NodeId) -> NodeId {
        let reached = self.reached();
        let lit = self.lit();
        let done = self.region.and(reached, lit);
        self.region.except(cells, done)
    }
}
