//! Lowers the statements that ask and print.

use super::lowerer::Lowerer;
use super::program::{Action, KindRef, Spanned, State, TextPart, WordingId};
use super::scope::Holds;
use crate::lang::syntax::ast;

impl Lowerer<'_> {
    pub fn show(
        &mut self,
        formula: Option<&ast::Number>,
        region: Option<&ast::Region>,
    ) -> Option<Action> {
        let formula = self.optional(formula, Self::boxed_formula);
        let region = self.optional(region, Self::boxed_region);
        Some(Action::Show(formula?, region?))
    }

    pub fn say(&mut self, state: State, text: &ast::Text) -> Option<Action> {
        let wording = self.declaring(|this| this.wording(text))?;
        let wordings = &mut self.out.program.wordings;
        wordings.push(wording);
        Some(Action::Say(state, wordings.len() as WordingId - 1))
    }

    pub fn print_value(&mut self, value: &ast::Value) -> Option<Action> {
        match self.kind_variable(value) {
            Some(kind) => Some(Action::PrintText(vec![TextPart::Kind(kind)])),
            None => self.value(value).map(Box::new).map(Action::PrintValue),
        }
    }

    /// The kind in `print $name`.
    fn kind_variable(&mut self, value: &ast::Value) -> Option<KindRef> {
        let ast::Value::Number(Spanned {
            node: ast::Arithmetic::Variable(name),
            span,
        }) = value
        else {
            return None;
        };
        let variable = *self
            .scope
            .variables
            .get(name)
            .last()
            .filter(|variable| variable.holds == Holds::Kind)?;
        self.mention_variable(*span, variable.span);
        Some(KindRef::Slot(variable.slot))
    }
}
