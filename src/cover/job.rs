//! What a `cover` statement asks for, and what it means for a cell to be done.

use crate::grid::{Among, Cell, Design, Figure, NodeId, Region, Shape};

/// A kind, turned one way, that may be added. It is not solid, so no new piece changes what another reaches.
pub struct Choice {
    pub design: Design,
    pub cost: u64,
}

impl Choice {
    /// The cells to which it gives at least `level`.
    pub(super) fn lighting(&self, level: u64) -> Shape {
        let Shape::Figure(at, Figure::Spread { steps, shines: true }) = self.design.shape else {
            return Shape::NOTHING;
        };
        let steps = steps.checked_sub(level.saturating_sub(1));
        steps.map_or(Shape::NOTHING, |steps| Shape::Figure(at, Figure::Spread { steps, shines: true }))
    }
}

/// A new piece.
#[derive(Clone, Copy, Debug)]
pub struct Addition {
    pub cell: Cell,
    /// Its position in the job's choices.
    pub choice: usize,
}

pub struct Job {
    /// The graph that holds the nodes `cells` and `sites`.
    pub region: Region,
    pub cells: NodeId,
    pub sites: NodeId,
    /// The facings of a kind stand together, the plainest first.
    pub choices: Vec<Choice>,
    pub times: Option<u64>,
    pub level: Option<u64>,
    /// The most pieces to add, if not every cell has to be done.
    pub most: Option<u64>,
}

impl Job {
    /// Whether any choice gives the level that is asked for, if only to its own cell.
    pub fn can_light(&self) -> bool {
        self.level.is_some_and(|level| self.choices.iter().any(|choice| choice.lighting(level) != Shape::NOTHING))
    }

    pub(super) fn listed(&self) -> Among {
        Among::kinds(self.choices.iter().map(|choice| choice.design.kind).collect())
    }

    pub(super) fn standing_counts(&self) -> bool {
        self.times.is_none() && self.level.is_none()
    }

    /// The cells that the listed kinds have done their part for.
    pub(super) fn reached(&mut self) -> NodeId {
        let listed = self.listed();
        if self.standing_counts() {
            let (covered, standing) = (self.region.covered(listed.clone(), 1..=u64::MAX), self.region.standing(listed));
            return self.region.or(covered, standing);
        }
        self.region.covered(listed, self.times.unwrap_or(0)..=u64::MAX)
    }

    pub(super) fn lit(&mut self) -> NodeId {
        self.region.level(self.level.unwrap_or(0)..=u64::MAX)
    }

    /// Those of `cells` that are not done.
    pub(super) fn undone(&mut self, cells: NodeId) -> NodeId {
        let (reached, lit) = (self.reached(), self.lit());
        let done = self.region.and(reached, lit);
        self.region.except(cells, done)
    }
}
