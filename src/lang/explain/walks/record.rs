//! What is kept of a walk in case an expectation fails, and the messages that need only that.

use crate::engine::grid::{self, NodeId, Quantifier};
use crate::lang::diagnostic::{Diagnostic, Sources, Span, clip};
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
    /// Whether it stands in a term of another walk.
    pub is_in_term: bool,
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

/// The warning for a walk that may use none of the cells of its first term.
pub fn no_start(sources: &Sources, record: &WalkRecord, is_in_expectation: bool) -> Diagnostic {
    let spans = &record.spans;
    let verb = match record.asked {
        Asked::LeadingInto => "end",
        Asked::Reach | Asked::Within(_) | Asked::To(..) => "start",
    };
    let (cause, advice) = if spans.avoided.is_empty() {
        let advice = format!(
            "`through` lets a walk {verb} on the walls that it holds, and `beside` gives the \
             cells next to them"
        );
        ("a wall", advice)
    } else {
        let advice = format!(
            "a walk {verb}s on no avoided cell, and on no wall that `through` does not hold"
        );
        ("avoided, or a wall", advice)
    };
    let message = format!("no walk can {verb} on {}", quoted(sources, spans.from));
    let label = format!("each of these cells is {cause}");
    if !is_in_expectation {
        return Diagnostic::warning(message)
            .label(spans.from, label)
            .help(advice);
    }
    let term = sources.text(spans.from);
    let mut narrowed = format!("{term} except wall");
    for &(_, avoided) in &spans.avoided {
        narrowed += &format!(" except ({})", sources.text(avoided));
    }
    Diagnostic::omission(message)
        .label(spans.from, label)
        .help(format!(
            "{advice}; if the walk is meant to get nowhere, write `({})` here",
            clip(&narrowed)
        ))
}

/// The error for a door that `every` would open, since its key has no cell.
pub fn keyless_door(sources: &Sources, [door_span, key_span]: [Span; 2]) -> Diagnostic {
    let door = quoted(sources, door_span);
    let key = quoted(sources, key_span);
    let key_text = clip(sources.text(key_span));
    Diagnostic::error(format!("the door {door} has cells, but its key {key} has none"))
        .label(key_span, "with no key to find, the door would stand open")
        .help(format!(
            "add the key to the level; if it may be missing, check this under `if count {key_text} > 0`, \
             or write `with {key_text}`, which keeps the door shut without one"
        ))
}

/// The failure of a `steps from` that has no walk and no `else`.
pub fn no_walk(sources: &Sources, steps: &Steps) -> Diagnostic {
    let [from, to] = [steps.walk.from.span, steps.to.span].map(|span| quoted(sources, span));
    let every = if steps.to_every { "every cell of " } else { "" };
    Diagnostic::failure(format!("no walk leads from {from} to {every}{to}"))
        .label(steps.walk.span, "so there is no number of steps")
        .help("if that is no fault, end this with `else NUMBER`")
}
