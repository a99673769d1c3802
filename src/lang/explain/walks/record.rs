//! What is kept of a walk in case an expectation fails, and the messages that need only that.

use crate::engine::grid::{self, NodeId, Quantifier};
use crate::lang::diagnostic::{Diagnostic, Sources, Span};
use crate::lang::explain::failures::quoted;
use crate::lang::lower::program::Steps;

/// A walk of the engine, with what it was asked and where its parts were written.
#[derive(Clone)]
pub struct WalkRecord {
    pub walk: grid::Walk,
    pub spans: WalkSpans,
    pub asked: Asked,
    /// The answer, if that is a region.
    pub cells: Option<NodeId>,
}

#[derive(Clone)]
pub struct WalkSpans {
    /// The walk's first term.
    pub from: Span,
    pub through: Option<Span>,
    /// The regions that the avoided cells are the union of.
    pub avoided: Vec<(NodeId, Span)>,
    /// Each door and its key.
    pub doors: Vec<[Span; 2]>,
    /// Each whole `moving … from`, and each whole `rising`.
    pub gaits: Vec<Span>,
    pub slopes: Vec<Span>,
    /// The whole `costing`.
    pub cost: Option<Span>,
}

impl WalkSpans {
    pub fn new(from: Span) -> Self {
        Self {
            from,
            through: None,
            avoided: Vec::new(),
            doors: Vec::new(),
            gaits: Vec::new(),
            slopes: Vec::new(),
            cost: None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Asked {
    Reach,
    Within(u64),
    /// The steps or the route to a goal.
    To(NodeId, Span, Quantifier),
    /// The cells that lead into the walk's first term, which is its goal.
    LeadingInto,
}

pub fn no_start(sources: &Sources, record: &WalkRecord) -> Diagnostic {
    let spans = &record.spans;
    let (cause, advice) = if spans.avoided.is_empty() {
        (
            "a wall",
            "`through` lets a walk start on the walls that it holds, and `beside` gives the cells \
             next to them",
        )
    } else {
        (
            "avoided, or a wall",
            "a walk starts on no avoided cell, and on no wall that `through` does not hold",
        )
    };
    let from = quoted(sources, spans.from);
    Diagnostic::warning(format!("no walk can start on {from}"))
        .label(spans.from, format!("each of these cells is {cause}"))
        .help(advice)
}

/// The failure of a `steps from` that has no walk and no `else`.
pub fn no_walk(sources: &Sources, steps: &Steps) -> Diagnostic {
    let [from, to] = [steps.walk.from.span, steps.to.span].map(|span| quoted(sources, span));
    let every = if steps.to_every { "every cell of " } else { "" };
    Diagnostic::failure(format!("no walk leads from {from} to {every}{to}"))
        .label(steps.walk.span, "so there is no number of steps")
        .help("if that is no fault, end this with `else NUMBER`")
}
