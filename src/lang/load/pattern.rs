//! Finds the files that a pattern with `*` and `**` names.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::path::{Component, Path, PathBuf};

use super::{DirEntry, Files, ShownPath};

/// A pattern that leads through this many files and folders is taken for a mistake.
const MAX_ENTRIES: usize = 1_000_000;

/// Whether a name fits a pattern in which `*` stands for any run of characters.
pub fn matches_wildcards(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return name == pattern;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name
        .strip_prefix(start)
        .and_then(|name| name.strip_suffix(end));
    between
        .and_then(|text| {
            middle
                .split('*')
                .try_fold(text, |text, part| Some(text.split_once(part)?.1))
        })
        .is_some()
}

/// Matches the name of a file or a folder. A leading `*` does not match a hidden name.
fn fits(name: &str, pattern: &str) -> bool {
    matches_wildcards(pattern, name) && !(pattern.starts_with('*') && name.starts_with('.'))
}

/// Matches the name of a file, whose ending may be in any letter case.
fn fits_file(name: &str, pattern: &str) -> bool {
    let lower_ending = |text: &str| match text.rsplit_once('.') {
        Some((stem, ending)) => format!("{stem}.{}", ending.to_lowercase()),
        None => text.to_owned(),
    };
    fits(name, pattern) || fits(&lower_ending(name), &lower_ending(pattern))
}

struct PatternSearch<'a> {
    files: &'a dyn Files,
    entries_seen: usize,
}

impl PatternSearch<'_> {
    /// A folder that is not there holds nothing. One that cannot be read is an error, since it may
    /// hold a match.
    fn list(&mut self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        let entries = match self.files.list(folder) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Vec::new()
            }
            Err(error) => {
                return Err(io::Error::other(format!(
                    "cannot read the folder {}: {error}",
                    folder.shown()
                )));
            }
            Ok(entries) => entries,
        };
        self.entries_seen += entries.len();
        if self.entries_seen > MAX_ENTRIES {
            return Err(io::Error::other(
                "it leads through more than a million files and folders",
            ));
        }
        Ok(entries)
    }

    /// The folders, and all below them. Links are followed last, so that a folder which can be
    /// reached in several ways is found once, under its own name.
    fn below(&mut self, folders: Vec<PathBuf>) -> io::Result<Vec<PathBuf>> {
        let mut waiting = VecDeque::from(folders);
        let mut seen = BTreeSet::new();
        let mut found = Vec::new();
        while let Some(folder) = waiting.pop_front() {
            if !seen.insert(self.files.identity(&Path::new(".").join(&folder))) {
                continue;
            }
            for entry in self.list(&folder)? {
                if !entry.is_folder || !fits(&entry.name.to_string_lossy(), "*") {
                    continue;
                }
                if entry.is_link {
                    waiting.push_back(folder.join(entry.name));
                } else {
                    waiting.push_front(folder.join(entry.name));
                }
            }
            found.push(folder);
        }
        Ok(found)
    }

    /// The folders or the files in `folders` whose names fit the pattern.
    fn within(
        &mut self,
        folders: &[PathBuf],
        pattern: &str,
        wants_folders: bool,
    ) -> io::Result<Vec<PathBuf>> {
        let fits = if wants_folders { fits } else { fits_file };
        let mut found = Vec::new();
        for folder in folders {
            for entry in self.list(folder)? {
                if entry.is_folder == wants_folders && fits(&entry.name.to_string_lossy(), pattern)
                {
                    found.push(folder.join(entry.name));
                }
            }
        }
        Ok(found)
    }
}

/// The files below `folder` that fit, in no particular order.
pub fn matching_files(files: &dyn Files, folder: &Path, pattern: &str) -> io::Result<Vec<PathBuf>> {
    if !pattern.contains('*') {
        return Ok(vec![folder.join(pattern)]);
    }
    let mut search = PatternSearch {
        files,
        entries_seen: 0,
    };
    let mut found = vec![folder.to_owned()];
    let mut parts = Path::new(pattern)
        .components()
        .filter(|part| *part != Component::CurDir)
        .peekable();
    while let Some(part) = parts.next() {
        let text = part.as_os_str().to_string_lossy();
        let is_last = parts.peek().is_none();
        if text.starts_with("**") {
            found = search.below(found)?;
        }
        if is_last || (text.contains('*') && text != "**") {
            found = search.within(&found, &text, !is_last)?;
        } else if text != "**" {
            found.iter_mut().for_each(|path| path.push(part));
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_matches_any_run_but_no_leading_dot() {
        for (name, pattern) in [
            ("a.tmx", "*.tmx"),
            ("ab", "a*b"),
            ("a-b-b.x", "a*-b*.x"),
            ("x", "**"),
            (".a", ".*"),
        ] {
            assert!(fits(name, pattern), "{name} {pattern}");
        }
        for (name, pattern) in [
            ("._a.tmx", "*.tmx"),
            ("a", "a*a"),
            ("a.tmx~", "*.tmx"),
            ("ba", "*a*b*"),
            ("A", "a"),
        ] {
            assert!(!fits(name, pattern), "{name} {pattern}");
        }
    }
}
