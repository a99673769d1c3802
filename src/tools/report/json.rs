//! JSON Lines: an object for each answer, verdict and diagnostic.

use std::io::{self, Write};
use std::ops::ControlFlow;

use serde::Serialize;

use crate::lang::diagnostic::{Diagnostic, Severity, Sources, Span, steers_terminal};
use crate::lang::eval::{Event, Sink, Turn, Unused};

/// Writes JSON that is safe on a terminal. JSON itself asks for escapes only below U+0020.
pub fn to_json<W: Write>(out: W, value: &impl Serialize) -> io::Result<W> {
    let mut serializer = serde_json::Serializer::with_formatter(out, Escaping);
    value.serialize(&mut serializer)?;
    Ok(serializer.into_inner())
}

struct Escaping;

impl serde_json::ser::Formatter for Escaping {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        if text.bytes().all(|byte| byte < 0x7F) {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|c| {
            if steers_terminal(c) {
                write!(out, "\\u{:04x}", c as u32)
            } else {
                write!(out, "{c}")
            }
        })
    }
}

/// Lines and columns count from 1, the latter in characters. The end is just past the last
/// character.
#[derive(Serialize)]
struct Location<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

impl<'a> Location<'a> {
    fn new(span: Span, sources: &'a Sources) -> Self {
        let source = sources.get(span.source);
        let (start, end) = (
            source.place(span.start as usize),
            source.place(span.end as usize),
        );
        Self {
            file: &source.name,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}

#[derive(Serialize)]
struct Label<'a> {
    #[serde(flatten)]
    location: Location<'a>,
    text: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Record<'a> {
    Answer {
        statement: &'a str,
        text: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        cell: Option<&'a [i64]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<i64>,
    },
    Verdict {
        passed: bool,
    },
    Diagnostic {
        severity: &'a str,
        message: &'a str,
        labels: Vec<Label<'a>>,
        notes: &'a [String],
        #[serde(skip_serializing_if = "Option::is_none")]
        help: Option<&'a str>,
    },
}

impl<'a> Record<'a> {
    fn diagnostic(diagnostic: &'a Diagnostic, sources: &'a Sources) -> Self {
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Failure => "failure",
            Severity::Warning => "warning",
        };
        let labels = diagnostic.labels.iter().map(|label| Label {
            location: Location::new(label.span, sources),
            text: &label.text,
        });
        Self::Diagnostic {
            severity,
            message: &diagnostic.message,
            labels: labels.collect(),
            notes: &diagnostic.notes,
            help: diagnostic.help.as_deref(),
        }
    }
}

/// What every object says about where it comes from.
#[derive(Serialize)]
struct Context<'a> {
    #[serde(flatten)]
    location: Option<Location<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scenario: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<&'a str>,
}

pub struct JsonLines<W> {
    out: W,
    scenario: Option<String>,
    /// The file of `import each` whose turn it is.
    turn: Option<String>,
    /// The last context, as text: one statement may answer millions of times.
    context: Option<(Option<Span>, Vec<u8>)>,
    line: Vec<u8>,
    failure: Option<io::Error>,
}

impl<W: Write> JsonLines<W> {
    pub fn new(out: W) -> Self {
        Self {
            out,
            scenario: None,
            turn: None,
            context: None,
            line: Vec::new(),
            failure: None,
        }
    }

    /// Gives the error that ended the writing, if one did.
    pub fn finish(mut self) -> io::Result<()> {
        self.failure.map_or_else(|| self.out.flush(), Err)
    }

    fn write(&mut self, event: Event, sources: &Sources) -> io::Result<()> {
        let (record, span) = match event {
            Event::Answer(answer) => {
                let cell = answer.cell.as_ref().map(|cell| cell.numbers());
                (
                    Record::Answer {
                        statement: answer.statement,
                        text: answer.text,
                        cell,
                        value: answer.value,
                    },
                    Some(answer.span),
                )
            }
            Event::Verdict { span, held } => (Record::Verdict { passed: held }, Some(span)),
            Event::Diagnostic(diagnostic) => {
                (Record::diagnostic(diagnostic, sources), diagnostic.span())
            }
            Event::ScenarioBegins { name } => {
                return Ok((self.scenario, self.context) = (Some(name.to_owned()), None));
            }
            Event::ScenarioEnds => return Ok((self.scenario, self.context) = (None, None)),
        };
        let context = match self.context.take() {
            Some((known, context)) if known == span => context,
            _ => to_json(
                Vec::new(),
                &Context {
                    location: span.map(|span| Location::new(span, sources)),
                    scenario: self.scenario.as_deref(),
                    turn: self.turn.as_deref(),
                },
            )?,
        };
        self.line.clear();
        to_json(&mut self.line, &record)?;
        if context != b"{}" {
            self.line.pop();
            self.line.push(b',');
            self.line.extend(&context[1..]);
        }
        self.line.push(b'\n');
        self.context = Some((span, context));
        self.out.write_all(&self.line)
    }
}

impl<W: Write> Sink for JsonLines<W> {
    fn turn_begins(&mut self, turn: &Turn, _: &Sources) {
        (self.turn, self.context) = (Some(turn.label()), None);
    }

    fn turn_ends(&mut self, _: Option<&Unused>, _: &Sources) {
        (self.turn, self.context) = (None, None);
    }

    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        let Err(error) = self.write(event, sources) else {
            return ControlFlow::Continue(());
        };
        self.failure = Some(error);
        ControlFlow::Break(())
    }
}
