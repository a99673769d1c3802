//! Keeps the latest answers about whole formulas, while what they depend on is unchanged.

use std::sync::Arc;

use super::calculator::Calculator;
use super::fault::Calculated;
use super::graph::ExprId;
use super::key::FormulaKey;
use crate::engine::grid::budget::Task;
use crate::engine::grid::set::Cells;

const MAX_ENTRIES: usize = 16;
/// What the entries other than the latest may hold.
const MAX_BYTES: u64 = 64 << 20;
/// The work of making and comparing a key, for each of its expressions and nodes.
const KEY_WORK: u64 = 100;

/// The cells at which each of some formulas on one board is not 0, the latest first.
#[derive(Default)]
pub struct FormulaCache(Vec<(FormulaKey, Arc<Cells>)>);

impl FormulaCache {
    /// As `Calculator::nonzero`. While the answer holds good, it is the very same set each time.
    pub fn nonzero(&mut self, calculator: &mut Calculator, root: ExprId) -> Calculated<Arc<Cells>> {
        let key = FormulaKey::new(
            calculator.formula,
            root,
            calculator.region,
            calculator.board,
        );
        calculator
            .budget
            .spend(KEY_WORK * key.size(), Task::Fields)?;
        let position = self
            .0
            .iter()
            .position(|(other, _)| other.is_for_same_formula(&key));
        let cells = match position.map(|position| self.0.remove(position)) {
            Some((old, cells)) if old == key => cells,
            Some(_) | None => match calculator.nonzero(root)? {
                Ok(cells) => Arc::new(cells),
                Err(fault) => return Ok(Err(fault)),
            },
        };
        let mut held = 0;
        self.0.truncate(MAX_ENTRIES - 1);
        self.0.retain(|(_, cells)| {
            held += cells.bytes();
            held <= MAX_BYTES
        });
        self.0.insert(0, (key, cells.clone()));
        Ok(Ok(cells))
    }
}
