//! The one way to run a scene.

use super::events::{Event, Outcome, Sink};
use super::final_board::FinalBoard;
use super::input::Input;
use super::machine::Machine;
use super::plan::Plan;
use super::stop::Flow;
use crate::engine::grid::Budget;
use crate::lang::host::Host;
use crate::lang::lower::Lowered;

#[derive(Default)]
pub struct Finished {
    pub outcome: Outcome,
    /// The board that the plan asked for. It is handed back even after an error.
    pub board: Option<FinalBoard>,
    /// With `BoardChoice::Last`, the first scenarios that left a board.
    pub scenarios: Vec<String>,
}

/// Runs a scene, or reports the errors that keep it from running.
pub fn run(
    scene: &Lowered,
    host: &Host,
    plan: Plan,
    input: &mut dyn Input,
    sink: &mut dyn Sink,
) -> Finished {
    if !scene.errors.is_empty() {
        return report_errors(scene, sink);
    }
    let tick = || host.monitor.tick();
    let work_left = host
        .work_limit
        .map(|limit| limit.saturating_sub(scene.work));
    let budget = Budget::new(work_left, &tick);
    let mut machine = Machine::new(scene, host, plan, &budget, input, sink);
    let ended = machine.run_file();
    // These two fail only if nobody is listening, and then there is nobody to tell.
    let _ = machine.settle(ended);
    let _ = machine.reporter.report_hidden_diagnostics();
    Finished {
        outcome: Outcome {
            work: budget.spent().saturating_add(machine.owed),
            ..machine.reporter.outcome
        },
        board: machine.chosen_board,
        scenarios: machine.other_scenarios,
    }
}

fn report_errors(scene: &Lowered, sink: &mut dyn Sink) -> Finished {
    for error in &scene.errors {
        if sink
            .event(Event::Diagnostic(error), &scene.sources)
            .is_break()
        {
            break;
        }
    }
    let mut finished = Finished::default();
    finished.outcome.errors = scene.errors.len() as u64;
    finished
}

impl Machine<'_> {
    fn run_file(&mut self) -> Flow {
        let statements = &self.program.statements;
        let Some((position, import)) = self.program.each_import() else {
            let ended = self.statements(statements);
            let ended = ended.and_then(|()| self.check_input_is_used_up());
            return self.end_file(ended, true);
        };
        let (above, rest) = statements.split_at(position);
        self.statements(above)?;
        self.import_each(import, rest)?;
        self.check_input_is_used_up()
    }
}
