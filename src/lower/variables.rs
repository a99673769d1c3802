//! Lowers the statements that set variables and read input.

use super::lowerer::Lowerer;
use super::program::{Action, Reading, Value};
use super::scope::Holds;
use crate::diagnostic::Span;
use crate::syntax::ast::{self, Name};

impl Lowerer<'_> {
    pub fn assignment(&mut self, name: Name, value: &ast::Value) -> Option<Action> {
        let (value, slot) = (self.value(value), self.assign(name, Holds::Number)?);
        Some(match (self.setting(name), value?) {
            (Some(setting), _) => Action::Let(slot, self.literal(setting)),
            (None, Value::Number(number)) => Action::Let(slot, number),
            (None, value) => Action::LetValue(slot, Box::new(value)),
        })
    }

    /// The value from the command line, if this is the scene's first `let` for it.
    pub fn setting(&mut self, name: Name) -> Option<i64> {
        let value =
            self.settings.iter().find(|(variable, _)| variable == name.node).filter(|_| self.file.depth == 0)?.1;
        self.settings.retain(|(variable, _)| variable != name.node);
        Some(value)
    }

    pub fn read(&mut self, prompt: Option<&ast::Text>, readings: &[ast::Reading], span: Span) -> Option<Action> {
        self.out.program.first_read.get_or_insert(span);
        let (prompt, readings) = (self.optional(prompt, Self::text), self.each(readings, Self::reading));
        Some(Action::Read(prompt?.map(Box::new), readings?))
    }

    pub fn read_map(&mut self, span: Span) -> Action {
        self.out.program.first_read.get_or_insert(span);
        Action::ReadMap(self.origin(span))
    }

    fn reading(&mut self, reading: &ast::Reading) -> Option<Reading> {
        match reading {
            ast::Reading::Kind(name) => Some(Reading::Kind {
                slot: self.assign(*name, Holds::Kind)?,
                span: name.span,
                kinds: self.kind_names(name.span),
            }),
            ast::Reading::Number(name, range) => {
                let span = range.as_ref().map_or(name.span, |range| name.span.to(range[1].span));
                let range = self.optional(range.as_deref(), |this, [first, last]| {
                    this.number(first).zip(this.number(last)).map(<[_; 2]>::from)
                });
                Some(Reading::Number { slot: self.assign(*name, Holds::Number)?, span, range: range? })
            }
        }
    }
}
