//! The `if` and `line` blocks.

use crate::lang::diagnostic::Span;
use crate::lang::eval::{Answer, Flow, Machine, Scribe};
use crate::lang::lower::program::{Branch, Statement};

impl<'a> Machine<'a> {
    pub fn branches(&mut self, branches: &'a [Branch]) -> Flow {
        for Branch { condition, body } in branches {
            if condition
                .as_ref()
                .map_or(Ok(true), |condition| self.holds(condition))?
            {
                return self.block(body);
            }
        }
        Ok(())
    }

    /// Runs a block, and prints all its lines as one. What it has printed before an error is not
    /// lost.
    pub fn line(&mut self, body: &'a [Statement], span: Span) -> Flow {
        if self.state.line.is_some() {
            return self.block(body);
        }
        self.state.line = Some(String::new());
        if let Some(scribe) = self.input.scribe()
            && body.iter().any(|statement| statement.action.reads())
        {
            scribe.begin_line();
        }
        let ended = self.block(body);
        self.transcribe(Scribe::end_line);
        let Some(lines) = self.state.line.take().filter(|lines| !lines.is_empty()) else {
            return ended;
        };
        let printed = self.answer(Answer::new(span, "line"), |_, text| {
            for part in lines.split('\n').filter(|part| !part.is_empty()) {
                text.extend([if text.is_empty() { "" } else { " " }, part]);
            }
            Ok(())
        });
        ended.and(printed)
    }
}
