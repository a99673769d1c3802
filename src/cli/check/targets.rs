//! The scenes to check, from the paths of the command line.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::samples;
use crate::cli::disk::Disk;
use crate::cli::walk::{Found, file_and_line, find_scenes};
use crate::lang::diagnostic::Diagnostic;
use crate::lang::load::{Files, ShownPath};

pub struct Target {
    pub path: PathBuf,
    /// The lines whose scenarios are meant. Without any, the whole file is.
    pub lines: Vec<usize>,
    /// The file names of the inputs that are meant. Without any, all are.
    pub samples: Vec<OsString>,
}

impl Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.path.shown().fmt(formatter)
    }
}

pub struct Targets {
    pub scenes: Vec<Target>,
    pub errors: Vec<Diagnostic>,
    /// The files and folders that the command line names, which decide what the project is.
    pub named: Vec<PathBuf>,
}

enum Part {
    Line(usize),
    /// By its input's file name.
    Sample(OsString),
}

/// The scene and the case, for a path that names one as a report does.
fn part_named(path: &Path) -> Option<(PathBuf, Part)> {
    let scenario = file_and_line(path).map(|(file, line)| (file.into(), Part::Line(line)));
    scenario.or_else(|| {
        Some((
            samples::scene_of(path)?,
            Part::Sample(path.file_name()?.into()),
        ))
    })
}

impl Targets {
    pub fn find(paths: &[PathBuf]) -> Self {
        let mut places = Vec::new();
        let mut named = Vec::new();
        for path in paths {
            match part_named(path) {
                Some(place) => places.push(place),
                None => named.push(path.clone()),
            }
        }
        let whole = if places.is_empty() || named.is_empty() {
            Vec::new()
        } else {
            find_scenes(&named).scenes
        };
        named.extend(places.iter().map(|(file, _)| file.clone()));
        if named.is_empty() {
            named.push(".".into());
        }
        let Found { scenes, errors } = find_scenes(&named);
        let target = |path: PathBuf| {
            let is_meant =
                |file: &Path| !whole.contains(&path) && Disk.identity(file) == Disk.identity(&path);
            let mut lines = Vec::new();
            let mut samples = Vec::new();
            for (_, part) in places.iter().filter(|(file, _)| is_meant(file)) {
                match part {
                    Part::Line(line) => lines.push(*line),
                    Part::Sample(name) => samples.push(name.clone()),
                }
            }
            Target {
                path,
                lines,
                samples,
            }
        };
        Self {
            scenes: scenes.into_iter().map(target).collect(),
            errors,
            named,
        }
    }

    /// Lists every scene and sample. An empty path comes first, so that even an empty folder counts
    /// as something to watch.
    pub fn listing(self) -> Vec<PathBuf> {
        let files = self.scenes.into_iter().flat_map(|scene| {
            samples::files_of(&scene.path)
                .into_iter()
                .chain([scene.path])
        });
        [PathBuf::new()].into_iter().chain(files).collect()
    }
}
