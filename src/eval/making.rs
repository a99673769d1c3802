//! Runs a scene for an input that makes its values up, and takes back a `read` that leads to a failure.

use super::{Flow, Machine, Stop};
use crate::lower::program::{Action, Expectation, Statement};

/// What an `Input` that makes its values up is told, beyond the range of each number.
pub trait Maker {
    /// Chooses a kind by its place in the list, unless the input is to end.
    fn kind(&mut self, names: &[&str]) -> Option<usize>;

    /// The next lines asked for are the rows of this map. The first mark is an open cell's, if there is one.
    fn map(&mut self, rows: u64, width: u64, marks: &[char]);

    /// A loop that reads begins. It `reads_sizes` if its turns make boards, or hold maps or further such loops.
    fn enter_loop(&mut self, turns: u64, reads_sizes: bool);
    fn leave_loop(&mut self);
    fn enter_turn(&mut self);
    fn leave_turn(&mut self);

    /// What is read from here on may be taken back.
    fn checkpoint(&mut self);

    /// What was read since the checkpoint made the scene fail. True if it is taken back, to be read again.
    fn redraw(&mut self) -> bool;
}

fn is_read(statement: &Statement) -> bool {
    matches!(statement.action, Action::Read(..) | Action::ReadMap(_))
}

fn reads(statement: &Statement) -> bool {
    is_read(statement) || matches!(&statement.action, Action::Loop(inner) if inner.body.iter().any(reads))
}

fn needs_sizes(statement: &Statement) -> bool {
    match statement.action {
        Action::Loop(_) => reads(statement),
        ref action => matches!(action, Action::Board(_) | Action::ReadMap(_)),
    }
}

/// Whether it reads nothing, and changes no more than variables, the current board and the end of the output.
fn can_be_undone(statement: &Statement) -> bool {
    match &statement.action {
        Action::Read(..) | Action::ReadMap(_) | Action::Board(_) | Action::Map(_) | Action::Import(_) => false,
        Action::Expect(expectation) => !matches!(**expectation, Expectation::Output(..)),
        Action::Loop(inner) => inner.body.iter().all(can_be_undone),
        _ => true,
    }
}

impl<'a> Machine<'a> {
    /// Whether a loop with this body is to be run by `made_up_turn`.
    pub(super) fn makes_up(&mut self, body: &[Statement]) -> bool {
        self.input.maker().is_some() && body.iter().any(reads)
    }

    pub(super) fn tell_maker(&mut self, tell: impl FnOnce(&mut dyn Maker)) {
        if let Some(maker) = self.input.maker() {
            tell(maker);
        }
    }

    pub(super) fn enter_made_up_loop(&mut self, turns: u64, body: &[Statement]) {
        self.tell_maker(|maker| maker.enter_loop(turns, body.iter().any(needs_sizes)));
    }

    /// Neighbouring `read`s are drawn again together, with all that follows them and can be undone.
    pub(super) fn made_up_turn(&mut self, mut body: &'a [Statement]) -> Flow {
        self.tell_maker(|maker| maker.enter_turn());
        while !body.is_empty() {
            let reading = body.iter().take_while(|statement| is_read(statement)).count();
            let length = reading + body[reading..].iter().take_while(|statement| can_be_undone(statement)).count();
            let (stretch, rest) = body.split_at(length.max(1));
            if reading > 0 { self.until_it_holds(stretch) } else { self.body(stretch) }?;
            body = rest;
        }
        self.tell_maker(|maker| maker.leave_turn());
        Ok(())
    }

    fn until_it_holds(&mut self, stretch: &'a [Statement]) -> Flow {
        let (slots, printed, outcome) = (self.slots.clone(), self.printed.len(), self.outcome);
        self.tell_maker(|maker| maker.checkpoint());
        loop {
            let outer = self.stage.board.save_within();
            let ended = self.body(stretch);
            let has_failed = matches!(ended, Err(Stop::Error(_) | Stop::Abandoned));
            let is_redrawn = has_failed && self.input.maker().is_some_and(|maker| maker.redraw());
            if is_redrawn {
                self.stage.board.roll_back()?;
            }
            self.stage.board.resume(outer);
            if !is_redrawn {
                return ended;
            }
            if let Err(Stop::Error(error)) = &ended {
                self.sink.taken_back(error, &self.sources);
            }
            self.slots.clone_from(&slots);
            self.printed.truncate(printed);
            self.outcome = outcome;
        }
    }
}
