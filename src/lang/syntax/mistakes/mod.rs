//! Says what is wrong with a statement that does not parse, in a user's words.

mod forms;
mod formulas;
mod guesses;
mod hints;
mod mistake;
mod pattern;
mod twins;

use guesses::advice;
pub use guesses::{Guess, advice_on_name};
use mistake::Mistake;
use twins::ascii_twin;

use super::expected::{describe, keywords};
use super::grammar::Rule;
use super::tree::{Pair, parse_whole};
use super::words::{SHAPES, STATEMENTS, TRAITS, is_reserved};
use crate::lang::diagnostic::{Diagnostic, Span, clip, listed, nearest};

/// The error for a `broken` pair, whose span is `whole`.
pub fn diagnose(broken: &Pair, whole: Span, is_in_kind: bool) -> Diagnostic {
    let mut parts = broken.clone().into_inner();
    if let Some(block) = parts.find(|part| part.as_rule() == Rule::unclosed_block) {
        let start = block.range().start - broken.range().start;
        return Diagnostic::error("this block is never closed")
            .label(whole.part(start..start + 3), "it opens here")
            .help("end it with `\"\"\"` first on a line");
    }
    let mistake = Mistake::find(broken.as_str(), whole);
    if let Some(error) = mistake.twin_of_ascii().or_else(|| mistake.bad_token()) {
        return error;
    }
    if let Some(error) = mistake.in_formula() {
        return error;
    }
    let is_first = mistake.before.is_empty();
    let wants_trait = is_first && is_in_kind || !is_first && mistake.expects(Rule::trait_);
    if wants_trait && mistake.found_free_name() {
        mistake.unknown_trait()
    } else if is_first {
        mistake.unknown_statement()
    } else {
        mistake.unexpected()
    }
}

fn parses(text: &str) -> bool {
    let nodes = parse_whole(Rule::items, text);
    nodes.is_some_and(|nodes| nodes.iter().all(|node| node.rule != Rule::broken))
}

impl Mistake<'_> {
    fn found_free_name(&self) -> bool {
        self.found_rule == Some(Rule::name) && !is_reserved(self.found)
    }

    /// The error with the advice for a common guess, or `None` if the statement is no such guess.
    fn advised(&self, error: &Diagnostic) -> Option<Diagnostic> {
        let advice = advice(Guess::Statement, self.statement, self.before.len())?;
        let error = error.clone().help(advice.help);
        Some(match advice.rewritten {
            Some(text) if parses(&text) => error.with_fix(self.whole, text),
            Some(_) | None => error,
        })
    }

    /// The error for full-width or typographic characters in place of ASCII.
    fn twin_of_ascii(&self) -> Option<Diagnostic> {
        // The grammar takes these three as they are, so they are wrong for another reason.
        let is_twin = |c: char| ascii_twin(c).is_some() && !matches!(c, '，' | '（' | '）');
        let is_wide_digit = self.found.starts_with(char::is_numeric);
        if !self.found.starts_with(is_twin) || is_wide_digit {
            return None;
        }
        let rest = &self.statement[self.before.len()..];
        let written = rest.split(|c| !is_twin(c)).next()?;
        let ascii: String = written.chars().filter_map(ascii_twin).collect();
        let span = self.span.part(0..written.len());
        let shown = clip(&ascii);
        let error = Diagnostic::error(format!("`{}` only looks like `{shown}`", clip(written)))
            .label(span, "this is not ASCII")
            .did_you_mean(&ascii);
        Some(if ascii.starts_with('"') {
            error.help("a string stands between straight double quotes: \"like this\"")
        } else {
            error.help(format!("type `{shown}` in its plain, half-width form"))
        })
    }

    /// The error for a string, a number or a block that is itself written wrongly.
    fn bad_token(&self) -> Option<Diagnostic> {
        let found = clip(self.found);
        Some(match self.found_rule {
            _ if self.expects(Rule::end_quote) && self.found == "$" => self
                .error(
                    "`${` must be followed by a variable's name and `}`",
                    "in this string",
                )
                .help("write `${name}`, or `\\$` for a dollar sign"),
            _ if self.expects(Rule::end_quote) => {
                let help = if self.before.contains(['”', '“', '＂']) {
                    "only a straight `\"` ends a string, and a curly or full-width one does not"
                } else {
                    "a string ends on its own line; write `\\n` for a line break"
                };
                self.error("this string is never closed", "expected `\"`")
                    .help(help)
            }
            Some(Rule::bare_times) if self.expects(Rule::compare) => self
                .error(
                    format!("`{found}` needs a comparison"),
                    "at least, or exactly?",
                )
                .help(format!(
                    "write `>= {found}` for at least that many, or `= {found}` for exactly that \
                     many"
                )),
            Some(Rule::decimal) => self
                .error(
                    format!("expected a whole number, found `{found}`"),
                    "not a whole number",
                )
                .help("only the radius of `disc` and `sight` may be a decimal"),
            Some(Rule::open_quote) if self.expects_any(&[Rule::block, Rule::map]) => self
                .error(
                    "a block's opening `\"\"\"` must end its line",
                    "text follows this",
                )
                .help("start the block's first row on the next line"),
            _ => return None,
        })
    }

    fn unknown_trait(&self) -> Diagnostic {
        let error = self.error(format!("unknown trait {}", self.shown()), "not a trait");
        let found = self.found;
        if SHAPES.iter().any(|shape| shape.eq_ignore_ascii_case(found)) {
            return error.help(format!(
                "a shape follows `reaches`, as in `reaches {found} …`"
            ));
        }
        match nearest(found, TRAITS.iter().copied()) {
            Some(near) => error.did_you_mean(near),
            None => error.help(format!("the traits are {}", listed(TRAITS, "and"))),
        }
    }

    fn unknown_statement(&self) -> Diagnostic {
        let word = self.found.to_lowercase();
        if word == "else" {
            return self
                .error(
                    "this `else` does not follow the `}` of an `if`",
                    "it stands alone",
                )
                .help("write it on the line of that `}`, as in `} else {`");
        }
        let error = if self.found_rule == Some(Rule::name) {
            self.error(
                format!("unknown statement {}", self.shown()),
                "not a statement",
            )
        } else {
            let message = format!("expected a statement, found {}", self.shown());
            self.error(message, "no statement starts like this")
        };
        let glued = (STATEMENTS.iter())
            .filter(|keyword| word.starts_with(**keyword))
            .max_by_key(|keyword| keyword.len());
        if let Some(advised) = self.advised(&error) {
            advised
        } else if self.found_rule == Some(Rule::variable) {
            error.help(format!(
                "set a variable with `let {} = …`",
                clip(self.found)
            ))
        } else if let Some(near) = nearest(&word, STATEMENTS.iter().copied()) {
            error.did_you_mean(near)
        } else if let Some(keyword) = glued {
            error.help(format!("put a space after `{keyword}`"))
        } else {
            error.help(format!(
                "a statement starts with {}",
                listed(STATEMENTS, "or")
            ))
        }
    }

    /// Whether a rule is not worth naming among what was expected. A region can always go on, so
    /// the ways to do that would hide the one word that is missing.
    fn goes_without_saying(&self, rule: Rule) -> bool {
        let follows_region = self.expects_any(&[Rule::kw_except, Rule::kw_mirrored]);
        let can_end = self.expects(Rule::stop);
        let follows_cell = follows_region && self.expects(Rule::dots);
        (rule == Rule::variable && self.expects_any(&[Rule::int, Rule::name]))
            || (follows_region && matches!(rule, Rule::kw_shifted | Rule::kw_mirrored))
            || (follows_region
                && !can_end
                && matches!(rule, Rule::kw_and | Rule::kw_or | Rule::kw_except))
            || (follows_cell && matches!(rule, Rule::comma | Rule::dots | Rule::cell | Rule::box_))
    }

    /// The words for everything that could have stood there, as one list.
    fn wanted(&self) -> String {
        let mut wanted: Vec<String> = Vec::new();
        for &rule in &self.expected {
            if !self.goes_without_saying(rule)
                && let Some(words) = describe(rule)
                && !wanted.contains(&words)
            {
                wanted.push(words);
            }
        }
        wanted.sort_by_key(|words| (words.starts_with("the end"), words.starts_with('`')));
        listed(&wanted, "or")
    }

    fn unexpected(&self) -> Diagnostic {
        let found = self.shown();
        let expected = format!("expected {}", self.wanted());
        let error = if self.expected.is_empty() {
            self.error(format!("{found} does not belong here"), "unexpected")
        } else if self.expects(Rule::stop) && self.expected.len() > 2 {
            self.error(format!("unexpected {found}"), &expected)
        } else {
            self.error(format!("{expected}, found {found}"), &expected)
        };
        if let Some(advised) = self.advised(&error) {
            return advised;
        }
        let keywords: Vec<String> = self
            .expected
            .iter()
            .flat_map(|&rule| keywords(rule))
            .collect();
        if self.found_free_name()
            && let Some(near) = nearest(self.found, keywords.iter().map(String::as_str))
            && !near.eq_ignore_ascii_case(self.found)
        {
            return error.did_you_mean(near);
        }
        match self.hint() {
            Some(hint) => error.help(hint),
            None => error,
        }
    }
}
