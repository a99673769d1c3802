//! Test cases and their results.

use std::time::Duration;

use super::bless::Blessing;
use crate::lang::diagnostic::{Diagnostic, Severity, Sources};

/// Gives the time since some fixed moment.
pub type Clock<'a> = &'a (dyn Fn() -> Duration + Sync);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Error,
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
    /// The file of `import each` that it is about. Its name starts with this too.
    pub turn: Option<String>,
    /// Where a scenario begins, unless it comes from a file that the scene uses.
    pub line: Option<usize>,
    pub status: Status,
    /// A sample's answer counts as one.
    pub expectations: u64,
    pub findings: Vec<Finding>,
    pub time: Duration,
}

impl Case {
    pub(super) const TOP_LEVEL: &str = "top level";

    pub(super) fn new(kind: CaseKind, name: &str) -> Self {
        let (status, time) = (Status::Passed, Duration::ZERO);
        Self {
            kind,
            name: name.into(),
            turn: None,
            line: None,
            status,
            expectations: 0,
            findings: Vec::new(),
            time,
        }
    }

    /// The top level of a file that cannot be run.
    pub fn broken_file(errors: &[Diagnostic], sources: &Sources) -> Self {
        let mut case = Self::new(CaseKind::TopLevel, Self::TOP_LEVEL);
        errors
            .iter()
            .for_each(|error| case.add(error.clone(), None, sources));
        case
    }

    pub fn broken_sample(name: &str, error: Diagnostic) -> Self {
        Self {
            kind: CaseKind::Sample,
            name: name.into(),
            ..Self::broken_file(&[error], &Sources::default())
        }
    }

    pub fn add(&mut self, diagnostic: Diagnostic, scenario: Option<&str>, sources: &Sources) {
        self.status = self.status.max(match diagnostic.severity {
            Severity::Error => Status::Error,
            Severity::Failure => Status::Failed,
            Severity::Warning => Status::Passed,
        });
        self.findings.push(Finding {
            diagnostic,
            scenario: scenario.map(Into::into),
            sources: sources.clone(),
        });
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
        self.cases
            .iter()
            .map(|case| case.status)
            .max()
            .unwrap_or(Status::Passed)
    }

    /// Adds a warning about the file as a whole, if any of its cases was run.
    pub fn warn(&mut self, warning: Diagnostic) {
        if let Some(first) = self.cases.first_mut() {
            first.add(warning, None, &Sources::default());
        }
    }

    /// Drops the cases after the first that did not pass.
    pub fn end_at_first_failure(&mut self) {
        if let Some(first) = self
            .cases
            .iter()
            .position(|case| case.status != Status::Passed)
        {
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
            *match case.status {
                Status::Passed => &mut self.passed,
                Status::Failed => &mut self.failed,
                Status::Error => &mut self.errors,
            } += 1;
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
