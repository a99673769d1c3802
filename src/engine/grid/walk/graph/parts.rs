//! The parts of a region whose steps differ from cell to cell.

use std::cmp::Reverse;

use super::ground::{ENTERABLE, Ground};
use super::layout::Position;
use super::state::{Account, Graph, Halt, Searched, State};
use super::steps::StepGraph;
use super::values::{BACK, FORTH};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::geometry::COLUMN;
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::{Cells, UnionFind};
use crate::engine::grid::walk::walker::{Terrain, Walk, Walker};
use crate::engine::grid::walk::ways::{Walked, Ways};

const JOIN_WORK: u64 = 6;
const LINKS_PER_WORK: u64 = 2;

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
        let mut ground = self.ground(&walk, terrain, cells.bounds())?;
        let mut groups = UnionFind::new(ground.layout.positions() as u64, self.budget)?;
        self.budget
            .spend(JOIN_WORK * cells.count(), Task::Walking)?;
        if ground.has_uniform_steps() {
            join_pairs(&ground, cells, &mut groups, self.budget).map_err(Halt::without_escape)?;
        } else {
            let layout = ground.layout;
            let mut graph = StepGraph::new(ground);
            let mut account = Account::new(self.budget);
            for from in layout.positions_of(cells) {
                let join = |to: State, _| groups.join(from, to.position);
                graph
                    .next_steps(State::standing(from), &mut account, join)
                    .map_err(Halt::without_escape)?;
            }
            ground = graph.ground;
        }
        Ok(GraphParts {
            ground,
            groups,
            members: cells.count(),
        })
    }
}

/// Joins cells that all have the same steps. A step and its opposite link the same two cells, so
/// each such pair is looked at once, where the graph of steps would look at it twice.
fn join_pairs(
    ground: &Ground,
    cells: &Cells,
    groups: &mut UnionFind,
    budget: &Budget,
) -> Searched<()> {
    let offsets = &ground.gaits[0].offsets;
    let mut steps = Vec::new();
    for &offset in offsets {
        let has_opposite = offsets.contains(&offset.map(|part| -part));
        if !has_opposite || offset < [0; 3] {
            let directions = if has_opposite { FORTH | BACK } else { FORTH };
            steps.push((ground.layout.delta(offset), directions));
        }
    }
    let bounds = cells.bounds();
    let mut meter = Meter::new(budget, Task::Walking);
    let mut links = Vec::new();
    let mut linked = vec![0; bounds.length(COLUMN) as usize];
    for row in ground.layout.rows(bounds) {
        let Some(row) = ground.trimmed_to_enterable(row) else {
            continue;
        };
        for &(delta, directions) in &steps {
            ground.find_links(row.clone(), delta, directions, &mut links)?;
            // The linked positions are listed with no branch, since none could be predicted.
            let mut count = 0;
            for (from, &link) in row.clone().zip(&links) {
                linked[count] = from as Position;
                count += usize::from(link != 0);
            }
            meter.add(JOIN_WORK * (count as u64 + 1) + row.len() as u64 / LINKS_PER_WORK)?;
            for &from in &linked[..count] {
                groups.join(from, from.wrapping_add(delta));
            }
        }
    }
    Ok(())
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
