//! Definitions, and the calls of them.

use super::{expressions::*, tokens::*};
use crate::lang::diagnostic::Span;

/// A definition of any sort but a rule, whose block comes as items of its own.
#[derive(Debug)]
pub struct Definition<'a> {
    pub signature: Signature<'a>,
    pub body: Body<'a>,
    /// Each place where the body mentions a parameter, in the order written.
    pub parameter_uses: Vec<Span>,
}

/// What stands after the `=` of a definition.
#[derive(Debug)]
pub enum Body<'a> {
    Zone(Region<'a>),
    Shape(Shape<'a>),
    Field(Number<'a>),
    Ways(Vec<Spanned<Way<'a>>>),
}

#[derive(Debug)]
pub struct Signature<'a> {
    pub name: Name<'a>,
    pub parameters: Vec<Parameter<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Parameter<'a> {
    Number(Name<'a>),
    Region(Name<'a>),
}

/// A name, with the arguments that follow it.
#[derive(Debug)]
pub struct Call<'a> {
    pub span: Span,
    pub name: Name<'a>,
    pub arguments: Vec<Argument<'a>>,
}

#[derive(Debug)]
pub enum Argument<'a> {
    Number(Number<'a>),
    /// A variable alone is given as a region too, since it may hold a kind.
    Region(Region<'a>),
}

impl Argument<'_> {
    pub fn span(&self) -> Span {
        match self {
            Self::Number(number) => number.span,
            Self::Region(region) => region.span,
        }
    }
}
