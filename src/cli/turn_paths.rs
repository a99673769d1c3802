//! Names an output file for each turn of `import each`.

use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::eval::Turn;

/// By the name of each turn, a path below `folder`. It is the turn's own, less the folders that all turns share.
pub fn paths_for_turns(turns: &[Turn], folder: &Path, ending: &str) -> FxHashMap<String, PathBuf> {
    let is_shared = |above: &&Path| turns.iter().all(|turn| turn.path.starts_with(above));
    let shared = turns
        .first()
        .and_then(|first| first.path.ancestors().skip(1).find(is_shared))
        .unwrap_or(Path::new(""));
    let mut taken = FxHashSet::default();
    let path = |turn: &Turn| {
        let own = turn
            .path
            .strip_prefix(shared)
            .unwrap_or(&turn.path)
            .with_extension("");
        let own: PathBuf = own
            .components()
            .filter(|part| matches!(part, Component::Normal(_)))
            .collect();
        // A level's name is any text, which must not lead out of the folder.
        let plain = |c: char| {
            if c.is_alphanumeric() || c == '-' {
                c
            } else {
                '_'
            }
        };
        let level = turn
            .level_name
            .iter()
            .flat_map(|name| ['-'].into_iter().chain(name.chars().take(60).map(plain)));
        let stem = own
            .to_string_lossy()
            .chars()
            .chain(level)
            .collect::<String>();
        let mut names = (1..).map(|count| {
            if count == 1 {
                stem.clone()
            } else {
                format!("{stem}-{count}")
            }
        });
        // Some systems do not tell names apart by their letter case.
        let name = names
            .find(|name| taken.insert(name.to_lowercase()))
            .unwrap_or_default();
        (turn.name.clone(), folder.join(format!("{name}.{ending}")))
    };
    turns.iter().map(path).collect()
}
