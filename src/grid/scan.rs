//! Works out a region within a window: in strips of rows, side by side when there is enough to do.

use std::borrow::Cow;
use std::rc::Rc;

use rayon::prelude::*;

use super::bands::Operator;
use super::bits::Bits;
use super::board::Board;
use super::budget::{Budget, Spent, Task};
use super::cells::Cells;
use super::geometry::{Area, ROW, negated};
use super::painting::Painting;
use super::region::{Node, NodeId, Region};

/// The work in one strip. It keeps a strip's bitmaps and lists in a core's own cache.
const STRIP_WORK: u64 = 1 << 19;
const STRIP_WORDS: u64 = 1 << 15;
/// Fewer strips than this are not worth starting threads for.
const PARALLEL_STRIPS: usize = 4;

/// A node's cells within its window. A complement is only noted, since most are undone or merely counted.
#[derive(Clone)]
struct Value {
    cells: Rc<Cells>,
    inverted: bool,
    window: Area,
}

impl Value {
    fn new(cells: Cells, window: Area) -> Self {
        Self { cells: Rc::new(cells), inverted: false, window }
    }

    fn not(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }

    fn count(&self) -> u64 {
        if self.inverted { self.window.volume() - self.cells.count() } else { self.cells.count() }
    }

    fn into_cells(self, budget: &Budget) -> Spent<Cells> {
        if !self.inverted {
            return Ok(Rc::unwrap_or_clone(self.cells));
        }
        Cells::zip(Cow::Owned(Cells::of(self.window)), Operator::Except, &self.cells, self.window, budget)
    }

    /// The same cells in another window. Outside its own, a value has none.
    fn fit(self, window: Area, budget: &Budget) -> Spent<Self> {
        if window == self.window {
            Ok(self)
        } else if !self.inverted || window.meet(self.window) == window {
            Ok(Self { cells: Rc::new(self.cells.clip(window, budget)?), window, ..self })
        } else {
            Ok(Self::new(self.into_cells(budget)?.clip(window, budget)?, window))
        }
    }

    fn and(self, other: Self, budget: &Budget) -> Spent<Self> {
        for (this, that) in [(&self, &other), (&other, &self)] {
            if this.cells.is_surely_empty() {
                return Ok(if this.inverted { that.clone() } else { this.clone() });
            }
        }
        let (window, inverted) = (self.window, self.inverted && other.inverted);
        let (first, operator, second) = match (self.inverted, other.inverted) {
            (false, false) => (self, Operator::And, other),
            (false, true) => (self, Operator::Except, other),
            (true, false) => (other, Operator::Except, self),
            (true, true) => (self, Operator::Or, other),
        };
        let cells = match Rc::try_unwrap(first.cells) {
            Ok(owned) => Cells::zip(Cow::Owned(owned), operator, &second.cells, window, budget),
            Err(shared) => Cells::zip(Cow::Borrowed(&shared), operator, &second.cells, window, budget),
        };
        Ok(Self { cells: Rc::new(cells?), inverted, window })
    }
}

enum Leaf {
    Fixed(Cells),
    Painted(Box<Painting>),
}

/// A region, with a box round each node that holds all of its cells.
pub struct Outlined<'a> {
    region: &'a Region,
    root: NodeId,
    bounds: Vec<Area>,
}

impl<'a> Outlined<'a> {
    pub fn new(board: &Board, region: &'a Region, root: NodeId) -> Self {
        let mut bounds: Vec<Area> = Vec::with_capacity(root.index() + 1);
        for node in &region.nodes[..=root.index()] {
            bounds.push(match node {
                Node::Boxes(boxes) => boxes.iter().copied().fold(Area::EMPTY, Area::hull),
                Node::Stored(marks) => board.stored(*marks).map_or(Area::EMPTY, |store| store.reach()),
                Node::Painted(_) | Node::Not(_) => board.area(),
                Node::And(a, b) => bounds[a.index()].meet(bounds[b.index()]),
                Node::Or(a, b) => bounds[a.index()].hull(bounds[b.index()]),
                Node::Shifted(inner, by) => bounds[inner.index()].extent().moved(*by).within(board.area()),
            });
        }
        Self { region, root, bounds }
    }

    pub fn bounds(&self) -> Area {
        self.bounds[self.root.index()]
    }

    /// What must be known of each node to know the root in `window`.
    pub fn windows(&self, window: Area) -> Vec<Area> {
        let mut windows = vec![Area::EMPTY; self.bounds.len()];
        windows[self.root.index()] = window;
        for at in (0..windows.len()).rev() {
            let (node, own) = (&self.region.nodes[at], windows[at].meet(self.bounds[at]));
            windows[at] = own;
            let needed = match node {
                Node::Shifted(inner, by) => own.extent().moved(negated(*by)).within(self.bounds[inner.index()]),
                _ => own,
            };
            node.children().for_each(|child| windows[child.index()] = windows[child.index()].hull(needed));
        }
        windows
    }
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
    ) -> Spent<Self> {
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
                    budget.afford(painting.work() / 64, Task::Painting)?;
                    held += painting.bytes();
                    Some(Leaf::Painted(Box::new(painting)))
                }
                _ => None,
            });
        }
        Ok(Self { board, outlined, leaves, window, budget })
    }

    fn strips(&self) -> Vec<Area> {
        let (mut work, mut boxes, mut rows, mut words, mut busy) = (0u64, 0u64, 0u64, 0, Area::EMPTY);
        for leaf in self.leaves.iter().flatten() {
            if let Leaf::Painted(painting) = leaf {
                work = work.saturating_add(painting.work());
                (boxes, rows) = (boxes.saturating_add(painting.load.boxes), rows.saturating_add(painting.load.rows));
                words = words.max(if painting.is_dense { painting.frame.words() } else { 0 });
                busy = busy.hull(painting.frame);
            }
        }
        let wanted = (work / STRIP_WORK).max(words / STRIP_WORDS);
        let busy = busy.low[ROW].max(self.window.low[ROW])..busy.end[ROW].min(self.window.end[ROW]);
        if wanted < 2 || busy.is_empty() {
            return vec![self.window];
        }
        // A strip must be tall beside the things that cross it, and beside the rows that its shifts bring in.
        let middle = busy.start + busy.len() as u32 / 2;
        let one_row = self.outlined.windows(self.window.with_range(ROW, middle..middle + 1));
        let halo = one_row.iter().map(|window| u64::from(window.length(ROW))).fold(1, u64::max);
        let things: u64 = self
            .leaves
            .iter()
            .flatten()
            .map(|leaf| if let Leaf::Painted(painting) = leaf { painting.load.things } else { 0 })
            .sum();
        let height = (busy.len() as u64 / wanted.min(1 << 16))
            .max(4 * halo - 3)
            .max(rows / boxes.max(1))
            .max((8 * rows / things.max(1)).min(256));
        let cuts =
            (u64::from(busy.start)..busy.end.into()).step_by(height as usize).map(|row| row as u32).chain([busy.end]);
        let mut cuts: Vec<u32> = [self.window.low[ROW]].into_iter().chain(cuts).chain([self.window.end[ROW]]).collect();
        cuts.dedup();
        cuts.windows(2).map(|cut| self.window.with_range(ROW, cut[0]..cut[1])).collect()
    }

    fn strip(&self, strip: Area) -> Spent<Value> {
        let (nodes, budget) = (&self.outlined.region.nodes, self.budget);
        let windows = self.outlined.windows(strip);
        budget.spend(150 * windows.len() as u64, Task::Sets)?;
        let mut uses = vec![0u32; windows.len()];
        for (node, _) in nodes.iter().zip(&windows).filter(|(_, window)| !window.is_empty()) {
            node.children().for_each(|child| uses[child.index()] += 1);
        }
        let nothing = |window| Value::new(Cells::default(), window);
        let (mut values, mut held): (Vec<Option<Value>>, u64) = (vec![None; windows.len()], 0);
        for (at, &window) in windows.iter().enumerate().filter(|(_, window)| !window.is_empty()) {
            let mut take = |child: NodeId, window: Area| {
                uses[child.index()] -= 1;
                let slot = &mut values[child.index()];
                let value = if uses[child.index()] == 0 {
                    slot.take().inspect(|value| held -= value.cells.bytes())
                } else {
                    slot.clone()
                };
                value.map_or_else(|| Ok(nothing(window)), |value| value.fit(window, budget))
            };
            let value = match (&nodes[at], &self.leaves[at]) {
                (_, Some(Leaf::Fixed(cells))) => Value::new(cells.clip(window, budget)?, window),
                (_, Some(Leaf::Painted(painting))) => {
                    Value::new(painting.paint(window, self.board.caster(budget))?, window)
                }
                // A lone box fills its window.
                (Node::Boxes(_) | Node::Painted(_), None) => nothing(window).not(),
                (Node::Stored(marks), _) => Value::new(
                    self.board.stored(*marks).map_or(Ok(Cells::default()), |store| store.view(window, budget))?,
                    window,
                ),
                (Node::Not(inner), _) => take(*inner, window)?.not(),
                (Node::And(a, b), _) => take(*a, window)?.and(take(*b, window)?, budget)?,
                (Node::Or(a, b), _) => take(*a, window)?.not().and(take(*b, window)?.not(), budget)?.not(),
                (Node::Shifted(inner, by), _) => {
                    let mut value = take(*inner, window.extent().moved(negated(*by)).within(self.board.area()))?;
                    budget.spend(value.cells.bytes() / 4, Task::Sets)?;
                    Rc::make_mut(&mut value.cells).translate(*by);
                    Value { window, ..value }
                }
            };
            held += value.cells.bytes();
            budget.hold(held, Task::Sets)?;
            values[at] = Some(value);
        }
        Ok(values.pop().flatten().unwrap_or_else(|| nothing(Area::EMPTY)))
    }

    fn each_strip<T: Send>(&self, finish: impl Fn(Value) -> Spent<T> + Sync) -> Spent<Vec<T>> {
        let strips = self.strips();
        let work = |strip: &Area| finish(self.strip(*strip)?);
        if strips.len() < PARALLEL_STRIPS {
            strips.iter().map(work).collect()
        } else {
            strips.par_iter().map(work).collect()
        }
    }

    pub fn count(&self) -> Spent<u64> {
        Ok(self.each_strip(|value| Ok(value.count()))?.into_iter().sum())
    }

    pub fn cells(&self) -> Spent<Cells> {
        let (budget, held) = (self.budget, std::sync::atomic::AtomicU64::new(0));
        let mut parts = self.each_strip(|value| {
            let cells = value.into_cells(budget)?;
            budget.hold(held.fetch_add(cells.bytes(), std::sync::atomic::Ordering::Relaxed), Task::Sets)?;
            Ok(cells)
        })?;
        if parts.len() > 1 && self.window.words() <= held.into_inner() / 4 {
            let mut bits = Bits::new(self.window, budget)?;
            parts.iter().try_for_each(|part| part.toggle_in(&mut bits, budget))?;
            return Ok(Cells::Bits(bits));
        }
        while parts.len() > 1 {
            let join = |pair: &mut [Cells]| match pair {
                [a, b] => a.as_bands(budget)?.zip(Operator::Or, b.as_bands(budget)?.as_ref(), budget).map(Cells::Bands),
                _ => Ok(std::mem::take(&mut pair[0])),
            };
            parts = parts.chunks_mut(2).map(join).collect::<Spent<_>>()?;
        }
        Ok(parts.pop().unwrap_or_default())
    }
}
