//! Chooses the graph for a question that counts no steps.

use super::ground::Ground;
use super::state::{Account, Graph, Mode, Searched, State};
use super::steps::StepGraph;
use super::sweep::LeapGraph;
use crate::engine::grid::strategy::{self, Strategy};

/// A graph that reaches the right cells, but whose costs mean nothing.
pub enum UncountedGraph {
    Steps(Box<StepGraph>),
    Leaps(Box<LeapGraph>),
}

impl UncountedGraph {
    pub fn new(ground: Ground) -> Self {
        match ground.jump {
            Some(jump) if !ground.has_costs() && strategy::walks_by_leaps() => {
                Self::Leaps(Box::new(LeapGraph::new(ground, jump)))
            }
            Some(_) | None => {
                Strategy::WalkSteps.runs();
                Self::Steps(Box::new(StepGraph::new(ground)))
            }
        }
    }

    pub fn ground(&self) -> &Ground {
        match self {
            Self::Steps(graph) => &graph.ground,
            Self::Leaps(graph) => &graph.ground,
        }
    }

    pub fn ground_mut(&mut self) -> &mut Ground {
        match self {
            Self::Steps(graph) => &mut graph.ground,
            Self::Leaps(graph) => &mut graph.ground,
        }
    }
}

impl Graph for UncountedGraph {
    #[inline(always)]
    fn next_steps(
        &mut self,
        from: State,
        account: &mut Account,
        visit: impl FnMut(State, u64),
    ) -> Searched<()> {
        match self {
            Self::Steps(graph) => graph.next_steps(from, account, visit),
            Self::Leaps(graph) => graph.next_steps(from, account, visit),
        }
    }

    fn positions(&self) -> usize {
        self.ground().layout.positions()
    }

    fn dense_modes(&self) -> Mode {
        match self {
            Self::Steps(graph) => graph.dense_modes(),
            Self::Leaps(graph) => graph.dense_modes(),
        }
    }
}
