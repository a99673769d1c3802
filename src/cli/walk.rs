//! Finds the scenes that the paths of a command line name.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::disk::{Disk, has_ending};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::load::{Files, ShownPath, unreadable};

#[derive(Default)]
pub struct Found {
    /// Sorted, and each only once.
    pub scenes: Vec<PathBuf>,
    /// For paths that are not there, and folders that cannot be read.
    pub errors: Vec<Diagnostic>,
}

/// Takes a file whatever its name, and every `*.scene` below a folder. No path at all means the
/// current folder.
pub fn find_scenes(paths: &[PathBuf]) -> Found {
    let mut found = Found::default();
    let here = [PathBuf::from(".")];
    for path in if paths.is_empty() { &here } else { paths } {
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => walk(path, &mut found),
            Ok(_) => found.scenes.push(tidy(path)),
            Err(error) => {
                let error = unreadable(&path.shown(), &error);
                let near = path.with_added_extension("scene");
                found.errors.push(if near.is_file() {
                    error.help(format!("did you mean {}?", near.shown()))
                } else {
                    error
                });
            }
        }
    }
    found.scenes.sort();
    if paths.len() > 1 {
        let mut seen = FxHashSet::default();
        found
            .scenes
            .retain(|scene| seen.insert(Disk.identity(scene)));
    }
    found
}

/// Takes `FILE:LINE` apart, and `FILE:LINE:COLUMN`, as a diagnostic writes a place.
pub fn file_and_line(path: &Path) -> Option<(&Path, usize)> {
    fn split(text: &str) -> Option<(&str, usize)> {
        text.rsplit_once(':')
            .and_then(|(file, number)| Some((file, number.parse().ok()?)))
    }
    if path.exists() {
        return None;
    }
    let last = split(path.to_str()?)?;
    let mut readings = [last].into_iter().chain(split(last.0));
    readings
        .find(|(file, _)| Path::new(file).is_file())
        .map(|(file, line)| (Path::new(file), line))
}

fn tidy(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).into()
}

/// Leaves out what is hidden, and what a `.gitignore` or `.ignore` names. Git's settings for one
/// machine do not count.
fn walk(folder: &Path, found: &mut Found) {
    // Outside a repository nothing says how far up ignore files should count, so none above the
    // folder does.
    let is_in_repository = Disk
        .identity(folder)
        .ancestors()
        .any(|above| above.join(".git").exists());
    let mut walker = ignore::WalkBuilder::new(folder);
    walker
        .git_global(false)
        .git_exclude(false)
        .require_git(is_in_repository)
        .parents(is_in_repository);
    for entry in walker.build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_dir()) => {}
            Ok(entry) if has_ending(entry.path(), &["scene"]) => {
                found.scenes.push(tidy(entry.path()));
            }
            Err(error) if error.is_io() => found
                .errors
                .push(Diagnostic::error(format!("cannot read {error}"))),
            _ => {}
        }
    }
}
