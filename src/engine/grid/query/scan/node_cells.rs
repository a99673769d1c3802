//! What a scan works out for one node of a region in one strip.

use std::borrow::Cow;
use std::rc::Rc;

use crate::engine::grid::budget::{Budget, Budgeted};
use crate::engine::grid::geometry::{Area, Point};
use crate::engine::grid::set::{Cells, Operator};

/// A node's cells within its window. A complement is kept as a flag, since most complements are
/// undone again or only counted.
#[derive(Clone)]
pub struct NodeCells {
    cells: Rc<Cells>,
    inverted: bool,
    window: Area,
}

impl NodeCells {
    pub fn new(cells: Cells, window: Area) -> Self {
        Self {
            cells: Rc::new(cells),
            inverted: false,
            window,
        }
    }

    pub fn nothing(window: Area) -> Self {
        Self::new(Cells::default(), window)
    }

    pub fn bytes(&self) -> u64 {
        self.cells.bytes()
    }

    /// Moves the cells by `by`, which must take their window to `window`.
    pub fn moved(mut self, by: Point, window: Area) -> Self {
        Rc::make_mut(&mut self.cells).translate(by);
        Self { window, ..self }
    }

    pub fn not(self) -> Self {
        Self {
            inverted: !self.inverted,
            ..self
        }
    }

    pub fn count(&self) -> u64 {
        if self.inverted {
            self.window.volume() - self.cells.count()
        } else {
            self.cells.count()
        }
    }

    pub fn into_cells(self, budget: &Budget) -> Budgeted<Cells> {
        if !self.inverted {
            return Ok(Rc::unwrap_or_clone(self.cells));
        }
        Cells::zip(
            Cow::Owned(Cells::of(self.window)),
            Operator::Except,
            &self.cells,
            self.window,
            budget,
        )
    }

    /// The same cells in another window. There are no cells outside the old window.
    pub fn fit(self, window: Area, budget: &Budget) -> Budgeted<Self> {
        if window == self.window {
            Ok(self)
        } else if !self.inverted || window.meet(self.window) == window {
            Ok(Self {
                cells: Rc::new(self.cells.clip(window, budget)?),
                window,
                ..self
            })
        } else {
            Ok(Self::new(
                self.into_cells(budget)?.clip(window, budget)?,
                window,
            ))
        }
    }

    pub fn and(self, other: Self, budget: &Budget) -> Budgeted<Self> {
        for (this, that) in [(&self, &other), (&other, &self)] {
            if this.cells.is_surely_empty() {
                return Ok(if this.inverted {
                    that.clone()
                } else {
                    this.clone()
                });
            }
        }
        let window = self.window;
        let inverted = self.inverted && other.inverted;
        let (first, operator, second) = match (self.inverted, other.inverted) {
            (false, false) => (self, Operator::And, other),
            (false, true) => (self, Operator::Except, other),
            (true, false) => (other, Operator::Except, self),
            (true, true) => (self, Operator::Or, other),
        };
        let cells = match Rc::try_unwrap(first.cells) {
            Ok(owned) => Cells::zip(Cow::Owned(owned), operator, &second.cells, window, budget),
            Err(shared) => Cells::zip(
                Cow::Borrowed(&shared),
                operator,
                &second.cells,
                window,
                budget,
            ),
        };
        Ok(Self {
            cells: Rc::new(cells?),
            inverted,
            window,
        })
    }
}
