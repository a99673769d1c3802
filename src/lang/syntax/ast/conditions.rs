//! Conditions, and what else an `expect` or a `repeat until` can take.

use super::{expressions::*, tokens::*};

pub type Condition<'a> = Spanned<ConditionForm<'a>>;

#[derive(Debug)]
pub enum ConditionForm<'a> {
    Is {
        subject: Region<'a>,
        exactly: bool,
        wanted: Region<'a>,
    },
    No(Region<'a>),
    Some(Region<'a>),
    Compare(Spanned<Value<'a>>, Compare, Spanned<Value<'a>>),
    Not(Box<Condition<'a>>),
    Parenthesised(Box<Condition<'a>>),
    /// Two parts or more.
    Joined(Connective, Vec<Condition<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
}

#[derive(Debug)]
pub enum Expectation<'a> {
    Holds(Box<Condition<'a>>),
    Output(Block<'a>),
}

/// What follows `repeat until`.
#[derive(Debug)]
pub enum LoopEnd<'a> {
    EndOfInput,
    /// These words come next in the input.
    Words(Text<'a>),
    Holds(Box<Condition<'a>>),
    Stable,
}
