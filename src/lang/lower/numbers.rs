//! Lowers arithmetic, cells, values and strings.

use super::bounds::Bounds;
use super::lowerer::Lowerer;
use super::program::{Cell, KindRef, Num, Text, TextPart, Tree, Value};
use super::scope::Holds;
use crate::lang::diagnostic::Span;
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
        let tree = match &number.node {
            Arithmetic::Literal(value) => return Some(self.literal(*value)),
            Arithmetic::Variable(name) => {
                return self
                    .variable_holding(
                        Spanned {
                            span: number.span,
                            node: name,
                        },
                        Holds::Number,
                    )
                    .map(Num::Slot);
            }
            Arithmetic::Value(value) => {
                // A declaration captures the whole number, so the parts of a value need no
                // capturing of their own.
                let was_declaring = std::mem::take(&mut self.is_declaring);
                let value = self.value(value);
                self.is_declaring = was_declaring;
                Tree::Value(Box::new(value?), number.span)
            }
            Arithmetic::Its(_) => return self.rounded(number, None),
            Arithmetic::Unary(operator, operand) => {
                Tree::Unary(*operator, self.arithmetic(operand)?, number.span)
            }
            Arithmetic::Chain(first, rest) => {
                let start = self.arithmetic(first);
                let rest = self.each(rest, |this, (operator, operand)| {
                    Some((
                        *operator,
                        this.arithmetic(operand)?,
                        first.span.to(operand.span),
                    ))
                });
                Tree::Chain(start?, rest?.into())
            }
        };
        Some(self.tree(tree))
    }

    fn captured_number(&mut self, number: Num, span: Span) -> Num {
        if self.is_declaring && !matches!(number, Num::Small(_)) {
            Num::Slot(self.captured(number, span))
        } else {
            number
        }
    }

    pub fn number(&mut self, number: &ast::Number) -> Option<Num> {
        if number.node.has_its() {
            return self.rounded(number, None);
        }
        self.arithmetic(number)
            .map(|lowered| self.captured_number(lowered, number.span))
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
        let lowered = self.arithmetic(number)?;
        let checked = self.tree(Tree::Bounded(lowered, bounds, number.span));
        Some(self.captured_number(checked, number.span))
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
            ast::Value::LevelAt(cell) => self.cell(cell).map(Value::LevelAt),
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

    pub fn wording(&mut self, text: &ast::Text) -> Option<Text> {
        self.each(&text.node, |this, part| match part {
            ast::TextPart::Variable(Spanned { node: "kind", .. }) => Some(TextPart::Occupant),
            ast::TextPart::Variable(Spanned { node: "count", .. }) => Some(TextPart::Count),
            ast::TextPart::Variable(Spanned { node: "level", .. }) => Some(TextPart::Level),
            ast::TextPart::Variable(_) | ast::TextPart::Plain(_) => this.text_part(part),
        })
    }
}
