//! Reads all the levels that a scene is to be written for.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::names::stem;
use crate::formats::starter::{Subject, quoted_path};
use crate::lang::diagnostic::{Diagnostic, printable};
use crate::lang::import::{
    Fault, File, ImportedBoard, Inventory, Legend, Level, ListLevels, Request, SharedCache,
};
use crate::lang::load::ShownPath;

/// A file of these formats is a level, even if it is damaged. Any other ending is also used for
/// settings, menus, notes and art.
const LEVEL_ENDINGS: [&str; 3] = ["tmx", "tmj", "ldtk"];

#[derive(Default)]
pub struct Survey {
    pub inventory: Inventory,
    pub levels: usize,
    /// The names of the levels within their files.
    pub level_names: BTreeSet<String>,
    /// The longest side of any level, in cells.
    pub longest_side: u32,
    /// The files that fit the pattern but seem to be no levels, each with the reason.
    left_out: BTreeMap<PathBuf, String>,
}

pub fn whole_file(
    file: File,
    read: fn(File, &mut Request) -> Result<ImportedBoard, Fault>,
) -> Level {
    Level::new(String::new(), move |request| {
        let copy = File {
            name: file.name.clone(),
            bytes: file.bytes.clone(),
        };
        read(copy, request)
    })
}

impl Survey {
    /// Surveys the levels. Fails only if no level can be read.
    pub fn of(
        subject: &Subject,
        legends: &[Legend],
        list: &ListLevels,
    ) -> Result<Self, Diagnostic> {
        let mut survey = Self::default();
        let cache = SharedCache::default();
        let mut first_error = None;
        for path in subject.files {
            let Err(error) = survey.add_file(&subject.part(path), legends, list, &cache) else {
                continue;
            };
            if !is_surely_level(path) {
                survey.left_out.insert(path.clone(), error.message.clone());
            }
            first_error.get_or_insert(error);
        }
        survey.keep_broken_levels(subject);
        match first_error {
            Some(error) if survey.levels == 0 => Err(error),
            _ => Ok(survey),
        }
    }

    /// A file that is numbered like the levels beside it is a broken level, and must be checked.
    fn keep_broken_levels(&mut self, subject: &Subject) {
        let series = |file: &Path| {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            file.with_file_name("").join(stem(&name))
        };
        let levels = subject
            .files
            .iter()
            .filter(|file| !self.left_out.contains_key(*file));
        let of_levels: BTreeSet<PathBuf> = levels.map(|file| series(file)).collect();
        self.left_out
            .retain(|file, _| !of_levels.contains(&series(file)));
    }

    fn add_file(
        &mut self,
        file: &Subject,
        legends: &[Legend],
        list: &ListLevels,
        cache: &SharedCache,
    ) -> Result<(), Diagnostic> {
        let contents = file.file()?;
        let levels = file.survey(|request| list(contents, request.allowance)).0?;
        let mut outcome = Ok(());
        let mut has_level = false;
        for level in &levels {
            let (board, inventory) =
                file.survey_with(legends, cache, |request| level.read(request));
            if let Ok(board) = &board {
                self.longest_side = board.size.into_iter().fold(self.longest_side, u32::max);
            }
            // A reading may fail for want of legends, and still tell what the level holds.
            match inventory {
                Some(inventory) => {
                    self.inventory.absorb(inventory);
                    has_level = true;
                }
                None => outcome = outcome.and(board.map(drop)),
            }
        }
        if !has_level {
            return outcome;
        }
        self.levels += levels.len();
        self.level_names
            .extend(levels.into_iter().map(|level| level.name));
        Ok(())
    }

    /// The patterns for `except`, each with its reason. One pattern serves a folder without levels.
    fn exceptions(&self, subject: &Subject) -> BTreeMap<PathBuf, String> {
        let kept = subject
            .files
            .iter()
            .filter(|file| !self.left_out.contains_key(*file));
        let with_levels: BTreeSet<&Path> = kept.flat_map(|file| file.ancestors()).collect();
        let mut exceptions = BTreeMap::new();
        for (file, reason) in &self.left_out {
            let reason = reason.strip_prefix("cannot import ").unwrap_or(reason);
            let without_levels = file
                .ancestors()
                .take_while(|path| !with_levels.contains(path));
            match without_levels.last().filter(|highest| highest != file) {
                Some(folder) => exceptions
                    .entry(folder.join("**"))
                    .or_insert_with(|| format!("all of {}, such as {reason}", folder.shown())),
                None => exceptions.entry(file.clone()).or_insert(reason.into()),
            };
        }
        exceptions
    }

    /// The `import` statement, with the comments above it. `form` is `as grid …`, or empty.
    pub fn import(&self, subject: &Subject, form: &str) -> String {
        let mut text = String::new();
        let exceptions = self.exceptions(subject);
        if !exceptions.is_empty() {
            text += "# These seem to be no levels, and `except` leaves them unchecked:\n";
        }
        for reason in exceptions.values() {
            let _ = writeln!(text, "#   {}", printable(&reason.replace('\n', " ")));
        }
        let each = if subject.is_pattern() || self.levels > 1 {
            "each "
        } else {
            ""
        };
        let _ = write!(text, "import {each}{}", subject.quoted());
        if !exceptions.is_empty() {
            text += " except";
        }
        for path in exceptions.keys() {
            let _ = write!(text, " {}", quoted_path(path));
        }
        format!("{text} {form}").trim_end().into()
    }
}

fn is_surely_level(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    LEVEL_ENDINGS
        .iter()
        .any(|known| ending.eq_ignore_ascii_case(known))
}
