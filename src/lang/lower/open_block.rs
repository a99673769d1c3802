//! A block whose `}` has not come yet, and what has been gathered for it.

use rustc_hash::FxHashMap;

use super::open_definition::OpenDefinition;
use super::program::{Branch, Kind, Loop, Num, Rule, Scenario, Slot, Statement};
use super::scope::ScopeStart;
use crate::lang::diagnostic::Span;
use crate::lang::syntax::ast::Name;

pub struct OpenBlock {
    pub span: Span,
    pub start: ScopeStart,
    pub inside: Inside,
}

pub enum Inside {
    Kind(KindInProgress),
    /// A scenario, and the first slot that belongs to it.
    Scenario(Scenario, Slot),
    Rule(OpenRule),
    Loop(Loop),
    /// The earlier branches of an `if`, and the one that is open.
    If(Vec<Branch>, Branch),
    Line(Vec<Statement>),
    /// A block whose opener has an error. Its statements are checked and then dropped.
    Broken(Vec<Statement>),
}

impl OpenBlock {
    pub fn body(&mut self) -> Option<&mut Vec<Statement>> {
        match &mut self.inside {
            Inside::Kind(_) => None,
            Inside::Rule(open) => Some(&mut open.rule.statements),
            Inside::Scenario(Scenario { body, .. }, _)
            | Inside::Loop(Loop { body, .. })
            | Inside::If(_, Branch { body, .. })
            | Inside::Line(body)
            | Inside::Broken(body) => Some(body),
        }
    }

    /// If nothing may be declared in this block, the name that messages give it.
    pub fn bars_declarations(&self) -> Option<&'static str> {
        match self.inside {
            Inside::Loop(_) => Some("loop"),
            Inside::Rule(_) => Some("rule"),
            Inside::If(..) => Some("`if`"),
            Inside::Line(_) => Some("`line`"),
            Inside::Kind(_) | Inside::Scenario(..) | Inside::Broken(_) => None,
        }
    }
}

/// A rule whose `}` has not come yet.
pub struct OpenRule {
    pub rule: Rule,
    /// The first slot that belongs to the rule.
    pub first_slot: Slot,
    /// The definition that was open outside the rule, which only a scene with an error has.
    pub outer: Option<Box<OpenDefinition>>,
}

pub struct KindInProgress {
    pub kind: Kind,
    /// Where each trait was given, by its word.
    pub given: FxHashMap<&'static str, Span>,
}

impl KindInProgress {
    pub fn new(name: Name) -> Self {
        let kind = Kind {
            name: name.node.into(),
            span: name.span,
            shape: None,
            solid: false,
            stacks: false,
            mounted: false,
            cost: Num::Small(1),
            links: None,
            size: [Num::Small(1); 2],
        };
        Self {
            kind,
            given: FxHashMap::default(),
        }
    }
}
