//! Where the tests of one run go.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::cli::disk::has_ending;
use crate::cli::output::write_together;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::load::ShownPath;
use crate::tools::judge::{Case, fingerprint};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    /// K.in and K.out, as `scene check` reads them
    #[default]
    Flat,
    /// data/secret/K.in and K.ans, as in a Kattis problem package
    Kattis,
}

pub struct TestFolder {
    /// The folder that holds the tests of all subtasks.
    top: PathBuf,
    /// The folder of this run's tests, and what their names begin with.
    own: PathBuf,
    prefix: String,
    layout: Layout,
    may_overwrite: bool,
}

impl TestFolder {
    pub fn new(path: &Path, layout: Layout, subtask: Option<&str>, may_overwrite: bool) -> Self {
        let top = match layout {
            Layout::Flat => path.into(),
            Layout::Kattis => path.join("data").join("secret"),
        };
        let (own, prefix) = match (layout, subtask) {
            (_, None) => (top.clone(), String::new()),
            (Layout::Flat, Some(name)) => (top.clone(), format!("{name}-")),
            (Layout::Kattis, Some(name)) => (top.join(name), String::new()),
        };
        Self {
            top,
            own,
            prefix,
            layout,
            may_overwrite,
        }
    }

    /// Tests are numbered from 1. Kattis takes them in the order of their names.
    pub fn input_path(&self, number: u64) -> PathBuf {
        self.own.join(match self.layout {
            Layout::Flat => format!("{}{number}.in", self.prefix),
            Layout::Kattis => format!("{number:03}.in"),
        })
    }

    fn paths(&self, number: u64) -> [PathBuf; 2] {
        let input = self.input_path(number);
        let answer = input.with_extension(match self.layout {
            Layout::Flat => "out",
            Layout::Kattis => "ans",
        });
        [input, answer]
    }

    pub fn make_sure_of_room(&self, count: u64) -> Result<(), Diagnostic> {
        (1..=count).try_for_each(|number| self.make_sure_is_free(number))
    }

    pub fn make_sure_is_free(&self, number: u64) -> Result<(), Diagnostic> {
        // A link that leads nowhere is in the way too.
        let is_there = |path: &PathBuf| path.symlink_metadata().is_ok();
        match self.paths(number).into_iter().find(is_there) {
            Some(path) if !self.may_overwrite => {
                let message = format!("{} exists already, and is left as it is", path.shown());
                let help = "`--subtask NAME` adds tests beside it, and `--force` overwrites it";
                Err(Diagnostic::error(message).help(help))
            }
            _ => Ok(()),
        }
    }

    /// The fingerprints of the inputs that other subtasks have.
    pub fn other_inputs(&self) -> FxHashSet<u64> {
        let is_own = |path: &Path| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let number = stem.strip_prefix(&self.prefix).map(str::parse::<u64>);
            path.parent() == Some(&self.own) && matches!(number, Some(Ok(_)))
        };
        let mut walker = ignore::WalkBuilder::new(&self.top);
        let entries = walker.standard_filters(false).max_depth(Some(2)).build();
        entries
            .flatten()
            .map(ignore::DirEntry::into_path)
            .filter(|path| has_ending(path, &["in"]) && path.is_file() && !is_own(path))
            .filter_map(|path| std::fs::read_to_string(path).ok())
            .map(|input| fingerprint(&input))
            .collect()
    }

    pub fn write(&self, number: u64, case: &Case) -> Result<(), Diagnostic> {
        std::fs::create_dir_all(&self.own).map_err(|error| {
            Diagnostic::error(format!(
                "cannot make the folder {}: {error}",
                self.own.shown()
            ))
        })?;
        let [input, answer] = self.paths(number);
        write_together(&[
            (&input, case.input.as_bytes()),
            (&answer, case.output.as_bytes()),
        ])
    }

    /// A warning, if an earlier run has left a test after the last of this run's.
    pub fn left_from_before(&self, count: u64) -> Option<Diagnostic> {
        let next = self.paths(count + 1);
        let path = next.iter().find(|path| path.exists())?;
        let message = format!("{} and any later tests are left from before", path.shown());
        Some(Diagnostic::warning(message).help("delete them if the scene has changed"))
    }
}
