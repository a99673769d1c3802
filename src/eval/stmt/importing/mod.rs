//! The `import` statement: hands a file to its reader, and builds what that describes.

mod board;
mod sheet;

use std::collections::HashSet;
use std::path::Path;

use super::maps::lone_character;
use crate::diagnostic::{Diagnostic, Span};
use crate::eval::{Flow, Machine, Options, Stop};
use crate::formats::{self, Allowance, BoardFormat, Fault, File, Format, Host, Legend, Request, Sheet, Spot};
use crate::grid::Task;
use crate::load;
use crate::lower::program::{Import, Meaning};

/// What opening a file costs.
const OPEN_WORK: u64 = 50_000;

/// One run of an `import` statement.
#[derive(Clone, Copy)]
struct Job<'a> {
    import: &'a Import,
    statement: Span,
}

impl Job<'_> {
    /// Adds the statement to an error that lies in the imported file.
    fn trace(self, stop: Stop) -> Stop {
        stop.map_error(|error| match error.labels.iter().any(|label| label.span == self.statement) {
            true => error,
            false => error.label(self.statement, "imported here"),
        })
    }
}

fn read_file(options: &Options, path: &Path) -> Result<File, Diagnostic> {
    let name = path.display().to_string();
    let bytes = options.files.read(path).map_err(|error| load::unreadable(&name, &error))?;
    Ok(File { name, bytes })
}

impl Host for &Options<'_> {
    fn read_beside(&mut self, origin: &str, path: &str) -> Result<File, String> {
        read_file(self, &Path::new(origin).with_file_name("").join(path)).map_err(|error| error.message.clone())
    }

    fn progress(&mut self, done: u64, total: u64) {
        self.monitor.advanced(done, total);
    }
}

impl<'a> Machine<'a> {
    pub fn import(&mut self, import: &Import, statement: Span) -> Flow {
        let job = Job { import, statement };
        let format = Format::of(&import.path).map_err(|fault| self.import_error(fault, job))?;
        let file = read_file(self.options, &import.path).map_err(|error| error.label(import.span, "named here"))?;
        self.budget.spend(OPEN_WORK + file.bytes.len() as u64, Task::Statements)?;
        match format {
            Format::Board(format) => self.import_board(format, file, job),
            Format::Sheet => {
                self.state.stage.frame.require(statement)?;
                let sheet = self.with_allowance(job, |allowance| Sheet::open(file, allowance))?;
                self.place_rows(&sheet, job).map_err(|stop| job.trace(stop))
            }
        }
    }

    fn import_board(&mut self, format: BoardFormat, file: File, job: Job) -> Flow {
        let is_minecraft = format != BoardFormat::Tiled;
        if is_minecraft && job.import.minecraft.is_none() {
            return Err(Diagnostic::error("a Minecraft file needs the kinds and zones of the `minecraft` pack")
                .label(job.statement, "this has nothing to fill")
                .help("put `use minecraft` above")
                .into());
        }
        let mut named = self.live_legends()?;
        named.retain(|(name, _)| lone_character(name).is_none());
        let legends: Vec<_> = named.iter().map(|(name, meaning)| Legend { name, meaning: plain(meaning) }).collect();
        let mut host = self.options;
        let mut board = self.with_allowance(job, |allowance| {
            formats::read_board(format, file, &mut Request { legends: &legends, host: &mut host, allowance })
        })?;
        let warnings = std::mem::take(&mut board.warnings);
        if !warnings.is_empty() && self.reporter.may_warn_at(job.statement) {
            for fault in warnings {
                let warning = Diagnostic::warning(format!("in {}: {}", job.import.path.display(), fault.message));
                let warning = self.locate(warning, fault, job);
                self.reporter.report(&warning)?;
            }
        }
        let meanings: Vec<_> = named.iter().map(|&(_, meaning)| meaning).collect();
        self.warn_of_wasted_board(job)?;
        self.build(board, is_minecraft, &meanings, job).map_err(|stop| job.trace(stop))?;
        self.state.stage.is_imported = true;
        Ok(())
    }

    /// A user may well expect a second `import` to add to the board, or both files to be checked.
    fn warn_of_wasted_board(&mut self, job: Job) -> Flow {
        let earlier = self.state.stage.frame.span;
        if !self.state.stage.would_be_wasted() || earlier == job.statement {
            return Ok(());
        }
        self.reporter.warn_once(job.import.span, || {
            Diagnostic::warning("this `import` discards a board that nothing has asked about")
                .label(job.statement, "this starts a new board")
                .label(earlier, "so this one is never used")
                .help("put each board's questions right after it, or give each board a `scenario` of its own")
        })
    }

    /// For each name its zones, and the latest of its other meanings; oldest first.
    fn live_legends(&mut self) -> Flow<Vec<(String, &'a Meaning)>> {
        self.charge(self.state.legends.iter().map(|(name, _)| 300 + 8 * name.len() as u64).sum())?;
        let mut seen = HashSet::new();
        let zone = |meaning: &Meaning| if let Meaning::Zone(zone) = *meaning { Some(zone) } else { None };
        let latest = self.state.legends.iter().rev().filter(|(name, meaning)| seen.insert((name, zone(meaning))));
        let mut named: Vec<_> = latest.cloned().collect();
        named.reverse();
        Ok(named)
    }

    fn with_allowance<T>(&mut self, job: Job, read: impl FnOnce(&Allowance) -> Result<T, Fault>) -> Flow<T> {
        read(&Allowance::new(self.budget)).map_err(|fault| self.import_error(fault, job))
    }

    fn import_error(&mut self, fault: Fault, job: Job) -> Stop {
        let error = Diagnostic::error(format!("cannot import {}: {}", job.import.path.display(), fault.message));
        self.locate(error.caused_by(fault.cause), fault, job).into()
    }

    fn locate(&mut self, mut diagnostic: Diagnostic, fault: Fault, job: Job) -> Diagnostic {
        if let Some(spot) = fault.spot {
            diagnostic = diagnostic.label(self.span_of(spot), "here");
        }
        fault.help.into_iter().fold(diagnostic.label(job.statement, "imported here"), Diagnostic::help)
    }

    fn span_of(&mut self, spot: Spot) -> Span {
        Span::new(self.reporter.sources.add(spot.source), spot.range)
    }
}

fn plain(meaning: &Meaning) -> formats::Meaning {
    match meaning {
        Meaning::Wall => formats::Meaning::Wall,
        Meaning::Open => formats::Meaning::Open,
        Meaning::Zone(_) => formats::Meaning::Zone,
        Meaning::Piece(_) => formats::Meaning::Piece,
    }
}
