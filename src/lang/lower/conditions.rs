//! Lowers conditions, and the statements that take one.

use super::bounds::REPEATS;
use super::lowerer::Lowerer;
use super::program::{Comparison, Condition, Expectation, Inclusion, Repetition, Spanned, Value};
use crate::lang::diagnostic::Span;
use crate::lang::syntax::ast::{self, ConditionForm, LoopEnd};

impl Lowerer<'_> {
    pub fn expectation(&mut self, expectation: &ast::Expectation) -> Option<Expectation> {
        match expectation {
            ast::Expectation::Holds(condition) => self.condition(condition).map(Expectation::Holds),
            ast::Expectation::Output(block) => {
                self.out.program.checks_output = true;
                let lines = block.node.iter().map(|line| line.span);
                Some(Expectation::Output(block.span, lines.collect()))
            }
        }
    }

    pub fn condition(&mut self, condition: &ast::Condition) -> Option<Spanned<Condition>> {
        let node = match &condition.node {
            ConditionForm::Parenthesised(inner) => return self.condition(inner),
            ConditionForm::Is {
                subject,
                exactly,
                wanted,
            } => {
                let subject = self.spanned_region(subject);
                let wanted = self.spanned_region(wanted);
                Condition::Is(Inclusion {
                    subject: subject?,
                    exactly: *exactly,
                    wanted: wanted?,
                })
            }
            ConditionForm::No(region) => Condition::No(self.spanned_region(region)?),
            ConditionForm::Some(region) => Condition::Some(self.spanned_region(region)?),
            ConditionForm::Compare(left, compare, right) => {
                let left = self.spanned_value(left);
                let right = self.spanned_value(right);
                Condition::Compare(Comparison {
                    left: left?,
                    compare: *compare,
                    right: right?,
                })
            }
            ConditionForm::Not(inner) => Condition::Not(Box::new(self.condition(inner)?)),
            ConditionForm::Joined(connective, parts) => {
                Condition::Joined(*connective, self.each(parts, Self::condition)?)
            }
        };
        Some(Spanned {
            span: condition.span,
            node,
        })
    }

    fn spanned_value(&mut self, value: &Spanned<ast::Value>) -> Option<Spanned<Value>> {
        Some(Spanned {
            span: value.span,
            node: self.value(&value.node)?,
        })
    }

    /// Lowers the opener of a `repeat until`.
    pub fn until(
        &mut self,
        end: &LoopEnd,
        at_most: Option<&ast::Number>,
        span: Span,
    ) -> Option<Repetition> {
        if let LoopEnd::EndOfInput | LoopEnd::Words(_) = end {
            self.out.program.first_read.get_or_insert(span);
        }
        let at_most = self.optional(at_most, |this, most| this.bounded(most, &REPEATS));
        Some(match end {
            LoopEnd::EndOfInput => Repetition::UntilInput {
                words: None,
                at_most: at_most?,
            },
            LoopEnd::Words(words) => Repetition::UntilInput {
                words: Some(self.spanned_text(words)?),
                at_most: at_most?,
            },
            LoopEnd::Holds(condition) => Repetition::UntilTrue {
                condition: self.condition(condition)?.node,
                at_most: at_most?,
            },
            LoopEnd::Stable => Repetition::UntilStable { at_most: at_most? },
        })
    }
}
