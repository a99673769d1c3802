//! Writes one statement: how each token is spelt, and where a space goes.

use crate::lang::syntax::grammar::Rule;
use crate::lang::syntax::outline::{Class, Token};
use crate::lang::syntax::words::ascii_digit;

pub const INDENT: &str = "  ";

/// `depth` is how many blocks are open round the statement.
pub fn spell(text: &str, tokens: &[Token], depth: usize) -> String {
    let is_plain_size = has_plain_size(tokens);
    let mut out = String::new();
    let mut joins_next = true;
    // A string with a variable is several tokens, with nothing between them.
    let mut string_end = None;
    for token in tokens {
        let written = &text[token.range.clone()];
        // Whether the token touches the one before it, and the one after it.
        let (joins_last, joins) = match (token.class, token.within, written) {
            (_, Rule::string, _) => (string_end == Some(token.range.start), false),
            (Class::Operator, Rule::size, _) => (is_plain_size, is_plain_size),
            (Class::Operator, Rule::negation | Rule::cell_negation, _) => (false, true),
            (Class::Punctuation, _, "..") => (true, true),
            (Class::Punctuation, within, "(" | "（") => (
                matches!(
                    within,
                    Rule::call | Rule::cell_call | Rule::arguments | Rule::parameters
                ),
                true,
            ),
            (Class::Punctuation, _, ")" | "）") => (true, false),
            // `3,0` and `for $r,$c`, but `($r + 1, $c)` and `covered by A, B`.
            (Class::Punctuation, within, "," | "，") => {
                (true, matches!(within, Rule::for_cells | Rule::cell))
            }
            _ => (false, false),
        };
        if !joins_next && !joins_last {
            out.push(' ');
        }
        joins_next = joins;
        string_end = (token.within == Rule::string).then_some(token.range.end);
        add_token(&mut out, token.class, written, depth);
    }
    out
}

/// Whether a statement's size has only literals, as `5x10` has and `$n x 10` has not.
fn has_plain_size(tokens: &[Token]) -> bool {
    let count = |class: Class| {
        let is_counted = |token: &&Token| token.within == Rule::size && token.class == class;
        tokens.iter().filter(is_counted).count()
    };
    count(Class::Number) > count(Class::Operator)
}

fn add_token(out: &mut String, class: Class, written: &str, depth: usize) {
    match class {
        Class::Name | Class::Variable | Class::Text => out.push_str(written),
        Class::Comment => out.push_str(written.trim_end()),
        Class::Block => {
            // The rows stay byte for byte. Only the spaces beside the two `"""` change.
            let rows = written.trim_matches(|c| c != '\n' && c != '\r');
            out.extend(["\"\"\"", rows, &INDENT.repeat(depth), "\"\"\""]);
        }
        Class::Operator if written == "==" => out.push('='),
        Class::Keyword
        | Class::Direction
        | Class::Number
        | Class::Operator
        | Class::Punctuation => {
            out.extend(written.chars().filter(|c| !c.is_whitespace()).map(plain))
        }
    }
}

fn plain(c: char) -> char {
    match c {
        '，' => ',',
        '（' => '(',
        '）' => ')',
        '×' => 'x',
        _ => ascii_digit(c).to_ascii_lowercase(),
    }
}
