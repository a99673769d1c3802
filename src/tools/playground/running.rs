//! Runs the editor's text, and keeps the board that the user wants to see.

use std::ops::ControlFlow;
use std::path::Path;

use super::disk::Disk;
use super::layout_text::PrintedLayouts;
use super::listing::{INPUT, Listing};
use super::protocol::{Entry, Job, Report};
use super::searches::{Log, Searches};
use super::viewer::Viewer;
use super::{palette, wording};
use crate::formats;
use crate::lang::diagnostic::{Diagnostic, Severity, Source, Sources};
use crate::lang::eval::{self, BoardChoice, Event, Finished, Plan, Sink, TextInput, Turn, Unused};
use crate::lang::host::Host;
use crate::lang::lower::{Lowered, RegionFlags, lower_with};
use crate::tools::{draw, export};

const NAME: &str = "main.scene";
const MAX_LISTED_LEVELS: usize = 2_000;

/// All that is noted of one run.
#[derive(Default)]
pub struct Record {
    pub finished: Finished,
    pub errors: Vec<Diagnostic>,
    first_failure: Option<Diagnostic>,
    listing: Listing,
    printed_layouts: PrintedLayouts,
    log: Log,
}

struct Recorder<'a> {
    record: Record,
    searches: &'a Searches<'a>,
}

impl Sink for Recorder<'_> {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        let record = &mut self.record;
        match event {
            Event::Answer(answer) => {
                record.printed_layouts.note(answer);
                record.listing.answer(answer, sources);
            }
            Event::Verdict { held, .. } => record.listing.verdict(held),
            Event::Diagnostic(diagnostic) => {
                if diagnostic.severity == Severity::Error {
                    record.errors.push(diagnostic.clone());
                } else if diagnostic.severity == Severity::Failure {
                    record
                        .first_failure
                        .get_or_insert_with(|| diagnostic.clone());
                }
                record.listing.diagnostic(diagnostic, sources);
            }
            Event::ScenarioBegins { name } => {
                self.searches.log().scenario = Some(name.into());
                record.listing.begin_group(name);
            }
            Event::ScenarioEnds => {
                self.searches.log().scenario = None;
                record.listing.end_group(Entry::Scenario);
            }
        }
        ControlFlow::Continue(())
    }

    fn turn_begins(&mut self, turn: &Turn, _: &Sources) {
        self.searches.log().level = turn.name.clone();
        self.record.listing.begin_group(&turn.name);
    }

    fn turn_ends(&mut self, _: Option<&Unused>, _: &Sources) {
        self.record.listing.end_group(Entry::Level);
    }

    fn hidden(&mut self, diagnostic: &Diagnostic, _: &Sources) {
        self.record.listing.count(diagnostic);
    }
}

impl Job {
    pub fn lower(&self, disk: &Disk) -> Lowered {
        let flags = RegionFlags {
            field: self.formula.as_deref(),
            ..RegionFlags::default()
        };
        let source = Source::new(NAME, self.text.as_str());
        lower_with(
            source,
            Some(Path::new(NAME)),
            &formats::host(disk),
            flags,
            None,
        )
        .0
    }

    /// A job whose searches end at once, for finding out whether a text works.
    pub fn trial(text: &str, input: &str) -> Self {
        Self {
            text: text.into(),
            input: input.into(),
            scenario: None,
            level: None,
            formula: None,
            rounds: 1,
            layouts: Vec::new(),
        }
    }

    /// The level that the user has chosen, or else the first, as a list for a plan.
    fn chosen_level<'a>(&self, levels: &'a [Turn]) -> Option<&'a [Turn]> {
        let is_chosen = |level: &&Turn| Some(&level.name) == self.level.as_ref();
        let level = levels.iter().find(is_chosen).or(levels.first());
        level.map(std::slice::from_ref)
    }

    pub fn run(&self, scene: &Lowered, disk: &Disk, plan: Plan) -> Record {
        let searches = Searches::new(disk.browser, self.rounds, &self.layouts);
        let host = Host {
            monitor: &searches,
            ..formats::host(disk)
        };
        let mut input = TextInput::of(INPUT, self.input.clone());
        let mut recorder = Recorder {
            record: Record::default(),
            searches: &searches,
        };
        let finished = eval::run(scene, &host, plan, &mut input, &mut recorder);
        recorder.record.listing.finish();
        let log = std::mem::take(&mut *searches.log());
        Record {
            finished,
            log,
            ..recorder.record
        }
    }
}

fn levels_of(scene: &Lowered, disk: &Disk) -> Vec<Turn> {
    if !scene.errors.is_empty() {
        return Vec::new();
    }
    eval::list_turns(scene, &formats::host(disk)).unwrap_or_default()
}

pub fn run(mut job: Job, disk: &Disk) -> (Report, Option<Viewer>) {
    let scene = job.lower(disk);
    let whole = Plan {
        board: BoardChoice::Last,
        ..Plan::default()
    };
    let record = job.run(&scene, disk, whole);
    let Finished {
        outcome,
        mut board,
        scenarios,
    } = record.finished;

    let levels = levels_of(&scene, disk);
    let level = job.chosen_level(&levels);
    job.level = level.map(|level| level[0].name.clone());
    job.layouts = record.log.layouts;
    job.scenario = match job.scenario {
        Some(wanted) if scenarios.contains(&wanted) => Some(wanted),
        _ if board.is_none() => scenarios.first().cloned(),
        _ => None,
    };
    if job.scenario.is_some() || levels.len() > 1 {
        // The first run has undone the wanted board, so the part that makes it runs again.
        drop(board);
        let part = Plan {
            turns: level,
            board: draw::board_choice(job.scenario.as_deref()),
            ..Plan::default()
        };
        board = job.run(&scene, disk, part).finished.board;
    }
    let level_names = levels.iter().map(|level| level.name.clone());
    let report = Report {
        entries: record.listing.entries,
        left_out: record.listing.left_out,
        expectations: outcome.expectations,
        failures: outcome.failures,
        errors: outcome.errors,
        warnings: record.listing.warnings,
        has_run: scene.errors.is_empty(),
        has_board: board.is_some(),
        reads_input: scene.program.first_read.is_some(),
        is_cut_short: record.log.is_cut_short,
        layouts: job.layouts.clone(),
        text_with_layouts: record
            .printed_layouts
            .written_into(&job.text, record.log.total),
        fields: palette::fields(
            &scene.program,
            board.as_ref().and_then(|board| board.scenario_extent),
        ),
        scenarios,
        levels: level_names.take(MAX_LISTED_LEVELS).collect(),
        scenario: job.scenario.clone(),
        level: job.level.clone(),
    };
    let viewer = board.map(|board| Viewer::new(job, scene, board, record.errors, levels.len()));
    (report, viewer)
}

/// Collects the warnings of a writer.
#[derive(Default)]
struct Warnings(Vec<String>);

impl Sink for Warnings {
    fn event(&mut self, event: Event, _: &Sources) -> ControlFlow<()> {
        if let Event::Diagnostic(warning) = event {
            self.0
                .push(format!("Warning: {}", wording::sentence(warning)));
        }
        ControlFlow::Continue(())
    }
}

/// Returns sentences on what was written, and how to use it.
pub fn export(
    job: &Job,
    name: &str,
    disk: &Disk,
    bytes: &mut Vec<u8>,
) -> Result<String, Diagnostic> {
    let writer = formats::writer_for(Path::new(name))?;
    let scene = job.lower(disk);
    let levels = levels_of(&scene, disk);
    let plan = Plan {
        turns: job.chosen_level(&levels),
        board: export::board_choice(job.scenario.as_deref()),
        ..Plan::default()
    };
    let record = job.run(&scene, disk, plan);
    if let Some(fault) = record.errors.into_iter().next().or(record.first_failure) {
        return Err(nothing_exported(fault));
    }
    let board = record.finished.board;
    let mut board = board.ok_or_else(|| Diagnostic::error("there is no board to export"))?;
    let host = formats::host(disk);
    let mut warnings = Warnings::default();
    let exported = export::write(&mut board, &scene, &host, writer, name, &mut warnings);
    let exported = exported.map_err(nothing_exported)?;
    *bytes = exported.bytes;
    let wrote = format!("Wrote {}; {}", exported.contents, exported.advice);
    warnings.0.insert(0, wording::without_flags(&wrote));
    Ok(warnings.0.join(". "))
}

fn nothing_exported(cause: Diagnostic) -> Diagnostic {
    let message = format!("nothing was exported: {}", cause.message);
    cause.reworded(message)
}
