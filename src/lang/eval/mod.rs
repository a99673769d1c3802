//! Runs a program: reads through an `Input`, streams events to a `Sink`, and lets `Hooks` steer the run.
#![deny(clippy::wildcard_enum_match_arm)]

mod events;
mod exporting;
mod expr;
mod hooks;
mod input;
mod kept;
mod machine;
mod reporter;
mod state;
mod stmt;
mod turns;
mod viewing;

use crate::engine::grid::{Budget, OverBudget};
use crate::lang::diagnostic::{Diagnostic, Span};
pub use crate::lang::explain::failures::{MAX_DIFFED_LINES, diff};
use crate::lang::load::Files;
use crate::lang::lower::Lowered;
pub use events::{Answer, Event, Found, Monitor, SearchMonitor, Sink};
pub use hooks::Hooks;
pub use input::{Generator, Input, InputFault, TextInput};
pub use kept::KeptBoard;
pub use machine::Machine;
pub use turns::{Turn, Unused, list_turns};

#[derive(Clone, Copy)]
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
pub fn run(
    scene: &Lowered,
    options: &Options,
    input: &mut dyn Input,
    sink: &mut dyn Sink,
) -> Outcome {
    run_with_hooks(scene, options, input, sink, &())
}

pub fn run_with_hooks(
    scene: &Lowered,
    options: &Options,
    input: &mut dyn Input,
    sink: &mut dyn Sink,
    hooks: &dyn Hooks,
) -> Outcome {
    run_turns(scene, options, input, sink, hooks, None)
}

/// With `turns`, an `import each` runs only those.
pub fn run_turns(
    scene: &Lowered,
    options: &Options,
    input: &mut dyn Input,
    sink: &mut dyn Sink,
    hooks: &dyn Hooks,
    turns: Option<&[Turn]>,
) -> Outcome {
    if !scene.errors.is_empty() {
        let _ = scene
            .errors
            .iter()
            .try_for_each(|error| sink.event(Event::Diagnostic(error), &scene.sources));
        return Outcome {
            errors: scene.errors.len() as u64,
            ..Outcome::default()
        };
    }
    let tick = || options.monitor.tick();
    let budget = Budget::new(
        options
            .work_limit
            .map(|limit| limit.saturating_sub(scene.work)),
        &tick,
    );
    Machine::new(scene, options, &budget, input, sink, hooks).run(turns)
}

/// Why a run of statements ends early.
pub enum Stop {
    Error(Diagnostic),
    OverBudget(Box<Overrun>),
    /// What went wrong has been reported, and the scenario cannot go on.
    Abandoned,
    /// Nothing more is to run: nobody is listening, or no work is left.
    Finished,
}

/// A limit that was passed. Its places are filled in as the stop travels outwards.
pub struct Overrun {
    over: OverBudget,
    statement: Option<Span>,
    outermost_loop: Option<Span>,
}

pub type Flow<T = ()> = Result<T, Stop>;

impl Stop {
    /// Names the statement at which a limit was passed, unless an inner one is named already.
    #[cold]
    fn at(mut self, statement: Span) -> Self {
        if let Self::OverBudget(overrun) = &mut self {
            overrun.statement.get_or_insert(statement);
        }
        self
    }

    /// Changes the diagnostic, if this is an error.
    fn map_error(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        if let Self::Error(error) = self {
            Self::Error(change(error))
        } else {
            self
        }
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

impl From<OverBudget> for Stop {
    #[cold]
    fn from(over: OverBudget) -> Self {
        Self::OverBudget(Box::new(Overrun {
            over,
            statement: None,
            outermost_loop: None,
        }))
    }
}
