//! A line on the terminal that says what a long run is doing. It needs no thread: the work itself
//! calls in.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::signals::CaughtCtrlC;
use crate::lang::diagnostic::{Sources, Span, printable};
use crate::lang::host::{Monitor, SearchMonitor};

pub const PATIENCE: Duration = Duration::from_secs(1);

struct State {
    /// When the user last saw something happen, or typed something.
    quiet_since: Instant,
    statement: Option<Span>,
    sources: Sources,
    bar: Option<ProgressBar>,
}

impl State {
    fn doing(&self) -> String {
        let Some(span) = self.statement else {
            return "reading the scene".into();
        };
        let name = &self.sources.get(span.source).name;
        let line = self.sources.place(span).line;
        let statement = crate::lang::diagnostic::clip(self.sources.text(span));
        format!(
            "{name}:{line}  {}",
            statement.lines().next().unwrap_or_default()
        )
    }
}

pub struct Progress {
    is_wanted: bool,
    is_shown: AtomicBool,
    state: Mutex<State>,
}

impl Progress {
    pub fn new() -> Self {
        let state = State {
            quiet_since: Instant::now(),
            statement: None,
            sources: Sources::default(),
            bar: None,
        };
        Self {
            is_wanted: io::stderr().is_terminal(),
            is_shown: false.into(),
            state: state.into(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives it the texts that statements lie in.
    pub fn follow(&self, sources: &Sources) {
        self.state().sources = sources.clone();
    }

    /// Shows a message, once the run has been quiet for a second.
    fn show(&self, message: impl FnOnce(&State) -> String) {
        if !self.is_wanted {
            return;
        }
        let mut state = self.state();
        let waited = state.quiet_since.elapsed();
        if waited >= PATIENCE {
            let message = printable(&message(&state)).into_owned();
            let style = || {
                ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")
                    .unwrap_or_else(|_| ProgressStyle::default_spinner())
            };
            let bar = state.bar.get_or_insert_with(|| {
                ProgressBar::new_spinner()
                    .with_style(style())
                    .with_elapsed(waited)
            });
            self.is_shown.store(true, Relaxed);
            bar.set_message(message);
            bar.tick();
        }
    }

    pub fn show_text(&self, text: impl FnOnce() -> String) {
        self.show(|_| text());
    }

    /// Takes the line away, to make room for something else.
    pub fn clear(&self) {
        if self.is_wanted {
            let mut state = self.state();
            state.quiet_since = Instant::now();
            if self.is_shown.swap(false, Relaxed) {
                state.bar.take().inspect(|bar| bar.finish_and_clear());
            }
        }
    }

    /// A writer that clears the line first, if it writes to a terminal.
    pub fn beside<W: Write + IsTerminal>(&self, writer: W) -> impl Write {
        Beside {
            progress: writer.is_terminal().then_some(self),
            writer,
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Monitor for Progress {
    fn reached(&self, statement: Span) {
        if self.is_wanted {
            self.state().statement = Some(statement);
        }
    }

    fn search(&self, limit: Option<Duration>) -> Option<Box<dyn SearchMonitor + '_>> {
        Some(Box::new(SearchWatch {
            attended: Some((self, CaughtCtrlC::begin())),
            deadline: deadline(limit),
        }))
    }

    fn tick(&self) {
        self.show(State::doing);
    }

    fn advanced(&self, done: u64, total: u64) {
        self.show(|state| format!("{}%  {}", 100 * done / total.max(1), state.doing()));
    }
}

/// Keeps the time of `within` for a run that shows no progress, and that Ctrl-C should simply end.
pub struct Unattended;

impl Monitor for Unattended {
    fn search(&self, limit: Option<Duration>) -> Option<Box<dyn SearchMonitor + '_>> {
        Some(Box::new(SearchWatch {
            attended: None,
            deadline: deadline(limit),
        }))
    }
}

/// A limit too far off for the clock to hold is none.
fn deadline(limit: Option<Duration>) -> Option<Instant> {
    limit.and_then(|limit| Instant::now().checked_add(limit))
}

/// Times a `cover` search. If someone attends it, it shows how it stands, and Ctrl-C ends it.
struct SearchWatch<'a> {
    attended: Option<(&'a Progress, Option<CaughtCtrlC>)>,
    deadline: Option<Instant>,
}

impl SearchMonitor for SearchWatch<'_> {
    fn should_stop(&self) -> bool {
        matches!(&self.attended, Some((_, Some(ctrl_c))) if ctrl_c.was_pressed())
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn show(&self, standing: &dyn Fn() -> String) {
        if let Some((progress, ctrl_c)) = &self.attended {
            progress.show_text(|| {
                standing()
                    + if ctrl_c.is_some() {
                        "  (Ctrl-C takes this one)"
                    } else {
                        ""
                    }
            });
        }
    }
}

struct Beside<'a, W> {
    progress: Option<&'a Progress>,
    writer: W,
}

impl<W: Write> Write for Beside<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.progress.inspect(|progress| progress.clear());
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
