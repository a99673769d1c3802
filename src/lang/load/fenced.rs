//! Files of which only some may be read.

use std::io;
use std::path::{Path, PathBuf};

use super::{DirEntry, Files};

/// Asks `admit` before each file is read and each folder is listed, and passes on its refusal.
pub struct Fenced<'a, F> {
    pub files: &'a dyn Files,
    pub admit: F,
}

impl<F: Fn(&Path) -> io::Result<()> + Sync> Files for Fenced<'_, F> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        (self.admit)(path)?;
        self.files.read(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        (self.admit)(folder)?;
        self.files.list(folder)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.files.identity(path)
    }
}
