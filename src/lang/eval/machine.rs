//! The interpreter itself, and its account of work.

use std::sync::Arc;

use super::call_stack::CallStack;
use super::events::Sink;
use super::final_board::FinalBoard;
use super::input::Input;
use super::plan::Plan;
use super::reporter::Reporter;
use super::state::State;
use super::stop::{Flow, Stop};
use crate::engine::grid::{Budget, Task};
use crate::lang::diagnostic::Span;
use crate::lang::explain::{Explainer, limits};
use crate::lang::host::Host;
use crate::lang::import::Matcher;
use crate::lang::lower::Lowered;
use crate::lang::lower::program::{FieldId, Loop, Meaning, Program};

/// Small costs are added up, and charged to the budget when they reach this sum.
const WORK_BATCH: u64 = 1 << 16;

/// One run of a program. Its methods for expressions are in `expr`, and those for statements in
/// `stmt`.
pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub host: &'a Host<'a>,
    pub plan: Plan<'a>,
    /// All that statements change, apart from the input and the output.
    pub state: State,
    pub reporter: Reporter<'a>,
    pub calls: CallStack<'a>,
    /// The loops that are running, each with its opener. The outermost comes first.
    pub loops: Vec<(&'a Loop, Span)>,
    pub input: &'a mut dyn Input,
    /// The statement that last took from the input.
    pub last_read: Option<Span>,
    /// Whether an `expect` is being worked out.
    pub is_expecting: bool,
    /// While the values of a definition are worked out, the stored fields that they have read.
    pub fields_read: Option<Vec<FieldId>>,
    pub budget: &'a Budget<'a>,
    /// Work that is done, but not yet charged to the budget.
    pub owed: u64,
    /// The extent of the scenario whose board the plan asks for, once that scenario has begun.
    pub chosen_scenario: Option<Span>,
    pub chosen_board: Option<FinalBoard>,
    /// The names of other scenarios that a user could choose.
    pub other_scenarios: Vec<String>,
}

impl<'a> Machine<'a> {
    pub(super) fn new(
        scene: &'a Lowered,
        host: &'a Host<'a>,
        plan: Plan<'a>,
        budget: &'a Budget<'a>,
        input: &'a mut dyn Input,
        sink: &'a mut dyn Sink,
    ) -> Self {
        Self {
            program: &scene.program,
            host,
            plan,
            state: State::new(scene.program.slots),
            reporter: Reporter::new(sink, scene.sources.clone()),
            input,
            last_read: None,
            fields_read: None,
            is_expecting: false,
            calls: CallStack::default(),
            loops: Vec::new(),
            budget,
            owed: 0,
            chosen_scenario: None,
            chosen_board: None,
            other_scenarios: Vec::new(),
        }
    }

    /// The legends that have run, each with all of its meanings. The earliest comes first.
    pub(super) fn whole_legends(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&Matcher, &'a [Arc<Meaning>])> {
        let table = &self.program.legends;
        let legends = self.state.legends.iter();
        legends.map(|(matcher, id)| (matcher, &table[*id as usize].meanings[..]))
    }

    /// Each meaning of each legend that has run. The earliest comes first.
    pub(super) fn legends(&self) -> impl DoubleEndedIterator<Item = (&Matcher, &'a Meaning)> {
        self.whole_legends().flat_map(|(matcher, meanings)| {
            meanings.iter().map(move |meaning| (matcher, &**meaning))
        })
    }

    /// Runs a scenario or a turn, and settles how it ended. It has a limit on work of its own,
    /// unless the whole run shares one.
    pub(super) fn run_apart(&mut self, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let outer_limit = if self.plan.shares_work_limit {
            None
        } else {
            self.budget.begin_part()
        };
        let ended = run(self);
        let was_refused = matches!(ended, Err(Stop::OverBudget(_)));
        let settled = self.settle(ended);
        if let Some(outer_limit) = outer_limit {
            self.budget.end_part(outer_limit, was_refused);
        }
        settled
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
        if self.owed < WORK_BATCH {
            Ok(())
        } else {
            self.pay(Task::Statements)
        }
    }

    /// Charges what is owed, and checks how much memory is held.
    pub(super) fn pay(&mut self, task: Task) -> Flow {
        self.budget.spend(std::mem::take(&mut self.owed), task)?;
        self.budget.hold(
            (self.state.printed.bytes() + self.state.line.as_ref().map_or(0, String::len)) as u64,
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
        let current = &mut self.state.current;
        let sources = &self.reporter.sources;
        let board = &mut current.board;
        let frame = &current.frame;
        let facings = &current.facings;
        Explainer {
            board,
            frame,
            facings,
            program: self.program,
            origins: &current.origins,
            sources,
            budget: self.budget,
        }
    }
}
