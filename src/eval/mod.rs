//! Runs a program: reads through an `Input`, owns the plain text of the answers, and streams events to a `Sink`.

mod asking;
mod changes;
mod cover;
mod cover_words;
mod events;
mod expect;
mod flow;
mod frame;
mod glimpse;
mod import;
mod input;
mod limits;
mod making;
mod maps;
mod numbers;
pub mod picture;
mod reading;
mod regions;
mod shapes;
mod snapshot;
mod why;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Severity, Sources, Span, grouped};
use crate::grid::{Board, Budget, Cells, Facing, OverBudget, Task, VariantId};
use crate::load::Files;
use crate::lower::Lowered;
use crate::lower::program::{KindId, Meaning, Program, Text};
pub use events::{Answer, Event, Found, Monitor, SearchMonitor, Sink};
pub use expect::{MOST_DIFFED_LINES, diff};
pub use frame::{Coordinates, Frame};
pub use input::{Fault, Input, TextInput};
pub use making::Maker;
pub use snapshot::{Camera, Snapshot, Tile};

/// After this many failures, errors and warnings, a run only counts them.
const MOST_SHOWN: u64 = 1000;

pub struct Options<'a> {
    pub files: &'a dyn Files,
    pub monitor: &'a dyn Monitor,
    /// `None` lifts the limits on work and memory.
    pub work_limit: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub expectations: u64,
    pub failures: u64,
    pub errors: u64,
    /// In the units of the work limit.
    pub work: u64,
}

impl Outcome {
    pub fn exit_code(&self) -> u8 {
        match self {
            Self { errors: 1.., .. } => 2,
            Self { failures: 1.., .. } => 1,
            _ => 0,
        }
    }
}

/// Runs a scene, or reports the errors that keep it from running.
pub fn run(scene: &Lowered, options: &Options, input: &mut dyn Input, sink: &mut dyn Sink) -> Outcome {
    run_with_camera(scene, options, input, sink, None)
}

/// With a camera, only what its picture depends on is run.
pub fn run_with_camera(
    scene: &Lowered,
    options: &Options,
    input: &mut dyn Input,
    sink: &mut dyn Sink,
    camera: Option<&mut Camera>,
) -> Outcome {
    if !scene.errors.is_empty() {
        let _ = scene.errors.iter().try_for_each(|error| sink.event(Event::Diagnostic(error), &scene.sources));
        return Outcome { errors: scene.errors.len() as u64, ..Outcome::default() };
    }
    let tick = || options.monitor.tick();
    let budget = Budget::new(options.work_limit.map(|limit| limit.saturating_sub(scene.work)), &tick);
    let mut machine = Machine {
        program: &scene.program,
        options,
        budget: &budget,
        owed: 0,
        looped_bytes: 0,
        sources: scene.sources.clone(),
        input,
        sink,
        camera,
        slots: vec![0; scene.program.slots as usize],
        stage: Stage::new(Frame::NONE),
        outer_stage: OuterStage::NotInScenario,
        legends: Vec::new(),
        wordings: [None; 4],
        replaced: Vec::new(),
        printed: String::new(),
        line: String::new(),
        last_read: None,
        failures_at: FxHashMap::default(),
        warned_at: FxHashSet::default(),
        diagnostics: 0,
        outcome: Outcome::default(),
    };
    machine.run();
    machine.offer_glimpse(None);
    Outcome { work: budget.spent().saturating_add(machine.owed), ..machine.outcome }
}

/// Why a run of statements ends early.
enum Stop {
    Error(Diagnostic),
    /// With the statement that was running, and the outermost loop round it, as they become known.
    OverBudget(Box<(OverBudget, Option<Span>, Option<Span>)>),
    /// What went wrong has been reported, and the scenario cannot go on.
    Abandoned,
    /// Nobody is listening any more, or no work is left for anything.
    Finished,
}

type Flow<T = ()> = Result<T, Stop>;

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

impl From<OverBudget> for Stop {
    #[cold]
    fn from(over: OverBudget) -> Self {
        Self::OverBudget(Box::new((over, None, None)))
    }
}

/// A board, with its numbering.
struct Stage {
    board: Board,
    frame: Frame,
    /// The variants of pieces that have their kind's own shape.
    variants: FxHashMap<(KindId, Facing), VariantId>,
    /// The cells of each failed expectation, if there is a camera.
    failed: Vec<Cells>,
}

impl Stage {
    fn new(frame: Frame) -> Self {
        Self { board: Board::new(frame.size), frame, variants: FxHashMap::default(), failed: Vec::new() }
    }
}

/// Where the board from before the current scenario is.
enum OuterStage {
    NotInScenario,
    InUse,
    SetAside(Box<Stage>),
}

struct Machine<'a> {
    program: &'a Program,
    options: &'a Options<'a>,
    budget: &'a Budget<'a>,
    /// Work done but not yet charged.
    owed: u64,
    /// The memory in the regions of the loops that are running.
    looped_bytes: u64,
    /// The scene's, and any input or imported file that a diagnostic points into.
    sources: Sources,
    input: &'a mut dyn Input,
    sink: &'a mut dyn Sink,
    camera: Option<&'a mut Camera>,
    slots: Vec<i64>,
    stage: Stage,
    outer_stage: OuterStage,
    /// The earliest first.
    legends: Vec<(String, &'a Meaning)>,
    /// By `State`.
    wordings: [Option<&'a Text>; 4],
    /// Packs' kinds, each with the file's own that takes its place.
    replaced: Vec<(KindId, KindId)>,
    /// What the next `expect output` is to compare.
    printed: String,
    /// Room for the answer being written.
    line: String,
    last_read: Option<Span>,
    failures_at: FxHashMap<Span, u64>,
    warned_at: FxHashSet<Span>,
    diagnostics: u64,
    outcome: Outcome,
}

impl Machine<'_> {
    fn run(&mut self) {
        let statements = &self.program.statements;
        let ended = self.statements(statements).and_then(|()| self.check_input_is_used_up());
        let ended = self.shoot(ended, None);
        // If nobody is listening, there is nobody to tell.
        let _ = self.settle(ended).and_then(|()| self.report_hidden_failures());
        if let Some(hidden @ 1..) = self.diagnostics.checked_sub(MOST_SHOWN) {
            let message = format!(
                "{} more failures, errors and warnings are not shown: the limit is {}",
                grouped(hidden),
                grouped(MOST_SHOWN)
            );
            let _ = self.send(Event::Diagnostic(&Diagnostic::warning(message)));
        }
    }

    /// Charges a statement's small costs in batches.
    #[inline]
    fn charge(&mut self, units: u64) -> Flow {
        self.owed = self.owed.saturating_add(units);
        if self.owed < 1 << 16 { Ok(()) } else { self.pay(Task::Statements) }
    }

    /// Charges what is owed, and looks at how much memory is held.
    fn pay(&mut self, task: Task) -> Flow {
        self.budget.spend(std::mem::take(&mut self.owed), task)?;
        let outer = if let OuterStage::SetAside(stage) = &self.outer_stage { stage.board.bytes() } else { 0 };
        self.budget.hold(self.printed.len() as u64, Task::Printing)?;
        Ok(self.budget.keep(
            self.stage.board.bytes() + outer + self.looped_bytes,
            if task == Task::Sets { task } else { Task::Pieces },
        )?)
    }

    #[inline]
    fn send(&mut self, event: Event) -> Flow {
        if self.sink.event(event, &self.sources).is_break() { Err(Stop::Finished) } else { Ok(()) }
    }

    fn has_room_for_diagnostic(&self) -> bool {
        self.diagnostics < MOST_SHOWN
    }

    fn report(&mut self, diagnostic: &Diagnostic) -> Flow {
        self.outcome.errors += u64::from(diagnostic.severity == Severity::Error);
        let is_shown = self.has_room_for_diagnostic();
        self.diagnostics += 1;
        if !is_shown && diagnostic.severity == Severity::Error {
            self.sink.hidden_error(diagnostic, &self.sources);
        }
        if is_shown { self.send(Event::Diagnostic(diagnostic)) } else { Ok(()) }
    }

    /// Warns, unless that has been done for this place before.
    fn warn_once(&mut self, span: Span, warning: impl FnOnce() -> Diagnostic) -> Flow {
        if self.warned_at.insert(span) { self.report(&warning()) } else { Ok(()) }
    }

    /// Reports what ended a scenario or the file. It is an error only if nothing more can run.
    fn settle(&mut self, ended: Flow) -> Flow {
        match ended {
            Ok(()) | Err(Stop::Abandoned) => Ok(()),
            Err(Stop::Finished) => Err(Stop::Finished),
            Err(Stop::Error(error)) => self.report(&error),
            Err(Stop::OverBudget(over)) => {
                let (over, statement, around) = *over;
                self.report(&limits::over_budget(over, statement, around))?;
                if self.budget.extend() { Ok(()) } else { Err(Stop::Finished) }
            }
        }
    }
}
