//! Builds the statements that ask and print.

use super::builder::*;

impl<'a> Builder<'a> {
    pub fn show(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let formula = match parts.take(Rule::kw_levels) {
            Some(word) => Some(self.cell_word(word, 0)?),
            None => self.optional(parts.take(Rule::operand), |this, it| this.operand(it, 0))?,
        };
        Some(Statement::Show(
            formula.map(Box::new),
            self.optional(parts.after_word(), Self::boxed_region)?,
        ))
    }

    pub fn print(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        match parts.take(Rule::string) {
            Some(text) => self.text(text).map(Statement::PrintText),
            None => self
                .value(parts.next()?)
                .map(Box::new)
                .map(Statement::PrintValue),
        }
    }

    pub fn say(&mut self, parts: &mut Children<'a>) -> Option<Statement<'a>> {
        let word = parts.next()?.as_str();
        let states = [
            State::Wall,
            State::Occupied,
            State::Covered,
            State::Uncovered,
        ];
        let state = states
            .into_iter()
            .find(|state| state.word().eq_ignore_ascii_case(word))?;
        Some(Statement::Say(state, self.text(parts.next()?)?))
    }
}
