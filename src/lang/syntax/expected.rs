//! What the parser expected where it stopped, and the words for each of its rules.
#![allow(
    clippy::wildcard_enum_match_arm,
    reason = "a rule with no words of its own is left out of messages"
)]

use std::sync::LazyLock;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::grammar::{Grammar, Rule};
use super::parentheses::inside;
use super::words::{
    COMPASS, COVER_OPTIONS, FORMULAS, REGIONS, SHAPES, TRAITS, TURNS, VALUES, VERTICAL, WAYS,
};

/// No token starts with this character, so the parser has to say what it wanted in its place.
pub const NO_TOKEN: char = '\u{1}';

/// An offset at which a text stops making sense, and the rules that could have stood there.
type Stop = (usize, Vec<Rule>);

/// Where one statement stops making sense, and what could have stood there.
pub fn expected_in(text: &str) -> Stop {
    let Some((mut at, mut expected)) = first_stop(Rule::lone, text) else {
        return (0, Vec::new());
    };
    // A `(` that is never closed stops the parser. The search goes on after it, by every rule
    // that its contents could have.
    loop {
        let rules: Vec<Rule> = expected.iter().copied().filter_map(inside).collect();
        if rules.is_empty() {
            break;
        }
        let rest = format!("{}{NO_TOKEN}", &text[at..]);
        let stops: Vec<Stop> = (rules.into_iter())
            .filter_map(|rule| first_stop(rule, &rest))
            .collect();
        let furthest = stops.iter().map(|&(at, _)| at).max().unwrap_or(0);
        at = text.len().min(at + furthest);
        expected = (stops.into_iter())
            .filter(|&(at, _)| at == furthest)
            .flat_map(|(_, rules)| rules)
            .collect();
        expected.sort_unstable();
        expected.dedup();
    }
    // The end of the contents is the place of their `)`.
    if let Some(index) = expected.iter().position(|&rule| rule == Rule::EOI) {
        expected[index] = Rule::rparen;
        expected.sort_unstable();
    }
    (at, expected)
}

/// The first mistake in a text, or in a parenthesis that it closes.
fn first_stop(rule: Rule, text: &str) -> Option<Stop> {
    match Grammar::parse(rule, text).map_err(|error| (error.location, error.variant)) {
        Ok(pairs) => pairs.flatten().find_map(|pair| {
            let (at, expected) = first_stop(inside(pair.as_rule())?, pair.as_str())?;
            Some((pair.as_span().start() + at, expected))
        }),
        Err((InputLocation::Pos(at), ErrorVariant::ParsingError { positives, .. })) => {
            Some((at, positives))
        }
        Err(_) => None,
    }
}

pub fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("kw_").map(str::to_owned)
}

pub fn is_keyword_rule(rule: Rule) -> bool {
    static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        Rule::all_rules()
            .iter()
            .copied()
            .filter(|&rule| keyword(rule).is_some())
            .collect()
    });
    RULES.binary_search(&rule).is_ok()
}

/// The words that can start what a rule matches.
pub fn keywords(rule: Rule) -> Vec<String> {
    let words = match rule {
        Rule::shape | Rule::shape_term | Rule::lone_shape => SHAPES.to_vec(),
        Rule::region | Rule::region_term | Rule::term => REGIONS.to_vec(),
        Rule::value | Rule::arithmetic | Rule::coordinates | Rule::call => VALUES.to_vec(),
        Rule::formula | Rule::cell_arithmetic | Rule::operand => FORMULAS.to_vec(),
        Rule::lines => vec!["row", "column", "layer"],
        Rule::grid_option => vec!["of", "from", "as", "at"],
        Rule::meaning => vec!["wall", "open", "zone", "field", "portal", "no"],
        Rule::by_property => vec!["property"],
        Rule::by_tile => vec!["tile"],
        Rule::by_target => vec!["target"],
        Rule::way => WAYS.to_vec(),
        Rule::networks => vec!["networks"],
        Rule::trait_ => TRAITS.to_vec(),
        Rule::cover_option => COVER_OPTIONS.to_vec(),
        Rule::direction => [&COMPASS[..], &VERTICAL, &TURNS].concat(),
        _ => return keyword(rule).into_iter().collect(),
    };
    words.into_iter().map(str::to_owned).collect()
}

pub fn describe(rule: Rule) -> Option<String> {
    let text = match rule {
        Rule::int
        | Rule::decimal
        | Rule::group
        | Rule::arithmetic
        | Rule::coordinates
        | Rule::call
        | Rule::negation => "a number",
        Rule::value => "a value",
        Rule::formula | Rule::cell_arithmetic | Rule::operand | Rule::field_call => "a formula",
        Rule::formula_group | Rule::cell_call | Rule::cell_negation => "a number",
        Rule::variable | Rule::reading => "a variable",
        Rule::name | Rule::reference => "a name",
        Rule::cell | Rule::box_ => "a cell",
        Rule::size => "a size",
        Rule::meaning => "a meaning",
        Rule::region | Rule::region_term | Rule::term | Rule::boxes | Rule::free_name => "a region",
        Rule::shape | Rule::shape_term | Rule::lone_shape | Rule::named_shape => "a shape",
        Rule::direction => "a direction",
        Rule::angle => "an angle",
        Rule::string => "a string",
        Rule::block => "a `\"\"\"` block",
        Rule::way => "a way to walk",
        Rule::trait_ => "a trait",
        Rule::cover_option | Rule::grid_option => "an option",
        Rule::compare => "a comparison",
        Rule::operator => "an operator",
        Rule::axis_names => "`x,y` or `x,y,z`",
        Rule::stop => "the end of the statement",
        Rule::open => "`{`",
        Rule::rparen => "`)`",
        Rule::comma => "`,`",
        Rule::dots => "`..`",
        Rule::by => "`x`",
        Rule::equals => "`=`",
        Rule::less => "`<`",
        Rule::lparen => "`(`",
        _ => return keyword(rule).map(|word| format!("`{word}`")),
    };
    Some(text.to_owned())
}
