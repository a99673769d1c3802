//! Works out a region within a window: in strips of rows, side by side when there is enough to do.

use rayon::prelude::*;

use super::bands::{Bands, Operator};
use super::bits::Bits;
use super::board::Board;
use super::budget::{Budget, Budgeted, Task};
use super::cells::Cells;
use super::geometry::{Area, LAYER, ROW, negated};
use super::outlined::Outlined;
use super::painting::Painting;
use super::region::{Node, NodeId, Region};

mod stretches;
mod strips;
mod value;

use value::Value;

/// Fewer strips than this are not worth starting threads for.
const PARALLEL_STRIPS: usize = 4;
const STRETCHES_A_BATCH: usize = 256;
/// So few rows can be worked out whole, without being cut into strips.
const FEW_ROWS: u64 = 1 << 14;

enum Leaf {
    Fixed(Cells),
    Painted(Box<Painting>),
}

pub struct Scan<'a> {
    board: &'a Board,
    outlined: Outlined<'a>,
    leaves: Vec<Option<Leaf>>,
    window: Area,
    budget: &'a Budget<'a>,
}

impl<'a> Scan<'a> {
    pub fn new(
        board: &'a mut Board,
        region: &'a Region,
        root: NodeId,
        window: Area,
        budget: &'a Budget<'a>,
    ) -> Budgeted<Self> {
        budget.spend(200 + 60 * root.index() as u64, Task::Sets)?;
        let outlined = Outlined::new(board, region, root);
        let window = window.meet(outlined.bounds());
        let (mut leaves, mut held) = (Vec::new(), 0);
        for (node, window) in region.nodes.iter().zip(outlined.windows(window)) {
            leaves.push(match node {
                _ if window.is_empty() => None,
                Node::Boxes(boxes) if boxes.len() > 1 => {
                    Some(Leaf::Fixed(Cells::union(boxes.iter().map(|area| area.meet(window)), budget)?))
                }
                Node::Painted(query) => {
                    budget.hold(held / 2, Task::Pieces)?;
                    let shortlist = board.shortlist(query, window, budget)?;
                    let painting = Painting::new(board, query, window, shortlist.as_deref(), budget)?;
                    held += painting.bytes();
                    Some(Leaf::Painted(Box::new(painting)))
                }
                _ => None,
            });
        }
        Ok(Self { board, outlined, leaves, window, budget })
    }

    fn paintings(&self) -> impl Iterator<Item = &Painting> {
        self.leaves
            .iter()
            .filter_map(|leaf| if let Some(Leaf::Painted(painting)) = leaf { Some(&**painting) } else { None })
    }

    fn strip(&self, strip: Area) -> Budgeted<Value> {
        let (nodes, budget) = (&self.outlined.region.nodes, self.budget);
        let windows = self.outlined.windows(strip);
        budget.spend(150 * windows.len() as u64, Task::Sets)?;
        let mut uses = vec![0u32; windows.len()];
        for (node, _) in nodes.iter().zip(&windows).filter(|(_, window)| !window.is_empty()) {
            node.children().for_each(|child| uses[child.index()] += 1);
        }
        let (mut values, mut held): (Vec<Option<Value>>, u64) = (vec![None; windows.len()], 0);
        for (at, &window) in windows.iter().enumerate().filter(|(_, window)| !window.is_empty()) {
            let mut take = |child: NodeId, window: Area| {
                uses[child.index()] -= 1;
                let slot = &mut values[child.index()];
                let value = if uses[child.index()] == 0 {
                    slot.take().inspect(|value| held -= value.bytes())
                } else {
                    slot.clone()
                };
                value.map_or_else(|| Ok(Value::nothing(window)), |value| value.fit(window, budget))
            };
            let value = match (&nodes[at], &self.leaves[at]) {
                (_, Some(Leaf::Fixed(cells))) => Value::new(cells.clip(window, budget)?, window),
                (_, Some(Leaf::Painted(painting))) => {
                    Value::new(painting.paint(window, self.board.caster(budget))?, window)
                }
                // A lone box fills its window.
                (Node::Boxes(_) | Node::Painted(_), None) => Value::nothing(window).not(),
                (Node::Stored(marks), _) => Value::new(
                    self.board.stored(*marks).map_or(Ok(Cells::default()), |store| store.view(window, budget))?,
                    window,
                ),
                (Node::Not(inner), _) => take(*inner, window)?.not(),
                (Node::And(a, b), _) => take(*a, window)?.and(take(*b, window)?, budget)?,
                (Node::Or(a, b), _) => take(*a, window)?.not().and(take(*b, window)?.not(), budget)?.not(),
                (Node::Shifted(inner, by), _) => {
                    let value = take(*inner, window.extent().moved(negated(*by)).within(self.board.area()))?;
                    budget.spend(value.bytes() / 4, Task::Sets)?;
                    value.moved(*by, window)
                }
            };
            held += value.bytes();
            budget.hold(held, Task::Sets)?;
            values[at] = Some(value);
        }
        Ok(values.pop().flatten().unwrap_or_else(|| Value::nothing(Area::EMPTY)))
    }

    fn each<S: Sync, T: Send>(parts: &[S], work: impl Fn(&S) -> Budgeted<T> + Sync) -> Budgeted<Vec<T>> {
        if parts.len() < PARALLEL_STRIPS {
            parts.iter().map(work).collect()
        } else {
            parts.par_iter().map(&work).collect()
        }
    }

    /// The stretches of the window, each with its number of cells, if that is the quicker way.
    fn counted_stretches(&self) -> Budgeted<Option<Vec<(Area, u64)>>> {
        self.stretches().map(|stretches| self.counted(&stretches)).transpose()
    }

    fn counted(&self, stretches: &[Area]) -> Budgeted<Vec<(Area, u64)>> {
        let count = |stretch: &Area| {
            let row =
                |row: u32| self.strip(stretch.with_range(ROW, row..row + 1)).map(|value| u128::from(value.count()));
            let first = row(stretch.low[ROW])?;
            let last = if stretch.length(ROW) == 1 { first } else { row(stretch.end[ROW] - 1)? };
            Ok((*stretch, ((first + last) * u128::from(stretch.length(ROW)) / 2) as u64))
        };
        let batches: Vec<&[Area]> = stretches.chunks(STRETCHES_A_BATCH).collect();
        Ok(Self::each(&batches, |batch| batch.iter().map(count).collect::<Budgeted<Vec<_>>>())?.concat())
    }

    pub fn count(&self) -> Budgeted<u64> {
        match self.counted_stretches()? {
            Some(stretches) => Ok(stretches.into_iter().map(|(_, count)| count).sum()),
            None => Ok(Self::each(&self.strips()?, |strip| Ok(self.strip(*strip)?.count()))?.into_iter().sum()),
        }
    }

    pub fn cells(&self) -> Budgeted<Cells> {
        let (budget, held) = (self.budget, std::sync::atomic::AtomicU64::new(0));
        let filled = |stretches: Vec<(Area, u64)>| {
            stretches.into_iter().filter(|(_, count)| *count > 0).map(|(area, _)| area).collect()
        };
        let is_short = |strips: &Vec<Area>| strips.iter().map(Area::rows).sum::<u64>() <= FEW_ROWS;
        let strips = self.counted_stretches()?.map(filled).filter(is_short).map_or_else(|| self.strips(), Ok)?;
        let mut parts = Self::each(&strips, |strip| {
            let cells = self.strip(*strip)?.into_cells(budget)?;
            budget.hold(held.fetch_add(cells.bytes(), std::sync::atomic::Ordering::Relaxed), Task::Sets)?;
            Ok(cells)
        })?;
        if parts.len() > 1 && self.window.words() <= held.into_inner() / 4 {
            let mut bits = Bits::new(self.window, budget)?;
            parts.iter().try_for_each(|part| part.toggle_in(&mut bits, budget))?;
            return Ok(Cells::Bits(bits));
        }
        if parts.len() > 1 && self.window.length(LAYER) == 1 {
            let mut bands = Bands::default();
            parts.into_iter().try_for_each(|part| part.as_bands(budget).map(|part| bands.append(&part)))?;
            return Ok(Cells::Bands(bands));
        }
        while parts.len() > 1 {
            let join = |pair: &mut [Cells]| match pair {
                [a, b] => a.as_bands(budget)?.zip(Operator::Or, b.as_bands(budget)?.as_ref(), budget).map(Cells::Bands),
                _ => Ok(std::mem::take(&mut pair[0])),
            };
            parts = parts.chunks_mut(2).map(join).collect::<Budgeted<_>>()?;
        }
        Ok(parts.pop().unwrap_or_default())
    }
}
