//! The library's public face. All of it must keep working, so it is kept small.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use crate::formats;
use crate::lang::diagnostic::{self, Source, Sources};
use crate::lang::eval::{self, Event, Plan, Sink, TextInput};
use crate::lang::host::Host;
use crate::lang::load::{Memory, within_limit};
use crate::lang::{load, lower};
use crate::tools::report;

/// A scene to run, with all that it may read. It cannot reach the disk or a clock. The limits on
/// work and memory hold, except in the search of a `cover` with `effort` or `within`, where a
/// second counts as one default search.
#[derive(Clone, Debug)]
pub struct Scene {
    name: String,
    text: String,
    input: String,
    settings: Vec<(String, i64)>,
    files: Memory,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The scene ran, and every expectation held.
    Passed,
    /// The scene ran, and an expectation failed.
    Failed,
    /// The scene or its input is wrong, or a limit was passed.
    Error,
}

/// What a run gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// How it ended.
    pub status: Status,
    /// The answers, as `scene run` prints them.
    pub output: String,
    /// Errors, failed expectations and warnings, in order.
    pub diagnostics: Vec<Diagnostic>,
}

/// An error, a failed expectation or a warning. It displays as `scene run` shows it, without
/// colour.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong, in one sentence.
    pub message: String,
    /// The diagnostic's file, with the line and the column counted from 1, if it has a place.
    pub place: Option<(String, usize, usize)>,
    rendered: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.rendered.trim_end())
    }
}

impl Scene {
    /// `name` is what diagnostics call it. Other files are found relative to it.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            input: String::new(),
            settings: Vec::new(),
            files: Memory::default(),
        }
    }

    /// Gives it the input for `read`.
    #[must_use]
    pub fn input(self, input: impl Into<String>) -> Self {
        Self {
            input: input.into(),
            ..self
        }
    }

    /// Replaces the value of its first `let $variable`, as `--set` does.
    #[must_use]
    pub fn set(mut self, variable: impl Into<String>, value: i64) -> Self {
        self.settings.push((variable.into(), value));
        self
    }

    /// Gives it a file for `use`, `map from` or `import`.
    #[must_use]
    pub fn file(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.as_ref(), contents.into());
        self
    }

    /// Runs it. The deepest expressions that the language allows need a few megabytes of stack.
    pub fn run(&self) -> Report {
        let mut collector = Collector::default();
        let text = |name: &str, text: &str| {
            load::source(name, within_limit(text.as_bytes())).map(|(source, _)| source)
        };
        let code = match text(&self.name, &self.text)
            .and_then(|scene| Ok((scene, text("<input>", &self.input)?)))
        {
            Ok((scene, input)) => self.run_into(scene, input, &mut collector),
            Err(error) => {
                collector.add(&error, &Sources::default());
                2
            }
        };
        let status = [Status::Passed, Status::Failed]
            .get(usize::from(code))
            .copied()
            .unwrap_or(Status::Error);
        Report {
            status,
            output: collector.output,
            diagnostics: collector.diagnostics,
        }
    }

    fn run_into(&self, scene: Source, input: Source, sink: &mut dyn Sink) -> u8 {
        let host = Host {
            settings: &self.settings,
            ..formats::host(&self.files)
        };
        let scene = lower::lower(scene, Some(Path::new(&self.name)), &host);
        let mut input = TextInput::of(&input.name, input.text);
        let finished = eval::run(&scene, &host, Plan::default(), &mut input, sink);
        finished.outcome.exit_code()
    }
}

#[derive(Default)]
struct Collector {
    output: String,
    diagnostics: Vec<Diagnostic>,
    scenario: Option<String>,
}

impl Collector {
    fn add(&mut self, diagnostic: &diagnostic::Diagnostic, sources: &Sources) {
        let place = diagnostic
            .span()
            .map(|span| (sources.get(span.source).name.clone(), sources.place(span)));
        self.diagnostics.push(Diagnostic {
            message: diagnostic.message.clone(),
            place: place.map(|(file, place)| (file, place.line, place.column)),
            rendered: report::render(diagnostic, self.scenario.as_deref(), sources, false),
        });
    }
}

impl Sink for Collector {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        match event {
            Event::Answer(answer) => self.output.extend([answer.text, "\n"]),
            Event::Diagnostic(diagnostic) => self.add(diagnostic, sources),
            Event::ScenarioBegins { name, .. } => self.scenario = Some(name.to_owned()),
            Event::ScenarioEnds => self.scenario = None,
            _ => {}
        }
        ControlFlow::Continue(())
    }
}
