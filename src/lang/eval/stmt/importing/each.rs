//! Runs the rest of a scene once for each file of its `import each`.

use std::path::Path;

use super::Job;
use crate::engine::grid::Task;
use crate::lang::diagnostic::SourceId;
use crate::lang::eval::turns::{Turn, Unused, turns_of};
use crate::lang::eval::{Flow, Machine, Stop};
use crate::lang::lower::program::{Import, Statement};

impl<'a> Machine<'a> {
    /// `statements` start with the `import each`. With `given`, only those turns run, and the caller deals with what
    /// they leave unused.
    pub fn import_each(
        &mut self,
        import: &'a Import,
        statements: &'a [Statement],
        given: Option<&[Turn]>,
    ) -> Flow {
        let scene = Path::new(&self.reporter.sources.get(SourceId::default()).name);
        let listed = if given.is_none() {
            turns_of(import, scene, self.options)?
        } else {
            Vec::new()
        };
        self.reporter.report_hidden_failures()?;
        let mut unused: Option<Unused> = None;
        for turn in given.unwrap_or(&listed) {
            let own = self.turn(turn, import, statements)?;
            unused = [unused, own].into_iter().flatten().reduce(Unused::meet);
        }
        let warnings = unused
            .filter(|_| given.is_none())
            .into_iter()
            .flat_map(Unused::warnings);
        warnings
            .into_iter()
            .try_for_each(|warning| self.reporter.report(&warning))
    }

    /// Gives what was unused, unless the turn ended early.
    fn turn(
        &mut self,
        turn: &Turn,
        import: &'a Import,
        statements: &'a [Statement],
    ) -> Flow<Option<Unused>> {
        let [first, rest @ ..] = statements else {
            return Ok(None);
        };
        let snapshot = self.state.snapshot(0..self.program.slots);
        self.reporter.begin_turn(turn);
        let part = self
            .hooks
            .limits_each_scenario()
            .then(|| self.budget.begin_part())
            .flatten();
        self.options.monitor.reached(first.span);
        let job = Job {
            import,
            statement: first.span,
            path: &turn.path,
            turn: Some(turn),
        };
        let imported = self
            .import_file(job)
            .and_then(|()| self.pay(Task::Statements))
            .map_err(|stop| stop.at(first.span));
        let ended = imported.and_then(|()| self.statements(rest));
        let ended = self.hooks.final_board(self, None, ended);
        let (is_whole, was_refused) = (ended.is_ok(), matches!(ended, Err(Stop::OverBudget(_))));
        let settled = self.settle(ended);
        part.into_iter()
            .for_each(|part| self.budget.end_part(part, was_refused));
        let unused = self.reporter.end_turn(is_whole);
        self.state.restore(snapshot)?;
        settled.map(|()| unused)
    }
}
