//! Finds the samples of a scene: NAME/K.in beside NAME.scene, each with K.out or K.ans.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;

const ANSWER_ENDINGS: [&str; 2] = ["out", "ans"];

pub struct Sample {
    pub input: PathBuf,
    pub answer: Result<PathBuf, Diagnostic>,
}

pub struct Samples {
    /// `2.in` comes before `10.in`.
    pub pairs: Vec<Sample>,
    /// For each answer without an input.
    pub warnings: Vec<Diagnostic>,
}

fn ends_with(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

pub fn folder_of(scene: &Path) -> PathBuf {
    scene.with_extension("")
}

/// Inputs and answers, sorted. Hidden files, such as the `._1.in` that macOS leaves behind, are none.
pub fn files_of(scene: &Path) -> Vec<PathBuf> {
    let entries = folder_of(scene).read_dir().into_iter().flatten().flatten();
    let shown =
        entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).map(|entry| entry.path());
    let mut files: Vec<_> = shown.filter(|path| ends_with(path, &["in"]) || ends_with(path, &ANSWER_ENDINGS)).collect();
    files.sort_by_cached_key(|path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let prefix = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        (prefix.to_owned(), stem[prefix.len()..].parse::<u64>().ok(), stem.to_string(), path.clone())
    });
    files
}

pub fn samples_of(scene: &Path) -> Samples {
    let mut samples = Samples { pairs: Vec::new(), warnings: Vec::new() };
    for files in files_of(scene).chunk_by(|a, b| a.file_stem() == b.file_stem()) {
        let with_ending = |ending| files.iter().find(|path| ends_with(path, &[ending])).cloned();
        let sibling = |ending| files[0].with_extension(ending).display().to_string();
        let Some(input) = with_ending("in") else {
            let message = format!("{} is not checked: there is no {}", files[0].display(), sibling("in"));
            samples.warnings.push(Diagnostic::warning(message));
            continue;
        };
        let answer = ANSWER_ENDINGS.into_iter().find_map(with_ending).ok_or_else(|| {
            Diagnostic::error(format!("the sample {} has no answer", input.display())).help(format!(
                "put the expected output in {} or {}",
                sibling("out"),
                sibling("ans")
            ))
        });
        samples.pairs.push(Sample { input, answer });
    }
    samples
}
