//! Makes new scenes of a drop: those that it holds, or else the one that `scene new` prints.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{
    Dropped, ending, errors_of, file_name, filings, is_level, is_scene, is_vague, key,
    listed_paths, named_paths, remark_on_unread,
};
use crate::formats;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::load::read_source;
use crate::tools::playground::disk::Disk;
use crate::tools::playground::protocol::{Intake, NewScene};
use crate::tools::playground::wording;

const MAX_SCENES: usize = 20;

fn stem(path: &str) -> String {
    let stem = Path::new(path).file_stem().unwrap_or_default();
    stem.to_string_lossy().into()
}

/// The way from `folder` to `path`.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = path.iter().zip(folder).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    up.chain(path.iter().skip(shared)).collect()
}

fn disk_as_dropped(dropped: &Dropped) -> Disk {
    let disk = dropped.disk();
    for path in &dropped.paths {
        disk.add(path, &key(path));
    }
    disk
}

fn dropped_scene(dropped: &Dropped, path: &str, text: String) -> NewScene {
    let disk = dropped.disk();
    if !named_paths(&text).is_empty() {
        // A scene names its files from its own folder.
        let folder = Path::new(path).parent().unwrap_or(Path::new(""));
        for other in dropped.paths.iter().filter(|other| *other != path) {
            disk.add(relative(Path::new(other), folder), &key(other));
        }
        errors_of(&text, "", &disk);
    }
    new_scene(stem(path), text, &disk)
}

/// A file that has stood in for a missing one is kept only under the path that was asked for.
fn new_scene(name: String, text: String, disk: &Disk) -> NewScene {
    let mut files = filings(disk);
    let contents = disk.contents();
    let moved: Vec<String> = files
        .iter()
        .filter(|filing| filing.path.contains('/') && !filing.dropped.contains('/'))
        .map(|filing| filing.dropped.clone())
        .collect();
    files.retain(|filing| {
        !moved.contains(&filing.path) || contents.asked.contains(Path::new(&filing.path))
    });
    NewScene { name, text, files }
}

/// Each scene that no other one uses becomes a scene of the user's.
pub fn from_scenes(dropped: &Dropped) -> Result<Intake, Diagnostic> {
    let disk = disk_as_dropped(dropped);
    let mut texts = Vec::new();
    for path in dropped.paths.iter().filter(|path| is_scene(path)) {
        let (source, _) = read_source(&disk, Path::new(path))?;
        texts.push((path.as_str(), source.text));
    }
    let used: Vec<String> = texts
        .iter()
        .flat_map(|(_, text)| named_paths(text))
        .collect();
    let is_used = |path: &str| used.iter().any(|name| file_name(name) == file_name(path));
    if texts.iter().any(|(path, _)| !is_used(path)) {
        texts.retain(|(path, _)| !is_used(path));
    }
    let left_out: Vec<&str> = texts
        .iter()
        .skip(MAX_SCENES)
        .map(|(path, _)| *path)
        .collect();
    let texts = texts.into_iter().take(MAX_SCENES);
    let scenes: Vec<NewScene> = texts
        .map(|(path, text)| dropped_scene(dropped, path, text))
        .collect();
    let mut remarks = Vec::new();
    if scenes.len() > 1 {
        let others: Vec<&str> = scenes[1..].iter().map(|scene| &*scene.name).collect();
        remarks.push(format!(
            "only the open scene runs. The menu of scenes now also has {}",
            listed_paths(&others)
        ));
    }
    if !left_out.is_empty() {
        remarks.push(format!("there was no room for {}", listed_paths(&left_out)));
    }
    Ok(Intake {
        scenes,
        joined: Vec::new(),
        remarks,
    })
}

/// The dropped files in groups of one ending. The likeliest levels come first, and last those of
/// no format, which may yet be plain grids.
fn groups(dropped: &Dropped) -> Vec<Vec<&str>> {
    let mut groups = BTreeMap::<_, Vec<&str>>::new();
    for path in dropped
        .paths
        .iter()
        .filter(|path| !file_name(path).starts_with('.'))
    {
        let rank = formats::level_rank(Path::new(path));
        let order = (rank.is_none(), is_vague(path), rank, ending(path));
        groups.entry(order).or_default().push(path);
    }
    groups.into_values().collect()
}

/// A pattern for files with one ending.
fn pattern(paths: &[&str]) -> String {
    let folder = |path: &str| path[..path.len() - file_name(path).len()].to_owned();
    let ending = paths[0].rsplit('.').next().unwrap_or_default();
    if paths.iter().all(|path| folder(path) == folder(paths[0])) {
        format!("{}*.{ending}", folder(paths[0]))
    } else {
        format!("**/*.{ending}")
    }
}

/// The scene of `scene new` for a file, a pattern or a folder.
fn started(dropped: &Dropped, subject: &str, name: &str) -> Result<Intake, Diagnostic> {
    let disk = disk_as_dropped(dropped);
    let text = wording::starter(&formats::starter_for(Path::new(subject), &disk)?);
    // The starter may have read files that its scene leaves out.
    disk.contents().read.clear();
    errors_of(&text, "", &disk);
    Ok(Intake {
        remarks: remark_on_unread(dropped, &disk).into_iter().collect(),
        scenes: vec![new_scene(name.into(), text, &disk)],
        joined: Vec::new(),
    })
}

/// One scene for a group, or for its first file if its format has no scene for several.
fn from_group(dropped: &Dropped, paths: &[&str]) -> Result<Intake, Diagnostic> {
    let for_first = || started(dropped, paths[0], &stem(paths[0]));
    if paths.len() == 1 {
        return for_first();
    }
    let name = dropped.folder().unwrap_or("levels");
    started(dropped, &pattern(paths), name).or_else(|error| {
        let names_a_file = paths
            .iter()
            .any(|path| error.message.contains(file_name(path)));
        if names_a_file && !error.message.contains(file_name(paths[0])) {
            return Err(error);
        }
        for_first()
    })
}

pub fn from_levels(dropped: &Dropped) -> Result<Intake, Diagnostic> {
    let mut first_error = None;
    if let Some(folder) = dropped.folder() {
        match started(dropped, folder, folder) {
            Ok(intake) => return Ok(intake),
            Err(error) => first_error = Some(error),
        }
    }
    for paths in groups(dropped) {
        match from_group(dropped, &paths) {
            Ok(intake) => return Ok(intake),
            Err(error) if is_level(paths[0]) && !is_vague(paths[0]) => return Err(error),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error.unwrap_or_else(|| Diagnostic::error("there is no file here")))
}
