//! One run of an `import` statement, and how its file's faults become diagnostics.

use std::path::Path;

use crate::engine::grid::{Budget, Cell, Task};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Flow, Machine, Stop, Turn};
use crate::lang::import::{Allowance, CellPlace, Fault, File, Location};
use crate::lang::load::ShownPath;
use crate::lang::lower::program::{Import, KindId, PackNames, ZoneId};

/// What opening a file costs.
const OPEN_WORK: u64 = 50_000;

#[derive(Clone, Copy)]
pub(super) struct ImportJob<'a> {
    pub import: &'a Import,
    pub statement: Span,
    pub path: &'a Path,
    pub turn: Option<&'a Turn>,
    /// What the names mean that the file's reader fills, if it fills a pack's.
    pub names: Option<&'a PackNames>,
}

impl ImportJob<'_> {
    /// How messages name the file.
    pub fn name(self) -> String {
        self.turn.map_or_else(|| self.path.shown(), Turn::label)
    }

    pub fn kind(self, name: &str) -> Option<KindId> {
        self.names?.kinds.get(name).copied()
    }

    pub fn zone(self, name: &str) -> Option<ZoneId> {
        self.names?.zones.get(name).copied()
    }

    /// Adds the statement to an error that lies in the imported file.
    pub fn trace(self, stop: Stop) -> Stop {
        stop.map_error(|error| {
            if error
                .labels
                .iter()
                .any(|label| label.span == self.statement)
            {
                return error;
            }
            error.label(self.statement, "imported here")
        })
    }
}

impl Machine<'_> {
    pub(super) fn open(&self, job: ImportJob, budget: &Budget) -> Flow<File> {
        let file = File::read(self.host.files, job.path).map_err(|error| {
            let error = error.label(job.import.span, "named here");
            if job.turn.is_none() && job.path.to_string_lossy().contains('*') {
                return error.help("for every file that fits a pattern, write `import each`");
            }
            error
        })?;
        let work = OPEN_WORK + file.bytes.len() as u64;
        budget.spend(work, Task::Statements)?;
        Ok(file)
    }

    pub(super) fn with_allowance<T>(
        &mut self,
        job: ImportJob,
        read: impl FnOnce(&Allowance) -> Result<T, Fault>,
    ) -> Flow<T> {
        read(&Allowance::new(self.budget)).map_err(|fault| self.import_error(fault, job))
    }

    pub(super) fn import_error(&mut self, fault: Fault, job: ImportJob) -> Stop {
        let error = Diagnostic::error(format!("cannot import {}: {}", job.name(), fault.message));
        self.locate(error, fault, job).into()
    }

    pub(super) fn import_warning(&mut self, fault: Fault, job: ImportJob) -> Diagnostic {
        let warning = Diagnostic::warning(format!("in {}: {}", job.name(), fault.message));
        self.locate(warning, fault, job)
    }

    fn locate(&mut self, diagnostic: Diagnostic, fault: Fault, job: ImportJob) -> Diagnostic {
        let mut diagnostic = diagnostic.caused_by(fault.cause);
        if let Some(location) = fault.location {
            diagnostic = diagnostic.label(self.span_of(location), "here");
        }
        diagnostic = diagnostic.label(job.statement, "imported here");
        match fault.help {
            Some(help) => diagnostic.help(help),
            None => diagnostic,
        }
    }

    /// Adds where a cell stands in the file that the board came from, if the file tells.
    pub fn with_place_of(&mut self, cell: Cell, diagnostic: Diagnostic) -> Diagnostic {
        let current = &self.state.current;
        let attachment = current.rules.attachment.as_deref();
        let Some(place) = attachment.and_then(|attachment| attachment.place_of(cell)) else {
            return diagnostic;
        };
        let written = current.frame.written(cell).to_string();
        let diagnostic = diagnostic.about(current.file.as_deref());
        match place {
            CellPlace::InText(location) => {
                diagnostic.label(self.span_of(location), format!("this is {written}"))
            }
            CellPlace::Phrase(phrase) => diagnostic.note(format!("{written} is {phrase}")),
        }
    }

    pub(super) fn span_of(&mut self, location: Location) -> Span {
        Span::new(self.reporter.sources.add(location.source), location.range)
    }
}
