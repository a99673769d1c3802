//! The scenes to check, from the paths of the command line.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use super::samples;
use crate::cli::disk::Disk;
use crate::cli::walk::{Found, find_scenes};
use crate::diagnostic::Diagnostic;
use crate::load::Files;

pub struct Target {
    pub path: PathBuf,
    /// The lines whose scenarios are meant. Without any, the whole file is.
    pub lines: Vec<usize>,
}

impl Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.path.display().fmt(formatter)
    }
}

pub struct Targets {
    pub scenes: Vec<Target>,
    pub errors: Vec<Diagnostic>,
}

/// Takes `FILE:LINE` apart, and `FILE:LINE:COLUMN`, as a diagnostic writes a place.
fn file_and_line(path: &Path) -> Option<(&Path, usize)> {
    fn split(text: &str) -> Option<(&str, usize)> {
        text.rsplit_once(':').and_then(|(file, number)| Some((file, number.parse().ok()?)))
    }
    let last = split(path.to_str().filter(|_| !path.exists())?)?;
    let mut readings = [last].into_iter().chain(split(last.0));
    readings.find(|(file, _)| Path::new(file).is_file()).map(|(file, line)| (Path::new(file), line))
}

impl Targets {
    pub fn find(paths: &[PathBuf]) -> Self {
        let places: Vec<_> = paths.iter().filter_map(|path| file_and_line(path)).collect();
        let mut named: Vec<PathBuf> = paths.iter().filter(|path| file_and_line(path).is_none()).cloned().collect();
        let whole = if places.is_empty() || named.is_empty() { Vec::new() } else { find_scenes(&named).scenes };
        named.extend(places.iter().map(|(file, _)| file.to_path_buf()));
        let Found { scenes, errors } = find_scenes(&named);
        let target = |path: PathBuf| {
            let is_meant = |file: &Path| !whole.contains(&path) && Disk.identity(file) == Disk.identity(&path);
            Target { lines: places.iter().filter(|(file, _)| is_meant(file)).map(|(_, line)| *line).collect(), path }
        };
        Self { scenes: scenes.into_iter().map(target).collect(), errors }
    }

    /// Every scene and sample, after a stand-in for the folders, which are worth watching even while they are empty.
    pub fn listing(self) -> Vec<PathBuf> {
        let files =
            self.scenes.into_iter().flat_map(|scene| samples::files_of(&scene.path).into_iter().chain([scene.path]));
        [PathBuf::new()].into_iter().chain(files).collect()
    }
}
