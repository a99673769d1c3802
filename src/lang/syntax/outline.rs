//! A text as its statements and their tokens, for the formatter and for editors.

use std::ops::Range;
use std::sync::LazyLock;

use super::chunks::Chunk;
use super::expected::{is_keyword_rule, keyword};
use super::grammar::Rule;
use super::tree::{Pair, Pairs, parse_whole};
use crate::lang::diagnostic::SourceId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Statement,
    /// The opener of a block, with its `{`.
    Opener,
    Close,
    Comment,
}

/// A statement, a brace or a comment. Only spaces, line ends and `;` stand between two of these.
#[derive(Debug)]
pub struct OutlineItem {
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
    /// The rule of the token's parent.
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

/// The items of one of the `chunks` of `text`. A broken statement has tokens too, but a chunk with
/// a line past the memory limit has no items.
pub fn outline(text: &str, chunk: &Chunk) -> Vec<OutlineItem> {
    let mut items: Vec<OutlineItem> = Vec::new();
    if chunk.too_long(SourceId::default()).is_some() {
        return items;
    }
    let lines = &text[chunk.range.clone()];
    for pair in Pairs::new(lines, parse_whole(chunk.rule(), lines).unwrap_or_default()) {
        let rule = pair.as_rule();
        let range = range_of(&pair, chunk.range.start);
        let mut tokens = tokens(pair, text, chunk.range.start);
        let role = match (rule, items.last_mut()) {
            (Rule::open, Some(opener)) => {
                opener.role = Role::Opener;
                opener.range.end = range.end;
                opener.tokens.append(&mut tokens);
                continue;
            }
            (Rule::close, _) => Role::Close,
            (Rule::comment, _) => Role::Comment,
            _ => Role::Statement,
        };
        items.push(OutlineItem {
            role,
            range,
            tokens,
        });
    }
    items
}

fn range_of(pair: &Pair, offset: usize) -> Range<usize> {
    offset + pair.range().start..offset + pair.range().end
}

/// The leaves of a pair, and between them each character that the grammar matches without naming
/// it. This is no recursion, since highlighting also meets expressions past the depth limit.
fn tokens(item: Pair, text: &str, offset: usize) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = range_of(&item, offset).start;
    let mut next = Some(item);
    // The pairs round the next one, each with the children that it has left.
    let mut parents: Vec<(Pair, Pairs)> = Vec::new();
    loop {
        if let Some(pair) = next {
            let range = range_of(&pair, offset);
            let within = parents.last().map_or(&pair, |(parent, _)| parent).as_rule();
            tokens.extend(unnamed_tokens(text, at..range.start, within));
            let children = pair.clone().into_inner();
            if children.is_empty() {
                at = range.end;
                tokens.push(Token {
                    class: class(pair.as_rule(), &text[range.clone()]),
                    range,
                    within,
                });
            } else {
                at = range.start;
                parents.push((pair, children));
            }
        } else if let Some((parent, _)) = parents.pop() {
            let end = range_of(&parent, offset).end;
            tokens.extend(unnamed_tokens(text, at..end, parent.as_rule()));
            at = end;
        } else {
            return tokens;
        }
        next = parents.last_mut().and_then(|(_, children)| children.next());
    }
}

/// A token for each character in `gap`, other than white space.
fn unnamed_tokens(text: &str, gap: Range<usize>, within: Rule) -> impl Iterator<Item = Token> {
    let start = gap.start;
    let marks = text[gap]
        .char_indices()
        .filter(|(_, mark)| !mark.is_whitespace());
    marks.map(move |(at, mark)| Token {
        class: if within == Rule::string {
            Class::Text
        } else {
            class_by_look(mark)
        },
        range: start + at..start + at + mark.len_utf8(),
        within,
    })
}

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "other rules are classed by their name or their text"
)]
fn class(rule: Rule, text: &str) -> Class {
    match rule {
        Rule::comment => Class::Comment,
        Rule::name | Rule::free_name | Rule::read_name => Class::Name,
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
