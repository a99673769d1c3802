//! The connected parts of a region.

use std::cmp::Reverse;

use super::cache::Question;
use super::graph::GraphParts;
use super::moves::Moves;
use super::walker::Walker;
use super::ways::{Walked, Ways};
use crate::engine::grid::board::Blockers;
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::cast::Caster;
use crate::engine::grid::costs::search_work;
use crate::engine::grid::geometry::{Area, COLUMN, Cell};
use crate::engine::grid::region::NodeId;
use crate::engine::grid::set::{Bands, Cells, Operator, UnionFind};
use crate::engine::grid::strategy::{self, Strategy};

enum Parts {
    Plain(PlainParts),
    Graph(Box<GraphParts>),
}

/// In these questions, the ways hold only shapes and slopes, and take no portal.
impl Walker<'_> {
    fn parts(&mut self, of: NodeId, ways: &Ways) -> Walked<Parts> {
        let board = self.board.area();
        let cells = self.cells_in(of, board)?;
        if self.is_plain(ways) || cells.count() == 0 {
            let moves = self.moves(ways.moving.as_ref())?;
            Ok(Parts::Plain(PlainParts::new(
                cells,
                moves,
                board,
                self.budget,
            )?))
        } else {
            Ok(Parts::Graph(Box::new(self.graph_parts(of, &cells, ways)?)))
        }
    }

    pub fn count_parts(&mut self, of: NodeId, ways: &Ways) -> Walked<u64> {
        let key = self.key(Question::PartCount, &[of], ways)?;
        self.cached_number(key, |this| {
            Ok(match this.parts(of, ways)? {
                Parts::Plain(parts) => parts.count(),
                Parts::Graph(parts) => parts.count(),
            })
        })
    }

    pub fn largest_part(&mut self, of: NodeId, ways: &Ways) -> Walked<NodeId> {
        let key = self.key(Question::LargestPart, &[of], ways)?;
        self.cached_cells(key, |this| {
            Ok(match this.parts(of, ways)? {
                Parts::Plain(parts) => parts.largest(this.budget)?,
                Parts::Graph(parts) => parts.largest(this.budget)?,
            })
        })
    }

    /// The first cell of each part, in reading order.
    pub fn first_cells_of_parts(&mut self, of: NodeId, ways: &Ways) -> Walked<NodeId> {
        let cells = match self.parts(of, ways)? {
            Parts::Plain(parts) => parts.first_cells(self.budget)?,
            Parts::Graph(parts) => parts.first_cells(self.budget)?,
        };
        Ok(self.region.given(cells))
    }
}

/// What is joined into parts, in reading order.
enum Members {
    Boxes(Bands),
    Cells(Vec<Cell>),
}

struct PlainParts {
    members: Members,
    groups: UnionFind,
}

impl PlainParts {
    fn new(cells: Cells, moves: Moves, board: Area, budget: &Budget) -> Budgeted<Self> {
        let mut moves = moves.with_short_rays(board);
        // A step joins two cells whichever way it leads.
        let opposites: Vec<_> = moves
            .offsets
            .iter()
            .map(|offset| offset.map(|part| -part))
            .collect();
        moves.offsets.extend(opposites);
        let moves = moves.with_short_rays(board);
        if let Some(contact) = moves.contact(board)
            && strategy::walks_by_boxes()
        {
            Strategy::WalkBoxes.runs();
            let bands = cells.into_bands(budget)?;
            return Ok(Self {
                groups: bands.components(contact, budget)?,
                members: Members::Boxes(bands),
            });
        }
        budget.hold(cells.count().saturating_mul(16), Task::Walking)?;
        budget.spend(
            cells
                .count()
                .saturating_mul(8 + 4 * moves.offsets.len() as u64),
            Task::Walking,
        )?;
        let mut groups = UnionFind::new(cells.count(), budget)?;
        let list: Vec<Cell> = cells.iter().collect();
        for offset in moves.offsets.iter().filter(|&&offset| offset > [0; 3]) {
            // An offset keeps the reading order, so one pass finds where it leads from every cell.
            let mut to = 0;
            for (from, cell) in list.iter().enumerate() {
                let landing: [i64; 3] =
                    std::array::from_fn(|axis| i64::from(cell[axis]) + offset[axis]);
                to += list[to..]
                    .iter()
                    .take_while(|other| other.map(i64::from) < landing)
                    .count();
                if list
                    .get(to)
                    .is_some_and(|other| other.map(i64::from) == landing)
                {
                    groups.join(from as u32, to as u32);
                }
            }
        }
        if !moves.shapes.is_empty() {
            join_by_shapes(&cells, &list, &moves, &mut groups, board, budget)?;
        }
        Ok(Self {
            members: Members::Cells(list),
            groups,
        })
    }

    fn count(&self) -> u64 {
        self.groups.groups()
    }

    /// The first cell of each part.
    fn first_cells(self, budget: &Budget) -> Budgeted<Cells> {
        let labels = self.groups.into_labels();
        let firsts = (0..)
            .zip(self.members.boxes())
            .filter(|&(number, _)| labels[number as usize] == number);
        Cells::union(
            firsts.map(|(_, area): (u32, Area)| Area::cell(area.low)),
            budget,
        )
    }

    /// The part with the most cells; of equals, the first.
    fn largest(self, budget: &Budget) -> Budgeted<Cells> {
        let labels = self.groups.into_labels();
        budget.spend(8 * labels.len() as u64, Task::Walking)?;
        let mut sizes = vec![0u64; labels.len()];
        for (area, &label) in self.members.boxes().zip(&labels) {
            sizes[label as usize] += area.volume();
        }
        let largest = (0..sizes.len())
            .min_by_key(|&label| Reverse(sizes[label]))
            .unwrap_or(0) as u32;
        match &self.members {
            Members::Boxes(bands) => bands
                .filter(|number| labels[number as usize] == largest, budget)
                .map(Cells::Bands),
            Members::Cells(list) => {
                let cells = list
                    .iter()
                    .zip(&labels)
                    .filter(|(_, label)| **label == largest);
                Cells::union(cells.map(|(&cell, _)| Area::cell(cell)), budget)
            }
        }
    }
}

impl Members {
    fn boxes(&self) -> impl Iterator<Item = Area> {
        match self {
            Self::Boxes(bands) => rayon::iter::Either::Left(bands.boxes()),
            Self::Cells(list) => rayon::iter::Either::Right(list.iter().copied().map(Area::cell)),
        }
    }
}

/// Joins each cell of `list`, which are those of `cells`, to all that the shapes reach from it.
fn join_by_shapes(
    cells: &Cells,
    list: &[Cell],
    moves: &Moves,
    groups: &mut UnionFind,
    board: Area,
    budget: &Budget,
) -> Budgeted<()> {
    let window = cells.bounds();
    let mut blockers = Blockers::new(board);
    if moves.has_stoppable_shape() {
        let outside = Bands::of(board).zip(Operator::Except, &*cells.as_bands(budget)?, budget)?;
        blockers
            .solids
            .toggle(&Cells::Bands(outside), true, budget)?;
    }
    let caster = Caster {
        blockers: &blockers,
        budget,
    };
    let mut meter = Meter::new(budget, Task::Walking);
    let look_up = 20 + search_work(list.len() as u64) / 2;
    // For each cell, a later one such that all from the first up to it are known to be in one part.
    let mut joined_until: Vec<u32> = (1..=list.len() as u32).collect();
    for ((from, &cell), shape) in (0..)
        .zip(list)
        .flat_map(|cell| moves.shapes.iter().map(move |shape| (cell, shape)))
    {
        meter.add(100)?;
        caster.cast(shape, cell, window, &mut |area| {
            budget.afford(area.rows().saturating_mul(look_up), Task::Walking)?;
            for start in area
                .with_range(COLUMN, area.low[COLUMN]..area.low[COLUMN] + 1)
                .cells()
            {
                let bounds = [start, [start[0], start[1], area.end[COLUMN]]];
                let [first, end] =
                    bounds.map(|bound| list.partition_point(|other| *other < bound) as u32);
                let mut to = first;
                while to < end {
                    meter.add(8)?;
                    groups.join(from, to);
                    let until = joined_until[to as usize];
                    joined_until[to as usize] = until.max(end);
                    to = until;
                }
                meter.add(look_up)?;
            }
            Ok(())
        })?;
    }
    Ok(())
}
