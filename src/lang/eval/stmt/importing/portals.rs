//! Makes the portals of an imported level, and checks that each leads somewhere.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::job::ImportJob;
use crate::engine::grid::{Area, Cell, Cells, Task};
use crate::lang::diagnostic::{Diagnostic, clip};
use crate::lang::eval::board_state::PortalNote;
use crate::lang::eval::expr::Failure;
use crate::lang::eval::state::Matched;
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::import::{
    Departure, Fault, ImportedBoard, Legend, LevelName, LevelPortals, NamedLevel, Patch,
    PortalTable, Properties, PropertyValue, Target,
};
use crate::lang::lower::program::{Landing, Meaning, PortalLegend};

const PORTAL_WORK: u64 = 2000;
/// How many portals are named for one cell.
const MAX_NAMED: usize = 3;

pub(super) fn portal_of(meaning: &Meaning) -> Option<&PortalLegend> {
    let Meaning::Portal(portal) = meaning else {
        return None;
    };
    portal.as_deref()
}

/// The patches that are portals, each with its legend.
fn portals<'b, 'm>(
    board: &'b ImportedBoard,
    meanings: &'b [&'m Meaning],
) -> impl Iterator<Item = (&'b Patch, &'m PortalLegend)> {
    let patches = board.patches.iter();
    patches.filter_map(|patch| Some((patch, portal_of(meanings[patch.legend])?)))
}

pub(super) fn level_name(job: ImportJob) -> LevelName {
    let within = job.turn.and_then(|turn| turn.level_name.clone());
    let file = job.turn.map_or_else(
        || job.path.to_owned(),
        |turn| {
            let length = within.as_ref().map_or(0, |within| within.len() + "#".len());
            PathBuf::from(&turn.name[..turn.name.len() - length])
        },
    );
    LevelName {
        label: job.name(),
        file,
        within,
    }
}

/// The value of a property. An editor leaves a property that is not used empty, or pointing at 0.
fn given<'p>(properties: &'p Properties, name: &str) -> Option<&'p PropertyValue> {
    properties.get(name).filter(|value| match value {
        PropertyValue::Plain(text) => !text.trim().is_empty(),
        PropertyValue::Pointer(_) => value.is_set(),
        PropertyValue::PointerElsewhere(_)
        | PropertyValue::Square(_)
        | PropertyValue::List(_)
        | PropertyValue::Record => true,
    })
}

fn object_target(value: &PropertyValue, name: &str) -> Result<Target, Fault> {
    Ok(match value {
        PropertyValue::Plain(text) => Target::Named(text.to_string()),
        PropertyValue::Pointer(id) => Target::Id(id.to_string()),
        PropertyValue::PointerElsewhere(id) => Target::IdElsewhere(id.to_string()),
        PropertyValue::Square([x, y]) => Target::Id(format!("{x},{y}")),
        PropertyValue::List(items) if items.len() == 1 => return object_target(&items[0], name),
        PropertyValue::List(_) | PropertyValue::Record => {
            return Err(names_nothing(name, "object"));
        }
    })
}

fn names_nothing(property: &str, wanted: &str) -> Fault {
    Fault::new(format!(
        "leads nowhere: its `{}` does not name one {wanted}",
        clip(property)
    ))
}

impl Machine<'_> {
    /// `meanings` are those of the legends that the reader was given.
    pub(super) fn level_portals(
        &mut self,
        board: &ImportedBoard,
        meanings: &[&Meaning],
    ) -> Flow<LevelPortals> {
        let mut departures = Vec::new();
        for (patch, legend) in portals(board, meanings) {
            self.charge(PORTAL_WORK)?;
            let mut target = self.target(patch, &legend.landing)?;
            let mut level = None;
            if let Some(name) = &legend.level {
                let name = self.text(name)?;
                match given(&patch.properties.properties, &name).map(PropertyValue::text) {
                    Some(Some(text)) => {
                        level = Some(NamedLevel {
                            property: name,
                            name: text.trim().into(),
                        });
                    }
                    Some(None) => target = Err(names_nothing(&name, "level")),
                    None => {}
                }
            }
            departures.push(Departure {
                location: patch.location.clone(),
                description: patch.description.clone(),
                class: patch.class.clone(),
                level,
                target,
            });
        }
        Ok(LevelPortals::new(board, departures))
    }

    fn target(&mut self, patch: &Patch, landing: &Landing) -> Flow<Result<Target, Fault>> {
        match landing {
            Landing::Cell(x, y) => {
                self.state.matched = Some(Matched {
                    properties: Rc::clone(&patch.properties),
                    asked: Vec::new(),
                });
                let cell = self.number(*x).and_then(|x| Ok([x, self.number(*y)?]));
                self.state.matched = None;
                match cell {
                    Ok(cell) => Ok(Ok(Target::Cell(cell))),
                    Err(Stop::Error(error)) => Ok(Err(Fault {
                        help: error.help.clone(),
                        ..Fault::new(format!("leads nowhere: {}", error.message))
                    })),
                    Err(stop) => Err(stop),
                }
            }
            Landing::Object { property, default } => {
                let name = self.text(property)?;
                Ok(
                    match (given(&patch.properties.properties, &name), default) {
                        (Some(value), _) => object_target(value, &name),
                        (None, Some(default)) => Ok(Target::Named(self.text(default)?)),
                        (None, None) => {
                            let name = clip(&name);
                            let fault = Fault::new(format!(
                                "leads nowhere: the property `{name}` is missing"
                            ));
                            Err(fault.help(format!(
                            "set it in the editor, or name a default, as in `its \"{name}\" else \
                             \"start\"`"
                        )))
                        }
                    },
                )
            }
        }
    }

    /// Adds the level's own portals to the board, and the landings of those of other levels.
    pub(super) fn make_portals(
        &mut self,
        board: &ImportedBoard,
        legends: &[Legend],
        meanings: &[&Meaning],
        job: ImportJob,
    ) -> Flow {
        let mut portal_legends = meanings
            .iter()
            .filter_map(|meaning| portal_of(meaning))
            .peekable();
        if portal_legends.peek().is_none() {
            return Ok(());
        }
        if job.names.is_some() {
            let fault = Fault::new("a legend can make portals only in a game's level");
            return Err(self.import_error(fault.help("write `portal from REGION to CELL`"), job));
        }
        let own = Arc::new(self.level_portals(board, meanings)?);
        let table = if job.turn.is_some() && portal_legends.any(PortalLegend::may_leave_level) {
            Arc::clone(&self.survey(legends, meanings, job)?.portals)
        } else {
            Arc::new(PortalTable::new(vec![(
                level_name(job),
                Some(Arc::clone(&own)),
            )]))
        };
        let level = table.index_of(&job.name()).unwrap_or_default();
        for ((patch, _), departure) in portals(board, meanings).zip(&own.departures) {
            let landing = table.landing(level, departure);
            let here = landing
                .as_ref()
                .ok()
                .and_then(|&(to, cell)| (to == level).then_some(cell));
            let starts = Cells::union(patch.areas.iter().copied(), self.budget)?;
            self.state
                .current
                .board
                .add_portal(starts, here, self.budget)?;
            let what = format!("{} starts", departure.description);
            self.note_portal(patch.areas.clone(), departure, what);
            if let Some(cell) = here {
                let what = format!("{} lands", departure.description);
                self.note_portal(vec![Area::cell(cell)], departure, what);
            }
            let fault = landing.err();
            self.verdict(job.statement, fault.is_none(), |this| {
                Ok(Failure::new(this.broken_portal(departure, fault, job)))
            })?;
        }
        for (cell, departure, from) in table.arrivals(level) {
            self.charge(PORTAL_WORK)?;
            self.state.current.board.add_portal_end(cell);
            let what = format!("{} of {from} lands", departure.description);
            self.note_portal(vec![Area::cell(cell)], departure, what);
        }
        self.pay(Task::Sets)
    }

    fn note_portal(&mut self, areas: Vec<Area>, departure: &Departure, what: String) {
        self.state.current.rules.portals.push(PortalNote {
            areas,
            location: departure.location.clone(),
            what,
        });
    }

    fn broken_portal(
        &mut self,
        portal: &Departure,
        fault: Option<Fault>,
        job: ImportJob,
    ) -> Diagnostic {
        let fault = fault.unwrap_or_else(|| Fault::new("leads nowhere"));
        let message = format!("{} {}", portal.description, fault.message);
        let mut failure = Diagnostic::failure(match job.turn {
            Some(_) => message,
            None => format!("in {}: {message}", job.name()),
        });
        if let Some(location) = portal.location.clone() {
            failure = failure.label(self.span_of(location), "this portal");
        }
        failure = failure.label(job.statement, "imported here");
        fault.help.into_iter().fold(failure, Diagnostic::help)
    }

    /// Names the imported portals that start or land on a cell.
    pub fn with_portals_at(&mut self, cell: Cell, mut diagnostic: Diagnostic) -> Diagnostic {
        let current = &self.state.current;
        let written = current.frame.written(cell);
        let is_there = |note: &&PortalNote| note.areas.iter().any(|area| area.contains(cell));
        let notes = current
            .rules
            .portals
            .iter()
            .filter(is_there)
            .take(MAX_NAMED);
        let notes: Vec<_> = notes
            .map(|note| (note.location.clone(), note.what.clone()))
            .collect();
        for (location, what) in notes {
            diagnostic = diagnostic.note(format!("{written} is where {what}."));
            if let Some(location) = location {
                let span = self.span_of(location);
                if diagnostic.labels.iter().all(|label| label.span != span) {
                    diagnostic = diagnostic.label(span, format!("the portal for {written}"));
                }
            }
        }
        diagnostic
    }
}
