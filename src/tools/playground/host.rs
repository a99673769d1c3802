//! The browser's files and clock, as the library wants them.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::lang::host::{Monitor, SearchMonitor};
use crate::lang::load::{DirEntry, Files, entries_among, plain_path};

pub trait Browser: Sync {
    /// The time since some fixed moment.
    fn milliseconds(&self) -> f64;

    fn read(&self, path: &str) -> Option<Vec<u8>>;
}

/// The files that the user has dropped. Each is read only when a scene needs it, since a world has many.
pub struct Disk {
    host: &'static dyn Browser,
    paths: Mutex<BTreeSet<PathBuf>>,
}

impl Disk {
    pub fn new(host: &'static dyn Browser) -> Self {
        Self {
            host,
            paths: Mutex::default(),
        }
    }

    fn paths(&self) -> MutexGuard<'_, BTreeSet<PathBuf>> {
        self.paths.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives their number.
    pub fn set_paths(&self, paths: &[String]) -> usize {
        *self.paths() = paths
            .iter()
            .map(|path| plain_path(Path::new(path)))
            .collect();
        paths.len()
    }

    pub fn timer(&self, rounds: u32) -> Timer {
        Timer {
            host: self.host,
            rounds: rounds.into(),
            has_cut_short: false.into(),
        }
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (path, paths) = (plain_path(path), self.paths());
        if !paths.contains(&path) {
            let is_folder = paths.iter().any(|known| known.starts_with(&path));
            return Err(if is_folder {
                io::ErrorKind::IsADirectory
            } else {
                io::ErrorKind::NotFound
            }
            .into());
        }
        self.host
            .read(&path.to_string_lossy())
            .ok_or_else(|| io::Error::other("the browser cannot read it; add it again"))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        Some(entries_among(self.paths().iter(), folder))
            .filter(|entries| !entries.is_empty())
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        plain_path(path)
    }
}

/// Ends each search after so many rounds. A busy worker cannot be told to stop, so the page runs a scene with ever more
/// rounds, and shows each result. Rounds are counted and not timed, so the result that was shown can be made again.
pub struct Timer {
    host: &'static dyn Browser,
    /// It is lowered to the rounds of a search whose `within` has run out.
    pub rounds: AtomicU32,
    pub has_cut_short: AtomicBool,
}

struct Search<'a> {
    timer: &'a Timer,
    deadline: Option<f64>,
    most_rounds: u32,
    rounds: Cell<u32>,
}

impl Monitor for Timer {
    fn search(&self, limit: Option<Duration>) -> Option<Box<dyn SearchMonitor + '_>> {
        let deadline = limit.map(|limit| self.host.milliseconds() + 1000.0 * limit.as_secs_f64());
        Some(Box::new(Search {
            timer: self,
            deadline,
            most_rounds: self.rounds.load(Relaxed),
            rounds: Cell::new(0),
        }))
    }
}

impl SearchMonitor for Search<'_> {
    fn should_stop(&self) -> bool {
        let done = self.rounds.replace(self.rounds.get().saturating_add(1));
        if self
            .deadline
            .is_some_and(|deadline| self.timer.host.milliseconds() >= deadline)
        {
            self.timer.rounds.fetch_min(done, Relaxed);
            return true;
        }
        self.timer
            .has_cut_short
            .fetch_or(done >= self.most_rounds, Relaxed);
        done >= self.most_rounds
    }

    fn show(&self, _: &dyn Fn() -> String) {}
}
