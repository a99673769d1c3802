//! The browser's files, as the library wants them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::lang::load::{DirEntry, Files, entries_among, plain_path};

pub trait Browser: Sync {
    /// The time since some fixed moment.
    fn milliseconds(&self) -> f64;

    /// The contents of the file that the page holds under `key`.
    fn read(&self, key: &str) -> Option<Vec<u8>>;
}

/// The files that a scene has. Each is read only when it is needed, since a world has many.
pub struct Disk {
    pub browser: &'static dyn Browser,
    /// The keys of files that stand in for any missing file of the same name.
    spares: Vec<String>,
    contents: Mutex<Contents>,
}

#[derive(Default)]
pub struct Contents {
    /// The page's key for the file at each path.
    pub keys: BTreeMap<PathBuf, String>,
    /// The paths that have been read, and the keys of their files.
    pub asked: BTreeSet<PathBuf>,
    pub read: BTreeSet<String>,
}

impl Disk {
    pub fn new(browser: &'static dyn Browser) -> Self {
        Self::with_spares(browser, Vec::new())
    }

    pub fn with_spares(browser: &'static dyn Browser, spares: Vec<String>) -> Self {
        Self {
            browser,
            spares,
            contents: Mutex::default(),
        }
    }

    pub fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn clear(&self) {
        *self.contents() = Contents::default();
    }

    pub fn add(&self, path: impl AsRef<Path>, key: &str) {
        let path = plain_path(path.as_ref());
        self.contents().keys.insert(path, key.into());
    }

    /// The spare whose path ends most like `path`, unless two are equally like it.
    fn spare_for(&self, path: &Path) -> Option<&String> {
        let likeness = |key: &&String| {
            let parts = Path::new(key).iter().rev().zip(path.iter().rev());
            parts.take_while(|(own, wanted)| own == wanted).count()
        };
        let best = self.spares.iter().map(|key| likeness(&key)).max()?;
        let mut likest = self.spares.iter().filter(|key| likeness(key) == best);
        let first = likest.next()?;
        (best > 0 && likest.next().is_none()).then_some(first)
    }

    fn key_to_read(&self, path: PathBuf) -> io::Result<String> {
        let mut contents = self.contents();
        let key = match contents.keys.get(&path) {
            Some(key) => key.clone(),
            None if contents.keys.keys().any(|known| known.starts_with(&path)) => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            None => {
                let key = self.spare_for(&path).ok_or(io::ErrorKind::NotFound)?;
                contents.keys.insert(path.clone(), key.clone());
                key.clone()
            }
        };
        contents.asked.insert(path);
        contents.read.insert(key.clone());
        Ok(key)
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let key = self.key_to_read(plain_path(path))?;
        let bytes = self.browser.read(&key);
        bytes.ok_or_else(|| io::Error::other("the browser cannot read it; drop it here again"))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        let entries = entries_among(self.contents().keys.keys(), folder);
        if entries.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(entries)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        plain_path(path)
    }
}
