//! Runs a scene on one sample's input, and compares what it prints with the sample's answer.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::case::{Case, CaseKind, Clock, Status};
use crate::lang::diagnostic::{Diagnostic, Source, Sources, Span, lines};
use crate::lang::eval::{self, Event, MAX_DIFFED_LINES, Plan, Sink, TextInput, diff};
use crate::lang::host::Host;
use crate::lang::lower::Lowered;

/// How many equal lines lead up to the first that differs.
const CONTEXT: usize = 3;

pub fn check_sample(
    scene: &Lowered,
    host: &Host,
    input: Source,
    answer: Source,
    clock: Clock,
) -> Case {
    let began = clock();
    let answer = Arc::new(answer);
    let mut comparer = Comparer {
        case: Case {
            expectations: 1,
            ..Case::new(CaseKind::Sample, &input.name)
        },
        scenario: None,
        expected: lines(answer.text.trim_end())
            .map(|(start, line)| (start, line.trim_end()))
            .collect(),
        same: 0,
        rest: Vec::new(),
        printed_by: None,
        first_failure: None,
    };
    eval::run(
        scene,
        host,
        Plan::default(),
        &mut TextInput::of(&input.name, input.text),
        &mut comparer,
    );
    if let Some(span) = comparer.first_failure
        && !comparer.case.status().is_failing()
    {
        let failure = Case::unexplained_failure(span);
        comparer.case.add(failure, None, &scene.sources);
    }
    // After an error the output is cut short, which is no news.
    if comparer.case.status() != Status::Error {
        comparer.conclude(&answer, scene.sources.clone());
    }
    Case {
        time: clock().saturating_sub(began),
        ..comparer.case
    }
}

/// Keeps only as much of the output as a diff can show.
struct Comparer<'a> {
    case: Case,
    scenario: Option<String>,
    /// The lines of the answer, each with its offset.
    expected: Vec<(usize, &'a str)>,
    /// How many lines matched before any differed.
    same: usize,
    /// The lines printed from there on.
    rest: Vec<String>,
    /// The statement that printed the first of them.
    printed_by: Option<Span>,
    /// The first expectation of the scene that failed.
    first_failure: Option<Span>,
}

impl Comparer<'_> {
    fn take(&mut self, line: &str, statement: Span) {
        match self.expected.get(self.same) {
            Some(&(_, expected)) if self.rest.is_empty() && expected == line => self.same += 1,
            None if self.rest.is_empty() && line.is_empty() => {}
            _ if self.rest.len() < MAX_DIFFED_LINES => {
                self.printed_by.get_or_insert(statement);
                self.rest.push(line.into());
            }
            _ => {}
        }
    }

    fn conclude(&mut self, answer: &Arc<Source>, mut sources: Sources) {
        let wanted = self.expected.get(self.same);
        let end = answer.text.trim_end().len();
        if wanted.is_none() && self.rest.is_empty() {
            return;
        }
        let mut failure = Diagnostic::failure(format!(
            "the output for {} differs from {}",
            self.case.name, answer.name
        ));
        if let Some(statement) = self.printed_by {
            failure = failure.label(statement, "this printed the first line that differs");
        }
        let (bytes, label) = match wanted {
            Some((start, line)) if self.rest.is_empty() => {
                (*start..start + line.len(), "the output ends before this")
            }
            Some((start, line)) => (*start..start + line.len(), "this is expected"),
            None => (end..end, "nothing more is expected"),
        };
        let from = self.same.saturating_sub(CONTEXT);
        let expected = self.expected[from..].iter().map(|(_, line)| *line);
        let found = expected
            .clone()
            .take(self.same - from)
            .chain(self.rest.iter().map(String::as_str));
        let [expected, found]: [Vec<&str>; 2] = [
            expected.take(MAX_DIFFED_LINES).collect(),
            found.take(MAX_DIFFED_LINES).collect(),
        ];
        let failure = failure
            .label(Span::new(sources.add(answer.clone()), bytes), label)
            .note(diff(&expected, &found));
        self.case.add(failure, None, &sources);
    }
}

impl Sink for Comparer<'_> {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        match event {
            Event::Answer(answer) => {
                for line in answer.text.split('\n') {
                    self.take(line.trim_end(), answer.span);
                }
            }
            Event::Verdict { span, held } => {
                self.case.expectations += 1;
                if !held {
                    self.first_failure.get_or_insert(span);
                }
            }
            Event::Diagnostic(diagnostic) => {
                self.case
                    .add(diagnostic.clone(), self.scenario.as_deref(), sources)
            }
            Event::ScenarioBegins { name } => self.scenario = Some(name.into()),
            Event::ScenarioEnds => self.scenario = None,
        }
        ControlFlow::Continue(())
    }

    fn hidden(&mut self, diagnostic: &Diagnostic, sources: &Sources) {
        if self.case.needs(diagnostic) {
            let scenario = self.scenario.as_deref();
            self.case.add(diagnostic.clone(), scenario, sources);
        }
    }
}
