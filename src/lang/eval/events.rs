//! What a run tells the outside.

use std::ops::ControlFlow;

use super::turns::{Turn, Unused};
use crate::lang::diagnostic::{Diagnostic, Sources, Span};
use crate::lang::view::{BoardView, Coordinates};

#[derive(Clone, Copy, Debug)]
pub struct Answer<'a> {
    pub span: Span,
    /// The statement's keyword.
    pub statement: &'static str,
    /// One or more lines, without the last line end.
    pub text: &'a str,
    /// The cell that it is about.
    pub cell: Option<Coordinates>,
    /// The number that it is.
    pub value: Option<i64>,
    /// For `show`, the board that the text depicts.
    pub view: Option<&'a BoardView>,
}

impl Answer<'_> {
    pub fn new(span: Span, statement: &'static str) -> Self {
        Self {
            span,
            statement,
            text: "",
            cell: None,
            value: None,
            view: None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    Answer(&'a Answer<'a>),
    /// One for every expectation. A failed one is followed by its diagnostic, unless too many have
    /// been shown.
    Verdict {
        span: Span,
        held: bool,
    },
    Diagnostic(&'a Diagnostic),
    ScenarioBegins {
        name: &'a str,
    },
    ScenarioEnds,
}

/// What a failed expectation found in place of what it wanted.
#[derive(Clone, Copy, Debug)]
pub enum Found<'a> {
    /// On the left of a comparison.
    Number(i64),
    Output(&'a str),
}

/// Receives what a run prints and reports.
pub trait Sink {
    /// `Break` ends the run quietly.
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()>;

    /// Asked once for each scenario, in order. One that is not wanted is not run.
    fn wants_scenario(&mut self, _name: &str) -> bool {
        true
    }

    /// A turn of `import each` begins. Its scenarios are asked about again, in order.
    fn turn_begins(&mut self, _turn: &Turn, _sources: &Sources) {}

    /// `_unused` is given only if the turn ran to its end.
    fn turn_ends(&mut self, _unused: Option<&Unused>, _sources: &Sources) {}

    /// Comes before the verdict on a failed comparison or `expect output`.
    fn found(&mut self, _expectation: Span, _found: Found) {}

    /// An error or a warning that is not sent as an event, because too many have been shown.
    fn hidden(&mut self, _diagnostic: &Diagnostic, _sources: &Sources) {}

    /// An error that is not sent as an event, because the generated input that led to it is drawn
    /// again.
    fn taken_back(&mut self, _error: &Diagnostic, _sources: &Sources) {}
}

/// A sink that drops every event.
pub struct NullSink;

impl Sink for NullSink {
    fn event(&mut self, _: Event, _: &Sources) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// The counts of a whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub expectations: u64,
    pub failures: u64,
    pub errors: u64,
    /// In the units of the work limit.
    pub work: u64,
}

impl Outcome {
    pub fn exit_code(&self) -> u8 {
        match self {
            Self { errors: 1.., .. } => 2,
            Self { failures: 1.., .. } => 1,
            _ => 0,
        }
    }
}
