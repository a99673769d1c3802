//! Times a `cover` search, shows how it stands, and lets Ctrl-C end it.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::progress::Progress;
use crate::eval::{Monitor, SearchMonitor};

/// Only the first Ctrl-C is caught, and only during a search, so that a second always ends the program.
struct CtrlC {
    is_fatal: Arc<AtomicBool>,
    was_pressed: Arc<AtomicBool>,
}

static CTRL_C: LazyLock<CtrlC> = LazyLock::new(|| {
    let ctrl_c = CtrlC { is_fatal: Arc::new(true.into()), was_pressed: Arc::default() };
    // The actions run in this order. If they cannot be registered, Ctrl-C just ends the program.
    let _ = flag::register_conditional_default(SIGINT, ctrl_c.is_fatal.clone())
        .and_then(|_| flag::register(SIGINT, ctrl_c.is_fatal.clone()))
        .and_then(|_| flag::register(SIGINT, ctrl_c.was_pressed.clone()));
    ctrl_c
});

/// A limit too far off for the clock to hold is none.
struct Deadline(Option<Instant>);

impl Deadline {
    fn after(limit: Option<Duration>) -> Self {
        Self(limit.and_then(|limit| Instant::now().checked_add(limit)))
    }
}

impl SearchMonitor for Deadline {
    fn should_stop(&self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn show(&self, _: &dyn Fn() -> String) {}
}

/// Keeps the time of `within` for a run that shows no progress, and that Ctrl-C should simply end.
pub struct Unattended;

impl Monitor for Unattended {
    fn search(&self, limit: Option<Duration>) -> Option<Box<dyn SearchMonitor + '_>> {
        Some(Box::new(Deadline::after(limit)))
    }
}

pub struct Search<'a> {
    progress: &'a Progress,
    deadline: Deadline,
    catches_ctrl_c: bool,
}

impl<'a> Search<'a> {
    pub fn begin(progress: &'a Progress, limit: Option<Duration>) -> Self {
        let catches_ctrl_c = !CTRL_C.was_pressed.load(SeqCst);
        CTRL_C.is_fatal.store(!catches_ctrl_c, SeqCst);
        Self { progress, deadline: Deadline::after(limit), catches_ctrl_c }
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        CTRL_C.is_fatal.store(true, SeqCst);
    }
}

impl SearchMonitor for Search<'_> {
    fn should_stop(&self) -> bool {
        (self.catches_ctrl_c && CTRL_C.was_pressed.load(SeqCst)) || self.deadline.should_stop()
    }

    fn show(&self, standing: &dyn Fn() -> String) {
        let hint = if self.catches_ctrl_c { "  (Ctrl-C takes this one)" } else { "" };
        self.progress.show_text(|| standing() + hint);
    }
}
