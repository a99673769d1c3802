//! Has a reader describe a whole board, and builds that board with its walls, zones and rules.

use std::rc::Rc;

use super::job::ImportJob;
use super::legends::group_of;
use super::pieces::Misplaced;
use crate::engine::grid::geometry::{COLUMN, LAYER, ROW};
use crate::engine::grid::{Budget, Cell, Cells, Marks, Task};
use crate::lang::diagnostic::{Cause, Diagnostic};
use crate::lang::eval::stmt::lone_character;
use crate::lang::eval::{Flow, Machine};
use crate::lang::import::{
    self, Allowance, Fault, File, IdleLegend, ImportedBoard, KindFacts, Legend, Level, Marking,
    Request, Selection, SharedCache,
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
        // A pack's characters are for maps and grids. The scene's own may also name a layer.
        if job.import.grid.is_none() {
            live.retain(|(matcher, meaning)| {
                lone_character(matcher).is_none() || !is_of_pack(meaning)
            });
        }
        let meanings: Vec<_> = live.iter().map(|&(_, meaning)| meaning).collect();
        let mut legends = Vec::new();
        for (matcher, meaning) in &live {
            legends.push(Legend {
                matcher,
                meaning: plain(meaning),
                group: group_of(meaning),
                kind: self.kind_facts(meaning)?,
            });
        }
        let mut board = self.read_board(source, &legends, None, self.budget, job)?;
        if let Some(fault) = board.unmatched.take()
            && !self.survey(&legends, &meanings, job)?.has_match
        {
            return Err(self.import_error(fault, job));
        }
        self.report_idle_legends(&mut board, &legends, &meanings, job)?;
        self.report_warnings(&mut board, job)?;
        self.warn_of_wasted_board(job)?;
        self.start_imported_board(&mut board, &meanings, job)
            .map_err(|stop| job.trace(stop))?;
        let Err(Misplaced { mut stop, wall }) = self.place_all(&board, &live, job) else {
            self.make_portals(&board, &legends, &meanings, job)?;
            return self.finish_imported_board(board, &meanings, job);
        };
        // Nothing keeps track of what makes each wall, so the file is read again for this one.
        if wall.is_some()
            && board.can_trace_walls
            && let Ok(traced) = self.read_board(source, &legends, wall, self.budget, job)
            && let Some((maker, location)) = traced.wall_maker
        {
            let span = self.span_of(location);
            stop = stop.map_error(|error| error.label(span, format!("the wall is {maker}")));
        }
        Err(job.trace(stop))
    }

    pub(super) fn read_board(
        &mut self,
        source: &BoardSource,
        legends: &[Legend],
        traced_wall: Option<Cell>,
        budget: &Budget,
        job: ImportJob,
    ) -> Flow<ImportedBoard> {
        let host = self.host;
        let own_cache = SharedCache::default();
        let request = &mut Request {
            legends,
            files: host.files,
            cache: job.turn.map_or(&own_cache, |turn| &turn.family.cache),
            on_progress: &|done, total| host.monitor.advanced(done, total),
            allowance: &Allowance::new(budget),
            traced_wall,
            inventory: None,
        };
        let board = match source {
            BoardSource::File(read) => read(self.open(job, budget)?, request),
            BoardSource::World(read) => {
                read(self.open(job, budget)?, self.selection(job)?, request)
            }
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
                Meaning::Field(legend) => return self.store_on_cells(legend, &cells),
                Meaning::Wall | Meaning::Open | Meaning::Piece(_) | Meaning::Portal(_) => None,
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
        self.store_patches(&board.patches, meanings, job)?;
        let faces = board.faces;
        if !faces.cells.is_empty() {
            let board = &mut self.state.current.board;
            board.give_faces(faces.sides, &faces.cells, self.budget)?;
        }
        self.remember_original()
    }

    /// Moves the omissions about legends that are idle in every level to the board's warnings.
    fn report_idle_legends(
        &mut self,
        board: &mut ImportedBoard,
        legends: &[Legend],
        meanings: &[&Meaning],
        job: ImportJob,
    ) -> Flow {
        for IdleLegend { index, warning } in std::mem::take(&mut board.idle) {
            if !warning.as_ref().is_some_and(Fault::is_omission) {
                let warning = warning.map(|fault| self.import_warning(fault, job));
                self.reporter
                    .report_unused((job.statement, index), warning)?;
            } else if !self.survey(legends, meanings, job)?.used.contains(&index) {
                board.warnings.extend(warning);
            }
        }
        Ok(())
    }

    fn report_warnings(&mut self, board: &mut ImportedBoard, job: ImportJob) -> Flow {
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
        // A plain grid draws every cell, so it plainly replaces any walls.
        let current = &self.state.current;
        if job.import.grid.is_some() && current.file.is_none() && current.board.piece_count() == 0 {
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
        Meaning::Zone(_) | Meaning::Field(_) | Meaning::Portal(_) => import::Meaning::Zone,
        Meaning::Piece(_) => import::Meaning::Piece,
    }
}
