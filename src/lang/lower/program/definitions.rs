//! Definitions, and the calls of them.

use super::{expressions::*, statements::*, walks::*};
use crate::lang::diagnostic::{Span, clip};
use crate::lang::syntax::ast::Spanned;

/// An index into `Program::definitions`.
pub type DefinitionId = u32;

/// A named shape, way, formula or rule, or a zone that has parameters.
#[derive(Debug)]
pub struct Definition {
    pub name: String,
    /// The span of the name.
    pub span: Span,
    pub parameters: Vec<Parameter>,
    /// The values and calls that mention a parameter. Each call works them out first, in order.
    pub locals: Vec<Local>,
    pub body: Body,
    /// How deeply the body is nested, counting the definitions that it calls.
    pub depth: usize,
}

impl Definition {
    /// How the definition is called, such as `near(place, $n)`.
    pub fn call_form(&self) -> String {
        let names: Vec<_> = self
            .parameters
            .iter()
            .map(|parameter| clip(&parameter.name))
            .collect();
        if names.is_empty() && !matches!(self.body, Body::Rule(_)) {
            return clip(&self.name).into_owned();
        }
        format!("{}({})", clip(&self.name), names.join(", "))
    }
}

#[derive(Debug)]
pub struct Parameter {
    /// As it is written, with the `$` of a number.
    pub name: String,
    pub span: Span,
    /// The variable of a number, or `None` for a region. Only a rule's block reads the slot.
    pub slot: Option<Slot>,
}

#[derive(Debug)]
pub enum Local {
    Number(Num),
    Call(CallId),
}

#[derive(Debug)]
pub enum Body {
    Zone(Region),
    Shape(NamedShape),
    Field(Formula),
    /// With one of each sort of way that they hold, also through `by`.
    Ways(Vec<Spanned<Way>>, Vec<WaySort>),
    Rule(Rule),
}

#[derive(Debug)]
pub struct NamedShape {
    pub shape: Shape,
    /// Whether the shape turns with its piece.
    pub turns: bool,
    pub has_sight: bool,
    /// `spread` or `light`, if the shape is one of these.
    pub flooding_word: Option<&'static str>,
}

#[derive(Debug, Default)]
pub struct Rule {
    pub statements: Vec<Statement>,
    /// The outer variables that the block sets, also through other rules.
    pub changes: Vec<Slot>,
    pub effects: Effects,
}

/// One place in the text that names a definition.
#[derive(Debug)]
pub struct Call {
    pub span: Span,
    pub definition: DefinitionId,
    /// The arguments of each sort, in the order written.
    pub numbers: Vec<Num>,
    pub regions: Vec<Spanned<Region>>,
    pub binding: Binding,
}

/// When the numbers of a call, and the locals of its definition, are worked out.
#[derive(Clone, Copy, Debug)]
pub enum Binding {
    /// Each time that the call is reached.
    OnUse,
    /// Where the declaration that holds the call stands, by an `Action::Bind`.
    Declared,
    /// At each call of the definition that holds the call. It is the nth call among the locals.
    Local(u32),
}
