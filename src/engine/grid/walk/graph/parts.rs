//! The parts of a region whose steps differ from cell to cell.

use std::cmp::Reverse;

use super::ground::{ENTERABLE, Ground};
use super::state::{Account, Graph, Halt, State};
use super::steps::StepGraph;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::{Cells, UnionFind};
use crate::engine::grid::walk::walker::{Terrain, Walk, Walker};
use crate::engine::grid::walk::ways::{Walked, Ways};

const JOIN_WORK: u64 = 6;

pub struct GraphParts {
    ground: Ground,
    /// Groups of positions. Each position outside the region is a group of its own.
    groups: UnionFind,
    members: u64,
}

impl Walker<'_> {
    /// `cells` are those of `of`, and at least one.
    pub(in crate::engine::grid::walk) fn graph_parts(
        &mut self,
        of: NodeId,
        cells: &Cells,
        ways: &Ways,
    ) -> Walked<GraphParts> {
        let walk = Walk::new(of, ways.clone());
        let terrain = Terrain {
            starts: of,
            enterable: of,
            landable: of,
        };
        let mut graph = StepGraph::new(self.ground(&walk, terrain, cells.bounds())?);
        let layout = graph.ground.layout;
        let mut groups = UnionFind::new(layout.positions() as u64, self.budget)?;
        let mut account = Account::new(self.budget);
        self.budget
            .spend(JOIN_WORK * cells.count(), Task::Walking)?;
        for from in layout.positions_of(cells) {
            let join = |to: State, _| groups.join(from, to.position);
            graph
                .next_steps(State::standing(from), &mut account, join)
                .map_err(Halt::without_escape)?;
        }
        Ok(GraphParts {
            ground: graph.ground,
            groups,
            members: cells.count(),
        })
    }
}

impl GraphParts {
    pub fn count(&self) -> u64 {
        let outsiders = self.ground.layout.positions() as u64 - self.members;
        self.groups.groups() - outsiders
    }

    /// The first cell of each part.
    pub fn first_cells(self, budget: &Budget) -> Budgeted<Cells> {
        let labels = self.groups.into_labels();
        let is_first = |at| self.ground.is(at, ENTERABLE) && labels[at as usize] == at;
        self.ground.layout.cells_where(is_first, budget)
    }

    /// The part with the most cells; of equals, the first.
    pub fn largest(self, budget: &Budget) -> Budgeted<Cells> {
        let labels = self.groups.into_labels();
        budget.spend(JOIN_WORK * labels.len() as u64, Task::Walking)?;
        let mut sizes = vec![0u32; labels.len()];
        for (at, &label) in (0..).zip(&labels) {
            sizes[label as usize] += u32::from(self.ground.is(at, ENTERABLE));
        }
        let largest = (0..sizes.len()).min_by_key(|&label| Reverse(sizes[label]));
        let is_in_largest = |at| Some(labels[at as usize] as usize) == largest;
        self.ground.layout.cells_where(is_in_largest, budget)
    }
}
