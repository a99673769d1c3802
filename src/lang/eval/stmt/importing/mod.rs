//! The `import` statement: hands a file to its reader, and builds what that describes.

mod board;
mod each;
mod factory;
mod pieces;
mod sheet;
mod world;

use std::collections::HashSet;
use std::path::Path;

use self::pieces::Misplaced;
use super::maps::lone_character;
use crate::engine::grid::{Cell, Task};
use crate::formats::{
    self, Allowance, BoardFormat, Choice, CollectionFormat, Fault, File, Format, Host,
    ImportedBoard, Legend, Level, Matcher, Request, Sheet, Spot,
};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::eval::{Flow, Machine, Options, Stop, Turn};
use crate::lang::load::{self, Files};
use crate::lang::lower::program::{self, Import, KindRef, Meaning, ZoneId};

/// What opening a file costs.
const OPEN_WORK: u64 = 50_000;

/// One run of an `import` statement.
#[derive(Clone, Copy)]
struct Job<'a> {
    import: &'a Import,
    statement: Span,
    path: &'a Path,
    turn: Option<&'a Turn>,
}

impl Job<'_> {
    /// How messages name the file.
    fn name(self) -> String {
        self.turn
            .map_or_else(|| self.path.display().to_string(), Turn::label)
    }

    /// Adds the statement to an error that lies in the imported file.
    fn trace(self, stop: Stop) -> Stop {
        stop.map_error(|error| {
            match error
                .labels
                .iter()
                .any(|label| label.span == self.statement)
            {
                true => error,
                false => error.label(self.statement, "imported here"),
            }
        })
    }
}

/// Where a whole board comes from.
enum Readable {
    File(BoardFormat),
    Level(Level),
    World,
}

fn read_file(options: &Options, path: &Path) -> Result<File, Diagnostic> {
    let name = path.display().to_string();
    let bytes = options
        .files
        .read(path)
        .map_err(|error| load::unreadable(&name, &error))?;
    Ok(File { name, bytes })
}

impl Host for &Options<'_> {
    fn read_beside(&mut self, origin: &str, path: &str) -> Result<File, String> {
        read_file(self, &Path::new(origin).with_file_name("").join(path))
            .map_err(|error| error.message.clone())
    }

    fn files(&self) -> &dyn Files {
        self.files
    }

    fn progress(&mut self, done: u64, total: u64) {
        self.monitor.advanced(done, total);
    }
}

impl<'a> Machine<'a> {
    pub fn import(&mut self, import: &Import, statement: Span) -> Flow {
        self.import_file(Job {
            import,
            statement,
            path: &import.path,
            turn: None,
        })
    }

    fn import_file(&mut self, job: Job) -> Flow {
        if job.import.level.is_none() && self.names_folder(job) {
            return self.import_board(&Readable::World, job);
        }
        let format = Format::of(job.path);
        if job.import.part.is_some() && !matches!(format, Ok(Format::Board(BoardFormat::Region))) {
            self.open(job)?;
            if format.is_ok() {
                return Err(world::has_no_parts(job).into());
            }
        }
        let format = format.map_err(|fault| self.import_error(fault, job))?;
        if job.import.level.is_some() && !matches!(format, Format::Collection(_)) {
            let error = Diagnostic::error(format!(
                "`level` has nothing to pick from: {} is no project or book",
                job.name()
            ));
            return Err(error.label(job.statement, "leave `level` out").into());
        }
        match format {
            Format::Board(format) => self.import_board(&Readable::File(format), job),
            Format::Collection(CollectionFormat::Factorio) if job.import.factorio.is_none() => {
                Err(factory::needs_pack(job).into())
            }
            Format::Collection(format) => {
                let level = match job.turn.and_then(|turn| turn.level.clone()) {
                    Some(listed) => listed.map_err(|fault| self.import_error(fault, job))?,
                    None => {
                        let (file, choice) =
                            (self.open(job)?, self.choice(job.import.level.as_ref())?);
                        self.with_allowance(job, |allowance| {
                            formats::choose(
                                formats::levels(format, file, allowance)?,
                                choice.as_ref(),
                            )
                        })?
                    }
                };
                self.import_board(&Readable::Level(level), job)
            }
            Format::Sheet => {
                let file = self.open(job)?;
                self.state.current.frame.require(job.statement)?;
                let sheet = self.with_allowance(job, |allowance| Sheet::open(file, allowance))?;
                self.state.current.imports.insert(job.import.origin);
                self.place_rows(&sheet, job).map_err(|stop| job.trace(stop))
            }
        }
    }

    fn open(&mut self, job: Job) -> Flow<File> {
        let file = read_file(self.options, job.path).map_err(|error| {
            let error = error.label(job.import.span, "named here");
            let is_pattern = job.turn.is_none() && job.path.to_string_lossy().contains('*');
            if is_pattern {
                error.help("for every file that fits a pattern, write `import each`")
            } else {
                error
            }
        })?;
        self.budget
            .spend(OPEN_WORK + file.bytes.len() as u64, Task::Statements)?;
        Ok(file)
    }

    fn choice(&mut self, level: Option<&program::LevelChoice>) -> Flow<Option<Choice>> {
        Ok(match level {
            None => None,
            Some(program::LevelChoice::Named(name)) => Some(Choice::Name(self.text(name)?)),
            Some(program::LevelChoice::Numbered(number)) => {
                Some(Choice::Number(self.number(*number)?))
            }
        })
    }

    fn import_board(&mut self, readable: &Readable, job: Job) -> Flow {
        let is_minecraft = matches!(
            readable,
            Readable::World | Readable::File(BoardFormat::Schematic | BoardFormat::Region)
        );
        if is_minecraft && job.import.minecraft.is_none() {
            return Err(Diagnostic::error(
                "a Minecraft file needs the kinds and zones of the `minecraft` pack",
            )
            .label(job.statement, "this has nothing to fill")
            .help("put `use minecraft` above")
            .into());
        }
        let mut live = self.live_legends()?;
        // A pack's characters are for maps. One of the scene's own may also be the name of a layer.
        let is_of_pack = |meaning: &Meaning| matches!(meaning, Meaning::Piece(stance) if matches!(stance.kind, KindRef::OfPack(_)));
        live.retain(|(matcher, meaning)| {
            lone_character(matcher).is_none() || !(is_minecraft || is_of_pack(meaning))
        });
        let legends = live.iter().map(|(matcher, meaning)| {
            Ok(Legend {
                matcher,
                meaning: plain(meaning),
                kind: self.kind_facts(meaning)?,
            })
        });
        let legends = legends.collect::<Flow<Vec<_>>>()?;
        let meanings: Vec<_> = live.iter().map(|&(_, meaning)| meaning).collect();
        let mut board = self.read_board(readable, &legends, None, job)?;
        self.report_warnings(&mut board, job)?;
        self.warn_of_wasted_board(job)?;
        let (pieces, blueprint) = (std::mem::take(&mut board.pieces), board.blueprint.take());
        let (faces, build) = (std::mem::take(&mut board.faces), board.build.take());
        self.build(board, is_minecraft, &meanings, job)
            .map_err(|stop| job.trace(stop))?;
        if let Some(pack) = job.import.minecraft.as_ref().filter(|_| is_minecraft) {
            let is_for_torches = |&id: &ZoneId| self.program.zones[id as usize].name != "spawnable";
            self.state.current.spots = pack.zones.iter().copied().filter(is_for_torches).collect();
        }
        self.state.current.build = build;
        self.state.current.file = Some(job.path.into());
        self.state.current.imports.insert(job.import.origin);
        if let Some(blueprint) = blueprint {
            return self.build_factory(blueprint, pieces, &meanings, job);
        }
        let Err(Misplaced { mut stop, wall }) = self.place_all(pieces, &meanings, job) else {
            if !faces.cells.is_empty() {
                self.state
                    .current
                    .board
                    .give_faces(faces.sides, &faces.cells, self.budget)?;
            }
            return Ok(());
        };
        // Nothing keeps track of what makes each wall, so the file is read again for this one.
        let traced = wall
            .filter(|_| !is_minecraft)
            .and_then(|wall| self.read_board(readable, &legends, Some(wall), job).ok());
        if let Some((maker, spot)) = traced.and_then(|board| board.wall_maker) {
            let span = self.span_of(spot);
            stop = stop.map_error(|error| error.label(span, format!("the wall is {maker}")));
        }
        Err(job.trace(stop))
    }

    fn read_board(
        &mut self,
        readable: &Readable,
        legends: &[Legend],
        traced_wall: Option<Cell>,
        job: Job,
    ) -> Flow<ImportedBoard> {
        let (mut host, allowance) = (self.options, &Allowance::new(self.budget));
        let request = &mut Request {
            legends,
            host: &mut host,
            allowance,
            traced_wall,
        };
        let board = match *readable {
            Readable::Level(ref level) => level.read(request),
            Readable::World => formats::read_world(job.path, self.selection(job)?, request),
            Readable::File(format) => {
                formats::read_board(format, self.open(job)?, self.selection(job)?, request)
            }
        };
        board.map_err(|fault| self.import_error(fault, job))
    }

    fn report_warnings(&mut self, board: &mut ImportedBoard, job: Job) -> Flow {
        if !self.reporter.may_warn_at(job.statement) {
            return Ok(());
        }
        let warning = |this: &mut Self, fault: Fault| {
            this.locate(
                Diagnostic::warning(format!("in {}: {}", job.name(), fault.message)),
                fault,
                job,
            )
        };
        for legend in board.idle.drain(..) {
            let warning = legend.warning.map(|fault| warning(self, fault));
            self.reporter
                .report_unused((job.statement, legend.index), warning)?;
        }
        board.warnings.drain(..).try_for_each(|fault| {
            let warning = warning(self, fault);
            self.reporter.report(&warning)
        })
    }

    /// Works out the strings and numbers of what a legend matches.
    pub fn matcher(&mut self, matcher: &program::Matcher) -> Flow<Matcher> {
        let optional = |this: &mut Self, text: &Option<program::Text>| {
            text.as_ref().map(|text| this.text(text)).transpose()
        };
        Ok(match matcher {
            program::Matcher::Name(name) => Matcher::Name(self.text(name)?),
            program::Matcher::Property { name, value } => Matcher::Property {
                name: self.text(name)?,
                value: optional(self, value)?,
            },
            program::Matcher::Tiles { first, last, of } => {
                let (first, last) = (self.number(*first)?, self.number(*last)?);
                Matcher::Tiles {
                    ids: first.min(last)..=first.max(last),
                    of: optional(self, of)?,
                }
            }
            program::Matcher::Collision => Matcher::Collision,
            program::Matcher::TargetOf(name) => Matcher::TargetOf(self.text(name)?),
        })
    }

    /// A user may well expect a second `import` to add to the board, or both files to be checked.
    fn warn_of_wasted_board(&mut self, job: Job) -> Flow {
        let earlier = self.state.current.frame.span;
        if !self.state.current.would_be_wasted() || earlier == job.statement {
            return Ok(());
        }
        self.reporter.warn_once(job.import.span, || {
            Diagnostic::warning("this `import` discards a board that nothing has asked about")
                .label(job.statement, "this starts a new board")
                .label(earlier, "so this one is never used")
                .help("put each board's questions right after it, or give each board a `scenario` of its own")
        })
    }

    /// For each matcher its zones, and the latest of its other meanings; oldest first.
    fn live_legends(&mut self) -> Flow<Vec<(Matcher, &'a Meaning)>> {
        self.charge(
            self.state
                .legends
                .iter()
                .map(|(name, _)| 300 + 8 * name.name().map_or(100, str::len) as u64)
                .sum(),
        )?;
        let mut seen = HashSet::new();
        let zone = |meaning: &Meaning| {
            if let Meaning::Zone(zone) = *meaning {
                Some(zone)
            } else {
                None
            }
        };
        let latest = self
            .state
            .legends
            .iter()
            .rev()
            .filter(|(name, meaning)| seen.insert((name, zone(meaning))));
        let mut named: Vec<_> = latest.cloned().collect();
        named.reverse();
        Ok(named)
    }

    fn with_allowance<T>(
        &mut self,
        job: Job,
        read: impl FnOnce(&Allowance) -> Result<T, Fault>,
    ) -> Flow<T> {
        read(&Allowance::new(self.budget)).map_err(|fault| self.import_error(fault, job))
    }

    fn import_error(&mut self, fault: Fault, job: Job) -> Stop {
        let error = Diagnostic::error(format!("cannot import {}: {}", job.name(), fault.message));
        self.locate(error.caused_by(fault.cause), fault, job).into()
    }

    fn locate(&mut self, mut diagnostic: Diagnostic, fault: Fault, job: Job) -> Diagnostic {
        if let Some(spot) = fault.spot {
            diagnostic = diagnostic.label(self.span_of(spot), "here");
        }
        fault.help.into_iter().fold(
            diagnostic.label(job.statement, "imported here"),
            Diagnostic::help,
        )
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
