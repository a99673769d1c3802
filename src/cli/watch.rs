//! `--watch`: runs a command again when a file that it read has changed.
//!
//! It looks at the files by name several times a second. Unlike a notification from the system,
//! that also works when an editor saves by renaming, when a folder is replaced, and on network
//! drives and in containers.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use super::console::{Console, Ending};
use super::disk::{Disk, keep_standard_input};
use crate::lang::diagnostic::{Diagnostic, plural};
use crate::lang::load::{DirEntry, Files};

const PAUSE: Duration = Duration::from_millis(100);
/// A large folder is looked at less often, so that watching takes at most this share of a core.
const REST_PER_LOOK: u32 = 20;

#[derive(clap::Args)]
pub struct Watch {
    /// Run again whenever a file that was read changes, until Ctrl-C
    #[arg(short, long)]
    watch: bool,
}

/// Differs once a file has been written or replaced. `None` if there is no such file.
type Stamp = Option<(u64, Option<SystemTime>, Option<SystemTime>)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    // A pipe or a terminal changes by being read.
    Some(if metadata.is_file() {
        (
            metadata.len(),
            metadata.modified().ok(),
            metadata.created().ok(),
        )
    } else {
        (0, None, None)
    })
}

/// Stamps each file before it is first read, so that a change during a run is not missed.
#[derive(Default)]
struct Recorder {
    files: Mutex<BTreeMap<PathBuf, Stamp>>,
    /// What the folders held in which `import each` looked.
    folders: Mutex<BTreeMap<PathBuf, Vec<DirEntry>>>,
}

/// Editors keep hidden files beside those that they have open.
fn visible(entries: &[DirEntry]) -> Vec<DirEntry> {
    entries
        .iter()
        .filter(|entry| !entry.name.as_encoded_bytes().starts_with(b"."))
        .cloned()
        .collect()
}

impl Files for Recorder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(path.into())
            .or_insert_with(|| stamp(path));
        Disk.read(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        let entries = Disk.list(folder);
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        folders
            .entry(folder.into())
            .or_insert_with(|| visible(entries.as_deref().unwrap_or_default()));
        entries
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }
}

impl Watch {
    /// `listing` gives the files that a run would find by itself; a change in that list counts too.
    pub fn run(
        &self,
        console: &Console,
        listing: &dyn Fn() -> Vec<PathBuf>,
        once: impl Fn(&dyn Files) -> Ending,
    ) -> Ending {
        if !self.watch {
            return once(&Disk);
        }
        keep_standard_input();
        let is_on_screen = console.style.is_terminal && io::stderr().is_terminal();
        loop {
            let listed = listing();
            let recorder = Recorder::default();
            let code = console.exit_code(once(&recorder));
            let stamps = recorder
                .files
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner);
            let folders = recorder
                .folders
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner);
            if stamps.is_empty() && listed.is_empty() && folders.is_empty() {
                return Err(
                    Diagnostic::error("there is nothing to watch: no file was read")
                        .help("put the scene in a file, and name that"),
                );
            }
            let files = plural(stamps.len() as u64, "file");
            let _ = writeln!(
                io::stderr(),
                "[exit code {code}; watching {files} until Ctrl-C]"
            );
            let entries = || {
                folders
                    .keys()
                    .map(|folder| visible(&Disk.list(folder).unwrap_or_default()))
                    .collect()
            };
            let look = || {
                (
                    stamps.keys().map(|path| stamp(path)).collect(),
                    entries(),
                    listing(),
                )
            };
            wait_for_change(
                (
                    stamps.values().copied().collect::<Vec<_>>(),
                    folders.values().cloned().collect::<Vec<_>>(),
                    listed,
                ),
                look,
            );
            let _ = io::stderr().write_all(if is_on_screen {
                b"\x1b[2J\x1b[H"
            } else {
                b"\n"
            });
        }
    }
}

/// Returns once things have changed and come to rest, since an editor may save in several steps.
fn wait_for_change<T: PartialEq>(mut last: T, look: impl Fn() -> T) {
    let mut has_changed = false;
    let mut pause = PAUSE;
    loop {
        sleep(pause);
        let began = Instant::now();
        let now = look();
        if now == last && has_changed {
            return;
        }
        has_changed = now != last;
        pause = if has_changed {
            PAUSE / 2
        } else {
            PAUSE.max(began.elapsed() * REST_PER_LOOK)
        };
        last = now;
    }
}
