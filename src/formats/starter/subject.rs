//! The file that a scene is written for: reading it, and trying scenes on it.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::engine::grid::Budget;
use crate::lang::diagnostic::{Diagnostic, Severity, Source, Sources, printable};
use crate::lang::eval::{self, Event, Plan, Sink, TextInput, Turn};
use crate::lang::host::Host;
use crate::lang::import::{Allowance, Fault, File, Inventory, Legend, Request, SharedCache};
use crate::lang::load::ShownPath;
use crate::lang::lower::lower;

pub struct Subject<'a> {
    /// A file, the folder of a world, or a pattern.
    pub path: &'a Path,
    /// What `path` names: itself, or the files that fit it.
    pub files: &'a [PathBuf],
    pub host: Host<'a>,
}

/// What came of running a scene.
#[derive(Default)]
pub struct Trial {
    /// The first error outside the scenarios.
    pub error: Option<Diagnostic>,
    pub failed_scenarios: BTreeSet<String>,
    /// The numbers that were printed, with a list for each turn.
    numbers: Vec<Vec<i64>>,
    scenario: Option<String>,
}

impl Sink for Trial {
    fn event(&mut self, event: Event, _: &Sources) -> ControlFlow<()> {
        match event {
            Event::ScenarioBegins { name } => self.scenario = Some(name.into()),
            Event::ScenarioEnds => self.scenario = None,
            Event::Verdict { held: false, .. } => {
                self.failed_scenarios.extend(self.scenario.clone())
            }
            Event::Diagnostic(error) if error.severity == Severity::Error => {
                match self.scenario.clone() {
                    Some(name) => _ = self.failed_scenarios.insert(name),
                    // Its places lie in a scene that the user has not seen.
                    None => {
                        _ = self.error.get_or_insert_with(|| {
                            error
                                .help
                                .iter()
                                .fold(Diagnostic::error(&error.message), Diagnostic::help)
                        })
                    }
                }
            }
            Event::Answer(answer) => match self.numbers.last_mut() {
                Some(numbers) => numbers.extend(answer.value),
                None => self.numbers.push(answer.value.into_iter().collect()),
            },
            Event::Verdict { .. } | Event::Diagnostic(_) => {}
        }
        ControlFlow::Continue(())
    }

    fn turn_begins(&mut self, _: &Turn, _: &Sources) {
        self.numbers.push(Vec::new());
    }
}

/// A text as a string of the language.
pub fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('$', "\\$")
            .replace('\n', "\\n")
    )
}

pub fn quoted_path(path: &Path) -> String {
    quoted(path.shown().trim_end_matches('/'))
}

/// Whether a scene can hold a name from a file, and a terminal show it.
pub fn is_writable(name: &str) -> bool {
    !name.is_empty() && printable(name) == name
}

impl Subject<'_> {
    /// The path as a string of the language.
    pub fn quoted(&self) -> String {
        quoted_path(self.path)
    }

    pub fn is_pattern(&self) -> bool {
        self.files != [self.path]
    }

    /// The subject that is one of this one's files.
    pub fn part<'b>(&'b self, file: &'b PathBuf) -> Subject<'b> {
        Subject {
            path: file,
            files: std::slice::from_ref(file),
            host: self.host,
        }
    }

    pub fn file(&self) -> Result<File, Diagnostic> {
        File::read(self.host.files, self.path)
    }

    pub fn error(&self, fault: Fault) -> Diagnostic {
        let error = Diagnostic::error(format!(
            "cannot import {}: {}",
            self.path.shown(),
            fault.message
        ));
        fault.help.into_iter().fold(error, Diagnostic::help)
    }

    /// Runs a reader with no legends. It also gives what a level holds, even if that reading is an
    /// error.
    pub fn survey<T>(
        &self,
        read: impl FnOnce(&mut Request) -> Result<T, Fault>,
    ) -> (Result<T, Diagnostic>, Option<Inventory>) {
        self.survey_with(&[], &SharedCache::default(), read)
    }

    pub fn survey_with<T>(
        &self,
        legends: &[Legend],
        cache: &SharedCache,
        read: impl FnOnce(&mut Request) -> Result<T, Fault>,
    ) -> (Result<T, Diagnostic>, Option<Inventory>) {
        let budget = Budget::new(self.host.work_limit, &|| ());
        let mut request = Request {
            legends,
            files: self.host.files,
            cache,
            on_progress: &|_, _| (),
            allowance: &Allowance::new(&budget),
            traced_wall: None,
            inventory: None,
        };
        let result = read(&mut request).map_err(|fault| self.error(fault));
        (result, request.inventory)
    }

    pub fn try_out(&self, scene: &str) -> Trial {
        let scene = lower(Source::new("<new>", scene), None, &self.host);
        let mut input = TextInput::of("<no input>", String::new());
        let mut trial = Trial::default();
        eval::run(&scene, &self.host, Plan::default(), &mut input, &mut trial);
        trial
    }

    /// The values of a scene that ends in an `import`, for each level in which all can be had.
    pub fn measure(&self, scene: &str, values: &[impl AsRef<str>]) -> Vec<Vec<i64>> {
        let print = |value: &str| format!("\nprint {value}");
        let prints: String = values.iter().map(AsRef::as_ref).map(print).collect();
        let mut levels = self.try_out(&format!("{scene}{prints}")).numbers;
        levels.retain(|numbers| numbers.len() == values.len());
        levels
    }

    /// Gives the scene back if it runs without an error.
    pub fn sound(&self, scene: String) -> Result<String, Diagnostic> {
        self.try_out(&scene).error.map_or(Ok(scene), Err)
    }
}
