//! Runs a scene with no input, under a budget small enough for an editor to wait for.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::workspace::OWN;
use crate::diagnostic::{Sources, Span};
use crate::eval::{self, Event, Monitor, Sink, TextInput};
use crate::load::Files;
use crate::lower::Lowered;

/// A twentieth of what `scene run` allows.
const WORK: u64 = crate::grid::WORK_LIMIT / 20;

/// Is given each event, with the latest statement of the scene's own text that had begun by then.
pub type Listener<'a> = &'a mut dyn FnMut(Event, &Sources, Span);

#[derive(Default)]
struct Progress {
    statement: Span,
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
}

struct Relay<'a> {
    watch: &'a Watch,
    listener: Listener<'a>,
}

impl Sink for Relay<'_> {
    fn event(&mut self, event: Event, sources: &Sources) -> ControlFlow<()> {
        let statement = self.watch.with(|progress| {
            progress.is_cut_short |= matches!(event, Event::Diagnostic(error) if eval::is_about_work_limit(error));
            (!progress.is_cut_short).then_some(progress.statement)
        });
        statement.map_or(ControlFlow::Break(()), |statement| {
            ControlFlow::Continue((self.listener)(event, sources, statement))
        })
    }
}

/// Gives the statement at which the budget ran out, if it did.
pub fn run(scene: &Lowered, files: &dyn Files, listener: Listener) -> Option<Span> {
    let watch = Watch::default();
    let options = eval::Options { files, monitor: &watch, work_limit: Some(scene.work + WORK) };
    eval::run(scene, &options, &mut TextInput::of("<no input>", String::new()), &mut Relay { watch: &watch, listener });
    watch.with(|progress| progress.is_cut_short.then_some(progress.statement))
}
