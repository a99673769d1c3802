//! Runs the rest of a scene once for each file of its `import each`.

use std::path::Path;

use super::job::ImportJob;
use crate::engine::grid::Task;
use crate::lang::diagnostic::SourceId;
use crate::lang::eval::turns::{Turn, Unused, turns_of};
use crate::lang::eval::{Flow, Machine};
use crate::lang::lower::program::{Import, Statement};

impl<'a> Machine<'a> {
    /// `statements` start with the `import each`.
    pub fn import_each(&mut self, import: &'a Import, statements: &'a [Statement]) -> Flow {
        if let Some(chosen) = self.plan.turns {
            return self.run_turns(chosen, import, statements).map(drop);
        }
        let scene = Path::new(&self.reporter.sources.get(SourceId::default()).name);
        let turns = turns_of(import, scene, self.host)?;
        let unused = self.run_turns(&turns, import, statements)?;
        for warning in unused.into_iter().flat_map(Unused::warnings) {
            self.reporter.report(&warning)?;
        }
        Ok(())
    }

    /// Returns what was unused in every turn that ran to its end.
    fn run_turns(
        &mut self,
        turns: &[Turn],
        import: &'a Import,
        statements: &'a [Statement],
    ) -> Flow<Option<Unused>> {
        self.reporter.report_hidden_failures()?;
        let mut unused: Option<Unused> = None;
        for (number, turn) in (1..).zip(turns) {
            let own = self.run_turn(turn, number == turns.len(), import, statements)?;
            unused = [unused, own].into_iter().flatten().reduce(Unused::meet);
        }
        Ok(unused)
    }

    /// Returns what was unused, unless the turn ended early.
    fn run_turn(
        &mut self,
        turn: &Turn,
        is_last: bool,
        import: &'a Import,
        statements: &'a [Statement],
    ) -> Flow<Option<Unused>> {
        let [first, rest @ ..] = statements else {
            return Ok(None);
        };
        let snapshot = self.state.snapshot(0..self.program.slots);
        self.reporter.begin_turn(turn);
        self.host.monitor.reached(first.span);
        let job = ImportJob {
            import,
            statement: first.span,
            path: &turn.path,
            turn: Some(turn),
            names: None,
        };
        let mut is_whole = false;
        let settled = self.run_apart(|this| {
            let ended = this
                .import_file(job)
                .and_then(|()| this.pay(Task::Statements))
                .map_err(|stop| stop.at(first.span))
                .and_then(|()| this.statements(rest));
            let ended = this.end_file(ended, is_last);
            is_whole = ended.is_ok();
            ended
        });
        let unused = self.reporter.end_turn(is_whole);
        self.state.restore(snapshot)?;
        settled.map(|()| unused)
    }
}
