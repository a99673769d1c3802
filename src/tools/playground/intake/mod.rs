//! Decides what becomes of dropped files: they join the open scene, or start scenes of their own.

mod joining;
mod starting;

use std::path::Path;

use super::disk::{Browser, Disk};
use super::protocol::{Filing, Intake, Job};
use super::wording;
use crate::formats;
use crate::lang::diagnostic::{Diagnostic, listed};
use crate::lang::eval::Plan;
use crate::lang::syntax::{Class, chunks, outline};

/// The starts of the page's keys for the open scene's files, and for the dropped ones.
const OWN: &str = "own/";
const DROPPED: &str = "dropped/";
/// A file with one of these endings is often no level, but a note, an image or some other data.
const VAGUE_ENDINGS: &[&str] = &["csv", "json", "png", "tsv", "txt"];
/// A file with one of these endings says something about the folder that it lies in.
const MARKER_ENDINGS: &[&str] = &["dat", "godot", "mcc", "tiled-project"];
const MAX_LISTED: usize = 5;

pub struct OpenScene {
    pub text: String,
    pub input: String,
    pub paths: Vec<String>,
}

/// The files of one drop.
struct Dropped {
    browser: &'static dyn Browser,
    paths: Vec<String>,
}

pub fn take(
    open: &OpenScene,
    mut paths: Vec<String>,
    browser: &'static dyn Browser,
) -> Result<Intake, Diagnostic> {
    paths.sort();
    let dropped = Dropped { browser, paths };
    if let Some(joined) = joining::join(open, &dropped)? {
        return Ok(joined);
    }
    if dropped.paths.iter().any(|path| is_scene(path)) {
        starting::from_scenes(&dropped)
    } else {
        starting::from_levels(&dropped).map_err(wording::for_a_drop)
    }
}

impl Dropped {
    /// A disk on which each dropped file stands in for any missing file of its name. That is how a
    /// map finds a tileset that was dropped without its folder.
    fn disk(&self) -> Disk {
        let may_move = |path: &&String| {
            let is_tied_to_folder = is_level(path) || MARKER_ENDINGS.contains(&&*ending(path));
            !(path.contains('/') && is_tied_to_folder)
        };
        let spares = self.paths.iter().filter(may_move);
        Disk::with_spares(self.browser, spares.map(|path| key(path)).collect())
    }

    /// The one folder that holds everything.
    fn folder(&self) -> Option<&str> {
        let (folder, _) = self.paths.first()?.split_once('/')?;
        let is_inside = |path: &String| Path::new(path).starts_with(folder);
        self.paths.iter().all(is_inside).then_some(folder)
    }
}

fn key(dropped: &str) -> String {
    format!("{DROPPED}{dropped}")
}

fn ending(path: &str) -> String {
    let ending = Path::new(path).extension().unwrap_or_default();
    ending.to_string_lossy().to_lowercase()
}

fn is_scene(path: &str) -> bool {
    ending(path) == "scene"
}

fn is_level(path: &str) -> bool {
    formats::level_rank(Path::new(path)).is_some()
}

fn is_vague(path: &str) -> bool {
    VAGUE_ENDINGS.contains(&&*ending(path))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The files, folders and patterns that a text's `import`, `use` and `map from` name.
fn named_paths(text: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for entry in chunks(text).flat_map(|chunk| outline(text, &chunk)) {
        let first_word = entry
            .tokens
            .first()
            .map(|token| text[token.range.clone()].to_ascii_lowercase());
        if !matches!(first_word.as_deref(), Some("import" | "use" | "map")) {
            continue;
        }
        let rest = entry
            .tokens
            .iter()
            .skip_while(|token| token.class != Class::Text);
        let string = rest.take_while(|token| token.class == Class::Text);
        let string: String = string.map(|token| &text[token.range.clone()]).collect();
        let path = string
            .trim_matches('"')
            .replace("\\\\", "/")
            .replace('\\', "");
        if !path.is_empty() {
            paths.push(path);
        }
    }
    paths
}

/// Runs a text, which makes it ask for its files. Returns its errors.
fn errors_of(text: &str, input: &str, disk: &Disk) -> Vec<Diagnostic> {
    let job = Job::trial(text, input);
    job.run(&job.lower(disk), disk, Plan::default()).errors
}

/// Where each dropped file lies on `disk`.
fn filings(disk: &Disk) -> Vec<Filing> {
    let contents = disk.contents();
    let filings = contents.keys.iter().filter_map(|(path, key)| {
        Some(Filing {
            dropped: key.strip_prefix(DROPPED)?.into(),
            path: path.to_string_lossy().into(),
        })
    });
    filings.collect()
}

fn listed_paths(paths: &[&str]) -> String {
    let mut names: Vec<String> = paths
        .iter()
        .take(MAX_LISTED)
        .map(|&path| path.into())
        .collect();
    if paths.len() > MAX_LISTED {
        names.push(format!("{} more", paths.len() - MAX_LISTED));
    }
    listed(&names, "and")
}

/// Says which dropped levels nothing has read, since a scene that passes says nothing of them.
fn remark_on_unread(dropped: &Dropped, disk: &Disk) -> Option<String> {
    let contents = disk.contents();
    let is_read = |path: &&String| contents.read.contains(&key(path));
    let read_endings: Vec<String> = dropped
        .paths
        .iter()
        .filter(is_read)
        .map(|path| ending(path))
        .collect();
    let is_missed = |path: &&String| {
        let may_matter = !is_vague(path) || read_endings.contains(&ending(path));
        // A scene reads only a part of a world.
        let is_in_world = path.contains('/') && ending(path) == "mca";
        is_level(path) && may_matter && !is_in_world && !is_read(path)
    };
    let missed: Vec<&str> = dropped
        .paths
        .iter()
        .filter(is_missed)
        .map(String::as_str)
        .collect();
    (!missed.is_empty()).then(|| format!("the scene does not read {}", listed_paths(&missed)))
}
