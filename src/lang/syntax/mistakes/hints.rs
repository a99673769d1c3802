//! Advice that follows from what the parser expected where it stopped.

use super::forms::{PHRASE_FORMS, STATEMENT_FORMS};
use super::mistake::Mistake;
use crate::lang::diagnostic::{clip, listed};
use crate::lang::syntax::expected::keywords;
use crate::lang::syntax::grammar::Rule;
use crate::lang::syntax::words::{SHAPES, TRAITS, WAYS, is_reserved};

const ARITHMETIC: &str = "arithmetic needs parentheses here, as in `($n - 1)`";
const VALUE_IN_ARITHMETIC: &str =
    "in arithmetic, a value needs parentheses of its own, as in `(count dark) + 1`";
const UNFINISHED_CONDITION: &str = "a condition compares numbers, as in `$n > 0`, or asks about \
                                    cells, as in `some wall`, `no wall` or `2,3 is covered`";

impl Mistake<'_> {
    /// The best advice, or else the form of the statement.
    pub fn hint(&self) -> Option<String> {
        let found = self.found.to_lowercase();
        (self.hint_on_arithmetic(&found))
            .or_else(|| self.hint_on_joining())
            .or_else(|| self.hint_on_word(&found).map(String::from))
            .or_else(|| self.hint_on_phrase())
            .or_else(|| self.hint_on_expected())
            .or_else(|| self.form())
    }

    fn wants_number(&self) -> bool {
        self.expects_any(&[Rule::int, Rule::cell, Rule::size, Rule::value])
    }

    fn last_word(&self) -> String {
        let word = self.before.split_whitespace().next_back();
        word.unwrap_or_default().to_lowercase()
    }

    fn hint_on_arithmetic(&self, found: &str) -> Option<String> {
        let before = self.before.to_lowercase();
        let follows_value = !self.starts_with("count")
            && (before.contains("count ") || before.contains("level at"));
        let follows_number = (self.last_word()).contains(|c: char| c == '$' || c.is_ascii_digit());
        let touches_operand = before.ends_with(|c: char| c.is_alphanumeric() || c == ')');
        Some(match found {
            "/" if self.after.starts_with('/') => "a comment starts with `#`".into(),
            "*" | "," if self.expects(Rule::by) => "a size is written like `5x10`".into(),
            "+" | "-" | "*" | "/" | "%" => match (follows_value, follows_number) {
                (true, true) => format!("{ARITHMETIC}; {VALUE_IN_ARITHMETIC}"),
                (true, false) => VALUE_IN_ARITHMETIC.into(),
                (false, _) => ARITHMETIC.into(),
            },
            _ if found.starts_with('-') && touches_operand => ARITHMETIC.into(),
            "count" | "level" | "steps"
                if self.wants_number() || self.expects(Rule::arithmetic) =>
            {
                VALUE_IN_ARITHMETIC.into()
            }
            _ => return None,
        })
    }

    fn hint_on_word(&self, found: &str) -> Option<&'static str> {
        let wants_cover_option = self.expects(Rule::cover_option);
        Some(match found {
            _ if self.starts_with("kind") && TRAITS.contains(&found) => {
                "several traits need braces: `kind Guard { reaches sight; solid }`"
            }
            "'" => "a string stands between straight double quotes: \"like this\"",
            "and" if wants_cover_option => {
                "for both kinds to cover every cell, write two `cover` statements, one for each; \
                 `with A, B` lets either do"
            }
            "or" if wants_cover_option => {
                "kinds of which any will do are parted by commas: `with A, B`"
            }
            "exactly" if self.expects(Rule::compare) && !wants_cover_option => {
                "an exact number is written with `=`, as in `covered = 1 times`"
            }
            "exactly" if self.starts_with("cover") || wants_cover_option => {
                "`N times` asks for at least N pieces on each cell, and `cover` cannot ask for an \
                 exact number; `expect REGION is covered = N times` checks one afterwards"
            }
            "exactly" if self.has_condition() => {
                "`exactly` comes straight after `is`, and cannot be negated"
            }
            "output" if self.starts_with("if") => "the output can be checked only by `expect`",
            "," | "，" if self.expects(Rule::kw_or) && !self.before.contains([',', '，']) => {
                "regions are joined with `or`"
            }
            "," | "，" if self.expects(Rule::stop) => {
                "cells are parted by spaces, as in `1,1 2,2`"
            }
            ".." | "." if self.starts_with("place") => {
                "for a box of cells, write `place KIND on CELL..CELL`"
            }
            _ => return None,
        })
    }

    /// The words before the mistake, in lower case.
    fn words_before(&self) -> impl DoubleEndedIterator<Item = String> {
        let words = self
            .before
            .split(|c: char| c.is_whitespace() || matches!(c, '(' | ')'));
        words.map(str::to_lowercase)
    }

    /// Advice for a condition whose `and` or `or` a region has taken.
    fn hint_on_joining(&self) -> Option<String> {
        let mut words = self.words_before();
        words.find(|word| word == "and" || word == "or")?;
        let found = self.found.to_lowercase();
        let is_in_condition = words.any(|word| word == "some")
            || matches!(&*found, "is" | "no" | "count" | "=" | "<" | ">" | "!");
        let hint = "each of several conditions stands in parentheses: `(no wall) and (some open)`";
        (self.has_condition() && is_in_condition).then(|| hint.into())
    }

    /// Advice for a mistake in a walk, or in another phrase that is not yet complete.
    fn hint_on_phrase(&self) -> Option<String> {
        if self.expects(Rule::way) && self.found_rule == Some(Rule::name) {
            let ways = listed(WAYS, "or");
            return Some(format!(
                "a way to walk starts with {ways}; a named one follows `by`"
            ));
        }
        if self.expects_any(&[Rule::stop, Rule::kw_or, Rule::term]) {
            return None;
        }
        let form_of = |word: String| PHRASE_FORMS.iter().find(|(own, _)| *own == word);
        let (_, form) = self.words_before().rev().find_map(form_of)?;
        Some(format!("the form is {form}"))
    }

    fn has_condition(&self) -> bool {
        let keywords = ["expect", "if", "else", "repeat"];
        keywords.iter().any(|keyword| self.starts_with(keyword))
    }

    fn hint_on_expected(&self) -> Option<String> {
        if self.expects_any(&[Rule::shape, Rule::shape_term]) {
            return Some(format!("the shapes are {}", listed(SHAPES, "and")));
        }
        // What is only optional was probably not meant.
        if self.expects(Rule::stop) {
            return None;
        }
        if self.expects(Rule::direction) {
            let directions = listed(&keywords(Rule::direction), "and");
            return Some(format!("the directions are {directions}"));
        }
        if self.found_rule != Some(Rule::name) || self.expects(Rule::kw_or) {
            return None;
        }
        if self.expects(Rule::cell) && !self.after.trim_start().starts_with(',') {
            let hint = if self.starts_with("place") {
                "`at` takes cells; for a region, write `place KIND on REGION`"
            } else {
                "this takes cells, such as `2,2`; for a region, use `list`, or loop with \
                 `for $r,$c in REGION`"
            };
            return Some(hint.into());
        }
        let lacks_dollar = (self.wants_number() || self.expects(Rule::variable))
            && !self.expects(Rule::name)
            && !is_reserved(self.found)
            && self.last_word() != "with";
        lacks_dollar.then(|| format!("a variable starts with `$`, as in `${}`", clip(self.found)))
    }

    fn form(&self) -> Option<String> {
        let is_cut_short = matches!(self.found, "" | "{" | ")");
        if is_cut_short && self.has_condition() && self.expects_any(&[Rule::compare, Rule::kw_is]) {
            return Some(UNFINISHED_CONDITION.into());
        }
        if let Some((_, form)) = STATEMENT_FORMS
            .iter()
            .find(|(keyword, _)| self.starts_with(keyword))
        {
            return Some(format!("the form is {form}"));
        }
        let wants_region = self.expects_any(&[Rule::region, Rule::region_term, Rule::term]);
        wants_region.then(|| "a REGION must follow".into())
    }
}
