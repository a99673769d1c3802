//! The hooks of a run that generates its input. They take back a `read` that leads to a failure, and draw it again.

use std::cell::RefCell;

use super::author::InputGenerator;
use crate::engine::grid::Area;
use crate::lang::eval::{Flow, Hooks, Machine, Stop};
use crate::lang::lower::program::{Action, Expectation, Statement};

/// Whether it does nothing but read. A `line` of such statements is drawn again as they would be.
fn is_read(statement: &Statement) -> bool {
    statement.action.is_read()
        || matches!(&statement.action, Action::Line(body) if !body.is_empty() && body.iter().all(is_read))
}

fn needs_sizes(Statement { action, .. }: &Statement) -> bool {
    match matches!(action, Action::Loop(_)) {
        true => action.reads(),
        false => {
            matches!(
                action,
                Action::Board(_) | Action::ReadMap(_) | Action::ReadGrid(_)
            ) || action.inner().any(needs_sizes)
        }
    }
}

/// Whether it reads nothing, and changes no more than variables, the current board and the end of the output.
fn can_be_undone(statement: &Statement) -> bool {
    match &statement.action {
        Action::Read(..) | Action::ReadLike(_) | Action::ReadMap(_) | Action::ReadGrid(_) => false,
        Action::Board(_) | Action::Map(_) | Action::Import(_) => false,
        Action::Expect(expectation) => !matches!(**expectation, Expectation::Output(..)),
        action @ (Action::Loop(_) | Action::If(_) | Action::Line(_)) => {
            !action.reads() && action.inner().all(can_be_undone)
        }
        Action::Replace(..)
        | Action::PlaceOne(..)
        | Action::PlaceRun(..)
        | Action::PlaceAt(..)
        | Action::PlaceOn(..)
        | Action::Remove(_)
        | Action::Wall(_)
        | Action::Open(_)
        | Action::Mark(..)
        | Action::Legend(_)
        | Action::Ask(_)
        | Action::Count(_)
        | Action::List(_)
        | Action::Show(..)
        | Action::Why(_)
        | Action::PrintText(_)
        | Action::PrintValue(_)
        | Action::Say(..)
        | Action::Cover(_)
        | Action::Let(..)
        | Action::LetValue(..)
        | Action::Scenario(_) => true,
    }
}

pub struct Redraw<'a, 'b>(pub &'a RefCell<InputGenerator<'b>>);

impl Hooks for Redraw<'_, '_> {
    fn enter_loop(&self, turns: u64, body: &[Statement]) -> bool {
        let is_generated = body.iter().any(|statement| statement.action.reads());
        if is_generated {
            self.0
                .borrow_mut()
                .enter_loop(turns, body.iter().any(needs_sizes));
        }
        is_generated
    }

    fn turn<'a>(&self, machine: &mut Machine<'a>, body: &'a [Statement]) -> Flow {
        self.0.borrow_mut().enter_turn();
        self.block(machine, body)?;
        self.0.borrow_mut().leave_turn();
        Ok(())
    }

    /// In a loop, neighbouring `read`s are drawn again together, with all that follows them and can be undone.
    fn block<'a>(&self, machine: &mut Machine<'a>, mut body: &'a [Statement]) -> Flow {
        if !self.0.borrow().can_checkpoint() {
            return machine.body(body);
        }
        while !body.is_empty() {
            let reading = body
                .iter()
                .take_while(|statement| is_read(statement))
                .count();
            let length = reading
                + body[reading..]
                    .iter()
                    .take_while(|statement| can_be_undone(statement))
                    .count();
            let (stretch, rest) = body.split_at(length.max(1));
            if reading > 0 {
                self.until_it_holds(machine, stretch)
            } else {
                machine.body(stretch)
            }?;
            body = rest;
        }
        Ok(())
    }

    fn leave_loop(&self) {
        self.0.borrow_mut().leave_loop();
    }

    /// An input that fails an expectation is not valid, so there is no need to go on or to explain.
    fn failed(&self, _: &mut Machine) -> Flow<Option<Area>> {
        Err(Stop::Abandoned)
    }
}

impl Redraw<'_, '_> {
    fn until_it_holds<'a>(&self, machine: &mut Machine<'a>, stretch: &'a [Statement]) -> Flow {
        let outcome = machine.reporter.outcome;
        self.0.borrow_mut().checkpoint();
        loop {
            let snapshot = machine.state.snapshot(0..machine.program.slots);
            let mut ended = machine.body(stretch);
            if ended.is_ok() && self.0.borrow().has_written_last_words() {
                ended = Err(Stop::Abandoned);
            }
            if !matches!(ended, Err(Stop::Error(_) | Stop::Abandoned))
                || !self.0.borrow_mut().redraw()
            {
                machine.state.release(snapshot);
                self.0.borrow_mut().drop_checkpoint();
                return ended;
            }
            if let Err(Stop::Error(error)) = &ended {
                machine
                    .reporter
                    .sink
                    .taken_back(error, &machine.reporter.sources);
            }
            machine.state.restore(snapshot)?;
            machine.reporter.outcome = outcome;
        }
    }
}
