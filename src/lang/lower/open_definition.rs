//! A definition whose body is being lowered: its parameters, and the locals found so far.

use std::ops::Range;

use super::index::Sort;
use super::program::{CallId, Local, Num, Parameter, Slot, Tree};
use crate::lang::diagnostic::Span;
use crate::lang::syntax::ast::Name;
use crate::lang::syntax::words::name_key;

pub struct OpenDefinition {
    pub name: String,
    pub span: Span,
    pub sort: Sort,
    pub parameters: Vec<Parameter>,
    /// The region parameters by `name_key`, in order.
    pub regions: Vec<(String, Span)>,
    /// The slots of the number parameters, which follow one another.
    numbers: Range<Slot>,
    /// Each place where the body mentions a parameter, in order. A rule has no need of them.
    pub uses: Vec<Span>,
    pub locals: Vec<Local>,
    local_numbers: u32,
    local_calls: u32,
    /// Whether the inside of a local number is being lowered.
    pub is_in_local: bool,
}

impl OpenDefinition {
    pub fn new(name: Name, sort: Sort, parameters: Vec<Parameter>, numbers: Range<Slot>) -> Self {
        let regions = parameters
            .iter()
            .filter(|parameter| parameter.slot.is_none());
        let regions = regions
            .map(|parameter| (name_key(&parameter.name), parameter.span))
            .collect();
        Self {
            name: name.node.into(),
            span: name.span,
            sort,
            parameters,
            regions,
            numbers,
            uses: Vec::new(),
            locals: Vec::new(),
            local_numbers: 0,
            local_calls: 0,
            is_in_local: false,
        }
    }

    /// Whether a parameter stands within a part of the body.
    pub fn is_mentioned_in(&self, part: Span) -> bool {
        let next = self.uses.partition_point(|used| used.start < part.start);
        self.uses.get(next).is_some_and(|used| used.end <= part.end)
    }

    /// How to read a variable, if it is a parameter. A rule's parameters are ordinary variables.
    pub fn number_parameter(&self, slot: Slot) -> Option<Tree> {
        let is_parameter = self.sort != Sort::Rule && self.numbers.contains(&slot);
        is_parameter.then(|| Tree::Local(slot - self.numbers.start))
    }

    /// Has a number worked out at each call, and returns how to read it.
    pub fn add_local_number(&mut self, number: Num) -> Tree {
        self.locals.push(Local::Number(number));
        self.local_numbers += 1;
        Tree::Local(self.numbers.len() as u32 + self.local_numbers - 1)
    }

    /// Has a call bound at each call of this definition, and returns its number among such calls.
    pub fn add_local_call(&mut self, call: CallId) -> u32 {
        self.locals.push(Local::Call(call));
        self.local_calls += 1;
        self.local_calls - 1
    }
}
