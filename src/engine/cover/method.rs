//! Chooses between the table and the sliding search.

use super::plan::Plan;
use crate::engine::grid::Figure;

/// On open ground, sliding beats the table once a piece serves about this many demands and the
/// table has `SLIDING_PAIRS` pairs.
const LONG_REACH: u64 = 100;
const SLIDING_PAIRS: u64 = 1_000_000;
/// With more pairs than this, the table is so slow on open ground that it is not tried at all.
const ONLY_SLIDING_PAIRS: u64 = 12_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Table,
    Sliding,
    /// Slides first, and builds the table unless that layout is proven optimal.
    Both,
}

impl Method {
    pub fn for_plan(plan: &Plan) -> Self {
        if !plan.has_room_for_table() {
            return Self::Sliding;
        }
        let targets = plan.demands.targets.len() as u64;
        let targets_fill =
            |percent: u64| 100 * targets >= plan.demands.bounds.volume().saturating_mul(percent);
        let has_figure = |mut test: fn(&Figure) -> bool| {
            let mut choices = plan.job.choices.iter();
            choices.any(|choice| choice.design.shape.any(&mut test))
        };
        // A slide changes only the rim of a reach, unless the reach is made of rays or of shadows.
        let is_compact = !has_figure(|figure| matches!(figure, Figure::Sight | Figure::Ray(_)));
        let pairs = plan.sample.pairs;
        let is_long = plan.sample.mean_reach() >= LONG_REACH && pairs >= SLIDING_PAIRS;
        if !(targets_fill(75) && is_compact && is_long && plan.has_room_to_slide()) {
            return Self::Table;
        }
        let is_unobstructed = targets_fill(97) || !has_figure(Figure::can_be_stopped);
        if pairs > ONLY_SLIDING_PAIRS && is_unobstructed {
            Self::Sliding
        } else {
            Self::Both
        }
    }
}
