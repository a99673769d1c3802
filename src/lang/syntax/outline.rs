//! A text as its statements and their tokens, for the formatter and for editors. The grammar tells them apart.

use std::ops::Range;
use std::sync::LazyLock;

use pest::Parser;
use pest::iterators::Pair;

use super::chunks::Chunk;
use super::expected::{is_keyword_rule, keyword};
use super::grammar::{Grammar, Rule};
use crate::lang::diagnostic::SourceId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Statement,
    /// With its `{`.
    Opener,
    Close,
    Comment,
}

/// Only spaces, line ends and `;` stand between two entries.
#[derive(Debug)]
pub struct Entry {
    pub role: Role,
    pub range: Range<usize>,
    pub tokens: Vec<Token>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Keyword,
    Direction,
    Name,
    Variable,
    Number,
    /// A part of a string.
    Text,
    Block,
    Comment,
    Operator,
    Punctuation,
}

#[derive(Debug)]
pub struct Token {
    pub class: Class,
    pub range: Range<usize>,
    /// The rule that it is a part of.
    pub(super) within: Rule,
}

/// Whether a word is a keyword anywhere in the language.
pub fn is_keyword(word: &str) -> bool {
    static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
        Rule::all_rules()
            .iter()
            .copied()
            .filter_map(keyword)
            .collect()
    });
    WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The entries of one of the runs of lines that `chunks` cut `text` into. A broken statement has tokens too,
/// but a run with a line past the memory limit has no entries.
pub fn outline(text: &str, chunk: &Chunk) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    if chunk.too_long(SourceId::default()).is_some() {
        return entries;
    }
    for pair in Grammar::parse(chunk.rule(), &text[chunk.range.clone()])
        .into_iter()
        .flatten()
    {
        let (rule, range) = (pair.as_rule(), range_of(&pair, chunk.range.start));
        let mut tokens = Vec::new();
        add_tokens(pair, rule, text, chunk.range.start, &mut tokens);
        let role = match (rule, entries.last_mut()) {
            (Rule::EOI, _) => break,
            (Rule::open, Some(opener)) => {
                (opener.role, opener.range.end) = (Role::Opener, range.end);
                opener.tokens.append(&mut tokens);
                continue;
            }
            (Rule::close, _) => Role::Close,
            (Rule::comment, _) => Role::Comment,
            _ => Role::Statement,
        };
        entries.push(Entry {
            role,
            range,
            tokens,
        });
    }
    entries
}

fn range_of(pair: &Pair<Rule>, offset: usize) -> Range<usize> {
    offset + pair.as_span().start()..offset + pair.as_span().end()
}

/// The leaves of a pair, and between them each character that the grammar matches without naming it.
fn add_tokens(pair: Pair<Rule>, within: Rule, text: &str, offset: usize, tokens: &mut Vec<Token>) {
    let (rule, range) = (pair.as_rule(), range_of(&pair, offset));
    let children = pair.into_inner();
    if children.is_empty() {
        return tokens.push(Token {
            class: class(rule, &text[range.clone()]),
            range,
            within,
        });
    }
    let add_unnamed = |gap: Range<usize>, tokens: &mut Vec<Token>| {
        for (at, mark) in text[gap.clone()]
            .char_indices()
            .filter(|(_, mark)| !mark.is_whitespace())
        {
            let range = gap.start + at..gap.start + at + mark.len_utf8();
            let class = if rule == Rule::string {
                Class::Text
            } else {
                class_by_look(mark)
            };
            tokens.push(Token {
                class,
                range,
                within: rule,
            });
        }
    };
    let mut at = range.start;
    for child in children {
        let inner = range_of(&child, offset);
        add_unnamed(at..inner.start, tokens);
        add_tokens(child, rule, text, offset, tokens);
        at = inner.end;
    }
    add_unnamed(at..range.end, tokens);
}

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "other rules are classed by their name or their text"
)]
fn class(rule: Rule, text: &str) -> Class {
    match rule {
        Rule::comment => Class::Comment,
        Rule::name | Rule::free_name => Class::Name,
        Rule::variable | Rule::braced => Class::Variable,
        Rule::direction => Class::Direction,
        Rule::plain_text | Rule::escape | Rule::end_quote | Rule::loose_string => Class::Text,
        Rule::block | Rule::unclosed_block => Class::Block,
        Rule::operator | Rule::minus | Rule::compare | Rule::equals | Rule::less | Rule::by => {
            Class::Operator
        }
        Rule::axis_names => Class::Keyword,
        _ if is_keyword_rule(rule) => Class::Keyword,
        _ => text
            .trim_start_matches('-')
            .chars()
            .next()
            .map_or(Class::Punctuation, class_by_look),
    }
}

fn class_by_look(first: char) -> Class {
    if first.is_numeric() {
        Class::Number
    } else {
        Class::Punctuation
    }
}
