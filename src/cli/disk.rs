//! Real files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashSet;

use crate::lang::load::{DirEntry, Files, MAX_FILE_BYTES};

pub struct Disk;

/// The files that this run depends on, which no output may replace. Few runs write, so links are
/// followed only then.
#[derive(Default)]
struct Inputs {
    as_named: FxHashSet<PathBuf>,
    identities: FxHashSet<PathBuf>,
}

fn inputs() -> MutexGuard<'static, Inputs> {
    static INPUTS: LazyLock<Mutex<Inputs>> = LazyLock::new(Mutex::default);
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Every file that is read counts as an input by itself. This is for one that is needed in another
/// way.
pub fn note_input(path: &Path) {
    inputs().as_named.insert(path.into());
}

pub fn is_input(path: &Path) -> bool {
    let Inputs {
        as_named,
        identities,
    } = &mut *inputs();
    identities.extend(
        as_named
            .drain()
            .filter_map(|input| input.canonicalize().ok()),
    );
    path.canonicalize()
        .is_ok_and(|identity| identities.contains(&identity))
}

/// Reads to the end, but not past the size limit. `size` is what is expected, or 0.
pub fn read_all(reader: impl Read, size: u64) -> io::Result<Vec<u8>> {
    if size > MAX_FILE_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        Err(io::ErrorKind::FileTooLarge.into())
    } else {
        Ok(bytes)
    }
}

/// Standard input can be read only once, so it is kept if a scene may run again.
static KEPT_INPUT: OnceLock<OnceLock<Result<Vec<u8>, io::ErrorKind>>> = OnceLock::new();

pub fn keep_standard_input() {
    KEPT_INPUT.get_or_init(OnceLock::new);
}

pub fn read_standard_input() -> io::Result<Vec<u8>> {
    // The shell may have opened a file for it.
    note_input(Path::new("/dev/stdin"));
    let size = std::fs::metadata("/dev/stdin").map_or(0, |file| file.len());
    let read = || read_all(io::stdin().lock(), size);
    match KEPT_INPUT.get() {
        Some(kept) => Ok(kept
            .get_or_init(|| read().map_err(|error| error.kind()))
            .clone()?),
        None => read(),
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        note_input(path);
        let file = File::open(path)?;
        read_all(&file, file.metadata()?.len())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        let entry = |entry: std::fs::DirEntry| {
            let name = entry.file_name();
            let kind = entry.file_type()?;
            let is_link = kind.is_symlink();
            Ok(DirEntry {
                name,
                is_folder: kind.is_dir() || (is_link && entry.path().is_dir()),
                is_link,
            })
        };
        let mut entries = Path::new(".")
            .join(folder)
            .read_dir()?
            .map(|read| entry(read?))
            .collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        Ok(entries)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.into())
    }

    fn modified(&self, path: &Path) -> Option<std::time::SystemTime> {
        path.metadata().and_then(|file| file.modified()).ok()
    }
}

/// Whether the name of the file has one of these endings, in any letter case.
pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| {
        endings
            .iter()
            .any(|ending| own.eq_ignore_ascii_case(ending))
    })
}
