//! Makes valid inputs for a scene by running it, shrinks them, and compares outputs with the scene's.

mod author;
mod compare;
mod picker;
mod preview;
mod ranges;
mod rng;
mod search;
mod shrink;
mod steps;
mod transcript;

use crate::lang::diagnostic::{Diagnostic, Sources};
use crate::lang::eval::{self, Input, Outcome, Plan, TextInput};
use crate::lang::host::Host;
use crate::lang::lower::Lowered;
use author::{Draft, GeneratedInput, InputGenerator};
pub use compare::{Comparison, Difference};
use picker::Picker;
pub use shrink::{Trial, shrink};
use steps::Step;
use transcript::Transcript;

/// A valid input, and what the scene prints for it.
pub struct Case {
    pub input: String,
    pub output: String,
    /// The scene's own warnings for this input, and any about what was left out on the way to it.
    pub remarks: Vec<Remark>,
    steps: Vec<Step>,
    work: u64,
}

impl Case {
    /// How many numbers, kinds and map cells the input holds.
    pub fn values(&self) -> u64 {
        self.steps.iter().filter_map(Step::choice).count() as u64
    }
}

pub struct Remark {
    pub warning: Diagnostic,
    pub sources: Sources,
}

/// Why a scene gives no input.
pub struct Refusal {
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
}

impl From<Diagnostic> for Refusal {
    /// For an error that points into no source.
    fn from(error: Diagnostic) -> Self {
        Self {
            diagnostics: vec![error],
            sources: Sources::default(),
        }
    }
}

pub struct Judge<'a> {
    scene: &'a Lowered,
    host: &'a Host<'a>,
}

impl<'a> Judge<'a> {
    /// Refuses a scene that has errors, reads nothing, or reads a number without a range.
    pub fn new(scene: &'a Lowered, host: &'a Host<'a>) -> Result<Self, Refusal> {
        let diagnostics = if scene.errors.is_empty() {
            ranges::faults(scene)
        } else {
            scene.errors.clone()
        };
        if !diagnostics.is_empty() {
            return Err(Refusal {
                diagnostics,
                sources: scene.sources.clone(),
            });
        }
        Ok(Self { scene, host })
    }

    fn run(
        &self,
        input: &mut dyn Input,
        transcript: &mut Transcript,
        work_limit: Option<u64>,
    ) -> Outcome {
        let host = Host {
            work_limit,
            ..*self.host
        };
        eval::run(self.scene, &host, Plan::default(), input, transcript).outcome
    }

    /// Runs the scene on the choices of `kept`, and on the picker's, or else the simplest, where those run out.
    /// Also gives a warning, if the run shows that the ranges of `read` allow inputs that fail.
    fn draft(
        &self,
        kept: &[Step],
        picker: Option<&mut Picker>,
        work_limit: Option<u64>,
    ) -> (Draft, Outcome, Option<Remark>) {
        let mut input = GeneratedInput::new(InputGenerator::new(kept, picker));
        let mut transcript = Transcript::default();
        let outcome = self.run(&mut input, &mut transcript, work_limit);
        (input.author.finish(), outcome, transcript.range_warning)
    }

    /// Runs the scene on a text, as `scene run` would, as far as its first error or failure.
    fn answer(&self, input: &str, work_limit: Option<u64>) -> (Transcript, Outcome) {
        let mut transcript = Transcript {
            output: Some(String::new()),
            ..Transcript::default()
        };
        let mut input = TextInput::of("<made-up input>", input.to_owned());
        let outcome = self.run(&mut input, &mut transcript, work_limit);
        (transcript, outcome)
    }

    /// Reads a draft back, since the run that made it also printed answers to choices that were then taken back.
    fn confirm(&self, draft: Draft, outcome: Outcome) -> Result<Case, Draft> {
        if outcome.exit_code() != 0 {
            return Err(draft);
        }
        match self.answer(&draft.text, self.host.work_limit) {
            (
                Transcript {
                    output: Some(output),
                    fault: None,
                    warnings,
                    ..
                },
                Outcome { work, .. },
            ) => Ok(Case {
                input: draft.text,
                output,
                remarks: warnings,
                steps: draft.steps,
                work,
            }),
            _ => Err(draft),
        }
    }
}
