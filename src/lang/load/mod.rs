//! Getting text: decoding, and the files that a scene names.
#![deny(clippy::wildcard_enum_match_arm)]

mod decode;
mod fenced;
mod memory;
mod pattern;

use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

pub use decode::{DecodeError, Encoding, decode, decode_lossy};
pub use fenced::Fenced;
pub use memory::{Memory, within_limit};
pub use pattern::{matches_wildcards, matching_files};

use crate::lang::diagnostic::{Diagnostic, Source};

/// The most that a scene, an input or an imported file may hold.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// A file or a folder within a folder.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct DirEntry {
    pub name: std::ffi::OsString,
    /// A link counts as what it leads to.
    pub is_folder: bool,
    pub is_link: bool,
}

/// The only way that the core gets at files.
pub trait Files: Sync {
    /// Fails with `ErrorKind::FileTooLarge` past `MAX_FILE_BYTES`.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// What a folder holds. An empty path is the current folder.
    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>>;

    /// The same for two paths to one file.
    fn identity(&self, path: &Path) -> PathBuf;

    /// When a file was last written, if that is known.
    fn modified(&self, _path: &Path) -> Option<SystemTime> {
        None
    }
}

/// Writes a path as messages and reports give it, with `/` between its parts on every system.
pub trait ShownPath {
    fn shown(&self) -> String;
}

impl ShownPath for Path {
    fn shown(&self) -> String {
        let text = self.to_string_lossy();
        // Windows takes a path with this prefix only with backslashes.
        if text.starts_with(r"\\?\") {
            return text.into();
        }
        text.replace(std::path::MAIN_SEPARATOR, "/")
    }
}

/// What a folder holds, for files that are known only as a sorted list of plain paths.
pub fn entries_among<'a>(paths: impl Iterator<Item = &'a PathBuf>, folder: &Path) -> Vec<DirEntry> {
    let folder = plain_path(folder);
    let entry = |path: &PathBuf| {
        let mut parts = path.strip_prefix(&folder).ok()?.iter();
        Some(DirEntry {
            name: parts.next()?.into(),
            is_folder: parts.next().is_some(),
            is_link: false,
        })
    };
    let mut entries: Vec<DirEntry> = paths.filter_map(entry).collect();
    entries.dedup();
    entries
}

/// A path without `.`, and without each `..` that only undoes the folder before it. No link is
/// followed.
pub fn plain_path(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            Component::ParentDir
            | Component::Prefix(_)
            | Component::RootDir
            | Component::Normal(_) => plain.push(part),
        }
    }
    plain
}

/// Says why something named `name` could not be read.
#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "any other error is told in its own words"
)]
pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        io::ErrorKind::IsADirectory => "it is a folder, not a file".into(),
        io::ErrorKind::PermissionDenied => "permission is denied".into(),
        io::ErrorKind::FileTooLarge => "it passes the size limit of 1 GiB".into(),
        _ => error.to_string(),
    };
    Diagnostic::error(format!("cannot read {name}: {cause}"))
}

/// Turns what was read into text, or says why it is none.
pub fn source(name: &str, bytes: io::Result<Vec<u8>>) -> Result<(Source, Encoding), Diagnostic> {
    match decode(bytes.map_err(|error| unreadable(name, &error))?) {
        Ok((text, encoding)) => Ok((Source::new(name, text), encoding)),
        Err(error) => Err(Diagnostic::error(format!("{name} {error}")).help(error.help())),
    }
}

pub fn read_source(files: &dyn Files, path: &Path) -> Result<(Source, Encoding), Diagnostic> {
    source(&path.shown(), files.read(path))
}
