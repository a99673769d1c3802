//! Finds the reader for the file that an `import` names, and hands the file to it.

use super::board::BoardSource;
use super::job::ImportJob;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Flow, Machine};
use crate::lang::import::{self, Allowance, Choice, Level, ListLevels, NeededPack, ReadFn, Reader};
use crate::lang::lower::program::{Import, LevelChoice, PackNames};

impl Machine<'_> {
    pub fn import(&mut self, import: &Import, statement: Span) -> Flow {
        self.import_file(ImportJob {
            import,
            statement,
            path: &import.path,
            turn: None,
            names: None,
        })
    }

    pub(super) fn import_file(&mut self, mut job: ImportJob) -> Flow {
        if let Some(source) = self.grid_source(job)? {
            return self.import_board(&source, job);
        }
        let reader = self.reader(job)?;
        if let Some(needed) = reader.needs {
            job.names = Some(pack_names(needed, job)?);
        }
        let source = match reader.read {
            ReadFn::Board(read) => BoardSource::File(read),
            ReadFn::World(read) => BoardSource::World(read),
            ReadFn::WorldFolder(read) => BoardSource::WorldFolder(read),
            ReadFn::Levels(list) => BoardSource::Level(self.chosen_level(&list, job)?),
            ReadFn::Table(open) => {
                let file = self.open(job, self.budget)?;
                let table = self.with_allowance(job, |allowance| open(file, allowance))?;
                self.state.current.frame.require(job.statement)?;
                return self
                    .place_rows(&*table, job)
                    .map_err(|stop| job.trace(stop));
            }
        };
        self.import_board(&source, job)
    }

    /// Where the board comes from, if the file is a game's level and not a pack's file or a sheet.
    pub(super) fn level_source(&mut self, job: ImportJob) -> Flow<Option<BoardSource>> {
        if let Some(source) = self.grid_source(job)? {
            return Ok(Some(source));
        }
        let reader = self.reader(job)?;
        Ok(match reader.read {
            _ if reader.needs.is_some() => None,
            ReadFn::Board(read) => Some(BoardSource::File(read)),
            ReadFn::Levels(list) => Some(BoardSource::Level(self.chosen_level(&list, job)?)),
            ReadFn::World(_) | ReadFn::WorldFolder(_) | ReadFn::Table(_) => None,
        })
    }

    /// Where the board comes from, if the statement says `as grid`.
    fn grid_source(&mut self, job: ImportJob) -> Flow<Option<BoardSource>> {
        let Some(layout) = &job.import.grid else {
            return Ok(None);
        };
        let importer = self.host.importer;
        let list = |file, allowance: &Allowance| importer.grids(file, layout, allowance);
        Ok(Some(BoardSource::Level(self.chosen_level(&list, job)?)))
    }

    /// The file's reader, if that can do all that the statement asks.
    fn reader(&mut self, job: ImportJob) -> Flow<Reader> {
        let is_folder = job.import.level.is_none() && self.names_folder(job);
        let reader = self
            .host
            .importer
            .reader(job.path, is_folder, self.host.files);
        let read = reader.as_ref().ok().map(|reader| reader.read);
        let is_world = matches!(read, Some(ReadFn::World(_) | ReadFn::WorldFolder(_)));
        if job.import.part.is_some() && !is_world {
            // The likeliest cause is a wrong path to a world's folder, which this reports.
            self.open(job, self.budget)?;
            if read.is_some() {
                return Err(has_no_parts(job).into());
            }
        }
        let reader = reader.map_err(|fault| self.import_error(fault, job))?;
        if job.import.level.is_some() && !matches!(reader.read, ReadFn::Levels(_)) {
            return Err(has_no_levels(job).into());
        }
        Ok(reader)
    }

    /// A folder's name may have any ending, so only the disk can tell.
    fn names_folder(&self, job: ImportJob) -> bool {
        let entries = || self.host.files.list(job.path);
        job.turn.is_none() && entries().is_ok_and(|entries| !entries.is_empty())
    }

    fn chosen_level(&mut self, list: &ListLevels, job: ImportJob) -> Flow<Level> {
        if let Some(listed) = job.turn.and_then(|turn| turn.level.clone()) {
            return listed.map_err(|fault| self.import_error(fault, job));
        }
        let file = self.open(job, self.budget)?;
        let choice = match &job.import.level {
            None => None,
            Some(LevelChoice::Named(name)) => Some(Choice::Name(self.text(name)?)),
            Some(LevelChoice::Numbered(number)) => Some(Choice::Number(self.number(*number)?)),
        };
        self.with_allowance(job, |allowance| {
            import::choose(list(file, allowance)?, choice.as_ref())
        })
    }
}

fn pack_names<'a>(needed: NeededPack, job: ImportJob<'a>) -> Result<&'a PackNames, Diagnostic> {
    let pack = needed.pack.name;
    if let Some(names) = job.import.packs.iter().find(|names| names.pack == pack) {
        return Ok(names);
    }
    let file = job.name();
    let file_is = needed.file_is;
    let help = match needed.advice {
        Some(advice) => format!("put `use {pack}` above. {advice}"),
        None => format!("put `use {pack}` above"),
    };
    let message = format!("{file} is taken for {file_is}, which needs the `{pack}` pack");
    Err(Diagnostic::error(message)
        .label(job.statement, "this has nothing to fill")
        .help(help))
}

fn has_no_parts(job: ImportJob) -> Diagnostic {
    let file = job.name();
    Diagnostic::error(format!(
        "only a world can be imported in part, and {file} is none"
    ))
    .label(
        job.statement,
        "`within` and `in` need a world's folder, or one of its region files",
    )
    .help("import all of it, and narrow your questions with a region")
}

fn has_no_levels(job: ImportJob) -> Diagnostic {
    let file = job.name();
    Diagnostic::error(format!(
        "`level` has nothing to pick from: {file} is no project or book"
    ))
    .label(job.statement, "leave `level` out")
}
