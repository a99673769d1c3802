//! Files that are held in memory, for a run that must not reach the disk.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::{DirEntry, Files, MAX_FILE_BYTES, entries_among, plain_path};

pub fn within_limit(bytes: &[u8]) -> io::Result<Vec<u8>> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        Err(io::ErrorKind::FileTooLarge.into())
    } else {
        Ok(bytes.to_vec())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Vec<u8>>);

impl Memory {
    pub fn insert(&mut self, path: &Path, contents: Vec<u8>) {
        self.0.insert(self.identity(path), contents);
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        within_limit(
            self.0
                .get(&self.identity(path))
                .ok_or(io::ErrorKind::NotFound)?,
        )
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        Ok(entries_among(self.0.keys(), folder))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        plain_path(path)
    }
}
