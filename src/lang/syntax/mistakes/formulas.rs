//! The mistakes in formulas that have errors of their own.

use pest::Parser;

use super::mistake::Mistake;
use crate::lang::diagnostic::{Diagnostic, clip};
use crate::lang::syntax::grammar::{Grammar, Rule};

/// How many places before a mistake are tried as the start of its `cells where`.
const MAX_STARTS: usize = 8;

impl Mistake<'_> {
    pub fn in_formula(&self) -> Option<Diagnostic> {
        self.second_comparison()
            .or_else(|| self.unenclosed_phrase())
    }

    /// The error for `cells where 1 < height < 5`.
    fn second_comparison(&self) -> Option<Diagnostic> {
        let statement = self.statement.to_ascii_lowercase();
        let mut starts = statement.rmatch_indices("cells").take(MAX_STARTS);
        let (start, pair) = starts.find_map(|(start, _)| {
            let mut pairs = Grammar::parse(Rule::two_comparisons, &self.statement[start..]).ok()?;
            Some((start, pairs.next()?))
        })?;
        let parts: Vec<_> = pair.into_inner().skip(2).collect();
        let [a, first, b, second, c] = &parts[..] else {
            return None;
        };
        let at = start + second.as_span().start();
        let span = self.whole.part(at..at + second.as_str().len());
        let [a, first, b, second, c] = [a, first, b, second, c].map(|part| clip(part.as_str()));
        Some(
            Diagnostic::error("`cells where` takes one comparison")
                .label(span, "this is a second")
                .help(format!(
                    "for both, write `cells where {a} {first} {b} and cells where {b} {second} \
                     {c}`; to compare a count, write `(count cells where {a} {first} {b}) {second} \
                     {c}`"
                )),
        )
    }

    /// The error for a whole formula or a value where only an operand can stand.
    fn unenclosed_phrase(&self) -> Option<Diagnostic> {
        // The parser takes `max` for the start of `max(…)`, and so stops only at `of`.
        let last_word = self.before.trim_end().trim_end_matches(char::is_alphabetic);
        let is_at_of = self.found.eq_ignore_ascii_case("of") && self.expects(Rule::lparen);
        let start = if is_at_of { last_word } else { self.before }.len();
        let rest = &self.statement[start..];
        Grammar::parse(Rule::phrase_start, rest).ok()?;
        let phrase = Grammar::parse(Rule::formula, rest).ok()?.next()?;
        let is_value = (phrase.clone().into_inner()).any(|part| part.as_rule() == Rule::value);
        // A value in plain arithmetic has a hint of its own.
        let wants_operand = self.expects_any(&[Rule::operand, Rule::cell_arithmetic])
            || (self.expects(Rule::int) && !is_value);
        if !is_at_of && !wants_operand {
            return None;
        }
        let phrase = phrase.as_str().trim_end();
        let shown = clip(phrase);
        let span = self.whole.part(start..start + phrase.len());
        Some(
            Diagnostic::error(format!("`{shown}` needs parentheses here"))
                .label(span, "this is a phrase of its own")
                .did_you_mean(&format!("({phrase})"))
                .help(format!("write `({shown})`")),
        )
    }
}
