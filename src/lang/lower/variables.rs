//! Lowers the statements that set variables.

use super::lowerer::Lowerer;
use super::program::{Action, Value};
use super::scope::Holds;
use crate::lang::syntax::ast::{self, Name};

impl Lowerer<'_> {
    pub fn assignment(&mut self, name: Name, value: &ast::Value) -> Option<Action> {
        let value = self.value(value);
        let slot = self.assign(name, Holds::Number)?;
        Some(match (self.setting(name), value?) {
            (Some(setting), _) => Action::Let(slot, self.literal(setting)),
            (None, Value::Number(number)) => Action::Let(slot, number),
            (None, value) => Action::LetValue(slot, Box::new(value)),
        })
    }

    /// The value from the command line, if this is the scene's first `let` for it.
    pub fn setting(&mut self, name: Name) -> Option<i64> {
        if self.file.depth > 0 {
            return None;
        }
        let &&(_, value) = self
            .settings
            .iter()
            .find(|(variable, _)| variable == name.node)?;
        self.settings.retain(|(variable, _)| variable != name.node);
        Some(value)
    }
}
