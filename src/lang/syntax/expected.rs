//! What the parser expected where it stopped, and the words for each of its rules.
#![allow(
    clippy::wildcard_enum_match_arm,
    reason = "a rule with no words of its own is left out of messages"
)]

use std::sync::LazyLock;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::grammar::{Grammar, Rule};
use super::words::{
    COMPASS, COVER_OPTIONS, REGIONS, SHAPES, TRAITS, TURNS, VALUES, VERTICAL, WAYS,
};

/// Where one statement stops making sense, and what could have stood there.
pub fn expected_in(text: &str) -> (usize, Vec<Rule>) {
    match Grammar::parse(Rule::lone, text).map_err(|error| (error.location, error.variant)) {
        Err((InputLocation::Pos(at), ErrorVariant::ParsingError { positives, .. })) => {
            (at, positives)
        }
        _ => (0, Vec::new()),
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
        Rule::value | Rule::arithmetic | Rule::call => VALUES.to_vec(),
        Rule::lines => vec!["row", "column", "layer"],
        Rule::grid_option => vec!["from", "as", "at"],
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
        | Rule::call
        | Rule::negation => "a number",
        Rule::value => "a value",
        Rule::variable | Rule::reading => "a variable",
        Rule::name => "a name",
        Rule::cell | Rule::box_ => "a cell",
        Rule::size => "a size",
        Rule::region | Rule::region_term | Rule::term | Rule::boxes | Rule::free_name => "a region",
        Rule::shape | Rule::shape_term | Rule::lone_shape => "a shape",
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

/// How each statement is written, by its first word.
pub const FORMS: &[(&str, &str)] = &[
    (
        "grid",
        "`grid 5x10`, then `from CELL` and `as x,y` if wanted",
    ),
    (
        "lawn",
        "`lawn 5x10`, then `from CELL` and `as x,y` if wanted",
    ),
    (
        "world",
        "`world 5x5`, then `from CELL` and `as x,y` if wanted",
    ),
    (
        "kind",
        "`kind NAME reaches SHAPE` or `kind NAME { reaches SHAPE; solid; stacks; cost 2 }`",
    ),
    (
        "place",
        "`place KIND at 3,0` or `place KIND on REGION`, then `facing DIRECTION` if wanted",
    ),
    ("ask", "`ask 2,2`, with as many cells as wanted"),
    ("why", "`why 2,2`"),
    (
        "zone",
        "`zone NAME = REGION`, or `zone NAME` for one to `mark`",
    ),
    ("mark", "`mark REGION as NAME`"),
    (
        "legend",
        "`legend \"T\" KIND`, or with `wall`, `open` or `zone NAME` in place of KIND",
    ),
    (
        "map",
        "`map \"\"\"` with rows on the lines below, or `map from \"FILE\"`",
    ),
    (
        "show",
        "`show`, `show counts` or `show levels`, then `in REGION` if wanted",
    ),
    (
        "say",
        "`say covered \"TEXT\"`, and likewise for `wall`, `occupied` and `uncovered`",
    ),
    (
        "expect",
        "`expect REGION is REGION`, `expect no REGION`, `expect VALUE = VALUE` or `expect output BLOCK`",
    ),
    ("scenario", "`scenario \"NAME\" { … }`"),
    (
        "cover",
        "`cover REGION with KIND` or `cover most of REGION with NUMBER KIND`, then any of `on REGION`, `2 times`, `to level 8`, \
         `any facing`, `apart`, `linked`, `preferring REGION`, `replacing REGION`, `where possible`, `effort 10` and \
         `within 5 seconds`",
    ),
    (
        "pack",
        "`pack REGION with KIND`, then any of `apart`, `any facing`, `preferring REGION`, `effort 10` and `within 5 seconds`",
    ),
    ("let", "`let $n = VALUE`"),
    (
        "if",
        "`if CONDITION { … }`, with a condition as for `expect`, then `else { … }` or `else if …` if wanted",
    ),
    ("else", "`} else { … }` or `} else if CONDITION { … }`"),
    ("line", "`line { … }`"),
    (
        "repeat",
        "`repeat NUMBER { … }`, `repeat until end { … }` or `repeat until \"0 0\" { … }`",
    ),
    (
        "for",
        "`for $i in 1..5 { … }` or `for $r,$c in REGION { … }`",
    ),
    (
        "read",
        "`read $n in 1..100, $name as kind`, `read $x, $y like \"$x,$y\"`, `read map` or `read grid`",
    ),
];
