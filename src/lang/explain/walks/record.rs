//! What is kept of a walk in case an expectation fails, and the messages that need no more than that.

use crate::engine::grid::{self, NodeId, Quantifier};
use crate::lang::diagnostic::{Diagnostic, Sources, Span};
use crate::lang::explain::failures::quoted;
use crate::lang::lower::program::Steps;

/// A walk of the engine, with the place in the text of each of its terms.
pub struct WalkRecord {
    pub walk: grid::Walk,
    pub from: Span,
    pub through: Option<Span>,
    /// The regions that `avoiding` is the union of.
    pub avoided: Vec<(NodeId, Span)>,
    /// Each door and its key.
    pub doors: Vec<[Span; 2]>,
    pub asked: Asked,
    /// The answer, if that is a region.
    pub cells: Option<NodeId>,
}

#[derive(Clone, Copy)]
pub enum Asked {
    Reach,
    Within(u64),
    /// The steps or the route to a goal.
    To(NodeId, Span, Quantifier),
}

pub fn no_start(sources: &Sources, record: &WalkRecord) -> Diagnostic {
    let (cause, advice) = if record.avoided.is_empty() {
        (
            "a wall",
            "`through` lets a walk start on the walls that it holds, and `beside` gives the cells next to them",
        )
    } else {
        (
            "avoided, or a wall",
            "a walk starts on no avoided cell, and on no wall that `through` does not hold",
        )
    };
    Diagnostic::warning(format!(
        "no walk can start on {}",
        quoted(sources, record.from)
    ))
    .label(record.from, format!("each of these cells is {cause}"))
    .help(advice)
}

/// `steps from`, with no walk and no `else`.
pub fn no_walk(sources: &Sources, steps: &Steps) -> Diagnostic {
    let [from, to] = [steps.walk.from.span, steps.to.span].map(|span| quoted(sources, span));
    Diagnostic::failure(format!(
        "no walk leads from {from} to {}{to}",
        if steps.to_every { "every cell of " } else { "" }
    ))
    .label(steps.walk.span, "so there is no number of steps")
    .help("if that is no fault, end this with `else NUMBER`")
}
