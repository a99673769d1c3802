//! The leaves of the tree: names, strings, operators and the words that pick one of a few choices.

use std::cmp::Ordering;

use crate::lang::diagnostic::Span;

#[derive(Clone, Copy, Debug)]
pub struct Spanned<T> {
    pub span: Span,
    pub node: T,
}

/// A name, or a variable without its `$`.
pub type Name<'a> = Spanned<&'a str>;
/// A string.
pub type Text<'a> = Spanned<Vec<TextPart<'a>>>;
/// The lines of a block, without their common indent and trailing spaces.
pub type Block<'a> = Spanned<Vec<Spanned<&'a str>>>;

#[derive(Debug)]
pub enum TextPart<'a> {
    Plain(&'a str),
    Variable(Name<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum KindName<'a> {
    Named(Name<'a>),
    Variable(Name<'a>),
}

impl KindName<'_> {
    pub fn span(&self) -> Span {
        let (Self::Named(name) | Self::Variable(name)) = self;
        name.span
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Abs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Compare {
    /// The comparison that holds where this one does not.
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOperator {
    And,
    Or,
    Except,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Eighth turns clockwise from north.
    Compass(u8),
    /// Eighth turns clockwise from where the piece faces.
    Turn(u8),
    Up,
    Down,
}

/// What `ask` can find on a cell, in the order that it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Wall,
    Occupied,
    Covered,
    Uncovered,
}

impl State {
    pub fn word(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::Occupied => "occupied",
            Self::Covered => "covered",
            Self::Uncovered => "uncovered",
        }
    }
}
