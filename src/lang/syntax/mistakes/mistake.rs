//! The place where a statement stopped making sense, and what stands round it.

use pest::Parser;

use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::syntax::expected::expected_in;
use crate::lang::syntax::grammar::{Grammar, Rule};

pub struct Mistake<'a> {
    /// The whole statement, which is `before`, `found` and `after` together.
    pub statement: &'a str,
    pub before: &'a str,
    /// The token that does not fit. It is empty at the end of the statement.
    pub found: &'a str,
    pub after: &'a str,
    pub found_rule: Option<Rule>,
    /// The span of the statement.
    pub whole: Span,
    /// The span of `found`.
    pub span: Span,
    pub expected: Vec<Rule>,
}

impl<'a> Mistake<'a> {
    /// Finds the mistake in a statement that does not parse, and whose span is `whole`.
    pub fn find(statement: &'a str, whole: Span) -> Self {
        let (mut at, expected) = expected_in(statement);
        // `2.5` stops at its point, but the whole number is the mistake.
        let before_digits = statement[..at].trim_end_matches(|c: char| c.is_ascii_digit());
        if Grammar::parse(Rule::decimal, &statement[before_digits.len()..]).is_ok() {
            at = before_digits.len();
        }
        let culprit = Grammar::parse(Rule::culprit, &statement[at..]).ok();
        let culprit = culprit.and_then(|mut pairs| pairs.next());
        let found = culprit.as_ref().map_or("", |pair| pair.as_str());
        Self {
            statement,
            before: &statement[..at],
            found,
            after: &statement[at + found.len()..],
            found_rule: culprit.map(|pair| pair.as_rule()),
            whole,
            span: whole.part(at..at + found.len()),
            expected,
        }
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn expects_any(&self, rules: &[Rule]) -> bool {
        rules.iter().any(|&rule| self.expects(rule))
    }

    /// Returns true if the statement's first word is this one, and the mistake comes later.
    pub fn starts_with(&self, keyword: &str) -> bool {
        let first = self.before.split_whitespace().next();
        first.is_some_and(|word| word.eq_ignore_ascii_case(keyword))
    }

    /// What was found, as a message names it.
    pub fn shown(&self) -> String {
        let Some(first) = self.found.chars().next() else {
            return "the end of the statement".into();
        };
        let code = first as u32;
        if self.found_rule != Some(Rule::other) || first.is_ascii_graphic() {
            format!("`{}`", clip(self.found))
        } else if first.is_alphanumeric() || first.escape_debug().len() == 1 {
            format!("`{first}` (U+{code:04X})")
        } else {
            format!("U+{code:04X}")
        }
    }

    pub fn error(&self, message: impl Into<String>, label: &str) -> Diagnostic {
        Diagnostic::error(message).label(self.span, label)
    }
}
