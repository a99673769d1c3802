//! Refuses a second `use` of a file that does more than declare, since it would do nothing.

use super::lowerer::Lowerer;
use super::open_block::Inside;
use crate::lang::diagnostic::Diagnostic;
use crate::lang::syntax::ast::{Item, Opener, Statement};

const HELP: &str = "put the file's statements in a rule, as in `rule checks { … }`; then \
                    `use` it once, and write `checks()` wherever they are to run";

fn only_declares(statement: &Statement) -> bool {
    if let Statement::Opener(opener) = statement {
        return matches!(**opener, Opener::Kind(_) | Opener::Rule(_));
    }
    matches!(
        statement,
        Statement::Define(_)
            | Statement::MarkedZone(_)
            | Statement::Kind(..)
            | Statement::Trait(_)
            | Statement::Legend(..)
            | Statement::Say(..)
            | Statement::UsePack(_)
            | Statement::UseFile(_)
            | Statement::Let(..)
            | Statement::Close
            | Statement::Broken(_)
    )
}

impl Lowerer<'_> {
    /// Notes the first statement of the file that does more than declare.
    #[inline]
    pub fn note_action(&mut self, item: &Item) {
        if self.file.first_action.is_some() || only_declares(&item.node) {
            return;
        }
        let own_blocks = &self.blocks[self.file.outer_blocks..];
        if !own_blocks
            .iter()
            .any(|block| matches!(block.inside, Inside::Rule(_) | Inside::Broken(_)))
        {
            self.file.first_action = Some(item.span);
        }
    }

    pub fn refuse_idle_uses(&mut self) {
        for (file, span) in std::mem::take(&mut self.uses.repeated) {
            if let Some(&action) = self.uses.first_actions.get(&file) {
                self.report(
                    Diagnostic::error("this `use` would do nothing, since a file is run only once")
                        .label(span, "this file has been used already")
                        .label(action, "so this would not run again")
                        .help(HELP),
                );
            }
        }
    }
}
