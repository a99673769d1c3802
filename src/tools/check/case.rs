//! Test cases and their results.

use std::time::Duration;

use super::bless::Blessing;
use crate::lang::diagnostic::{Diagnostic, Severity, Sources, Span};

/// Gives the time since some fixed moment.
pub type Clock<'a> = &'a (dyn Fn() -> Duration + Sync);

/// The status of a group of cases is the greatest of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// No expectation ran.
    Skipped,
    Passed,
    Failed,
    Error,
}

impl Status {
    /// Whether this status gives the check an exit code other than 0.
    pub fn is_failing(self) -> bool {
        self >= Self::Failed
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseKind {
    TopLevel,
    Scenario,
    Sample,
}

/// A diagnostic, with all that it takes to show it after the run.
pub struct Finding {
    pub diagnostic: Diagnostic,
    pub scenario: Option<String>,
    pub sources: Sources,
}

pub struct Case {
    pub kind: CaseKind,
    pub name: String,
    /// The file of `import each` that the case is about. The case's name starts with it too.
    pub turn: Option<String>,
    /// Where a scenario begins, unless it comes from a file that the scene uses.
    pub line: Option<usize>,
    /// The extent of a scenario.
    pub scenario: Option<Span>,
    /// How many expectations ran. A sample's answer counts as one.
    pub expectations: u64,
    pub findings: Vec<Finding>,
    pub time: Duration,
}

impl Case {
    pub(super) const TOP_LEVEL: &str = "top level";

    pub(super) fn new(kind: CaseKind, name: &str) -> Self {
        Self {
            kind,
            name: name.into(),
            turn: None,
            line: None,
            scenario: None,
            expectations: 0,
            findings: Vec::new(),
            time: Duration::ZERO,
        }
    }

    /// The top level of a file that cannot be run.
    pub fn broken_file(errors: &[Diagnostic], sources: &Sources) -> Self {
        let mut case = Self::new(CaseKind::TopLevel, Self::TOP_LEVEL);
        for error in errors {
            case.add(error.clone(), None, sources);
        }
        case
    }

    pub fn broken_sample(name: &str, error: Diagnostic) -> Self {
        let mut case = Self::new(CaseKind::Sample, name);
        case.add(error, None, &Sources::default());
        case
    }

    /// Stands in for a failure that the run did not explain, having explained too many.
    pub(super) fn unexplained_failure(expectation: Span) -> Diagnostic {
        Diagnostic::failure("this expectation failed").label(expectation, "")
    }

    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.findings.iter().map(|finding| &finding.diagnostic)
    }

    pub fn status(&self) -> Status {
        let has = |severity| self.diagnostics().any(|found| found.severity == severity);
        if has(Severity::Error) {
            Status::Error
        } else if has(Severity::Failure) {
            Status::Failed
        } else if self.expectations > 0 {
            Status::Passed
        } else {
            Status::Skipped
        }
    }

    /// Whether something in the user's files was left out or guessed.
    pub fn has_omission(&self) -> bool {
        self.diagnostics().any(Diagnostic::is_omission)
    }

    /// Adds a finding. An omission, which is only a warning elsewhere, becomes a failure.
    pub fn add(&mut self, diagnostic: Diagnostic, scenario: Option<&str>, sources: &Sources) {
        let fails = diagnostic.is_omission() && diagnostic.severity == Severity::Warning;
        self.findings.push(Finding {
            diagnostic: if fails {
                diagnostic.into_failure()
            } else {
                diagnostic
            },
            scenario: scenario.map(Into::into),
            sources: sources.clone(),
        });
    }

    /// Whether a diagnostic past the run's limit is still needed to give this case its status. That
    /// holds for every error, and for the case's first omission and first warning.
    pub(super) fn needs(&self, hidden: &Diagnostic) -> bool {
        if hidden.is_omission() {
            return !self.has_omission();
        }
        let is_alike = |known: &Diagnostic| known.severity == hidden.severity;
        hidden.severity == Severity::Error || !self.diagnostics().any(is_alike)
    }
}

/// What came of one file.
pub struct Checked {
    pub file: String,
    pub cases: Vec<Case>,
    pub blessings: Vec<Blessing>,
}

impl Checked {
    pub fn new(file: &str, cases: Vec<Case>) -> Self {
        Self {
            file: file.into(),
            cases,
            blessings: Vec::new(),
        }
    }

    pub fn status(&self) -> Status {
        let statuses = self.cases.iter().map(Case::status);
        statuses.max().unwrap_or(Status::Skipped)
    }

    /// Adds a warning about the file as a whole, if any of its cases was run.
    pub fn warn(&mut self, warning: Diagnostic) {
        if let Some(first) = self.cases.first_mut() {
            first.add(warning, None, &Sources::default());
        }
    }

    /// Makes each warning a failure of its case.
    pub fn deny_warnings(&mut self) {
        for finding in self.cases.iter_mut().flat_map(|case| &mut case.findings) {
            if finding.diagnostic.severity == Severity::Warning {
                let failure = finding.diagnostic.clone().into_failure();
                finding.diagnostic = failure.note("this warning fails under `--deny-warnings`");
            }
        }
    }

    /// Drops the cases after the first that fails.
    pub fn end_at_first_failure(&mut self) {
        let fails = |case: &Case| case.status().is_failing();
        if let Some(first) = self.cases.iter().position(fails) {
            self.cases.truncate(first + 1);
        }
    }
}

#[derive(Clone, Copy, Default, serde::Serialize)]
pub struct Totals {
    pub files: u64,
    pub cases: u64,
    pub passed: u64,
    pub failed: u64,
    pub errors: u64,
    pub skipped: u64,
    pub expectations: u64,
    pub blessed: u64,
}

impl Totals {
    pub fn add(&mut self, checked: &Checked) {
        self.files += 1;
        self.blessed += checked.blessings.len() as u64;
        for case in &checked.cases {
            self.cases += 1;
            self.expectations += case.expectations;
            match case.status() {
                Status::Skipped => self.skipped += 1,
                Status::Passed => self.passed += 1,
                Status::Failed => self.failed += 1,
                Status::Error => self.errors += 1,
            }
        }
    }

    pub fn status(&self) -> Status {
        match self {
            Self { errors: 1.., .. } => Status::Error,
            Self { failed: 1.., .. } => Status::Failed,
            _ => Status::Passed,
        }
    }
}
