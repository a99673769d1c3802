//! Makes valid inputs for a scene by running it, shrinks them, and compares outputs with the
//! scene's.

mod case;
mod compare;
mod generator;
mod maps;
mod numbers;
mod odometer;
mod patterns;
mod picker;
mod preview;
mod ranges;
mod reach;
mod rng;
mod search;
mod shrink;
mod steps;
mod tiny;
mod transcribed;
mod transcript;

use crate::lang::diagnostic::Sources;
use crate::lang::eval::{self, Input, Outcome, Plan, TextInput};
use crate::lang::host::Host;
use crate::lang::lower::Lowered;
pub use case::{Case, Refusal, Remark};
pub use compare::{Comparison, Difference};
use generator::{Chooser, Draft, GeneratedInput, InputGenerator};
pub use reach::{Digest, Reach, fingerprint};
pub use shrink::{Trial, shrink};
use steps::Step;
pub use transcribed::TranscribedInput;
use transcript::Transcript;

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

    pub fn sources(&self) -> &Sources {
        &self.scene.sources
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

    /// Runs the scene on the choices of `kept`, and on the chooser's where those run out.
    fn draft(
        &self,
        kept: &[Step],
        chooser: Chooser,
        work_limit: Option<u64>,
    ) -> (Draft, Transcript) {
        let mut input = GeneratedInput::new(InputGenerator::new(kept, chooser));
        let mut transcript = Transcript::default();
        let outcome = self.run(&mut input, &mut transcript, work_limit);
        (input.generator.finish(outcome), transcript)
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

    /// Reads a draft back, since the run that made it also printed the answers to choices that
    /// were then taken back. An invalid draft is returned.
    fn confirm(&self, draft: Draft) -> Result<Case, Box<Draft>> {
        if draft.outcome.exit_code() != 0 {
            return Err(Box::new(draft));
        }
        let (transcript, outcome) = self.answer(&draft.text, self.host.work_limit);
        if transcript.fault.is_some() {
            return Err(Box::new(draft));
        }
        Ok(Case {
            sizes: draft.sizes(),
            search_work: draft.total_work().saturating_add(outcome.work),
            input: draft.text,
            output: transcript.output.unwrap_or_default(),
            is_proven: !transcript.is_unproven,
            remarks: transcript.warnings,
            work: outcome.work,
            steps: draft.steps,
            setback: None,
        })
    }
}
