//! The language's vocabulary, for suggestions and for telling names apart.

use std::borrow::Cow;

use pest::Parser;
use unicode_normalization::UnicodeNormalization;

use super::grammar::{Grammar, Rule};

pub const STATEMENTS: &[&str] = &[
    "grid", "lawn", "world", "kind", "place", "remove", "wall", "open", "zone", "mark", "unmark",
    "legend", "map", "import", "use", "ask", "count", "list", "show", "why", "print", "say",
    "expect", "scenario", "cover", "let", "repeat", "for", "read", "if", "line", "pack", "shape",
    "way", "rule", "field", "set", "portal",
];
pub const TRAITS: &[&str] = &[
    "reaches", "solid", "stacks", "mounted", "cost", "size", "links",
];
pub const SHAPES: &[&str] = &[
    "self", "square", "diamond", "disc", "cone", "pattern", "all", "ray", "sight", "spread",
    "light",
];
#[rustfmt::skip]
pub const REGIONS: &[&str] = &[
    "all", "wall", "open", "occupied", "empty", "covered", "uncovered", "level", "row", "column",
    "layer", "not", "beside", "edge", "reachable", "within", "route", "largest", "cells", "leading",
    "portal",
];
pub const VALUES: &[&str] = &["count", "level", "steps", "sum", "min", "max", "abs"];
/// The words that can stand in a formula's arithmetic, or start a formula.
pub const FORMULAS: &[&str] = &[
    "row", "column", "layer", "level", "counts", "count", "steps", "sum", "min", "max", "abs",
];
pub const WAYS: &[&str] = &[
    "through", "avoiding", "moving", "opening", "rising", "costing", "sliding", "jumping",
    "climbing", "standing", "taking", "without", "by",
];
/// The phrases whose first word is also a free name, by that word.
pub const PHRASES: &[(&str, &str)] = &[
    ("reachable", "reachable from REGION"),
    ("within", "within NUMBER steps of REGION"),
    ("route", "route from REGION to REGION"),
    ("leading", "leading into REGION"),
    ("largest", "largest part of REGION"),
    ("parts", "count parts of REGION"),
    ("networks", "count networks of KIND"),
    ("cells", "cells where FORMULA > NUMBER"),
    ("edge", "edge of REGION"),
    ("pieces", "pieces on REGION"),
];
pub const COVER_OPTIONS: &[&str] = &[
    "on",
    "to",
    "any",
    "effort",
    "within",
    "apart",
    "linked",
    "preferring",
    "replacing",
    "where",
];

/// Clockwise from north, so that a position is a number of eighth turns.
pub const COMPASS: [&str; 8] = [
    "north",
    "northeast",
    "east",
    "southeast",
    "south",
    "southwest",
    "west",
    "northwest",
];
/// Clockwise from where the piece faces.
pub const TURNS: [&str; 8] = [
    "ahead",
    "ahead-right",
    "right",
    "behind-right",
    "behind",
    "behind-left",
    "left",
    "ahead-left",
];
pub const VERTICAL: [&str; 2] = ["up", "down"];

/// Whether no kind or zone may have this name.
pub fn is_reserved(name: &str) -> bool {
    Grammar::parse(Rule::reserved, name).is_ok()
}

/// Turns a full-width digit into its ASCII twin, and leaves any other character as it is.
pub fn ascii_digit(c: char) -> char {
    match c {
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32) as u8),
        _ => c,
    }
}

/// What two spellings of a variable have in common: accents composed, digits in ASCII.
pub fn variable_key(name: &str) -> Cow<'_, str> {
    if name.is_ascii() {
        name.into()
    } else {
        name.nfc().map(ascii_digit).collect()
    }
}

/// What two spellings of a kind or zone have in common: as for a variable, and letter case aside.
pub fn name_key(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        variable_key(name).to_uppercase().to_lowercase()
    }
}

/// As `name_key`, without an allocation for a short ASCII name.
pub fn with_name_key<T>(name: &str, work: impl FnOnce(&str) -> T) -> T {
    let mut buffer = [0; 32];
    if name.len() > buffer.len() || !name.is_ascii() {
        return work(&name_key(name));
    }
    let bytes = &mut buffer[..name.len()];
    bytes.copy_from_slice(name.as_bytes());
    bytes.make_ascii_lowercase();
    work(str::from_utf8(bytes).unwrap_or_default())
}
