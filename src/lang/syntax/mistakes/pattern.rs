//! Matches the patterns of guesses.rs with the start of a text.
//!
//! A pattern is a list of parts with spaces between them. A part is one token, in any letter case,
//! or several choices with `|` between them. A `?` after it makes it optional. These are special:
//!
//! - `NAME`, `VARIABLE` and `NUMBER` each match a token of that sort. A variable is a number too.
//! - `...` matches as few tokens as it can, but at least one. As the last part, it takes the rest.
//! - `HERE` matches where the parser stopped, and `END` at the end. Neither takes a token.
//!
//! The first four are captured, and the advice quotes them as `{1}`, `{2}` and so on.

use std::ops::Range;

/// A longer statement is taken for no guess, which bounds the search.
const MAX_TOKENS: usize = 100;

pub struct Token<'a> {
    text: &'a str,
    start: usize,
    /// Whether the parser stopped at this token.
    is_stop: bool,
}

impl Token<'_> {
    fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// Cuts a text into words, numbers and single marks. The last token is an empty one, for the end.
pub fn tokens(text: &str, stop: usize) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while tokens.len() < MAX_TOKENS {
        let first = rest.chars().next();
        let goes_on = |c: char| match first {
            Some('$') => c.is_alphanumeric() || c == '_',
            Some(first) if first.is_numeric() => c.is_numeric() || c == '_',
            Some(first) if first.is_alphabetic() => c.is_alphanumeric() || matches!(c, '_' | '-'),
            _ => false,
        };
        let after = rest[first.map_or(0, char::len_utf8)..].trim_start_matches(goes_on);
        let start = text.len() - rest.len();
        tokens.push(Token {
            text: &rest[..rest.len() - after.len()],
            start,
            is_stop: start == stop,
        });
        if first.is_none() {
            return Some(tokens);
        }
        rest = after.trim_start();
    }
    None
}

/// The bytes of each capture, if the tokens start with the pattern.
pub fn captures(pattern: &str, tokens: &[Token]) -> Option<Vec<Range<usize>>> {
    if pattern.is_empty() {
        return Some(Vec::new());
    }
    let (part, rest) = pattern.split_once(' ').unwrap_or((pattern, ""));
    let token = tokens.first()?;
    let captured = |count: usize| {
        let mut captures = captures(rest, &tokens[count..])?;
        captures.insert(0, token.start..tokens[count - 1].range().end);
        Some(captures)
    };
    match part {
        "HERE" if token.is_stop => captures(rest, tokens),
        "HERE" => None,
        "..." if rest.is_empty() => (1..tokens.len()).rev().find_map(captured),
        "..." => (1..tokens.len()).find_map(captured),
        _ => {
            let choices = part.trim_end_matches('?');
            let taken = match choice(choices, token.text) {
                Some("NAME" | "VARIABLE" | "NUMBER") => captured(1),
                Some(_) => captures(rest, &tokens[1..]),
                None => None,
            };
            if taken.is_none() && choices != part {
                return captures(rest, tokens);
            }
            taken
        }
    }
}

/// The first of the choices that a token fits.
fn choice<'p>(choices: &'p str, token: &str) -> Option<&'p str> {
    if choices == "|" {
        return (token == choices).then_some(choices);
    }
    choices.split('|').find(|&choice| match choice {
        "NAME" => token.starts_with(char::is_alphabetic),
        "VARIABLE" => token.starts_with('$'),
        "NUMBER" => token.starts_with(|c: char| c == '$' || c.is_numeric()),
        "END" => token.is_empty(),
        word => word.eq_ignore_ascii_case(token),
    })
}

/// Puts the captured texts in place of `{1}`, `{2}` and so on.
pub fn fill(advice: &str, captured: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut filled = advice.to_owned();
    for (number, text) in (1..).zip(captured) {
        filled = filled.replace(&format!("{{{number}}}"), text.as_ref());
    }
    filled
}
