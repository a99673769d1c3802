//! A run's events as the page lists them.
//!
//! Answers, warnings and passed scenarios each have an allowance of their own, so that a flood of
//! one hides none of the others. Errors, failures and the groups that hold them are always listed.

use std::collections::BTreeSet;

use super::protocol::{Answer, Entry, Fix, Group, Message, Position, Range, Severity};
use super::wording;
use crate::lang::diagnostic::{self, Diagnostic, SourceId, Sources, Span};
use crate::lang::eval;
use crate::tools::report::render;

/// The name of the input among a run's sources.
pub const INPUT: &str = "input";

/// What one answer may hold, and what all may hold together. A later answer still gets a little.
const MAX_ANSWER_BYTES: usize = 300_000;
const MAX_ANSWER_LINES: usize = 5_000;
const MAX_BYTES: usize = 600_000;
const LATE_ANSWER_BYTES: usize = 1_000;
/// Past this many answers, only the first answer of each statement is listed, up to as many again.
const MAX_ANSWERS: usize = 600;
const MAX_WARNINGS: u64 = 200;
const MAX_PASSED_GROUPS: usize = 600;
const MAX_FAILED_GROUPS: usize = 2_000;

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    pub left_out: u64,
    pub warnings: u64,
    /// The level and the scenario that are running.
    open: Vec<Group>,
    answers: usize,
    bytes: usize,
    answered: BTreeSet<Span>,
    /// The answer that the next line may continue.
    latest: Option<OpenAnswer>,
    passed_groups: usize,
    failed_groups: usize,
}

struct OpenAnswer {
    statement: Span,
    lines: usize,
    /// How many more bytes it may take.
    room: usize,
    answer: Answer,
}

fn position(sources: &Sources, source: SourceId, offset: u32) -> Position {
    let source = sources.get(source);
    let line = source.place(offset as usize).line;
    let before = source
        .text
        .get(source.line_range(line).start..offset as usize);
    Position {
        line: line - 1,
        character: before.unwrap_or_default().encode_utf16().count(),
    }
}

fn range(sources: &Sources, span: Span) -> Range {
    Range {
        start: position(sources, span.source, span.start),
        end: position(sources, span.source, span.end),
    }
}

/// Returns `None` unless the span lies in the editor's text.
fn own_range(sources: &Sources, span: Span) -> Option<Range> {
    (span.source == SourceId::default()).then(|| range(sources, span))
}

fn message(diagnostic: &Diagnostic, sources: &Sources) -> Message {
    let diagnostic = wording::for_the_page(diagnostic);
    let spans = || diagnostic.labels.iter().map(|label| label.span);
    let in_input = spans().find(|span| sources.get(span.source).name == INPUT);
    let fix = diagnostic.fix.as_ref().and_then(|fix| {
        Some(Fix {
            range: own_range(sources, fix.span)?,
            text: fix.text.clone(),
        })
    });
    let rendered = render(&diagnostic, None, sources, false);
    let (_title, details) = rendered.split_once('\n').unwrap_or_default();
    Message {
        severity: match diagnostic.severity {
            diagnostic::Severity::Error => Severity::Error,
            diagnostic::Severity::Failure => Severity::Failure,
            diagnostic::Severity::Warning => Severity::Warning,
        },
        title: diagnostic.message.clone(),
        help: diagnostic.help.clone(),
        details: details.trim_end().into(),
        range: spans().find_map(|span| own_range(sources, span)),
        input_range: in_input.map(|span| range(sources, span)),
        fix,
    }
}

impl OpenAnswer {
    fn add_line(&mut self, line: &str) {
        if self.room == 0 || self.lines == MAX_ANSWER_LINES {
            self.answer.lines_left_out += 1;
            return;
        }
        if self.lines > 0 {
            self.answer.text.push('\n');
        }
        self.lines += 1;
        let shown = &line[..line.floor_char_boundary(self.room)];
        self.answer.text += shown;
        if shown.len() < line.len() {
            self.answer.text.push('…');
        }
        self.room = self.room.saturating_sub(line.len() + 1);
    }
}

impl Listing {
    fn push(&mut self, entry: Entry) {
        match self.open.last_mut() {
            Some(group) => group.entries.push(entry),
            None => self.entries.push(entry),
        }
    }

    fn close_answer(&mut self) {
        if let Some(OpenAnswer { answer, .. }) = self.latest.take() {
            self.bytes += answer.text.len();
            self.push(Entry::Answer(answer));
        }
    }

    fn open_answer(&mut self, statement: Span, sources: &Sources) {
        self.close_answer();
        let is_first = self.answers < 2 * MAX_ANSWERS && self.answered.insert(statement);
        if self.answers >= MAX_ANSWERS && !is_first {
            self.left_out += 1;
            return;
        }
        self.answers += 1;
        let room = MAX_BYTES.saturating_sub(self.bytes);
        self.latest = Some(OpenAnswer {
            statement,
            lines: 0,
            room: room.clamp(LATE_ANSWER_BYTES, MAX_ANSWER_BYTES),
            answer: Answer {
                text: String::new(),
                lines_left_out: 0,
                range: own_range(sources, statement),
            },
        });
    }

    pub fn answer(&mut self, answer: &eval::Answer, sources: &Sources) {
        if self.latest.as_ref().map(|open| open.statement) != Some(answer.span) {
            self.open_answer(answer.span, sources);
        }
        if let Some(open) = &mut self.latest {
            for line in answer.text.split('\n') {
                open.add_line(line);
            }
        }
    }

    pub fn verdict(&mut self, held: bool) {
        for group in &mut self.open {
            group.expectations += 1;
            group.faults += u64::from(!held);
        }
    }

    /// Counts a diagnostic, also one that the run does not show.
    pub fn count(&mut self, diagnostic: &Diagnostic) {
        self.warnings += u64::from(diagnostic.severity == diagnostic::Severity::Warning);
        for group in &mut self.open {
            group.faults += u64::from(diagnostic.severity == diagnostic::Severity::Error);
        }
    }

    pub fn diagnostic(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        self.close_answer();
        self.count(diagnostic);
        if diagnostic.severity == diagnostic::Severity::Warning && self.warnings > MAX_WARNINGS {
            self.left_out += 1;
        } else {
            self.push(Entry::Message(message(diagnostic, sources)));
        }
    }

    pub fn begin_group(&mut self, name: &str) {
        self.close_answer();
        self.open.push(Group {
            name: name.into(),
            ..Group::default()
        });
    }

    pub fn end_group(&mut self, entry: fn(Group) -> Entry) {
        self.close_answer();
        let Some(group) = self.open.pop() else {
            return;
        };
        let (listed, most) = if group.faults > 0 {
            (&mut self.failed_groups, MAX_FAILED_GROUPS)
        } else {
            (&mut self.passed_groups, MAX_PASSED_GROUPS)
        };
        *listed += 1;
        if *listed > most && group.entries.is_empty() {
            self.left_out += 1;
        } else {
            self.push(entry(group));
        }
    }

    /// Closes whatever the end of the run has left open.
    pub fn finish(&mut self) {
        self.close_answer();
        while !self.open.is_empty() {
            self.end_group(Entry::Scenario);
        }
    }
}
