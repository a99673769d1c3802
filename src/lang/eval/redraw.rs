//! Runs loops and blocks while the input is being generated. A `read` that leads to a failure is
//! taken back and drawn again, which costs one iteration and not a whole run.

use super::input::Generator;
use super::machine::Machine;
use super::stop::{Flow, Stop};
use crate::lang::lower::program::{Action, Expectation, Statement};

/// Whether it does nothing but read. A `line` of such statements is drawn again as they would be.
fn is_read(statement: &Statement) -> bool {
    statement.action.is_read()
        || matches!(&statement.action, Action::Line(body) if !body.is_empty() && body.iter().all(is_read))
}

fn needs_sizes(Statement { action, .. }: &Statement) -> bool {
    if let Action::Loop(_) = action {
        return action.reads();
    }
    if let Action::Run(_, effects) = action {
        return effects.makes_board;
    }
    matches!(
        action,
        Action::Board(_) | Action::ReadMap(_) | Action::ReadGrid(_) | Action::ReadField(..)
    ) || action.inner().any(needs_sizes)
}

/// Whether it reads nothing, and changes no more than variables, the current board and the end of
/// the output.
fn can_be_undone(statement: &Statement) -> bool {
    match &statement.action {
        Action::Read(..)
        | Action::ReadLike(_)
        | Action::ReadMap(_)
        | Action::ReadGrid(_)
        | Action::ReadField(..) => false,
        Action::Board(_) | Action::Map(_) | Action::Import(_) => false,
        Action::Run(_, effects) => !effects.makes_board && !effects.compares_output,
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
        | Action::Unmark(..)
        | Action::Portal(_)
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
        | Action::Bind(_)
        | Action::Capture(_)
        | Action::Set(_)
        | Action::Scenario(_) => true,
    }
}

impl<'a> Machine<'a> {
    /// Tells the generator that a loop begins. Returns false if the loop generates no input.
    pub(super) fn begin_generated_loop(&mut self, iterations: u64, body: &[Statement]) -> bool {
        let Some(generator) = self.input.generator() else {
            return false;
        };
        let reads = body.iter().any(|statement| statement.action.reads());
        if reads {
            generator.enter_loop(iterations, body.iter().any(needs_sizes));
        }
        reads
    }

    pub(super) fn generated_iteration(&mut self, body: &'a [Statement]) -> Flow {
        self.tell_generator(|generator| generator.enter_iteration());
        self.block(body)?;
        self.tell_generator(|generator| generator.leave_iteration());
        Ok(())
    }

    pub(super) fn end_generated_loop(&mut self) {
        self.tell_generator(|generator| generator.leave_loop());
    }

    /// Runs the body of an `if`, an `else` or a `line`. In a loop that generates input,
    /// neighbouring `read`s are drawn again together, with all that follows and can be undone.
    pub(super) fn block(&mut self, mut body: &'a [Statement]) -> Flow {
        if !self.tell_generator(|generator| generator.can_checkpoint()) {
            return self.body(body);
        }
        while !body.is_empty() {
            let reads = body
                .iter()
                .take_while(|statement| is_read(statement))
                .count();
            let undoable = body[reads..]
                .iter()
                .take_while(|statement| can_be_undone(statement))
                .count();
            let (stretch, rest) = body.split_at((reads + undoable).max(1));
            if reads > 0 {
                self.redraw_until_valid(stretch)?;
            } else {
                self.body(stretch)?;
            }
            body = rest;
        }
        Ok(())
    }

    fn redraw_until_valid(&mut self, stretch: &'a [Statement]) -> Flow {
        let outcome = self.reporter.outcome;
        self.tell_generator(|generator| generator.checkpoint());
        loop {
            let snapshot = self.state.snapshot(0..self.program.slots);
            let mut ended = self.body(stretch);
            if ended.is_ok() && self.tell_generator(|generator| generator.has_written_last_words())
            {
                ended = Err(Stop::Abandoned);
            }
            let is_invalid = matches!(ended, Err(Stop::Error(_) | Stop::Abandoned));
            if !is_invalid || !self.tell_generator(|generator| generator.redraw()) {
                self.state.release(snapshot);
                self.tell_generator(|generator| generator.drop_checkpoint());
                return ended;
            }
            if let Err(Stop::Error(error)) = &ended {
                self.reporter.sink.taken_back(error, &self.reporter.sources);
            }
            self.state.restore(snapshot)?;
            self.reporter.outcome = outcome;
        }
    }

    /// Calls the input's generator. For any other input it returns the default.
    fn tell_generator<T: Default>(&mut self, call: impl FnOnce(&mut dyn Generator) -> T) -> T {
        match self.input.generator() {
            Some(generator) => call(generator),
            None => T::default(),
        }
    }
}
