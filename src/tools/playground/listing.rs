//! A run's events as the page lists them.

use std::ops::ControlFlow;

use serde::Serialize;

use crate::lang::diagnostic::{Severity, SourceId, Sources, Span};
use crate::lang::eval::{Event, Sink};
use crate::tools::report::render;

/// More than this would only make the page slow. The rest is counted.
const MAX_BYTES: usize = 200_000;
const MAX_ENTRIES: usize = 600;

/// Lines count from 1, and columns from 0 in UTF-16 units, as the editor has them.
#[derive(Clone, Copy, Serialize)]
pub struct Place {
    line: usize,
    column: usize,
}

impl Place {
    pub fn of(sources: &Sources, offset: usize) -> Self {
        let source = sources.get(SourceId::default());
        let line = source.place(offset).line;
        let before = source
            .text
            .get(source.line_range(line).start..offset)
            .unwrap_or_default();
        Self {
            line,
            column: before.encode_utf16().count(),
        }
    }

    /// `None` unless the span lies in the editor's text.
    fn ends(sources: &Sources, span: Span) -> Option<[Self; 2]> {
        (span.source == SourceId::default())
            .then(|| [span.start, span.end].map(|offset| Self::of(sources, offset as usize)))
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Entry {
    /// All that one statement has printed in a row.
    Answer {
        text: String,
        range: Option<[Place; 2]>,
    },
    Diagnostic {
        severity: &'static str,
        message: String,
        help: Option<String>,
        text: String,
        range: Option<[Place; 2]>,
    },
    Scenario {
        name: String,
        expectations: u64,
        faults: u64,
    },
    ScenarioEnds,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// How many answers and diagnostics there was no room for.
    left_out: u64,
    #[serde(skip)]
    bytes: usize,
    #[serde(skip)]
    last_answer: Option<Span>,
    /// The entry of the scenario that is running.
    #[serde(skip)]
    scenario: Option<usize>,
}

impl Listing {
    fn count(&mut self, more_expectations: u64, more_faults: u64) {
        if let Some(Entry::Scenario {
            expectations,
            faults,
            ..
        }) = self.scenario.map(|at| &mut self.entries[at])
        {
            (*expectations, *faults) = (*expectations + more_expectations, *faults + more_faults);
        }
    }
}

impl Sink for Listing {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        let has_room = self.entries.len() < MAX_ENTRIES;
        match event {
            Event::Answer(answer) => {
                self.bytes += answer.text.len() + 1;
                let goes_on = self.last_answer.replace(answer.span) == Some(answer.span);
                match self.entries.last_mut() {
                    _ if self.bytes > MAX_BYTES || !has_room => self.left_out += 1,
                    Some(Entry::Answer { text, .. }) if goes_on => text.extend(["\n", answer.text]),
                    _ => self.entries.push(Entry::Answer {
                        text: answer.text.into(),
                        range: Place::ends(sources, answer.span),
                    }),
                }
            }
            Event::Verdict { held, .. } => self.count(1, u64::from(!held)),
            // An error may be why there is so much, so a few more of those get in.
            Event::Diagnostic(_) if self.entries.len() >= MAX_ENTRIES + 20 => self.left_out += 1,
            Event::Diagnostic(diagnostic) => {
                self.count(0, u64::from(diagnostic.severity == Severity::Error));
                self.entries.push(Entry::Diagnostic {
                    severity: match diagnostic.severity {
                        Severity::Error => "error",
                        Severity::Failure => "failure",
                        Severity::Warning => "warning",
                    },
                    message: diagnostic.message.clone(),
                    help: diagnostic.help.clone(),
                    text: render(diagnostic, None, sources, false),
                    range: diagnostic
                        .labels
                        .iter()
                        .find_map(|label| Place::ends(sources, label.span)),
                });
            }
            Event::ScenarioBegins { name } if has_room => {
                self.scenario = Some(self.entries.len());
                self.entries.push(Entry::Scenario {
                    name: name.into(),
                    expectations: 0,
                    faults: 0,
                });
            }
            Event::ScenarioBegins { .. } => {}
            Event::ScenarioEnds => self
                .entries
                .extend(self.scenario.take().map(|_| Entry::ScenarioEnds)),
        }
        ControlFlow::Continue(())
    }
}
