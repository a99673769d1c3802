//! The turns of `import each`: which there are, and which warnings hold in all of them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::grid::Budget;
use crate::lang::diagnostic::{Diagnostic, SourceId, Span, clip};
use crate::lang::host::Host;
use crate::lang::import::{
    Allowance, Fault, File, Level, ListLevels, ReadFn, Reader, SharedCache, distinct_names,
};
use crate::lang::load::{Files, ShownPath, matching_files, plain_path};
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{Import, Pattern};

/// One file, or one level of a file that holds several.
#[derive(Clone)]
pub struct Turn {
    /// The value of `$file`.
    pub name: String,
    pub path: PathBuf,
    /// The part of `name` that follows the `#`.
    pub level_name: Option<String>,
    /// For a file of several levels, the level or the reason why none could be listed.
    pub(super) level: Option<Result<Level, Fault>>,
    pub(super) family: Arc<Family>,
}

/// All the turns of one `import each`. Each turn knows them, even if it is the only one that runs.
#[derive(Default)]
pub struct Family {
    /// The `family` of each turn in this list is empty, so that no `Arc` refers to itself.
    pub turns: Vec<Turn>,
    pub cache: SharedCache,
}

impl Turn {
    /// The turn's name in messages. Like every path there, it starts from the current folder.
    pub fn label(&self) -> String {
        let level = self.level_name.as_ref().map(|level| format!("#{level}"));
        plain_path(&self.path).shown() + &level.unwrap_or_default()
    }

    /// Whether `--only` means it. The file may be named as `$file` does, or by any path from the
    /// current folder. A file without a level means all its levels.
    pub fn is_named(&self, wanted: &str, files: &dyn Files) -> bool {
        let level = self
            .level_name
            .as_ref()
            .map(|level| format!("#{level}"))
            .unwrap_or_default();
        let own = self.name.strip_suffix(&level);
        let file = Path::new(wanted.strip_suffix(&level).unwrap_or(wanted));
        own.is_some_and(|own| plain_path(file) == Path::new(own))
            || files.identity(file) == files.identity(&self.path)
    }
}

/// The turns of a scene in their order, or none if it has no `import each`.
pub fn list_turns(scene: &Lowered, host: &Host) -> Result<Vec<Turn>, Diagnostic> {
    let Some((_, import)) = scene.program.each_import() else {
        return Ok(Vec::new());
    };
    turns_of(
        import,
        Path::new(&scene.sources.get(SourceId::default()).name),
        host,
    )
}

pub(super) fn turns_of(
    import: &Import,
    scene: &Path,
    host: &Host,
) -> Result<Vec<Turn>, Diagnostic> {
    let Some(pattern) = &import.each else {
        return Ok(Vec::new());
    };
    let name = |path: &Path| {
        let from_scene = scene
            .parent()
            .and_then(|folder| path.strip_prefix(folder).ok());
        plain_path(from_scene.unwrap_or(path)).shown()
    };
    let paths = files_of(pattern, import, host.files)?;
    let mut files: Vec<_> = paths.into_iter().map(|path| (name(&path), path)).collect();
    files.sort();
    files.dedup_by(|later, first| later.0 == first.0);
    let mut family = Family::default();
    for (name, path) in files {
        let file = Turn {
            name,
            path,
            level_name: None,
            level: None,
            family: Arc::default(),
        };
        family.turns.extend(turns_in(file, import, host));
    }
    let family = Arc::new(family);
    let with_family = |turn: &Turn| Turn {
        family: Arc::clone(&family),
        ..turn.clone()
    };
    Ok(family.turns.iter().map(with_family).collect())
}

/// The files that fit the pattern, and none of its exceptions.
fn files_of(
    pattern: &Pattern,
    import: &Import,
    files: &dyn Files,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let search = |text: &str| {
        matching_files(files, &pattern.folder, text).map_err(|error| {
            Diagnostic::error(format!("cannot search for `{}`: {error}", clip(text)))
                .label(import.span, "named here")
        })
    };
    let written = import.path.to_string_lossy();
    let mut paths = search(&pattern.text)?;
    if paths.is_empty() {
        return Err(
            Diagnostic::error(format!("no file matches `{}`", clip(&written)))
                .label(import.span, "this finds nothing")
                .help(
                    "a pattern starts from the scene's folder and minds letter case; `*` enters no \
                 folder, and `**/` enters all",
                ),
        );
    }
    let mut left_out = HashSet::new();
    for exception in &pattern.exceptions {
        left_out.extend(search(exception)?.iter().map(|path| plain_path(path)));
    }
    paths.retain(|path| !left_out.contains(&plain_path(path)));
    if paths.is_empty() {
        let message = format!(
            "`except` leaves out every file that matches `{}`",
            clip(&written)
        );
        return Err(Diagnostic::error(message).label(import.span, "nothing is left of this"));
    }
    Ok(paths)
}

/// A file that cannot be read keeps its one turn, which then reports the error.
fn turns_in(file: Turn, import: &Import, host: &Host) -> Vec<Turn> {
    match (
        &import.grid,
        host.importer.reader(&file.path, false, host.files),
    ) {
        _ if import.level.is_some() => vec![file],
        (Some(layout), _) => {
            let list = |file, allowance: &Allowance| host.importer.grids(file, layout, allowance);
            turns_of_levels(file, &list, host)
        }
        (
            None,
            Ok(Reader {
                read: ReadFn::Levels(list),
                ..
            }),
        ) => turns_of_levels(file, &list, host),
        (None, _) => vec![file],
    }
}

fn turns_of_levels(file: Turn, list: &ListLevels, host: &Host) -> Vec<Turn> {
    let Ok(contents) = File::read(host.files, &file.path) else {
        return vec![file];
    };
    let tick = || host.monitor.tick();
    let budget = Budget::new(host.work_limit, &tick);
    let levels = match list(contents, &Allowance::new(&budget)) {
        Ok(levels) => levels,
        Err(fault) => {
            return vec![Turn {
                level: Some(Err(fault)),
                ..file
            }];
        }
    };
    let turn = |(level_name, level): (Option<String>, Level)| Turn {
        name: level_name
            .iter()
            .fold(file.name.clone(), |name, level| format!("{name}#{level}")),
        path: file.path.clone(),
        level_name,
        level: Some(Ok(level)),
        family: Arc::clone(&file.family),
    };
    distinct_names(&levels)
        .into_iter()
        .zip(levels)
        .map(turn)
        .collect()
}

/// The empty zones and idle legends of one turn, each by its place and a number, with its warning
/// if it has one.
#[derive(Clone, Default)]
pub struct Unused(pub(super) BTreeMap<(Span, usize), Option<Diagnostic>>);

impl Unused {
    /// What is unused in both.
    pub fn meet(mut self, mut other: Self) -> Self {
        self.0.retain(|key, own| {
            other
                .0
                .remove(key)
                .map(|others| *own = own.take().or(others))
                .is_some()
        });
        self
    }

    pub fn warnings(self) -> impl Iterator<Item = Diagnostic> {
        self.0.into_values().flatten()
    }
}
