//! Finds the defaults of a GDScript file's exported variables, where they are plain literals.

use crate::lang::import::{PropertyTable, PropertyValue};

pub fn exported_defaults(script: &str) -> PropertyTable {
    let mut defaults = PropertyTable::new();
    let mut is_exported = false;
    for line in script.split(['\n', '\r']) {
        // These three annotations only head a part of the inspector.
        let headings = ["@export_group", "@export_subgroup", "@export_category"];
        if line.is_empty() || headings.iter().any(|heading| line.starts_with(heading)) {
            continue;
        }
        let is_annotation = line.starts_with("@export") || starts_with_word(line, "export");
        is_exported |= is_annotation;
        let declaration = match line.strip_prefix("var ") {
            Some(declaration) => Some(declaration),
            None if is_annotation => after_annotation(line),
            None => None,
        };
        if is_exported && let Some((name, value)) = declaration.and_then(name_and_default) {
            defaults.insert(name.into(), PropertyValue::Plain(value.into()));
        }
        // An annotation may stand on the line above its variable.
        is_exported &= declaration.is_none() && (is_annotation || line.starts_with('#'));
    }
    defaults
}

fn starts_with_word(line: &str, word: &str) -> bool {
    let rest = line.strip_prefix(word);
    rest.is_some_and(|rest| rest.starts_with([' ', '(']))
}

fn after_annotation(line: &str) -> Option<&str> {
    let split = line.split_once(" var ").or(line.split_once(")var "));
    split.map(|(_, declaration)| declaration)
}

/// Reads `name: Type = literal`, with or without the type.
fn name_and_default(declaration: &str) -> Option<(&str, &str)> {
    let (left, right) = declaration.split_once('=')?;
    if left.contains('#') {
        return None;
    }
    let name = left.split(':').next()?.trim();
    let (value, rest) = literal(right.trim())?;
    let rest = rest.trim_start();
    let is_whole =
        rest.is_empty() || rest.starts_with(['#', ':', ';']) || rest.starts_with("setget");
    is_whole.then_some((name, value))
}

/// Splits a leading string, number or truth value from what follows it.
fn literal(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('&').unwrap_or(text);
    for quote in ['"', '\''] {
        if let Some(inside) = text.strip_prefix(quote) {
            return inside.split_once(quote);
        }
    }
    let length = text.find([' ', '\t', '#', ':', ';']).unwrap_or(text.len());
    let (word, rest) = text.split_at(length);
    let is_number = word.parse().is_ok_and(f64::is_finite);
    (is_number || matches!(word, "true" | "false")).then_some((word, rest))
}
