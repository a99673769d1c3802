//! Names the output files of turns and cases.

use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::eval::Turn;

/// Two such names and an ending fit the 255 bytes that most systems allow.
const MAX_NAME_BYTES: usize = 110;

/// By the name of each turn, a path below `folder`. It is the turn's own, less the folders that all
/// turns share.
pub fn paths_for_turns(turns: &[Turn], folder: &Path, ending: &str) -> FxHashMap<String, PathBuf> {
    let is_shared = |above: &&Path| turns.iter().all(|turn| turn.path.starts_with(above));
    let shared = turns
        .first()
        .and_then(|first| first.path.ancestors().skip(1).find(is_shared))
        .unwrap_or(Path::new(""));
    let mut names = UniqueNames::default();
    let path = |turn: &Turn| {
        let own = turn.path.strip_prefix(shared).unwrap_or(&turn.path);
        let own: PathBuf = own
            .with_extension("")
            .components()
            .filter(|part| matches!(part, Component::Normal(_)))
            .collect();
        let mut stem = own.to_string_lossy().into_owned();
        if let Some(level) = &turn.level_name {
            stem = format!("{stem}-{}", plain_name(level));
        }
        let name = names.claim(&stem);
        (turn.name.clone(), folder.join(format!("{name}.{ending}")))
    };
    turns.iter().map(path).collect()
}

/// Makes any text a part of a file's name, which cannot lead out of its folder.
pub fn plain_name(text: &str) -> String {
    let plain = |letter: char| {
        if letter.is_alphanumeric() || letter == '-' {
            letter
        } else {
            '_'
        }
    };
    let name: String = text.chars().map(plain).collect();
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].into()
}

/// The names that files have been given. Some systems do not tell names apart by letter case.
#[derive(Default)]
pub struct UniqueNames(FxHashSet<String>);

impl UniqueNames {
    /// Returns the name, with a number after it if it has been given already.
    pub fn claim(&mut self, name: &str) -> String {
        let numbered = (2..).map(|count| format!("{name}-{count}"));
        let mut choices = [name.to_owned()].into_iter().chain(numbered);
        let free = choices.find(|choice| self.0.insert(choice.to_lowercase()));
        free.unwrap_or_default()
    }
}
