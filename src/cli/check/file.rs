//! Checks one file, and works out its blessed text.

use std::path::Path;

use rayon::prelude::*;

use super::samples::{Sample, Samples, folder_of, holds_inputs, samples_of};
use super::targets::Target;
use crate::lang::diagnostic::{Diagnostic, Source, SourceId, Sources, Span};
use crate::lang::host::Host;
use crate::lang::load::{self, Encoding, ShownPath};
use crate::lang::lower::{Lowered, lower};
use crate::tools::check::{self, Case, Checked, Clock, Correction, Selection, Shard, Status};

pub struct Outcome {
    pub checked: Checked,
    pub blessed: Option<Blessed>,
}

/// The bytes that were read, those that `--bless` would write, and how the file fares with them.
pub struct Blessed {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    pub checked: Checked,
}

impl Outcome {
    pub fn status(&self) -> Status {
        self.blessed
            .as_ref()
            .map_or(&self.checked, |blessed| &blessed.checked)
            .status()
    }
}

pub struct Checker<'a> {
    pub filter: Option<&'a str>,
    pub shard: Option<Shard>,
    pub only: Option<&'a str>,
    pub bless: bool,
    pub deny_warnings: bool,
    pub host: &'a Host<'a>,
    pub clock: Clock<'a>,
}

fn unread_samples(scene: &Path) -> Diagnostic {
    let folder = folder_of(scene);
    let message = format!(
        "the samples in {} cannot be checked: {} has no `read`",
        folder.shown(),
        scene.shown()
    );
    Diagnostic::error(message)
        .help("read their input, as in `read $n in 1..100`, or move them away")
}

/// Tells why the values that a run found are not to be trusted, if they are not.
fn why_not_blessed(checked: &Checked) -> Option<&'static str> {
    if checked.status() == Status::Error {
        Some("it has an error")
    } else if checked.cases.iter().any(Case::has_omission) {
        Some("something was left out or guessed")
    } else {
        None
    }
}

impl Checker<'_> {
    /// `position` says where the file comes among all the files of the run.
    pub fn check(&self, position: usize, target: &Target) -> Outcome {
        let mut outcome = self.run_cases(position, target);
        if self.deny_warnings {
            outcome.checked.deny_warnings();
            if let Some(blessed) = &mut outcome.blessed {
                blessed.checked.deny_warnings();
            }
        }
        outcome
    }

    fn run_cases(&self, position: usize, target: &Target) -> Outcome {
        let file = target.to_string();
        let path = &*target.path;
        let plain = |cases| Outcome {
            checked: Checked::new(&file, cases),
            blessed: None,
        };
        let (scene, encoding) = match load::read_source(self.host.files, path) {
            Ok((source, encoding)) => (self.lower(source, path), encoding),
            Err(error) => return plain(vec![Case::broken_file(&[error], &Sources::default())]),
        };
        // Nobody can tell which cases a broken file has, so no filter or shard hides it.
        let broken = |errors: &[Diagnostic]| plain(vec![Case::broken_file(errors, &scene.sources)]);
        if !scene.errors.is_empty() {
            return broken(&scene.errors);
        }
        let scenarios = match (!target.lines.is_empty())
            .then(|| check::scenarios_at(&scene, &target.lines))
            .transpose()
        {
            Ok(scenarios) => scenarios,
            Err(error) => return broken(&[error]),
        };
        let selection = Selection {
            file: &file,
            position,
            filter: self.filter,
            shard: self.shard,
            only: self.only,
            scenarios,
        };
        if let Some(read) = scene.program.first_read {
            if self.only.is_some() {
                return plain(Vec::new());
            }
            // Each scenario's input begins where the last one's ends, so a sample always runs them
            // all.
            let mut checked = self.samples(
                &scene,
                target,
                read,
                &Selection {
                    scenarios: None,
                    ..selection
                },
            );
            if self.bless && checked.status() == Status::Failed {
                checked.warn(Diagnostic::warning(format!(
                    "{file} is not blessed: it reads input"
                )));
            }
            return Outcome {
                checked,
                blessed: None,
            };
        }
        if holds_inputs(&folder_of(path)) {
            return broken(&[unread_samples(path)]);
        }
        let (cases, corrections) =
            check::check_scenarios(&scene, self.host, &selection, self.bless, self.clock);
        let mut outcome = plain(cases);
        if corrections.is_empty() {
            return outcome;
        }
        match why_not_blessed(&outcome.checked) {
            Some(reason) => {
                let message = format!("{file} is not blessed: {reason}");
                outcome.checked.warn(Diagnostic::warning(message));
            }
            None => outcome.blessed = self.bless(&scene, corrections, encoding, path, &selection),
        }
        outcome
    }

    fn lower(&self, source: Source, path: &Path) -> Lowered {
        lower(source, Some(path), self.host)
    }

    /// Runs the new text, which shows that it is sound and gives the failures that remain their new
    /// lines.
    fn bless(
        &self,
        scene: &Lowered,
        corrections: Vec<Correction>,
        encoding: Encoding,
        path: &Path,
        selection: &Selection,
    ) -> Option<Blessed> {
        let bytes = |scene: &Lowered| encoding.encode(&scene.sources.get(SourceId::default()).text);
        let old = bytes(scene);
        let mut blessings = Vec::new();
        let mut mend = |scene: &Lowered, corrections| {
            let source = check::apply(
                scene.sources.get(SourceId::default()),
                corrections,
                &mut blessings,
            );
            let scene = Some(self.lower(source, path)).filter(|scene| scene.errors.is_empty())?;
            let (cases, left) =
                check::check_scenarios(&scene, self.host, selection, true, self.clock);
            Some((scene, cases, left))
        };
        let (mut scene, mut cases, left) = mend(scene, corrections)?;
        // A block that has grown moves the lines that `why` prints. A second round changes no
        // block's length.
        if !left.is_empty() {
            (scene, cases, _) = mend(&scene, left)?;
        }
        Some(Blessed {
            old,
            new: bytes(&scene),
            checked: Checked {
                file: selection.file.into(),
                cases,
                blessings,
            },
        })
    }

    fn samples(
        &self,
        scene: &Lowered,
        target: &Target,
        read: Span,
        selection: &Selection,
    ) -> Checked {
        let path = &target.path;
        let Samples { pairs, warnings } = samples_of(path);
        if pairs.is_empty() {
            let example = folder_of(path).join("1").shown();
            let error = Diagnostic::error("this scene reads input, but has no samples")
                .label(read, "this needs some")
                .help(format!(
                    "put an input in {example}.in, and the expected output in {example}.out"
                ));
            return Checked::new(
                selection.file,
                vec![Case::broken_file(&[error], &scene.sources)],
            );
        }
        let check = |(index, Sample { input, answer })| {
            let is_meant = target.samples.is_empty()
                || target.samples.iter().any(|name| input.ends_with(name));
            let name = input.shown();
            let run = || {
                let read = |path: &Path| {
                    load::read_source(self.host.files, path).map(|(source, _)| source)
                };
                Ok(check::check_sample(
                    scene,
                    self.host,
                    read(&input)?,
                    read(&answer?)?,
                    self.clock,
                ))
            };
            (is_meant && selection.wants(index, Some(&name)))
                .then(|| run().unwrap_or_else(|error| Case::broken_sample(&name, error)))
        };
        let mut checked = Checked::new(
            selection.file,
            pairs
                .into_par_iter()
                .enumerate()
                .filter_map(check)
                .collect(),
        );
        warnings
            .into_iter()
            .for_each(|warning| checked.warn(warning));
        checked
    }
}
