//! Runs a scene with no input, under a budget small enough for an editor to wait for.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::workspace::OWN;
use crate::formats;
use crate::lang::diagnostic::{Cause, Sources, Span};
use crate::lang::eval::{self, Event, Plan, Sink, TextInput};
use crate::lang::host::{Host, Monitor, SearchMonitor};
use crate::lang::load::Files;
use crate::lang::lower::Lowered;

/// A twentieth of what `scene run` allows.
const WORK: u64 = crate::engine::grid::WORK_LIMIT / 20;
/// `effort` and `within` lift the work limit, so searches are also limited in their short rounds.
const MAX_ROUNDS_PER_SEARCH: u32 = 30;
const MAX_ROUNDS: u32 = 300;

/// Takes each event, with the latest statement of the scene's own text that had begun by then.
pub type Listener<'a> = &'a mut dyn FnMut(Event, &Sources, Span);

#[derive(Default)]
struct Progress {
    statement: Span,
    rounds: u32,
    /// The budget is used up, so what happens from here on says nothing about the scene.
    is_cut_short: bool,
}

#[derive(Default)]
struct Watch(Mutex<Progress>);

impl Watch {
    fn with<T>(&self, look: impl FnOnce(&mut Progress) -> T) -> T {
        look(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Monitor for Watch {
    fn reached(&self, statement: Span) {
        self.with(|progress| {
            if statement.source == OWN && !progress.is_cut_short {
                progress.statement = statement;
            }
        });
    }

    fn search(&self, _: Option<Duration>) -> Option<Box<dyn SearchMonitor + '_>> {
        Some(Box::new(RoundCounter {
            watch: self,
            rounds: Cell::new(0),
        }))
    }
}

struct RoundCounter<'a> {
    watch: &'a Watch,
    rounds: Cell<u32>,
}

impl SearchMonitor for RoundCounter<'_> {
    fn should_stop(&self) -> bool {
        self.rounds.update(|rounds| rounds + 1);
        self.watch.with(|progress| {
            progress.rounds += 1;
            progress.is_cut_short |=
                self.rounds.get() > MAX_ROUNDS_PER_SEARCH || progress.rounds > MAX_ROUNDS;
            progress.is_cut_short
        })
    }

    fn show(&self, _: &dyn Fn() -> String) {}
}

struct Relay<'a> {
    watch: &'a Watch,
    listener: Listener<'a>,
}

impl Sink for Relay<'_> {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        let statement = self.watch.with(|progress| {
            progress.is_cut_short |=
                matches!(event, Event::Diagnostic(error) if error.cause == Some(Cause::WorkLimit));
            (!progress.is_cut_short).then_some(progress.statement)
        });
        statement.map_or(ControlFlow::Break(()), |statement| {
            (self.listener)(event, sources, statement);
            ControlFlow::Continue(())
        })
    }
}

/// Gives the statement at which the budget ran out, if it did.
pub fn run(scene: &Lowered, files: &dyn Files, listener: Listener) -> Option<Span> {
    let watch = Watch::default();
    let host = small_host(scene, files, &watch);
    // An editor waits for the whole run, however many scenarios it has.
    let plan = Plan {
        shares_work_limit: true,
        ..Plan::default()
    };
    let mut input = TextInput::of("<no input>", String::new());
    let mut relay = Relay {
        watch: &watch,
        listener,
    };
    eval::run(scene, &host, plan, &mut input, &mut relay);
    watch.with(|progress| progress.is_cut_short.then_some(progress.statement))
}

/// Lends `work` a host with the same small budget. Returns true if that cut a search short.
pub fn within_budget(scene: &Lowered, files: &dyn Files, work: impl FnOnce(&Host)) -> bool {
    let watch = Watch::default();
    work(&small_host(scene, files, &watch));
    watch.with(|progress| progress.is_cut_short)
}

fn small_host<'a>(scene: &Lowered, files: &'a dyn Files, watch: &'a Watch) -> Host<'a> {
    Host {
        monitor: watch,
        work_limit: Some(scene.work + WORK),
        ..formats::host(files)
    }
}
