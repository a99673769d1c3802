//! Lowers arithmetic, cells, values and strings.

use super::bounds::Bounds;
use super::formulas::not_a_number;
use super::lowerer::Lowerer;
use super::program::{Cell, KindRef, Num, Text, TextPart, Tree, Value};
use super::scope::Holds;

use crate::lang::syntax::ast::{self, Arithmetic, Spanned};

impl Lowerer<'_> {
    pub fn tree(&mut self, tree: Tree) -> Num {
        self.out.program.trees.push(tree);
        Num::Tree(self.out.program.trees.len() as u32 - 1)
    }

    pub fn literal(&mut self, value: i64) -> Num {
        i32::try_from(value).map_or_else(|_| self.tree(Tree::Large(value)), Num::Small)
    }

    fn arithmetic(&mut self, number: &ast::Number) -> Option<Num> {
        // Only a local of a definition is worked out from within the call that needs it.
        let levels = usize::from(self.is_declaring);
        self.deeper(levels, number.span, |this| this.arithmetic_form(number))
    }

    fn arithmetic_form(&mut self, number: &ast::Number) -> Option<Num> {
        let tree = match &number.node {
            Arithmetic::Literal(value) => return Some(self.literal(*value)),
            Arithmetic::Variable(name) => {
                let name = Spanned {
                    span: number.span,
                    node: *name,
                };
                let slot = self.variable_holding(name, Holds::Number)?;
                match self
                    .defining
                    .as_ref()
                    .and_then(|open| open.number_parameter(slot))
                {
                    Some(parameter) => parameter,
                    None => return Some(Num::Slot(slot)),
                }
            }
            Arithmetic::Value(value) => Tree::Value(Box::new(self.value(value)?), number.span),
            Arithmetic::Its(_) => return self.rounded(number, None),
            Arithmetic::PerCell(_) => {
                let text = self.out.sources.text(number.span);
                return self.refuse(not_a_number(text, number.span));
            }
            Arithmetic::Unary(operator, operand) => {
                Tree::Unary(*operator, self.operand(operand)?, number.span)
            }
            Arithmetic::Chain(first, rest) => {
                let start = self.operand(first);
                let rest = self.each(rest, |this, (operator, operand)| {
                    Some((
                        *operator,
                        this.operand(operand)?,
                        first.span.to(operand.span),
                    ))
                });
                Tree::Chain(start?, rest?.into())
            }
        };
        Some(self.tree(tree))
    }

    pub fn number(&mut self, number: &ast::Number) -> Option<Num> {
        if number.node.has_its() {
            return self.rounded(number, None);
        }
        self.operand(number)
    }

    /// Lowers a number that is known to hold no `its`.
    fn operand(&mut self, number: &ast::Number) -> Option<Num> {
        self.capturing(number.span, |this| this.arithmetic(number))
    }

    pub fn bounded(&mut self, number: &ast::Number, bounds: &'static Bounds) -> Option<Num> {
        if let Arithmetic::Literal(value) = number.node {
            return match bounds.check(value, number.span) {
                Ok(value) => Some(self.literal(value)),
                Err(error) => self.refuse(error),
            };
        }
        if number.node.has_its() {
            return self.rounded(number, Some(bounds));
        }
        self.capturing(number.span, |this| {
            let lowered = this.arithmetic(number)?;
            Some(this.tree(Tree::Bounded(lowered, bounds, number.span)))
        })
    }

    pub fn cell(&mut self, cell: &ast::Cell) -> Option<Cell> {
        let first = self.number(&cell.first);
        let second = self.number(&cell.second);
        let third = self.optional(cell.third.as_deref(), Self::number);
        Some(Cell {
            span: cell.span,
            first: first?,
            second: second?,
            third: third?,
        })
    }

    pub fn value(&mut self, value: &ast::Value) -> Option<Value> {
        match value {
            ast::Value::Number(Spanned {
                node: Arithmetic::Value(inner),
                ..
            }) => self.value(inner),
            ast::Value::Number(number) => self.number(number).map(Value::Number),
            ast::Value::Count(region) => self.subject(region).map(Value::Count),
            ast::Value::Steps(walk) => self.steps(walk),
            ast::Value::Parts(phrase) => self.parts(phrase).map(Value::Parts),
            ast::Value::Networks(kinds) => self.listed_kinds(kinds).map(Value::Networks),
            ast::Value::At(formula, cell) => {
                let formula = self.boxed_formula(formula);
                let cell = self.cell(cell);
                Some(Value::At(formula?, cell?))
            }
            ast::Value::Total(reduction, within) => {
                self.total(reduction, within.as_deref()).map(Value::Total)
            }
        }
    }

    fn text_part(&mut self, part: &ast::TextPart) -> Option<TextPart> {
        let name = match part {
            ast::TextPart::Plain(text) => return Some(TextPart::Plain((*text).to_owned())),
            ast::TextPart::Variable(name) => *name,
        };
        if name.node == "file"
            && self.out.program.import_each.is_some()
            && self.scope.variables.get("file").is_empty()
        {
            return Some(TextPart::File);
        }
        let variable = self.variable(name)?;
        let slot = self.captured(Num::Slot(variable.slot), name.span);
        Some(if variable.holds == Holds::Kind {
            TextPart::Kind(KindRef::Slot(slot))
        } else {
            TextPart::Number(Num::Slot(slot))
        })
    }

    pub fn text(&mut self, text: &ast::Text) -> Option<Text> {
        self.each(&text.node, Self::text_part)
    }

    pub fn spanned_text(&mut self, text: &ast::Text) -> Option<Spanned<Text>> {
        Some(Spanned {
            span: text.span,
            node: self.text(text)?,
        })
    }

    pub fn wording(&mut self, text: &ast::Text) -> Option<Text> {
        self.each(&text.node, |this, part| match part {
            ast::TextPart::Variable(Spanned { node: "kind", .. }) => Some(TextPart::Occupant),
            ast::TextPart::Variable(Spanned { node: "count", .. }) => Some(TextPart::Count),
            ast::TextPart::Variable(Spanned { node: "level", .. }) => Some(TextPart::Level),
            ast::TextPart::Variable(_) | ast::TextPart::Plain(_) => this.text_part(part),
        })
    }
}
