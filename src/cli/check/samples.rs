//! Finds the samples of a scene: NAME/K.in beside NAME.scene, each with K.out or K.ans.

use std::path::{Path, PathBuf};

use crate::cli::disk::has_ending;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::load::ShownPath;

const ANSWER_ENDINGS: [&str; 2] = ["out", "ans"];

pub struct Sample {
    pub input: PathBuf,
    pub answer: Result<PathBuf, Diagnostic>,
}

pub struct Samples {
    /// `2.in` comes before `10.in`.
    pub pairs: Vec<Sample>,
    /// There is one for each answer without an input, and for each folder of further samples.
    pub warnings: Vec<Diagnostic>,
}

pub fn folder_of(scene: &Path) -> PathBuf {
    scene.with_extension("")
}

/// The scene that a sample's input belongs to.
pub fn scene_of(input: &Path) -> Option<PathBuf> {
    if !has_ending(input, &["in"]) || !input.is_file() {
        return None;
    }
    let folder = input.parent()?;
    Some(folder.with_added_extension("scene")).filter(|scene| scene.is_file())
}

/// Leaves out hidden files, such as the `._1.in` that macOS leaves behind.
fn contents(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .map(|entry| entry.path())
}

pub fn holds_inputs(folder: &Path) -> bool {
    contents(folder).any(|path| has_ending(&path, &["in"]))
}

fn is_of_a_sample(path: &Path) -> bool {
    has_ending(path, &["in"]) || has_ending(path, &ANSWER_ENDINGS)
}

/// Gives the inputs and answers in their order, and then all else that their folder holds.
fn sorted_contents(scene: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let (mut files, mut others): (Vec<_>, Vec<_>) =
        contents(&folder_of(scene)).partition(|path| is_of_a_sample(path));
    others.sort();
    files.sort_by_cached_key(|path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let prefix = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        (
            prefix.to_owned(),
            stem[prefix.len()..].parse::<u64>().ok(),
            stem.to_string(),
            path.clone(),
        )
    });
    (files, others)
}

pub fn files_of(scene: &Path) -> Vec<PathBuf> {
    sorted_contents(scene).0
}

pub fn samples_of(scene: &Path) -> Samples {
    let mut samples = Samples {
        pairs: Vec::new(),
        warnings: Vec::new(),
    };
    let (files, others) = sorted_contents(scene);
    for files in files.chunk_by(|a, b| a.file_stem() == b.file_stem()) {
        let with_ending = |ending| {
            files
                .iter()
                .find(|path| has_ending(path, &[ending]))
                .cloned()
        };
        let sibling = |ending| files[0].with_extension(ending).shown();
        let Some(input) = with_ending("in") else {
            let message = format!(
                "{} is not checked: there is no {}",
                files[0].shown(),
                sibling("in")
            );
            let omission =
                Diagnostic::omission(message).help("add that input, or delete the answer");
            samples.warnings.push(omission);
            continue;
        };
        let answer = ANSWER_ENDINGS
            .into_iter()
            .find_map(with_ending)
            .ok_or_else(|| {
                Diagnostic::error(format!("the sample {} has no answer", input.shown())).help(
                    format!(
                        "put the expected output in {} or {}",
                        sibling("out"),
                        sibling("ans")
                    ),
                )
            });
        samples.pairs.push(Sample { input, answer });
    }
    let is_left_out = |path: &PathBuf| {
        path.extension().is_none()
            && holds_inputs(path)
            && !path.with_added_extension("scene").exists()
    };
    for deeper in others.into_iter().filter(is_left_out) {
        let warning =
            Diagnostic::omission(format!("the samples in {} are not checked", deeper.shown()));
        samples
            .warnings
            .push(warning.help(format!("move them up into {}", folder_of(scene).shown())));
    }
    samples
}
