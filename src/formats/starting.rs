//! Chooses the starter for a file, a pattern or a folder of levels.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::grid;
use super::registry::{ending_of, format_of, host};
use super::starter::Subject;
use super::starter::roles::is_among;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::import::{Fault, ReadFn};
use crate::lang::load::{Files, matching_files, plain_path};

const LEVEL_FOLDERS: &str = "level levels map maps stages rooms";

/// A scene to start from. It names the files by `path`, so it belongs where `path` starts from.
pub fn starter_for(path: &Path, files: &dyn Files) -> Result<String, Diagnostic> {
    let own = [path.to_owned()];
    let subject = Subject {
        path,
        files: &own,
        host: host(files),
    };
    if path.to_string_lossy().contains('*') && files.read(path).is_err() {
        let found = search(Path::new(""), path, &subject)?;
        return for_levels(&Subject {
            files: &found,
            ..subject
        });
    }
    let is_folder = files.list(path).is_ok();
    let by_format = format_of(path, is_folder, files)
        .map_err(|fault| subject.error(fault))
        .and_then(|(format, reader)| format.starter(&subject, reader));
    by_format.or_else(|error| match is_folder {
        true if is_world(path, files) => Err(error),
        true => for_folder(&subject),
        false => grid::starter::scene(&subject).map_err(|_| error),
    })
}

fn is_world(folder: &Path, files: &dyn Files) -> bool {
    let mut entries = files.list(folder).into_iter().flatten();
    entries.any(|entry| entry.name == "level.dat" || ending_of(Path::new(&entry.name)) == "mca")
}

fn search(folder: &Path, pattern: &Path, subject: &Subject) -> Result<Vec<PathBuf>, Diagnostic> {
    let found = matching_files(subject.host.files, folder, &pattern.to_string_lossy());
    let mut found = found.map_err(|error| subject.error(Fault::new(error.to_string())))?;
    if found.is_empty() {
        return Err(subject.error(Fault::new("no file is there")));
    }
    found.sort();
    Ok(found)
}

/// One scene for all the files of a pattern.
fn for_levels(subject: &Subject) -> Result<String, Diagnostic> {
    let first = &subject.files[0];
    match format_of(first, false, subject.host.files) {
        Ok((format, reader)) if holds_levels(first, subject) => format
            .starter(subject, reader)
            .or_else(|error| grid::starter::scene(subject).map_err(|_| error)),
        _ => grid::starter::scene(subject).map_err(|error| {
            error.help("only levels make one scene together; name any other file by itself")
        }),
    }
}

/// Whether the file's ending is that of a format for a game's levels.
fn holds_levels(file: &Path, subject: &Subject) -> bool {
    format_of(file, false, subject.host.files).is_ok_and(|(_, reader)| {
        reader.needs.is_none() && matches!(reader.read, ReadFn::Board(_) | ReadFn::Levels(_))
    })
}

/// A folder may hold files of many sorts. An editor's levels come first, and then the commonest.
fn for_folder(subject: &Subject) -> Result<String, Diagnostic> {
    let mut by_ending = BTreeMap::<String, Vec<PathBuf>>::new();
    for file in search(subject.path, Path::new("**/*"), subject)? {
        by_ending.entry(ending_of(&file)).or_default().push(file);
    }
    by_ending.remove("scene");
    let rank = |ending: &str, files: &[PathBuf]| match ending {
        "png" => 2,
        _ if ending != "json" && holds_levels(&files[0], subject) => 0,
        _ => 1,
    };
    let mut sorts: Vec<(String, Vec<PathBuf>)> = by_ending.into_iter().collect();
    sorts.sort_by_key(|(ending, files)| (rank(ending, files), Reverse(files.len())));
    let mut editor_error = None;
    for (ending, files) in &sorts {
        let pattern = pattern_for(&likely_levels(files, subject.path), ending, subject.path);
        let files = search(Path::new(""), &pattern, subject)?;
        let levels = Subject {
            path: &pattern,
            files: &files,
            host: subject.host,
        };
        match for_levels(&levels) {
            Ok(scene) => return Ok(scene),
            Err(error) if rank(ending, &files) == 0 => _ = editor_error.get_or_insert(error),
            Err(_) => {}
        }
    }
    let fault = Fault::new("it holds no levels, and no `level.dat` of a Minecraft world");
    let fault = fault.help("name one of its files, to learn why that is not taken for a level");
    Err(editor_error.unwrap_or_else(|| subject.error(fault)))
}

/// The files that lie in a folder with a name such as `levels`, or else all of them.
fn likely_levels(files: &[PathBuf], root: &Path) -> Vec<PathBuf> {
    let is_for_levels =
        |folder: &OsStr| is_among(LEVEL_FOLDERS, &folder.to_string_lossy().to_lowercase());
    let is_in_one = |file: &&PathBuf| {
        let below_root = file.strip_prefix(root).unwrap_or(file);
        below_root.with_file_name("").iter().any(is_for_levels)
    };
    let sorted: Vec<PathBuf> = files.iter().filter(is_in_one).cloned().collect();
    if sorted.len() > 1 {
        sorted
    } else {
        files.to_vec()
    }
}

/// A pattern for files of one ending, which starts in the deepest folder that holds them all.
fn pattern_for(files: &[PathBuf], ending: &str, root: &Path) -> PathBuf {
    let mut above = files[0].ancestors().skip(1);
    let common = above.find(|folder| files.iter().all(|file| file.starts_with(folder)));
    let common = common.unwrap_or(root);
    let mut pattern = plain_path(common);
    if files.iter().any(|file| file.parent() != Some(common)) {
        pattern.push("**");
    }
    pattern.join("*").with_extension(ending)
}
