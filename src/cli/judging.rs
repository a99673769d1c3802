//! What `scene gen` and `scene stress` have in common: a scene that makes its own inputs.

use std::path::PathBuf;
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::console::{Console, Ending};
use super::disk::Disk;
use super::progress::Progress;
use super::scene_args::{Tuning, read_scene};
use crate::lang::diagnostic::{Diagnostic, Sources, Span};
use crate::lang::host::Monitor;
use crate::lang::lower::lower;
use crate::tools::judge::{Case, Judge, Refusal, Remark};

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// The scene; each number that it reads needs a range
    pub file: PathBuf,

    /// The seed of the first input; each further input takes the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,

    #[command(flatten)]
    tuning: Tuning,
}

/// A line on the terminal that says how far the work has come. It stays alive while the scene or
/// the program runs.
pub struct Status {
    pub progress: Progress,
    text: Mutex<String>,
}

impl Status {
    pub fn set(&self, text: String) {
        if let Ok(mut shown) = self.text.lock() {
            *shown = text;
        }
        self.tick();
    }
}

impl Monitor for Status {
    fn tick(&self) {
        self.progress.show_text(|| {
            self.text
                .lock()
                .map(|text| text.clone())
                .unwrap_or_default()
        });
    }
}

/// Shows a warning only for the first input that gives it.
pub struct Warnings<'a> {
    console: &'a Console,
    pub status: &'a Status,
    /// A warning is known by its place, or by its message if it has none.
    shown: FxHashSet<Result<Span, String>>,
}

impl<'a> Warnings<'a> {
    pub fn new(console: &'a Console, status: &'a Status) -> Self {
        Self {
            console,
            status,
            shown: FxHashSet::default(),
        }
    }

    pub fn show(&mut self, warning: &Diagnostic, sources: &Sources) {
        if self
            .shown
            .insert(warning.span().ok_or_else(|| warning.message.clone()))
        {
            self.status.progress.clear();
            self.console.show(warning, sources);
        }
    }

    /// Makes the input of a seed, and shows what was remarked on the way.
    pub fn generate(&mut self, judge: &Judge, seed: u64) -> Result<Case, Refusal> {
        let case = judge.generate(seed)?;
        for Remark { warning, sources } in &case.remarks {
            let warning = if warning.span().is_some() {
                &warning.clone().note(format!("with seed {seed}"))
            } else {
                warning
            };
            self.show(warning, sources);
        }
        Ok(case)
    }
}

impl JudgeArgs {
    pub fn with_judge(
        &self,
        console: &Console,
        work: impl FnOnce(&Judge, &Status) -> Result<u8, Refusal>,
    ) -> Ending {
        let status = Status {
            progress: Progress::new(),
            text: String::from("reading the scene").into(),
        };
        let (source, path) = read_scene(&Disk, &self.file)?;
        let host = self.tuning.host(&Disk, &status);
        let scene = lower(source, path, &host);
        let ended = Judge::new(&scene, &host).and_then(|judge| work(&judge, &status));
        status.progress.clear();
        Ok(ended.unwrap_or_else(|refusal| {
            refusal
                .diagnostics
                .iter()
                .for_each(|diagnostic| console.show(diagnostic, &refusal.sources));
            2
        }))
    }
}
