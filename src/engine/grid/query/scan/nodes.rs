//! Prepares the nodes of a region for a window, and works out one strip of that window.

use std::sync::Arc;

use super::node_cells::NodeCells;
use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted, Task};
use crate::engine::grid::costs;
use crate::engine::grid::geometry::{Area, ROW, negated};
use crate::engine::grid::query::paint::Painting;
use crate::engine::grid::region::{Node, NodeId, Region, RegionBounds};
use crate::engine::grid::set::Cells;

/// What has been prepared for a node that has no children.
pub enum Leaf {
    Fixed(Arc<Cells>),
    Painted(Box<Painting>),
}

/// A region that is ready to be worked out within a window.
pub struct Scan<'a> {
    pub board: &'a Board,
    pub bounded: RegionBounds<'a>,
    pub leaves: Vec<Option<Leaf>>,
    pub window: Area,
    pub budget: &'a Budget<'a>,
}

impl<'a> Scan<'a> {
    pub fn new(
        board: &'a mut Board,
        region: &'a Region,
        root: NodeId,
        window: Area,
        budget: &'a Budget<'a>,
    ) -> Budgeted<Self> {
        budget.spend(
            costs::SCAN + costs::SCAN_NODE * root.index() as u64,
            Task::Sets,
        )?;
        let mut bounded = board.bounded(region, root);
        let window = window.meet(bounded.bounds());
        let mut leaves = Vec::new();
        let mut held = 0;
        for (node, window) in region.nodes.iter().zip(bounded.windows(window)) {
            leaves.push(match node {
                _ if window.is_empty() => None,
                Node::Boxes(boxes) if boxes.len() > 1 => Some(Leaf::Fixed(
                    Cells::union(boxes.iter().map(|area| area.meet(window)), budget)?.into(),
                )),
                Node::Given(given) => Some(Leaf::Fixed(given.cells.clone())),
                Node::Painted(query) => {
                    budget.hold(held / 2, Task::Pieces)?;
                    let painting = Painting::new(board, query, window, budget)?;
                    held += painting.bytes();
                    Some(Leaf::Painted(Box::new(painting)))
                }
                Node::Boxes(_)
                | Node::Stored(_)
                | Node::Not(_)
                | Node::And(..)
                | Node::Or(..)
                | Node::Shifted(..) => None,
            });
        }
        // A painting may prove to be small. A box that is only a little smaller is not used, since
        // each bitmap would have to be copied to fit it.
        bounded.narrow(|at| match &leaves[at] {
            Some(Leaf::Painted(painting)) => {
                Some(painting.bounds()).filter(|bounds| bounds.words() <= window.words() / 2)
            }
            Some(Leaf::Fixed(_)) | None => None,
        });
        Ok(Self {
            board,
            window: window.meet(bounded.bounds()),
            bounded,
            leaves,
            budget,
        })
    }

    pub fn paintings(&self) -> impl Iterator<Item = &Painting> {
        self.leaves.iter().filter_map(|leaf| {
            if let Some(Leaf::Painted(painting)) = leaf {
                Some(&**painting)
            } else {
                None
            }
        })
    }

    /// The cells of the region in one strip of the window.
    pub fn strip(&self, strip: Area) -> Budgeted<NodeCells> {
        let nodes = &self.bounded.region.nodes;
        let budget = self.budget;
        let windows = self.bounded.windows(strip);
        budget.spend(costs::STRIP_NODE * windows.len() as u64, Task::Sets)?;
        let mut uses = vec![0u32; windows.len()];
        for (node, _) in nodes
            .iter()
            .zip(&windows)
            .filter(|(_, window)| !window.is_empty())
        {
            for child in node.children() {
                uses[child.index()] += 1;
            }
        }
        let mut values: Vec<Option<NodeCells>> = vec![None; windows.len()];
        let mut held = 0;
        for (at, &window) in windows
            .iter()
            .enumerate()
            .filter(|(_, window)| !window.is_empty())
        {
            let mut take = |child: NodeId, window: Area| {
                uses[child.index()] -= 1;
                let slot = &mut values[child.index()];
                let value = if uses[child.index()] == 0 {
                    slot.take().inspect(|value| held -= value.bytes())
                } else {
                    slot.clone()
                };
                value.map_or_else(
                    || Ok(NodeCells::nothing(window)),
                    |value| value.fit(window, budget),
                )
            };
            let value = match (&nodes[at], &self.leaves[at]) {
                (_, Some(Leaf::Fixed(cells))) => {
                    NodeCells::new(cells.clip(window, budget)?, window)
                }
                (_, Some(Leaf::Painted(painting))) => {
                    NodeCells::new(painting.paint(window, self.board.caster(budget))?, window)
                }
                // A lone box fills its window.
                (Node::Boxes(_) | Node::Given(_) | Node::Painted(_), None) => {
                    NodeCells::nothing(window).not()
                }
                (Node::Stored(marks), _) => NodeCells::new(
                    self.board
                        .stored(*marks)
                        .map_or(Ok(Cells::default()), |store| store.view(window, budget))?,
                    window,
                ),
                (Node::Not(inner), _) => take(*inner, window)?.not(),
                (Node::And(a, b), _) => take(*a, window)?.and(take(*b, window)?, budget)?,
                (Node::Or(a, b), _) => take(*a, window)?
                    .not()
                    .and(take(*b, window)?.not(), budget)?
                    .not(),
                (Node::Shifted(inner, by), _) => {
                    let value = take(
                        *inner,
                        window
                            .extent()
                            .moved(negated(*by))
                            .within(self.board.area()),
                    )?;
                    budget.spend(costs::SHIFT_WORD * value.bytes() / 8, Task::Sets)?;
                    value.moved(*by, window)
                }
            };
            held += value.bytes();
            budget.hold(held, Task::Sets)?;
            values[at] = Some(value);
        }
        Ok(values
            .pop()
            .flatten()
            .unwrap_or_else(|| NodeCells::nothing(Area::EMPTY)))
    }

    /// The sum of `measure` over all paintings.
    pub fn total(&self, measure: impl Fn(&Painting) -> u64) -> u64 {
        self.paintings().map(measure).fold(0, u64::saturating_add)
    }

    /// The most rows of any node that are needed to work out one row of the region.
    pub fn halo(&self) -> u64 {
        let mut offsets = vec![None::<(i128, i128)>; self.leaves.len()];
        if let Some(root) = offsets.last_mut() {
            *root = Some((0, 0));
        }
        let mut halo = 1;
        for (at, node) in self.bounded.region.nodes[..offsets.len()]
            .iter()
            .enumerate()
            .rev()
        {
            let Some((least, most)) = offsets[at] else {
                continue;
            };
            halo = halo.max((most - least + 1).min(self.board.area().length(ROW).into()) as u64);
            let by = node.shift()[ROW];
            for child in node.children() {
                let (low, high) = offsets[child.index()].unwrap_or((least + by, most + by));
                offsets[child.index()] = Some((low.min(least + by), high.max(most + by)));
            }
        }
        halo
    }

    /// Cuts the window into strips that start at its top and at each of `rows`.
    pub fn cut_at(&self, mut rows: Vec<u32>) -> Vec<Area> {
        rows.extend([self.window.low[ROW], self.window.end[ROW]]);
        rows.sort_unstable();
        rows.dedup();
        rows.windows(2)
            .map(|cut| self.window.with_range(ROW, cut[0]..cut[1]))
            .collect()
    }
}
