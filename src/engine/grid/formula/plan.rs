//! Which expressions must be worked out on which boxes, to give a formula's values on one box.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::graph::{Around, Expr, ExprId, Formula};
use crate::engine::grid::budget::{Budget, Budgeted, Meter, Task};
use crate::engine::grid::geometry::{Area, Cell};

/// The work of planning one stage, and of allocating its array.
const STAGE_WORK: u64 = 200;

/// One expression on one box.
pub struct Stage {
    pub expr: ExprId,
    pub area: Area,
    /// The stages of its operands, in the order of `Expr::operands`.
    pub inputs: SmallVec<[usize; 3]>,
    /// How many inputs of later stages it is.
    pub uses: u32,
    /// Whether its users only read it, cell for cell beside their first input.
    pub is_read_in_runs: bool,
}

/// A stage comes after its inputs, so the root comes last.
pub struct Plan(pub Vec<Stage>);

/// A stage by its expression and the corners of its box. Operands sort before their users.
type StageKey = (ExprId, Cell, Cell);

impl Plan {
    pub fn new(
        formula: &Formula,
        root: ExprId,
        area: Area,
        board: Area,
        budget: &Budget,
    ) -> Budgeted<Self> {
        let mut meter = Meter::new(budget, Task::Fields);
        let mut waiting: BTreeMap<StageKey, u32> = [((root, area.low, area.end), 1)].into();
        let mut found = Vec::new();
        while let Some((key, uses)) = waiting.pop_last() {
            meter.add(STAGE_WORK)?;
            budget.hold((found.len() * size_of::<Stage>()) as u64, Task::Fields)?;
            let inputs = input_keys(formula, key, board);
            for input in &inputs {
                *waiting.entry(*input).or_default() += 1;
            }
            found.push((key, uses, inputs));
        }
        found.reverse();
        let position = |key: &StageKey| found.partition_point(|(other, ..)| other < key);
        let stages = found
            .iter()
            .map(|&((expr, low, end), uses, ref inputs)| Stage {
                expr,
                area: Area { low, end },
                inputs: inputs.iter().map(position).collect(),
                uses,
                is_read_in_runs: expr != root,
            });
        let mut stages: Vec<Stage> = stages.collect();
        for user in 0..stages.len() {
            let is_around = matches!(formula.expr(stages[user].expr), Expr::Around(_));
            for (place, input) in stages[user].inputs.clone().into_iter().enumerate() {
                stages[input].is_read_in_runs &= place > 0 && !is_around;
            }
        }
        Ok(Self(stages))
    }
}

fn input_keys(formula: &Formula, key: StageKey, board: Area) -> SmallVec<[StageKey; 3]> {
    let (id, low, end) = key;
    let area = Area { low, end };
    if area.is_empty() {
        return SmallVec::new();
    }
    let expr = formula.expr(id);
    let mut keys: SmallVec<[StageKey; 3]> = expr.operands().map(|id| (id, low, end)).collect();
    if let Expr::Around(around) = expr {
        let sources = Around::sources(&around.shape, area, board);
        keys[0] = (around.operand, sources.low, sources.end);
    }
    keys
}
