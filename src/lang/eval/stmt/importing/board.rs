//! Has a reader describe a whole board, and builds that board with its walls, zones and rules.

use std::rc::Rc;

use super::job::ImportJob;
use super::pieces::Misplaced;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Cell, Cells, Marks, Task};
use crate::lang::diagnostic::{Cause, Diagnostic};
use crate::lang::eval::stmt::lone_character;
use crate::lang::eval::{Flow, Machine};
use crate::lang::import::{
    self, Allowance, Fault, File, ImportedBoard, KindFacts, Legend, Level, Marking, Request,
    Selection,
};
use crate::lang::lower::program::{KindRef, Meaning, Num, WorldPart};
use crate::lang::view::{Coordinates, Frame};

type ReadPart<T> = fn(T, Option<Selection>, &mut Request) -> Result<ImportedBoard, Fault>;

/// Where a whole board comes from, with the function that reads it.
pub(super) enum BoardSource {
    File(fn(File, &mut Request) -> Result<ImportedBoard, Fault>),
    World(ReadPart<File>),
    WorldFolder(
        fn(&std::path::Path, Option<Selection>, &mut Request) -> Result<ImportedBoard, Fault>,
    ),
    Level(Level),
}

impl<'a> Machine<'a> {
    pub(super) fn import_board(&mut self, source: &BoardSource, job: ImportJob) -> Flow {
        let mut live = self.live_legends()?;
        // A pack's characters are for maps. One of the scene's own may also be the name of a layer.
        live.retain(|(matcher, meaning)| lone_character(matcher).is_none() || !is_of_pack(meaning));
        let meanings: Vec<_> = live.iter().map(|&(_, meaning)| meaning).collect();
        let mut legends = Vec::new();
        for (matcher, meaning) in &live {
            legends.push(Legend {
                matcher,
                meaning: plain(meaning),
                kind: self.kind_facts(meaning)?,
            });
        }
        let mut board = self.read_board(source, &legends, None, job)?;
        self.report_warnings(&mut board, job)?;
        self.warn_of_wasted_board(job)?;
        self.start_imported_board(&mut board, &meanings, job)
            .map_err(|stop| job.trace(stop))?;
        let Err(Misplaced { mut stop, wall }) = self.place_all(&board, &live, job) else {
            return self.finish_imported_board(board, &meanings, job);
        };
        // Nothing keeps track of what makes each wall, so the file is read again for this one.
        if wall.is_some()
            && board.can_trace_walls
            && let Ok(traced) = self.read_board(source, &legends, wall, job)
            && let Some((maker, location)) = traced.wall_maker
        {
            let span = self.span_of(location);
            stop = stop.map_error(|error| error.label(span, format!("the wall is {maker}")));
        }
        Err(job.trace(stop))
    }

    fn read_board(
        &mut self,
        source: &BoardSource,
        legends: &[Legend],
        traced_wall: Option<Cell>,
        job: ImportJob,
    ) -> Flow<ImportedBoard> {
        let host = self.host;
        let request = &mut Request {
            legends,
            files: host.files,
            on_progress: &|done, total| host.monitor.advanced(done, total),
            allowance: &Allowance::new(self.budget),
            traced_wall,
            inventory: None,
        };
        let board = match source {
            BoardSource::File(read) => read(self.open(job)?, request),
            BoardSource::World(read) => read(self.open(job)?, self.selection(job)?, request),
            BoardSource::WorldFolder(read) => read(job.path, self.selection(job)?, request),
            BoardSource::Level(level) => level.read(request),
        };
        board.map_err(|fault| self.import_error(fault, job))
    }

    fn selection(&mut self, job: ImportJob) -> Flow<Option<Selection>> {
        Ok(match job.import.part {
            None => None,
            Some(WorldPart::Box(first, last)) => Some(Selection::Box([
                self.world_cell(first)?,
                self.world_cell(last)?,
            ])),
            Some(WorldPart::Sphere { radius, centre }) => Some(Selection::Sphere {
                radius: self.number(radius)?,
                centre: self.world_cell(centre)?,
            }),
        })
    }

    /// Turns x, y and z into layer, row and column.
    fn world_cell(&mut self, [x, y, z]: [Num; 3]) -> Flow<[i64; 3]> {
        let [x, y, z] = [self.number(x)?, self.number(y)?, self.number(z)?];
        Ok([y, z, x])
    }

    fn kind_facts(&mut self, meaning: &Meaning) -> Flow<KindFacts<'a>> {
        let Meaning::Piece(stance) = meaning else {
            return Ok(KindFacts::default());
        };
        let kind = &self.program.kinds[self.kind(stance.kind) as usize];
        let [rows, columns] = kind.size;
        Ok(KindFacts {
            name: &kind.name,
            size: [self.number(columns)? as u32, self.number(rows)? as u32],
            has_links: kind.links.is_some(),
        })
    }

    /// Makes the board, with all that must be there before its pieces are placed. `meanings` are
    /// those of the legends that the reader was given.
    fn start_imported_board(
        &mut self,
        board: &mut ImportedBoard,
        meanings: &[&Meaning],
        job: ImportJob,
    ) -> Flow {
        let x_first = |at: [i64; 3]| match board.has_layers {
            true => Coordinates::new(at[COLUMN], at[LAYER], Some(at[ROW])),
            false => Coordinates::new(at[COLUMN], at[ROW], None),
        };
        let size = x_first(board.size.map(i64::from));
        let lowest = x_first(board.lowest);
        self.start_board(Frame::new(
            size,
            lowest,
            true,
            job.statement,
            job.import.span,
        )?)?;
        for (marking, cells) in std::mem::take(&mut board.markings) {
            self.mark_imported(marking, cells, meanings, job)?;
        }
        let current = &mut self.state.current;
        current.file = Some(job.path.into());
        current.rules.attachment = board.attachment.as_ref().map(Rc::clone);
        let zones = board.optional_zones.iter();
        current.rules.optional_zones = zones.filter_map(|name| job.zone(name)).collect();
        for &(name, squared) in &board.wire_lengths {
            if let Some(kind) = job.kind(name) {
                current.rules.wire_lengths.push((kind, squared));
            }
        }
        Ok(())
    }

    fn mark_imported(
        &mut self,
        marking: Marking,
        cells: Cells,
        meanings: &[&Meaning],
        job: ImportJob,
    ) -> Flow {
        let marks = match marking {
            Marking::Walls => Some(Marks::Walls),
            Marking::OfPack(name) => job.zone(name).map(Marks::Zone),
            Marking::Zone(index) => match meanings[index] {
                Meaning::Zone(zone) => Some(Marks::Zone(*zone)),
                Meaning::Wall | Meaning::Open | Meaning::Piece(_) => None,
            },
        };
        if let Some(marks) = marks {
            self.state
                .current
                .board
                .mark(marks, cells, true, self.budget)?;
            self.pay(Task::Sets)?;
        }
        Ok(())
    }

    /// Adds what holds only once the file's own pieces stand.
    fn finish_imported_board(
        &mut self,
        board: ImportedBoard,
        meanings: &[&Meaning],
        job: ImportJob,
    ) -> Flow {
        for barred in board.barred {
            self.bar_cells(barred, meanings, job);
        }
        let faces = board.faces;
        if !faces.cells.is_empty() {
            let board = &mut self.state.current.board;
            board.give_faces(faces.sides, &faces.cells, self.budget)?;
        }
        self.remember_original()
    }

    fn report_warnings(&mut self, board: &mut ImportedBoard, job: ImportJob) -> Flow {
        for legend in board.idle.drain(..) {
            let warning = legend.warning.map(|fault| self.import_warning(fault, job));
            self.reporter
                .report_unused((job.statement, legend.index), warning)?;
        }
        // An `import` in a loop warns once, and once more if a later file has an omission.
        let (omissions, others) = board.warnings.drain(..).partition(Fault::is_omission);
        let groups: [(Vec<Fault>, _); 2] = [(omissions, job.import.span), (others, job.statement)];
        for (faults, place) in groups {
            if faults.is_empty() || !self.reporter.may_warn_at(place) {
                continue;
            }
            for fault in faults {
                let warning = self.import_warning(fault, job);
                self.reporter.report(&warning)?;
            }
        }
        Ok(())
    }

    /// A user may well expect a second `import` to add to the board, or both files to be checked.
    fn warn_of_wasted_board(&mut self, job: ImportJob) -> Flow {
        let earlier = self.state.current.frame.span;
        if !self.state.current.would_be_wasted() || earlier == job.statement {
            return Ok(());
        }
        // If that board came from a file, a whole level goes unchecked.
        let cause = self.state.current.file.as_ref().map(|_| Cause::Omission);
        self.reporter.warn_once(earlier, || {
            Diagnostic::warning("this `import` discards a board that nothing has asked about")
                .caused_by(cause)
                .label(job.statement, "this starts a new board")
                .label(earlier, "so this one is never used")
                .help(
                    "put each board's questions right after it, or give each board a `scenario` \
                     of its own",
                )
        })
    }
}

fn is_of_pack(meaning: &Meaning) -> bool {
    matches!(meaning, Meaning::Piece(stance) if matches!(stance.kind, KindRef::OfPack(_)))
}

fn plain(meaning: &Meaning) -> import::Meaning {
    match meaning {
        Meaning::Wall => import::Meaning::Wall,
        Meaning::Open => import::Meaning::Open,
        Meaning::Zone(_) => import::Meaning::Zone,
        Meaning::Piece(_) => import::Meaning::Piece,
    }
}
