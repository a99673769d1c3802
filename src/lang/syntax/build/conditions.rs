//! Builds conditions, and refuses a part that needs parentheses to be joined.

use super::builder::*;
use crate::lang::diagnostic::clip;

impl<'a> Builder<'a> {
    pub fn expectation(&mut self, parts: &mut Children<'a>) -> Option<Expectation<'a>> {
        if parts.take(Rule::kw_output).is_some() {
            return Some(Expectation::Output(self.block(&parts.next()?)));
        }
        self.condition(parts).map(Box::new).map(Expectation::Holds)
    }

    /// Takes the children that make up one condition, and leaves any that follow.
    pub fn condition(&mut self, parts: &mut Children<'a>) -> Option<Condition<'a>> {
        let text = parts.0.peek()?.get_input();
        let mut alternatives = Vec::new();
        let mut conjuncts = Vec::new();
        loop {
            let part = self.condition_part(parts)?;
            let next = parts.take(Rule::kw_and).or_else(|| parts.take(Rule::kw_or));
            if next.is_none() && conjuncts.is_empty() && alternatives.is_empty() {
                return Some(part);
            }
            if !can_be_joined(&part.node) {
                let written = &text[self.range_of(part.span)];
                return self.refuse(needs_parentheses(written, part.span));
            }
            conjuncts.push(part);
            if next.as_ref().map(Pair::as_rule) != Some(Rule::kw_and) {
                alternatives.push(joined(Connective::And, std::mem::take(&mut conjuncts))?);
            }
            if next.is_none() {
                return joined(Connective::Or, alternatives);
            }
        }
    }

    fn condition_part(&mut self, parts: &mut Children<'a>) -> Option<Condition<'a>> {
        let first = parts.next()?;
        let start = self.span(&first);
        if first.as_rule() == Rule::enclosed_condition {
            return self.enclosed_condition(first);
        }
        let second = parts.next()?;
        let mut end = self.span(&second);
        let node = match first.as_rule() {
            Rule::kw_not => ConditionForm::Not(Box::new(self.enclosed_condition(second)?)),
            Rule::kw_no => ConditionForm::No(self.region(second)?),
            Rule::kw_some => ConditionForm::Some(self.region(second)?),
            Rule::value => {
                let left = self.spanned_value(first)?;
                let right = self.spanned_value(parts.next()?)?;
                end = right.span;
                ConditionForm::Compare(left, Self::compare(&second)?, right)
            }
            Rule::region => {
                let exactly = parts.take(Rule::kw_exactly).is_some();
                let wanted = parts.next()?;
                end = self.span(&wanted);
                ConditionForm::Is {
                    subject: self.region(first)?,
                    exactly,
                    wanted: self.region(wanted)?,
                }
            }
            _ => return None,
        };
        Some(Spanned {
            span: start.to(end),
            node,
        })
    }

    fn enclosed_condition(&mut self, pair: Pair<'a>) -> Option<Condition<'a>> {
        let mut parts = Children::of(pair.clone());
        parts.take(Rule::lparen)?;
        let inner = self.condition(&mut parts)?;
        Some(self.spanned(&pair, ConditionForm::Parenthesised(Box::new(inner))))
    }

    fn spanned_value(&mut self, pair: Pair<'a>) -> Option<Spanned<Value<'a>>> {
        Some(Spanned {
            span: self.span(&pair),
            node: self.value(pair)?,
        })
    }
}

fn can_be_joined(part: &ConditionForm) -> bool {
    match part {
        ConditionForm::Compare(left, _, right) => {
            matches!(left.node, Value::Number(_)) && matches!(right.node, Value::Number(_))
        }
        ConditionForm::Not(_) | ConditionForm::Parenthesised(_) | ConditionForm::Joined(..) => true,
        ConditionForm::Is { .. } | ConditionForm::No(_) | ConditionForm::Some(_) => false,
    }
}

fn needs_parentheses(written: &str, span: Span) -> Diagnostic {
    let shown = clip(written);
    Diagnostic::error(format!("`{shown}` needs parentheses to be joined"))
        .label(span, "`and` and `or` join regions too")
        .help(format!(
            "write `({shown})`; only a comparison of plain arithmetic can do without them"
        ))
        .with_fix(span, format!("({written})"))
}

/// A single part stays as it is.
fn joined(connective: Connective, mut parts: Vec<Condition>) -> Option<Condition> {
    if parts.len() == 1 {
        return parts.pop();
    }
    Some(Spanned {
        span: parts.first()?.span.to(parts.last()?.span),
        node: ConditionForm::Joined(connective, parts),
    })
}
