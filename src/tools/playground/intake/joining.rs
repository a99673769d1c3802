//! Gives dropped files to the open scene, if it names them or has older copies of them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{
    Dropped, OWN, OpenScene, errors_of, file_name, filings, is_level, is_scene, key, named_paths,
    remark_on_unread,
};
use crate::formats;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::load::{Files, matching_files, plain_path};
use crate::tools::playground::disk::Disk;
use crate::tools::playground::protocol::{Filing, Intake};

/// How many levels are read by themselves, in looking for a file that is cut off.
const MAX_CHECKED_LEVELS: usize = 50;

/// One way to lay a whole drop into the scene's folder.
struct Rooting {
    /// What is taken off the start of each dropped path, and what is put there instead.
    strip: PathBuf,
    prefix: PathBuf,
}

impl Rooting {
    fn path(&self, dropped: &str) -> PathBuf {
        let dropped = Path::new(dropped);
        plain_path(
            &self
                .prefix
                .join(dropped.strip_prefix(&self.strip).unwrap_or(dropped)),
        )
    }

    /// How many of the named paths the drop supplies, when it is laid this way.
    fn hits(&self, dropped: &Dropped, named: &[String], own: &Disk) -> usize {
        let disk = Disk::new(dropped.browser);
        for path in &dropped.paths {
            disk.add(self.path(path), &key(path));
        }
        let is_hit = |name: &&String| {
            let supplied = present(&disk, name);
            let old = present(own, name);
            // A file in some folder is not taken for one that the scene has beside itself.
            if self.strip != Path::new("") && !name.contains('/') && !old.is_empty() {
                return false;
            }
            // Nor does any file join a pattern just by having its ending.
            let is_moved = self.prefix != Path::new("");
            let replaces = supplied.iter().any(|path| old.contains(path));
            !supplied.is_empty() && (!is_moved || replaces || old.is_empty())
        };
        named.iter().filter(is_hit).count()
    }
}

/// The files and folders on `disk` that a path or a pattern names.
fn present(disk: &Disk, name: &str) -> BTreeSet<PathBuf> {
    let matching = matching_files(disk, Path::new(""), name).unwrap_or_default();
    let exists =
        |path: &PathBuf| disk.contents().keys.contains_key(path) || disk.list(path).is_ok();
    matching
        .iter()
        .map(|path| plain_path(path))
        .filter(exists)
        .collect()
}

fn best_rooting(dropped: &Dropped, named: &[String], own: &Disk) -> Option<Rooting> {
    let folders = named
        .iter()
        .flat_map(|name| Path::new(name).ancestors().skip(1));
    let folders: BTreeSet<&Path> = folders
        .filter(|folder| !folder.to_string_lossy().contains('*'))
        .collect();
    let into_folders = folders.into_iter().map(|folder| Rooting {
        strip: PathBuf::new(),
        prefix: folder.into(),
    });
    let out_of_folder = dropped.folder().map(|folder| Rooting {
        strip: folder.into(),
        prefix: PathBuf::new(),
    });
    let rootings = into_folders.chain(out_of_folder);
    let scored = rootings.map(|rooting| (rooting.hits(dropped, named, own), rooting));
    let best = scored
        .filter(|(hits, _)| *hits > 0)
        .min_by_key(|(hits, _)| usize::MAX - hits);
    best.map(|(_, rooting)| rooting)
}

/// The path of the scene's one file that a dropped path is the end of.
fn older_copy<'a>(open: &'a OpenScene, dropped: &str) -> Option<&'a String> {
    let mut alike = open
        .paths
        .iter()
        .filter(|path| Path::new(path).ends_with(dropped));
    let first = alike.next()?;
    alike.next().is_none().then_some(first)
}

fn with_own_files(disk: Disk, open: &OpenScene) -> Disk {
    for path in &open.paths {
        disk.add(path, &format!("{OWN}{path}"));
    }
    disk
}

/// Returns `None` if the drop has nothing to do with the open scene.
pub fn join(open: &OpenScene, dropped: &Dropped) -> Result<Option<Intake>, Diagnostic> {
    let named = named_paths(&open.text);
    let is_other_scene = |path: &String| {
        let is_named = named.iter().any(|name| file_name(name) == file_name(path));
        let is_newer_copy = !path.contains('/') && older_copy(open, path).is_some();
        is_scene(path) && !is_named && !is_newer_copy
    };
    if named.is_empty() || dropped.paths.iter().any(is_other_scene) {
        return Ok(None);
    }
    let before = with_own_files(Disk::new(dropped.browser), open);
    let after = with_own_files(dropped.disk(), open);
    let rooting = best_rooting(dropped, &named, &before);
    for path in &dropped.paths {
        let rooted = rooting.as_ref().map(|rooting| rooting.path(path));
        let is_known = rooted
            .as_ref()
            .is_some_and(|rooted| before.contents().keys.contains_key(rooted));
        let older = if is_known {
            None
        } else {
            older_copy(open, path)
        };
        if let Some(target) = older.map(PathBuf::from).or(rooted) {
            after.add(target, &key(path));
        }
    }
    let errors = errors_of(&open.text, &open.input, &after);
    let joined = filings(&after);
    if joined.is_empty() {
        return Ok(None);
    }
    let remarks = if errors.is_empty() {
        remark_on_unread(dropped, &after).into_iter().collect()
    } else {
        refuse_damage(open, &joined, errors, &before, &after)?;
        Vec::new()
    };
    Ok(Some(Intake {
        scenes: Vec::new(),
        // Reading the levels may have asked for more of the dropped files.
        joined: filings(&after),
        remarks,
    }))
}

/// Fails if a file that could be read would be replaced by one that cannot. A sound level that
/// only breaks the scene's rules does replace its older copy.
fn refuse_damage(
    open: &OpenScene,
    joined: &[Filing],
    errors: Vec<Diagnostic>,
    before: &Disk,
    after: &Disk,
) -> Result<(), Diagnostic> {
    let is_replaced = |path: &String| {
        joined
            .iter()
            .any(|filing| plain_path(Path::new(path)) == Path::new(&filing.path))
    };
    let (replaced, kept): (Vec<&String>, Vec<&String>) =
        open.paths.iter().partition(|path| is_replaced(path));
    if replaced.is_empty() {
        return Ok(());
    }
    let old_errors = errors_of(&open.text, &open.input, before);
    let is_named_in = |path: &String, errors: &[Diagnostic]| {
        errors
            .iter()
            .any(|error| error.message.contains(file_name(path)))
    };
    let mut levels: Vec<&String> = replaced
        .iter()
        .chain(&kept)
        .copied()
        .filter(|path| is_level(path))
        .collect();
    levels.sort_by_key(|path| !is_named_in(path, &errors));
    for path in levels.into_iter().take(MAX_CHECKED_LEVELS) {
        let was_read = before.contents().read.contains(&format!("{OWN}{path}"));
        let was_sound = || {
            (was_read && old_errors.is_empty())
                || formats::starter_for(Path::new(path), before).is_ok()
        };
        if let Err(error) = formats::starter_for(Path::new(path), after)
            && was_sound()
        {
            return Err(kept_older(error));
        }
    }
    // Nothing reads the other files by themselves, so any new error is laid to them.
    let is_new = |error: &Diagnostic| old_errors.iter().all(|old| old.message != error.message);
    match errors.into_iter().find(is_new) {
        Some(error) if !replaced.iter().any(|path| is_level(path)) => Err(kept_older(error)),
        _ => Ok(()),
    }
}

fn kept_older(cause: Diagnostic) -> Diagnostic {
    Diagnostic::error(format!("nothing was replaced: {}", cause.message))
        .help("to take the new file all the same, first remove the older one under Files")
}
