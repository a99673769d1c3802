//! The interpreter itself, and its account of work.

use super::reporter::Reporter;
use super::state::State;
use super::{Flow, Hooks, Input, Options, Outcome, Sink, Stop, Turn};
use crate::engine::grid::{Budget, Task};
use crate::lang::diagnostic::Span;
use crate::lang::explain::{Explainer, limits};
use crate::lang::lower::Lowered;
use crate::lang::lower::program::Program;

/// One run of a program. Its methods for expressions are in `expr`, and those for statements in `stmt`.
pub struct Machine<'a> {
    pub program: &'a Program,
    /// All that statements change, apart from the input and the output.
    pub state: State<'a>,
    pub reporter: Reporter<'a>,
    pub(super) options: &'a Options<'a>,
    pub(super) hooks: &'a dyn Hooks,
    pub(super) input: &'a mut dyn Input,
    /// The statement that last took from the input.
    pub(super) last_read: Option<Span>,
    pub budget: &'a Budget<'a>,
    /// Work that is done, but not yet charged to the budget.
    pub(super) owed: u64,
}

impl<'a> Machine<'a> {
    pub(super) fn new(
        scene: &'a Lowered,
        options: &'a Options<'a>,
        budget: &'a Budget<'a>,
        input: &'a mut dyn Input,
        sink: &'a mut dyn Sink,
        hooks: &'a dyn Hooks,
    ) -> Self {
        let (state, reporter) = (
            State::new(scene.program.slots),
            Reporter::new(sink, scene.sources.clone()),
        );
        Self {
            program: &scene.program,
            state,
            reporter,
            options,
            hooks,
            input,
            last_read: None,
            budget,
            owed: 0,
        }
    }

    pub(super) fn run(mut self, turns: Option<&[Turn]>) -> Outcome {
        let (statements, each) = (&self.program.statements, self.program.each_import());
        let (above, rest) = statements.split_at(each.map_or(statements.len(), |(at, _)| at));
        let ended = self.statements(above).and_then(|()| {
            each.map_or(Ok(()), |(_, import)| self.import_each(import, rest, turns))
        });
        let ended = ended.and_then(|()| self.check_input_is_used_up());
        // Each turn has had a final board of its own.
        let ended = if each.is_some() {
            ended
        } else {
            self.hooks.final_board(&mut self, None, ended)
        };
        // These fail only if nobody is listening, and then there is nobody to tell.
        let _ = self.settle(ended);
        let _ = self.reporter.report_hidden_diagnostics();
        Outcome {
            work: self.budget.spent().saturating_add(self.owed),
            ..self.reporter.outcome
        }
    }

    /// Reports what ended a scenario or the file. It gives an error only if nothing more can run.
    pub(super) fn settle(&mut self, ended: Flow) -> Flow {
        match ended {
            Ok(()) | Err(Stop::Abandoned) => {}
            Err(Stop::Finished) => return Err(Stop::Finished),
            Err(Stop::Error(error)) => self.reporter.report(&error)?,
            Err(Stop::OverBudget(overrun)) => {
                self.reporter.report(&limits::over_budget(
                    overrun.over,
                    overrun.statement,
                    overrun.outermost_loop,
                ))?;
                if !self.budget.extend() {
                    return Err(Stop::Finished);
                }
            }
        }
        self.reporter.report_hidden_failures()
    }

    /// Charges a statement's small costs in batches.
    #[inline]
    pub(super) fn charge(&mut self, units: u64) -> Flow {
        self.owed = self.owed.saturating_add(units);
        if self.owed < 1 << 16 {
            Ok(())
        } else {
            self.pay(Task::Statements)
        }
    }

    /// Charges what is owed, and checks how much memory is held.
    pub(super) fn pay(&mut self, task: Task) -> Flow {
        self.budget.spend(std::mem::take(&mut self.owed), task)?;
        self.budget.hold(
            (self.state.printed.len() + self.state.line.as_ref().map_or(0, String::len)) as u64,
            Task::Printing,
        )?;
        Ok(self.budget.keep(
            self.state.bytes(),
            if task == Task::Sets {
                task
            } else {
                Task::Pieces
            },
        )?)
    }

    pub fn explainer(&mut self) -> Explainer<'_> {
        let (current, sources) = (&mut self.state.current, &self.reporter.sources);
        let (board, frame, facings) = (&mut current.board, &current.frame, &current.facings);
        Explainer {
            board,
            frame,
            facings,
            program: self.program,
            sources,
            budget: self.budget,
        }
    }
}
