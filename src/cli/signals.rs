//! Ctrl-C, a request to terminate, and a hang-up. Each ends the program at once, unless something
//! here holds it back.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// What the signal handlers read and set.
#[derive(Default)]
struct Flags {
    /// Whether a signal other than Ctrl-C ends the program.
    is_fatal: Arc<AtomicBool>,
    ctrl_c_is_fatal: Arc<AtomicBool>,
    /// The number of the last signal that was held back, or 0.
    arrived: Arc<AtomicUsize>,
}

impl Flags {
    fn set_fatal(&self, is_fatal: bool) {
        self.is_fatal.store(is_fatal, SeqCst);
        self.ctrl_c_is_fatal.store(is_fatal, SeqCst);
    }
}

static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags::default();
    flags.set_fatal(true);
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        let is_fatal = if signal == SIGINT {
            &flags.ctrl_c_is_fatal
        } else {
            &flags.is_fatal
        };
        // The actions run in this order. If they cannot be registered, the signal just ends the
        // program.
        let _ = flag::register_conditional_default(signal, is_fatal.clone())
            .and_then(|_| flag::register_usize(signal, flags.arrived.clone(), signal as usize));
    }
    flags
});

/// The hang-up signal, unless the program was started to ignore it, as `nohup` does. A handler
/// would undo that.
#[cfg(unix)]
fn hang_up() -> Option<c_int> {
    use std::io::IsTerminal;
    let signal = signal_hook::consts::SIGHUP;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Where the system does not tell, a terminal does: `nohup` leaves neither stream on one.
    let on_terminal = || io::stdout().is_terminal() || io::stderr().is_terminal();
    mask.map_or_else(on_terminal, |ignored| ignored >> (signal - 1) & 1 == 0)
        .then_some(signal)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}

/// Only the first Ctrl-C is caught by a search, so that a second always ends the program.
static WAS_PRESSED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C has ended a search.
pub fn has_caught_ctrl_c() -> bool {
    WAS_PRESSED.load(SeqCst)
}

/// While this lives, Ctrl-C is noted and does not end the program.
pub struct CaughtCtrlC(Option<signal_hook::SigId>);

impl CaughtCtrlC {
    /// Gives nothing once Ctrl-C has been pressed.
    pub fn begin() -> Option<Self> {
        if WAS_PRESSED.load(SeqCst) {
            return None;
        }
        let is_fatal = &FLAGS.ctrl_c_is_fatal;
        is_fatal.store(false, SeqCst);
        Some(Self(flag::register(SIGINT, is_fatal.clone()).ok()))
    }

    pub fn was_pressed(&self) -> bool {
        FLAGS.arrived.load(SeqCst) != 0
    }
}

impl Drop for CaughtCtrlC {
    fn drop(&mut self) {
        self.0.map(low_level::unregister);
        FLAGS.ctrl_c_is_fatal.store(true, SeqCst);
        WAS_PRESSED.fetch_or(FLAGS.arrived.swap(0, SeqCst) != 0, SeqCst);
    }
}

struct Holders {
    /// How many `Postponed` are alive.
    postponed: usize,
    has_handler: bool,
}

fn holders() -> MutexGuard<'static, Holders> {
    static HOLDERS: Mutex<Holders> = Mutex::new(Holders {
        postponed: 0,
        has_handler: false,
    });
    HOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While this lives, a signal waits. It takes effect when the last such guard is dropped.
pub struct Postponed(());

impl Postponed {
    pub fn begin() -> Self {
        let mut holders = holders();
        holders.postponed += 1;
        FLAGS.set_fatal(false);
        Self(())
    }
}

impl Drop for Postponed {
    fn drop(&mut self) {
        let mut holders = holders();
        holders.postponed -= 1;
        if holders.postponed == 0 && !holders.has_handler {
            FLAGS.set_fatal(true);
            if let signal @ 1.. = FLAGS.arrived.load(SeqCst) {
                let _ = low_level::emulate_default_handler(signal as c_int);
            }
        }
    }
}

/// From now on, a signal calls `handler` on a thread of its own. The handler must end the program.
pub fn on_termination(handler: fn()) -> io::Result<()> {
    // Windows offers no way to wait for a signal, so the flag is polled.
    thread::Builder::new().spawn(move || {
        loop {
            thread::sleep(Duration::from_millis(10));
            let holders = holders();
            if holders.postponed == 0 && FLAGS.arrived.load(SeqCst) != 0 {
                return handler();
            }
        }
    })?;
    holders().has_handler = true;
    FLAGS.set_fatal(false);
    Ok(())
}
