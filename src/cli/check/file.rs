//! Checks one file, and works out its blessed text.

use std::path::Path;

use rayon::prelude::*;

use super::Args;
use super::samples::{Sample, Samples, folder_of, samples_of};
use super::targets::Target;
use crate::check::{self, Case, Checked, Clock, Selection, Status};
use crate::cli::search::Unattended;
use crate::diagnostic::{Diagnostic, Source, SourceId, Sources, Span};
use crate::eval;
use crate::load::{self, Encoding, Files};
use crate::lower::{Lowered, lower};

pub struct Outcome {
    pub checked: Checked,
    /// The bytes that `--bless` would write, and how the file fares with them.
    pub blessed: Option<(Vec<u8>, Checked)>,
}

impl Outcome {
    pub fn status(&self) -> Status {
        self.blessed.as_ref().map_or(&self.checked, |(_, after)| after).status()
    }
}

pub struct Checker<'a> {
    pub args: &'a Args,
    pub files: &'a dyn Files,
    pub clock: Clock<'a>,
}

impl Checker<'_> {
    /// `position` is the file's among all those of the run.
    pub fn check(&self, position: usize, target: &Target) -> Outcome {
        let (file, path) = (target.to_string(), &*target.path);
        let plain =
            |cases| Outcome { checked: Checked { file: file.clone(), cases, blessings: Vec::new() }, blessed: None };
        let (scene, encoding) = match load::read_source(self.files, path) {
            Ok((source, encoding)) => (self.lower(source, path), encoding),
            Err(error) => return plain(vec![Case::broken_file(&[error], &Sources::default())]),
        };
        // Nobody can tell which cases a broken file has, so no filter or shard hides it.
        let broken = |errors: &[Diagnostic]| plain(vec![Case::broken_file(errors, &scene.sources)]);
        if !scene.errors.is_empty() {
            return broken(&scene.errors);
        }
        let scenarios = match (!target.lines.is_empty()).then(|| check::scenarios_at(&scene, &target.lines)).transpose()
        {
            Ok(scenarios) => scenarios,
            Err(error) => return broken(&[error]),
        };
        let Args { filter, shard, bless, .. } = self.args;
        let selection = Selection { file: &file, position, filter: filter.as_deref(), shard: *shard, scenarios };
        if let Some(read) = scene.program.first_read {
            // Each scenario's input begins where the last one's ends, so a sample always runs them all.
            return plain(self.samples(&scene, path, read, &Selection { scenarios: None, ..selection }));
        }
        let (cases, corrections) = check::check_scenarios(&scene, &self.options(), &selection, *bless, self.clock);
        let mut outcome = plain(cases);
        if !corrections.is_empty() && outcome.checked.status() != Status::Error {
            let (source, blessings) = check::apply(scene.sources.get(SourceId::default()), corrections);
            outcome.blessed = self
                .check_again(source, encoding, path, &selection)
                .map(|(bytes, cases)| (bytes, Checked { file: file.clone(), cases, blessings }));
        }
        outcome
    }

    fn lower(&self, source: Source, path: &Path) -> Lowered {
        lower(source, Some(path), &self.args.limits.lowering(self.files, &|| ()))
    }

    fn options(&self) -> eval::Options<'_> {
        eval::Options { files: self.files, monitor: &Unattended, work_limit: self.args.limits.work_limit() }
    }

    /// Shows that the new text is sound, and gives the failures that remain their new lines.
    fn check_again(
        &self,
        source: Source,
        encoding: Encoding,
        path: &Path,
        selection: &Selection,
    ) -> Option<(Vec<u8>, Vec<Case>)> {
        let bytes = encoding.encode(&source.text);
        let scene = Some(self.lower(source, path)).filter(|scene| scene.errors.is_empty())?;
        Some((bytes, check::check_scenarios(&scene, &self.options(), selection, true, self.clock).0))
    }

    fn samples(&self, scene: &Lowered, path: &Path, read: Span, selection: &Selection) -> Vec<Case> {
        let Samples { pairs, warnings } = samples_of(path);
        if pairs.is_empty() {
            let example = folder_of(path).join("1").display().to_string();
            let error = Diagnostic::error("this scene reads input, but has no samples")
                .label(read, "this needs some")
                .help(format!("put an input in {example}.in, and the expected output in {example}.out"));
            return vec![Case::broken_file(&[error], &scene.sources)];
        }
        let check = |(index, Sample { input, answer })| {
            let name = input.display().to_string();
            let run = || {
                let (input, answer) =
                    (load::read_source(self.files, &input)?.0, load::read_source(self.files, &answer?)?.0);
                Ok(check::check_sample(scene, &self.options(), input, answer, self.clock))
            };
            selection.wants(index, Some(&name)).then(|| run().unwrap_or_else(|error| Case::broken_sample(&name, error)))
        };
        let mut cases: Vec<Case> = pairs.into_par_iter().enumerate().filter_map(check).collect();
        if let Some(first) = cases.first_mut() {
            warnings.into_iter().for_each(|warning| first.add(warning, None, &Sources::default()));
        }
        cases
    }
}
