//! Definitions. A call is an expression.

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
