//! A formula that is handed to another part of the engine, such as the prices of a walk's steps.

use std::sync::Arc;

use super::calculator::Calculator;
use super::graph::{ExprId, Formula};
use super::jobs::{Keep, KeepFaults};
use super::key::FormulaKey;
use crate::engine::grid::board::Board;
use crate::engine::grid::budget::{Budget, Budgeted};
use crate::engine::grid::field::{Interval, Numbers};
use crate::engine::grid::geometry::Area;
use crate::engine::grid::region::Region;
use crate::engine::grid::set::{Bits, Cells};

/// An operand is valid only until the board is changed. Its key can be kept for longer.
#[derive(Clone, Debug)]
pub struct Operand {
    pub formula: Arc<Formula>,
    pub root: ExprId,
}

/// An operand's values on a box.
#[derive(Debug)]
pub struct Values {
    /// A faulty cell has 0.
    pub numbers: Numbers,
    /// The cells that have no value. `Calculator::fault_at` tells why.
    pub faulty: Cells,
}

impl Operand {
    /// Bounds on its values.
    pub fn interval(&self) -> Interval {
        self.formula.facts(self.root).interval
    }

    /// `region` is the graph that the formula's regions are nodes of, here and below.
    pub fn key(&self, board: &Board, region: &Region) -> FormulaKey {
        FormulaKey::new(&self.formula, self.root, region, board)
    }

    pub fn values(
        &self,
        board: &mut Board,
        region: &Region,
        window: Area,
        budget: &Budget,
    ) -> Budgeted<Values> {
        let mut calculator = Calculator {
            board,
            region,
            formula: &self.formula,
            budget,
        };
        calculator.afford_keeping(self.root, window.volume())?;
        let attempt = calculator.run(&KeepFaults, self.root, &Cells::of(window))?;
        let blocks = attempt.unwrap_or_default();
        let masks = blocks.iter().filter_map(|(_, faulty)| faulty.as_ref());
        Ok(Values {
            faulty: Cells::union(masks.flat_map(Bits::runs), budget)?,
            numbers: Keep::joined(window, blocks),
        })
    }
}
