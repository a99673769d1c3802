//! What one run of the scene said.

use std::ops::ControlFlow;

use super::{Refusal, Remark};
use crate::lang::diagnostic::{Cause, Diagnostic, Severity, Sources};
use crate::lang::eval::{Event, Sink};

/// Ends the run at its first error or failure.
#[derive(Default)]
pub struct Transcript {
    /// `None` if it is not wanted.
    pub output: Option<String>,
    pub fault: Option<Refusal>,
    pub warnings: Vec<Remark>,
    /// About the first error that shows a mistake in the ranges, such as a cell off the board. A taken cell does not.
    pub range_warning: Option<Remark>,
}

impl Sink for Transcript {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        match (event, &mut self.output) {
            (Event::Answer(answer), Some(output)) => output.extend([answer.text, "\n"]),
            (Event::Diagnostic(warning), _) if warning.severity == Severity::Warning => {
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

    fn taken_back(&mut self, error: &Diagnostic, sources: &Sources) {
        if error.cause == Some(Cause::OutOfRange) && self.range_warning.is_none() {
            let warning = error
                .as_warning(format!(
                    "the ranges allow inputs that fail, and those are left out: {}",
                    error.message
                ))
                .help(
                    "if such inputs are valid, mend the scene; if not, narrow the ranges of `read`",
                );
            self.range_warning = Some(Remark {
                warning,
                sources: sources.clone(),
            });
        }
    }
}
