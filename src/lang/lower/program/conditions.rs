//! Conditions, and what else an `expect` can take.

use super::expressions::*;
use crate::lang::diagnostic::Span;
use crate::lang::syntax::ast::{Compare, Connective, Spanned};

#[derive(Debug)]
pub enum Condition {
    Is(Inclusion),
    No(Spanned<Region>),
    Some(Spanned<Region>),
    Compare(Comparison),
    Not(Box<Spanned<Condition>>),
    Joined(Connective, Vec<Spanned<Condition>>),
}

/// `subject is wanted`, or `subject is exactly wanted`.
#[derive(Debug)]
pub struct Inclusion {
    pub subject: Spanned<Region>,
    pub exactly: bool,
    pub wanted: Spanned<Region>,
}

#[derive(Debug)]
pub struct Comparison {
    pub left: Spanned<Value>,
    pub compare: Compare,
    pub right: Spanned<Value>,
}

#[derive(Debug)]
pub enum Expectation {
    Holds(Spanned<Condition>),
    /// The block, and each of its lines.
    Output(Span, Vec<Span>),
}
