//! Advice that follows from what the parser expected where it stopped.

use super::mistake::Mistake;
use crate::lang::diagnostic::{clip, listed};
use crate::lang::syntax::expected::{FORMS, keywords};
use crate::lang::syntax::grammar::Rule;
use crate::lang::syntax::words::{SHAPES, TRAITS, is_reserved};

const ARITHMETIC: &str = "arithmetic needs parentheses here, as in `($n - 1)`";
const VALUE_IN_ARITHMETIC: &str =
    "in arithmetic, a value needs parentheses of its own, as in `(count dark) + 1`";

impl Mistake<'_> {
    /// The best advice, or else the form of the statement.
    pub fn hint(&self) -> Option<String> {
        let found = self.found.to_lowercase();
        (self.hint_on_arithmetic(&found))
            .or_else(|| self.hint_on_joining())
            .or_else(|| self.hint_on_word(&found).map(String::from))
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

    /// A region has taken the `and` or `or` that was to join two conditions.
    fn hint_on_joining(&self) -> Option<String> {
        let before = self.before.to_lowercase();
        let words = before
            .split([' ', '(', ')'])
            .filter(|word| !word.is_empty());
        let mut after_connective = words.skip_while(|word| !matches!(*word, "and" | "or"));
        after_connective.next()?;
        let starts_condition = after_connective.any(|word| word == "some")
            || matches!(self.found_rule, Some(Rule::other))
                && self.found.starts_with(['=', '<', '>', '!'])
            || ["is", "no", "count"]
                .iter()
                .any(|word| word.eq_ignore_ascii_case(self.found));
        (self.has_condition() && starts_condition).then(|| {
            "each of several conditions stands in parentheses: `(no wall) and (some open)`".into()
        })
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
        if let Some((_, form)) = FORMS.iter().find(|(keyword, _)| self.starts_with(keyword)) {
            return Some(format!("the form is {form}"));
        }
        let wants_region = self.expects_any(&[Rule::region, Rule::region_term, Rule::term]);
        wants_region.then(|| "a REGION must follow".into())
    }
}
