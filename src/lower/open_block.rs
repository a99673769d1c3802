//! A block whose `}` has not come yet, and what has been gathered for it.

use rustc_hash::FxHashMap;

use super::program::{Kind, Loop, Num, Scenario, Slot, Statement};
use super::scope::ScopeStart;
use crate::diagnostic::Span;
use crate::syntax::ast::Name;

pub struct OpenBlock {
    pub span: Span,
    pub start: ScopeStart,
    pub inside: Inside,
}

pub enum Inside {
    Kind(KindInProgress),
    /// With the first slot that is its own.
    Scenario(Scenario, Slot),
    Loop(Loop),
    /// Its opener has an error. What it holds is checked, then dropped.
    Broken(Vec<Statement>),
}

impl OpenBlock {
    pub fn body(&mut self) -> Option<&mut Vec<Statement>> {
        match &mut self.inside {
            Inside::Kind(_) => None,
            Inside::Scenario(Scenario { body, .. }, _) | Inside::Loop(Loop { body, .. }) | Inside::Broken(body) => {
                Some(body)
            }
        }
    }

    pub fn is_loop(&self) -> bool {
        matches!(self.inside, Inside::Loop(_))
    }
}

pub struct KindInProgress {
    pub kind: Kind,
    /// Where each trait was given, by its word.
    pub given: FxHashMap<&'static str, Span>,
}

impl KindInProgress {
    pub fn new(name: Name) -> Self {
        let (name, span) = (name.node.into(), name.span);
        let kind = Kind {
            name,
            span,
            shape: None,
            solid: false,
            stacks: false,
            cost: Num::Small(1),
            size: [Num::Small(1); 2],
        };
        Self { kind, given: FxHashMap::default() }
    }
}
