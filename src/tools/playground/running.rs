//! Runs the editor's text, and keeps the board that the user wants to see.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::board::Viewer;
use super::host::{Disk, Timer};
use super::listing::{Entry, Listing};
use crate::engine::grid::Area;
use crate::formats::ExportFormat;
use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::eval::{self, Flow, Hooks, KeptBoard, Machine, Outcome, Stop, TextInput, Turn};
use crate::lang::lower::program::Scenario;
use crate::lang::lower::{self, Lowered};
use crate::tools::draw::MAX_SEARCHED_CELLS;
use crate::tools::exporter::Exporter;

const NAME: &str = "main.scene";
const MAX_CHOICES: usize = 500;

#[derive(Deserialize)]
pub struct Job {
    text: String,
    input: String,
    /// Whose board is wanted. Without one, or with one that is not there, it is the file's.
    scenario: Option<String>,
    /// The same for a file of `import each`; by default the first.
    turn: Option<String>,
    /// How long each search may go on.
    rounds: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    #[serde(flatten)]
    listing: Listing,
    expectations: u64,
    failures: u64,
    errors: u64,
    /// False if the text has an error that keeps it from running at all.
    has_run: bool,
    has_board: bool,
    reads_input: bool,
    /// Whether more rounds might give a better layout, and how many give this result again.
    is_cut_short: bool,
    rounds: u32,
    /// The boards that can be chosen, and the one that was.
    scenarios: Vec<String>,
    turns: Vec<String>,
    scenario: Option<String>,
    turn: Option<String>,
}

/// Takes the board at the end of the file. With a scenario, the file ends where that does.
#[derive(Default)]
struct Keeper {
    scenario: Option<String>,
    extent: Cell<Option<Span>>,
    /// Those that have left a board.
    scenarios: RefCell<Vec<String>>,
    board: RefCell<Option<KeptBoard>>,
}

impl Hooks for Keeper {
    fn scenario<'a>(&self, machine: &mut Machine<'a>, scenario: &'a Scenario, name: &str) -> Flow {
        match self.scenario.as_deref().map(|wanted| wanted == name) {
            Some(true) => {
                self.extent.set(Some(scenario.extent));
                machine.statements(&scenario.body).and(Err(Stop::Abandoned))
            }
            Some(false) if machine.program.first_read.is_none() => Ok(()),
            Some(false) | None => machine.run_scenario(scenario, name),
        }
    }

    fn failed(&self, machine: &mut Machine) -> Flow<Option<Area>> {
        Ok(Some(machine.state.current.frame.area())
            .filter(|board| board.volume() <= MAX_SEARCHED_CELLS))
    }

    fn final_board(&self, machine: &mut Machine, scenario: Option<&str>, ended: Flow) -> Flow {
        let mut scenarios = self.scenarios.borrow_mut();
        match scenario {
            _ if machine.state.current.frame.dimensions == 0 => {}
            Some(name)
                if scenarios.len() < MAX_CHOICES
                    && !scenarios.iter().any(|known| known == name) =>
            {
                scenarios.push(name.into())
            }
            None if self.board.borrow().is_none() => {
                _ = self.board.replace(Some(machine.keep_board()))
            }
            Some(_) | None => {}
        }
        ended
    }
}

impl Job {
    fn lower(&self, disk: &Disk) -> Lowered {
        let options = lower::Options {
            files: disk,
            settings: &[],
            is_limited: true,
            tick: &|| (),
        };
        lower::lower(
            Source::new(NAME, self.text.as_str()),
            Some(Path::new(NAME)),
            &options,
        )
    }

    /// All turns of its `import each`, and the place of the chosen one.
    fn turns(&self, scene: &Lowered, disk: &Disk) -> (Vec<Turn>, usize) {
        let turns = eval::list_turns(scene, &disk.options(&())).unwrap_or_default();
        let chosen = turns
            .iter()
            .position(|turn| Some(&turn.name) == self.turn.as_ref());
        (turns, chosen.unwrap_or(0))
    }

    fn run(
        &self,
        scene: &Lowered,
        disk: &Disk,
        timer: &Timer,
        hooks: &dyn Hooks,
        turn: Option<&Turn>,
    ) -> (Listing, Outcome) {
        let (mut input, mut listing) = (
            TextInput::of("input", self.input.clone()),
            Listing::default(),
        );
        let outcome = eval::run_turns(
            scene,
            &disk.options(timer),
            &mut input,
            &mut listing,
            hooks,
            turn.map(std::slice::from_ref),
        );
        (listing, outcome)
    }
}

pub fn run(job: Job, disk: &Disk) -> (Report, Option<Viewer>) {
    let (scene, timer, mut keeper) = (job.lower(disk), disk.timer(job.rounds), Keeper::default());
    let (
        listing,
        Outcome {
            expectations,
            failures,
            errors,
            ..
        },
    ) = job.run(&scene, disk, &timer, &keeper, None);
    let (scenarios, (turns, chosen)) = (keeper.scenarios.take(), job.turns(&scene, disk));
    let fallback = scenarios
        .first()
        .filter(|_| keeper.board.borrow().is_none());
    let scenario = job
        .scenario
        .as_ref()
        .filter(|wanted| scenarios.contains(wanted))
        .or(fallback)
        .cloned();
    if scenario.is_some() || chosen > 0 {
        // The first run has undone that board, so the part that makes it runs again.
        keeper = Keeper {
            scenario: scenario.clone(),
            ..Keeper::default()
        };
        job.run(&scene, disk, &timer, &keeper, turns.get(chosen));
    }
    let report = Report {
        listing,
        expectations,
        failures,
        errors,
        has_run: scene.errors.is_empty(),
        has_board: keeper.board.borrow().is_some(),
        reads_input: scene.program.first_read.is_some(),
        is_cut_short: timer.has_cut_short.load(Relaxed),
        rounds: timer.rounds.load(Relaxed),
        scenarios,
        scenario,
        turn: turns.get(chosen).map(|turn| turn.name.clone()),
        turns: turns
            .into_iter()
            .take(MAX_CHOICES)
            .map(|turn| turn.name)
            .collect(),
    };
    (
        report,
        keeper
            .board
            .into_inner()
            .map(|board| Viewer::new(scene, board, keeper.extent.get())),
    )
}

/// Gives a sentence on what was written, and how to use it.
pub fn export(
    job: &Job,
    name: String,
    disk: &Disk,
    bytes: &mut Vec<u8>,
) -> Result<String, Diagnostic> {
    let format = ExportFormat::of(Path::new(&name))
        .ok_or_else(|| Diagnostic::error("there is no such format"))?;
    let (scene, exporter) = (
        job.lower(disk),
        Exporter::new(job.scenario.clone(), format, name),
    );
    let (turns, chosen) = job.turns(&scene, disk);
    let (listing, outcome) = job.run(
        &scene,
        disk,
        &disk.timer(job.rounds),
        &exporter,
        turns.get(chosen),
    );
    let Some(exported) = exporter
        .into_exported()
        .filter(|_| outcome.exit_code() == 0)
    else {
        let fault = listing.entries.into_iter().find_map(|entry| match entry {
            Entry::Diagnostic {
                severity: "error" | "failure",
                message,
                help,
                ..
            } => Some((message, help)),
            _ => None,
        });
        let (message, help) = fault.unwrap_or_default();
        return Err(help.into_iter().fold(
            Diagnostic::error(format!("nothing was exported: {message}")),
            Diagnostic::help,
        ));
    };
    *bytes = exported.bytes;
    Ok(format!("{}; {}", exported.contents, exported.advice))
}
