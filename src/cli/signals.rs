//! Ctrl-C, a request to terminate, and a hang-up.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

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

/// While this lives, Ctrl-C is noted and does not end the program.
pub struct CaughtCtrlC;

impl CaughtCtrlC {
    /// Gives nothing once Ctrl-C has been pressed.
    pub fn begin() -> Option<Self> {
        let was_pressed = CTRL_C.was_pressed.load(SeqCst);
        CTRL_C.is_fatal.store(was_pressed, SeqCst);
        if was_pressed { None } else { Some(Self) }
    }

    pub fn was_pressed(&self) -> bool {
        CTRL_C.was_pressed.load(SeqCst)
    }
}

impl Drop for CaughtCtrlC {
    fn drop(&mut self) {
        CTRL_C.is_fatal.store(true, SeqCst);
    }
}

/// From now on, a signal that would end the program calls `handler` instead, on a thread of its own.
pub fn on_termination(handler: fn()) -> io::Result<()> {
    let arrived = Arc::new(AtomicBool::new(false));
    for signal in [
        SIGINT,
        SIGTERM,
        #[cfg(unix)]
        signal_hook::consts::SIGHUP,
    ] {
        flag::register(signal, arrived.clone())?;
    }
    // Windows offers no way to wait for a signal, so the flag is polled.
    let wait = move || {
        while !arrived.load(SeqCst) {
            thread::sleep(Duration::from_millis(10));
        }
        handler();
    };
    thread::Builder::new().spawn(wait).map(drop)
}
