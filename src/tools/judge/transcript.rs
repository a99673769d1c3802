//! What one run of the scene said.

use std::ops::ControlFlow;

use super::case::{Refusal, Remark};
use crate::lang::diagnostic::{Cause, Diagnostic, Severity, Sources, Span, clip};
use crate::lang::eval::{Event, Sink};

/// What made an input invalid.
pub enum Obstacle {
    Expectation(Span),
    Error(Diagnostic),
}

impl Obstacle {
    /// `sources` are those of the scene, where each of the two has its first place.
    pub fn phrase(&self, sources: &Sources) -> String {
        match self {
            Self::Expectation(span) => {
                let line = sources.place(*span).line;
                format!("`{}` at line {line}", clip(sources.text(*span)))
            }
            Self::Error(error) => format!("the error \"{}\"", error.message),
        }
    }
}

/// Ends the run at its first error or failure.
#[derive(Default)]
pub struct Transcript {
    /// `None` if it is not wanted.
    pub output: Option<String>,
    pub fault: Option<Refusal>,
    pub warnings: Vec<Remark>,
    /// The latest, even if the values that met it were drawn again.
    pub obstacle: Option<Obstacle>,
    /// Whether a `cover` or a `pack` has ended without a proof.
    pub is_unproven: bool,
    /// About the first error that shows a mistake in the ranges, such as a cell off the board. A
    /// cell that is taken shows none.
    pub range_warning: Option<Remark>,
}

impl Sink for Transcript {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        match (event, &mut self.output) {
            (Event::Answer(answer), Some(output)) => output.extend([answer.text, "\n"]),
            (Event::Verdict { span, held: false }, _) => {
                self.obstacle = Some(Obstacle::Expectation(span));
            }
            (Event::Diagnostic(warning), _) if warning.severity == Severity::Warning => {
                self.hidden(warning, sources);
                self.warnings.push(Remark {
                    warning: warning.clone(),
                    sources: sources.clone(),
                });
            }
            (Event::Diagnostic(fault), _) => {
                self.taken_back(fault, sources);
                self.fault.get_or_insert_with(|| Refusal {
                    diagnostics: vec![fault.clone()],
                    sources: sources.clone(),
                });
                return ControlFlow::Break(());
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }

    fn hidden(&mut self, diagnostic: &Diagnostic, _: &Sources) {
        self.is_unproven |= diagnostic.cause == Some(Cause::Unproven);
    }

    fn taken_back(&mut self, error: &Diagnostic, sources: &Sources) {
        self.obstacle = Some(Obstacle::Error(error.clone()));
        if error.cause != Some(Cause::OutOfRange) || self.range_warning.is_some() {
            return;
        }
        let message = format!(
            "the ranges allow inputs that fail, and those are left out: {}",
            error.message
        );
        let help = "if such inputs are valid, mend the scene; if not, narrow the ranges of `read`";
        self.range_warning = Some(Remark {
            warning: error.as_warning(message).help(help),
            sources: sources.clone(),
        });
    }
}
