//! Runs the editor's text, and keeps the board that the user wants to see.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::board::Viewer;
use super::host::Disk;
use super::listing::{Entry, Listing};
use crate::formats;
use crate::lang::diagnostic::{Diagnostic, Source};
use crate::lang::eval::{self, BoardChoice, Finished, NullSink, Plan, TextInput, Turn};
use crate::lang::host::Host;
use crate::lang::lower::{Lowered, lower};
use crate::tools::{draw, export};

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

impl Job {
    fn lower(&self, host: &Host) -> Lowered {
        lower(
            Source::new(NAME, self.text.as_str()),
            Some(Path::new(NAME)),
            host,
        )
    }

    /// The turn that the user has chosen, or else the first, as a list for a plan.
    fn chosen_turn<'a>(&self, turns: &'a [Turn]) -> Option<&'a [Turn]> {
        let named = turns
            .iter()
            .find(|turn| Some(&turn.name) == self.turn.as_ref());
        named.or(turns.first()).map(std::slice::from_ref)
    }

    fn run(&self, scene: &Lowered, host: &Host, plan: Plan) -> (Listing, Finished) {
        let mut input = TextInput::of("input", self.input.clone());
        let mut listing = Listing::default();
        let finished = eval::run(scene, host, plan, &mut input, &mut listing);
        (listing, finished)
    }
}

pub fn run(job: Job, disk: &Disk) -> (Report, Option<Viewer>) {
    let timer = disk.timer(job.rounds);
    let host = Host {
        monitor: &timer,
        ..formats::host(disk)
    };
    let scene = job.lower(&host);
    let whole = Plan {
        board: BoardChoice::Last,
        ..Plan::default()
    };
    let (listing, finished) = job.run(&scene, &host, whole);
    let Finished {
        outcome,
        mut board,
        scenarios,
    } = finished;

    let turns = eval::list_turns(&scene, &host).unwrap_or_default();
    let turn = job.chosen_turn(&turns);
    let scenario = match &job.scenario {
        Some(wanted) if scenarios.contains(wanted) => Some(wanted.clone()),
        _ if board.is_none() => scenarios.first().cloned(),
        _ => None,
    };
    if scenario.is_some() || turns.len() > 1 {
        // The first run has undone the wanted board, so the part that makes it runs again.
        drop(board);
        let part = Plan {
            turns: turn,
            board: draw::board_choice(scenario.as_deref()),
            ..Plan::default()
        };
        board = job.run(&scene, &host, part).1.board;
    }
    let report = Report {
        listing,
        expectations: outcome.expectations,
        failures: outcome.failures,
        errors: outcome.errors,
        has_run: scene.errors.is_empty(),
        has_board: board.is_some(),
        reads_input: scene.program.first_read.is_some(),
        is_cut_short: timer.has_cut_short.load(Relaxed),
        rounds: timer.rounds.load(Relaxed),
        scenarios,
        scenario,
        turn: turn.map(|turn| turn[0].name.clone()),
        turns: turns
            .into_iter()
            .take(MAX_CHOICES)
            .map(|turn| turn.name)
            .collect(),
    };
    (report, board.map(|board| Viewer::new(scene, board)))
}

/// Returns a sentence on what was written, and how to use it.
pub fn export(
    job: &Job,
    name: String,
    disk: &Disk,
    bytes: &mut Vec<u8>,
) -> Result<String, Diagnostic> {
    let writer = formats::writer_for(Path::new(&name))?;
    let timer = disk.timer(job.rounds);
    let host = Host {
        monitor: &timer,
        ..formats::host(disk)
    };
    let scene = job.lower(&host);
    let turns = eval::list_turns(&scene, &host).unwrap_or_default();
    let plan = Plan {
        turns: job.chosen_turn(&turns),
        board: export::board_choice(job.scenario.as_deref()),
        ..Plan::default()
    };
    let (listing, finished) = job.run(&scene, &host, plan);
    let (0, Some(mut board)) = (finished.outcome.exit_code(), finished.board) else {
        return Err(nothing_exported(first_fault(listing)));
    };
    let exported = export::write(&mut board, &scene, &host, writer, &name, &mut NullSink);
    let exported = exported.map_err(nothing_exported)?;
    *bytes = exported.bytes;
    Ok(format!("{}; {}", exported.contents, exported.advice))
}

fn first_fault(listing: Listing) -> Diagnostic {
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
    help.into_iter()
        .fold(Diagnostic::error(message), Diagnostic::help)
}

fn nothing_exported(cause: Diagnostic) -> Diagnostic {
    let message = format!("nothing was exported: {}", cause.message);
    cause.reworded(message)
}
