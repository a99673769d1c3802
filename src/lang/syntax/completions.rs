//! Asks the grammar what may be typed next at the end of a text.

use super::chunks::{Chunk, chunks};
use super::expected::{NO_TOKEN, expected_in, keywords};
use super::grammar::Rule;
use super::outline::{Class, OutlineItem, Role, Token, outline};
use super::words::COMPASS;

#[derive(Debug, Default)]
pub struct Completions {
    pub starts_statement: bool,
    pub keywords: Vec<String>,
    pub kinds: bool,
    pub zones: bool,
    pub shapes: bool,
    pub ways: bool,
    pub fields: bool,
    /// The region parameters of the definition that is being typed.
    pub parameters: Vec<String>,
    pub packs: bool,
    pub variables: bool,
    /// Within a string, where only a `$` starts a name.
    pub is_quoted: bool,
    /// Within the string of a `say`, which has variables of its own.
    pub is_wording: bool,
}

/// The keywords that a new name follows.
const DECLARING: [&str; 6] = ["kind", "zone", "shape", "way", "field", "rule"];

/// The names between the parentheses of a statement such as `zone near(place, $n) = …`.
fn region_parameters(text: &str, tokens: &[Token]) -> Vec<String> {
    let written = |token: &Token| &text[token.range.clone()];
    let [keyword, _, parenthesis, rest @ ..] = tokens else {
        return Vec::new();
    };
    let is_definition = DECLARING.contains(&written(keyword).to_ascii_lowercase().as_str());
    if !is_definition || !matches!(written(parenthesis), "(" | "（") {
        return Vec::new();
    }
    rest.iter()
        .take_while(|token| !matches!(written(token), ")" | "）"))
        .filter(|token| token.class == Class::Name)
        .map(|token| written(token).to_owned())
        .collect()
}

pub fn completions(text: &str) -> Completions {
    let chunk = chunks(text).filter(|chunk| !chunk.range.is_empty()).last();
    let ends_too_deep = |chunk: &Chunk| chunk.too_deep.is_some() && chunk.range.end == text.len();
    if chunk.as_ref().is_some_and(ends_too_deep) {
        return Completions::default();
    }
    let last_item = chunk.and_then(|chunk| outline(text, &chunk).pop());
    if let Some(item) = last_item
        && let Some(last) = item.tokens.last()
        && is_unfinished(text, &item, last)
    {
        return within_statement(text, &item, last);
    }
    let follows_block = text.trim_end_matches([' ', '\t']).ends_with('}');
    Completions {
        starts_statement: !follows_block,
        keywords: follows_block.then(|| "else".into()).into_iter().collect(),
        ..Completions::default()
    }
}

/// Whether the end of the text is still in this item, whose last token is `last`.
fn is_unfinished(text: &str, item: &OutlineItem, last: &Token) -> bool {
    let is_blank = |c: char| c.is_whitespace() && c != '\n' && c != '\r';
    let is_brace =
        last.class == Class::Punctuation && matches!(&text[last.range.clone()], "{" | "}");
    text[item.range.end..].chars().all(is_blank) && !is_brace
}

fn within_statement(text: &str, item: &OutlineItem, last: &Token) -> Completions {
    let statement = &text[item.range.start..];
    let (at, expected) = expected_in(&format!("{statement}{NO_TOKEN}"));
    if item.role == Role::Comment || at < statement.len() {
        // After a mistake, any name may be meant.
        let names = !matches!(last.class, Class::Comment | Class::Block | Class::Text);
        return Completions {
            kinds: names,
            zones: names,
            variables: names,
            ..Completions::default()
        };
    }
    let expects = |rules: &[Rule]| rules.iter().any(|rule| expected.contains(rule));
    let region = expects(&[Rule::region, Rule::region_term, Rule::term, Rule::free_name]);
    let formula = expects(&[
        Rule::formula,
        Rule::operand,
        Rule::cell_arithmetic,
        Rule::field_call,
        Rule::kw_counts,
    ]);
    let name_after = expects(&[Rule::name]).then(|| text[last.range.clone()].to_ascii_lowercase());
    let name_after = name_after.as_deref();
    let is_word = |token: &Token, word: &str| text[token.range.clone()].eq_ignore_ascii_case(word);
    let is_new_name = name_after.is_some_and(|word| DECLARING.contains(&word) || word == "(");
    let mut earlier = item.tokens.iter().rev().skip(1);
    let by_names_kinds = earlier
        .next()
        .is_some_and(|token| is_word(token, "covered") || is_word(token, "counts"));
    let is_way = name_after == Some("by") && !by_names_kinds;
    let is_facing = expects(&[Rule::direction]) && is_word(last, "facing");
    let words = expected.iter().flat_map(|&rule| keywords(rule));
    let takes_its = is_word(&item.tokens[0], "legend")
        && item
            .tokens
            .iter()
            .any(|token| is_word(token, "facing") || is_word(token, "reaching"))
        && expects(&[Rule::int, Rule::angle, Rule::arithmetic]);
    Completions {
        starts_statement: false,
        keywords: words
            .filter(|word| !is_facing || COMPASS.contains(&word.as_str()))
            .chain(takes_its.then(|| "its".into()))
            .collect(),
        is_wording: is_word(&item.tokens[0], "say") && expects(&[Rule::end_quote]),
        kinds: region
            || expects(&[Rule::meaning])
            || (name_after.is_some()
                && !is_new_name
                && !is_way
                && !formula
                && !matches!(name_after, Some("use" | "as" | "set"))),
        shapes: expects(&[Rule::shape, Rule::shape_term, Rule::lone_shape]),
        ways: is_way,
        fields: formula
            || expects(&[Rule::value, Rule::read_name])
            || matches!(name_after, Some("set" | "field")),
        parameters: region_parameters(text, &item.tokens),
        zones: region || matches!(name_after, Some("zone" | "as")),
        packs: name_after == Some("use"),
        variables: region
            || formula
            || expects(&[
                Rule::variable,
                Rule::reading,
                Rule::cell,
                Rule::size,
                Rule::value,
                Rule::arithmetic,
                Rule::angle,
            ]),
        is_quoted: expects(&[Rule::end_quote]),
    }
}
