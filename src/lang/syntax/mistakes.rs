//! Says what is wrong with a statement that does not parse, in a user's words.

use pest::Parser;

use super::expected::{FORMS, describe, expected_in, keywords};
use super::grammar::{Grammar, Rule};
use super::tree::Pair;
use super::words::{SHAPES, STATEMENTS, TRAITS, is_reserved};
use crate::lang::diagnostic::{Diagnostic, Span, clip, listed, nearest};

/// Where a statement stopped making sense.
struct Mistake<'a> {
    before: &'a str,
    found: &'a str,
    found_rule: Option<Rule>,
    after: &'a str,
    span: Span,
    expected: Vec<Rule>,
}

pub fn diagnose(broken: &Pair, whole: Span, is_in_kind: bool) -> Diagnostic {
    let text = broken.as_str();
    let part = |start: usize, length: usize| {
        Span::new(
            whole.source,
            whole.start as usize + start..whole.start as usize + start + length,
        )
    };
    if let Some(block) = broken
        .clone()
        .into_inner()
        .find(|part| part.as_rule() == Rule::unclosed_block)
    {
        return Diagnostic::error("this block is never closed")
            .label(
                part(block.range().start - broken.range().start, 3),
                "it opens here",
            )
            .help("end it with `\"\"\"` first on a line");
    }
    let (at, expected) = expected_in(text);
    // `2.5` stops at its point, but the whole number is the mistake.
    let digits = text[..at].len()
        - text[..at]
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .len();
    let at = if Grammar::parse(Rule::decimal, &text[at - digits..]).is_ok() {
        at - digits
    } else {
        at
    };
    let culprit = Grammar::parse(Rule::culprit, &text[at..])
        .ok()
        .and_then(|mut pairs| pairs.next());
    let found = culprit.as_ref().map_or("", |pair| pair.as_str());
    let mistake = Mistake {
        before: &text[..at],
        found,
        found_rule: culprit.map(|pair| pair.as_rule()),
        after: &text[at + found.len()..],
        span: part(at, found.len()),
        expected,
    };
    let wants_trait = if at == 0 {
        is_in_kind
    } else {
        mistake.expects(Rule::trait_)
    };
    match mistake.common_mistake() {
        Some(error) => error,
        None if wants_trait && mistake.found_rule == Some(Rule::name) && !is_reserved(found) => {
            mistake.unknown_trait()
        }
        None if at == 0 => mistake.unknown_statement(),
        None => mistake.unexpected(),
    }
}

impl Mistake<'_> {
    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn starts_with(&self, keyword: &str) -> bool {
        self.before
            .split_whitespace()
            .next()
            .is_some_and(|word| word.eq_ignore_ascii_case(keyword))
    }

    fn found(&self) -> String {
        match self.found.chars().next() {
            None => "the end of the statement".into(),
            Some(c) if self.found_rule == Some(Rule::other) && !c.is_ascii_graphic() => {
                let shown = if c.is_alphanumeric() || c.escape_debug().len() == 1 {
                    format!("`{c}` ")
                } else {
                    "".into()
                };
                format!("the character {shown}(U+{:04X})", c as u32)
            }
            Some(_) => format!("`{}`", clip(self.found)),
        }
    }

    fn error(&self, message: impl Into<String>, label: &str) -> Diagnostic {
        Diagnostic::error(message).label(self.span, label)
    }

    fn common_mistake(&self) -> Option<Diagnostic> {
        let found = clip(self.found);
        Some(match self.found_rule {
            _ if self.expects(Rule::end_quote) && self.found == "$" => self
                .error("`${` must be followed by a variable's name and `}`", "in this string")
                .help("write `${name}`, or `\\$` for a dollar sign"),
            _ if self.expects(Rule::end_quote) => self
                .error("this string is never closed", "expected `\"`")
                .help("a string ends on its own line; write `\\n` for a line break"),
            Some(Rule::bare_times) if self.expects(Rule::compare) => self
                .error(format!("`{found}` needs a comparison"), "at least, or exactly?")
                .help(format!("write `>= {found}` for at least that many, or `= {found}` for exactly that many")),
            Some(Rule::decimal) => self
                .error(format!("expected a whole number, found `{found}`"), "not a whole number")
                .help("only the radius of `disc` and `sight` may be a decimal"),
            Some(Rule::open_quote) if self.expects(Rule::block) || self.expects(Rule::map) => self
                .error("a block's opening `\"\"\"` must end its line", "text follows this")
                .help("start the block's first row on the next line"),
            _ => return None,
        })
    }

    fn unknown_trait(&self) -> Diagnostic {
        let error = self.error(format!("unknown trait {}", self.found()), "not a trait");
        let is_shape = SHAPES
            .iter()
            .any(|shape| shape.eq_ignore_ascii_case(self.found));
        match nearest(self.found, TRAITS.iter().copied()) {
            _ if is_shape => error.help(format!(
                "a shape follows `reaches`, as in `reaches {} …`",
                self.found
            )),
            Some(near) => error.did_you_mean(near),
            None => error.help(format!("the traits are {}", listed(TRAITS, "and"))),
        }
    }

    fn unknown_statement(&self) -> Diagnostic {
        let word = self.found.to_lowercase();
        let error = match self.found_rule {
            Some(Rule::name) => self.error(
                format!("unknown statement {}", self.found()),
                "not a statement",
            ),
            _ => self.error(
                format!("expected a statement, found {}", self.found()),
                "no statement starts like this",
            ),
        };
        let glued = STATEMENTS
            .iter()
            .filter(|keyword| word.starts_with(**keyword))
            .max_by_key(|keyword| keyword.len());
        match (
            word.as_str(),
            nearest(&word, STATEMENTS.iter().chain(TRAITS).copied()),
            glued,
        ) {
            ("else", ..) => Diagnostic::error("this `else` does not follow the `}` of an `if`")
                .label(self.span, "it stands alone")
                .help("write it on the line of that `}`, as in `} else {`"),
            ("elif" | "elseif" | "elsif", ..) => error.help("write `else if`"),
            ("while", ..) => error.help(
                "there is no `while`: loop with `repeat NUMBER`, `repeat until end` or `for`",
            ),
            ("/", ..) => error.help("a comment starts with `#`"),
            ("{", ..) => error.help(
                "a `{` stands on the line of its `kind`, `scenario`, `if`, `repeat` or `for`",
            ),
            ("and" | "or" | "except" | "facing" | "reaching", ..) => {
                error.help("a statement ends with its line; join this to the line above")
            }
            _ if self.found_rule == Some(Rule::variable) => error.help(format!(
                "set a variable with `let {} = …`",
                clip(self.found)
            )),
            (_, Some(near), _) => error.did_you_mean(near),
            (_, _, Some(keyword)) => error.help(format!("put a space after `{keyword}`")),
            _ => error.help(format!(
                "a statement starts with {}",
                listed(STATEMENTS, "or")
            )),
        }
    }

    fn unexpected(&self) -> Diagnostic {
        let mut wanted: Vec<String> = Vec::new();
        let wants_number = self.expects(Rule::int) || self.expects(Rule::name);
        for &rule in self
            .expected
            .iter()
            .filter(|&&rule| rule != Rule::variable || !wants_number)
        {
            wanted.extend(describe(rule).filter(|text| !wanted.contains(text)));
        }
        wanted.sort_by_key(|text| (text.starts_with("the end"), text.starts_with('`')));
        let wanted = listed(&wanted, "or");
        let error = match self.expected.as_slice() {
            [] => self.error(
                format!("{} does not belong here", self.found()),
                "unexpected",
            ),
            _ if self.expects(Rule::stop) && self.expected.len() > 2 => self.error(
                format!("unexpected {}", self.found()),
                &format!("expected {wanted}"),
            ),
            _ => self.error(
                format!("expected {wanted}, found {}", self.found()),
                &format!("expected {wanted}"),
            ),
        };
        let keywords: Vec<String> = self
            .expected
            .iter()
            .flat_map(|&rule| keywords(rule))
            .collect();
        let near = nearest(self.found, keywords.iter().map(String::as_str));
        let is_free_name = self.found_rule == Some(Rule::name) && !is_reserved(self.found);
        match (
            near.filter(|near| is_free_name && !near.eq_ignore_ascii_case(self.found)),
            self.hint(),
        ) {
            (Some(near), _) => error.did_you_mean(near),
            (_, Some(hint)) => error.help(hint),
            _ => error,
        }
    }

    fn hint(&self) -> Option<String> {
        let found = self.found.to_lowercase();
        let wants_number = [Rule::int, Rule::cell, Rule::size, Rule::value]
            .into_iter()
            .any(|rule| self.expects(rule));
        let before = self.before.to_lowercase();
        let has_a_measure = !self.starts_with("count")
            && (before.contains("count ") || before.contains("level at"));
        let last_word = before.split_whitespace().next_back().unwrap_or_default();
        let ends_in_number = last_word.contains(|c: char| c == '$' || c.is_ascii_digit());
        let is_name = self.found_rule == Some(Rule::name);
        let stands_for_cell = is_name
            && self.expects(Rule::cell)
            && !self.expects(Rule::stop)
            && !self.after.trim_start().starts_with(',');
        Some(match found.as_str() {
            _ if self.starts_with("kind") && TRAITS.contains(&found.as_str()) => {
                "several traits need braces: `kind Guard { reaches sight; solid }`".into()
            }
            "“" | "”" | "‘" | "'" => "a string stands between straight double quotes: \"like this\"".into(),
            "/" if self.after.starts_with('/') => "a comment starts with `#`".into(),
            "*" | "," if self.expects(Rule::by) => "a size is written like `5x10`".into(),
            "+" | "-" | "*" | "/" | "%" if has_a_measure && !ends_in_number => MEASURE_IN_ARITHMETIC.into(),
            "+" | "-" | "*" | "/" | "%" if has_a_measure => {
                format!("arithmetic needs parentheses here, as in `($n - 1)`; {MEASURE_IN_ARITHMETIC}")
            }
            "count" | "level" | "steps" if wants_number || self.expects(Rule::arithmetic) => {
                MEASURE_IN_ARITHMETIC.into()
            }
            "min" | "max" | "abs" if wants_number => {
                format!("a function needs parentheses round it here: `({found}(…))`")
            }
            "and" if self.expects(Rule::cover_option) => {
                "for both kinds to cover every cell, write two `cover` statements, one for each; `with A, B` lets either do".into()
            }
            "or" if self.expects(Rule::cover_option) => "kinds of which any will do are parted by commas: `with A, B`".into(),
            "exactly" if self.expects(Rule::compare) && !self.expects(Rule::cover_option) => {
                "an exact number is written with `=`, as in `covered = 1 times`".into()
            }
            "exactly" if self.starts_with("cover") || self.expects(Rule::cover_option) => {
                "`N times` asks for at least N pieces on each cell, and `cover` cannot ask for an exact number; \
                 `expect REGION is covered = N times` checks one afterwards".into()
            }
            "output" if self.starts_with("if") => "the output can be checked only by `expect`".into(),
            "exactly" if ["expect", "if", "else"].iter().any(|keyword| self.starts_with(keyword)) => {
                "`exactly` comes straight after `is`, and cannot be negated".into()
            }
            "," | "，" if self.expects(Rule::kw_or) && !self.before.contains([',', '，']) => {
                "regions are joined with `or`".into()
            }
            "+" | "-" | "*" | "/" | "%" => "arithmetic needs parentheses here, as in `($n - 1)`".into(),
            _ if found.starts_with('-') && self.before.ends_with(|c: char| c.is_alphanumeric() || c == ')') => {
                "arithmetic needs parentheses here, as in `($n - 1)`".into()
            }
            "," | "，" if self.expects(Rule::stop) => "cells are parted by spaces, as in `1,1 2,2`".into(),
            ".." | "." if self.starts_with("place") => "for a box of cells, write `place KIND on CELL..CELL`".into(),
            _ if self.expects(Rule::shape) || self.expects(Rule::shape_term) => {
                format!("the shapes are {}", listed(SHAPES, "and"))
            }
            _ if self.expects(Rule::direction) && !self.expects(Rule::stop) => {
                format!("the directions are {}", listed(&keywords(Rule::direction), "and"))
            }
            _ if stands_for_cell && self.starts_with("place") => {
                "`at` takes cells; for a region, write `place KIND on REGION`".into()
            }
            _ if stands_for_cell => {
                "this takes cells, such as `2,2`; for a region, use `list`, or loop with `for $r,$c in REGION`".into()
            }
            _ if is_name && last_word == "print" => format!(
                "text goes in quotes, `print \"{0}\"`, and a variable starts with `$`: `${0}`",
                clip(self.found)
            ),
            _ if is_name
                && !is_reserved(self.found)
                && last_word != "with"
                && (wants_number || self.expects(Rule::variable))
                && !self.expects(Rule::stop)
                && !self.expects(Rule::name) =>
            {
                format!("a variable starts with `$`, as in `${}`", clip(self.found))
            }
            _ => format!("the form is {}", FORMS.iter().find(|(keyword, _)| self.starts_with(keyword))?.1),
        })
    }
}

const MEASURE_IN_ARITHMETIC: &str =
    "in arithmetic, a value needs parentheses of its own, as in `(count dark) + 1`";
