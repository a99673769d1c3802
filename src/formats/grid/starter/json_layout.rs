//! Searches a JSON file for the rows of its levels.

use std::collections::BTreeMap;

use super::text_layout::separator_of;
use crate::formats::grid::json::Node;
use crate::formats::json::scalar;
use crate::formats::starter::roles::{is_among, telling_words};
use crate::lang::import::{Allowance, Fault, GridLayout};

const MAX_DEPTH: usize = 6;
/// Lists of shorter rows are mostly points, and not grids.
const MIN_WIDTH: u64 = 3;
/// Of several grids of one level, one under such a key counts for more.
const TELLING_KEYS: &str = "collision wall solid terrain grid layout data row";

#[derive(Clone, Default)]
struct Find {
    /// From the node that was searched.
    pointer: String,
    separator: Option<String>,
    score: u64,
}

pub fn guess(root: &Node, allowance: &Allowance) -> Result<GridLayout, Fault> {
    let find = best_find(root, 0, allowance)?;
    let find = find.ok_or_else(|| Fault::new("it holds no list of rows"))?;
    Ok(GridLayout {
        pointer: Some(find.pointer),
        separator: find.separator,
        ..GridLayout::default()
    })
}

fn best_find(node: &Node, depth: usize, allowance: &Allowance) -> Result<Option<Find>, Fault> {
    if depth > MAX_DEPTH || !node.text().starts_with(['{', '[']) {
        return Ok(None);
    }
    if let Some(find) = as_grid(node, allowance)? {
        return Ok(Some(find));
    }
    let members = node.members(allowance)?;
    let mut finds = Vec::new();
    let mut of_all = BTreeMap::<String, (usize, Find)>::new();
    for (key, member) in &members {
        let Some(own) = best_find(member, depth + 1, allowance)? else {
            continue;
        };
        if !own.pointer.contains("/*") {
            let starred = Find {
                pointer: format!("/*{}", own.pointer),
                score: 0,
                ..own.clone()
            };
            let (count, starred) = of_all.entry(own.pointer.clone()).or_insert((0, starred));
            *count += 1;
            starred.score += own.score;
        }
        let is_telling = telling_words(key)
            .iter()
            .all(|word| is_among(TELLING_KEYS, word));
        finds.push(Find {
            pointer: format!("{}{}", &member.pointer[node.pointer.len()..], own.pointer),
            score: own.score * if is_telling && !key.is_empty() { 2 } else { 1 },
            ..own
        });
    }
    // The grids under `back` and `front` are layers of one level, as are those under `layers`.
    let are_numbered = members
        .iter()
        .all(|(key, _)| key.contains(char::is_numeric));
    let holder = node.pointer.to_lowercase();
    let are_levels = !holder.ends_with("layers")
        && (node.is_list()
            || are_numbered
            || holder.ends_with("levels")
            || holder.ends_with("maps"));
    for (count, starred) in of_all.into_values() {
        let are_alike_records = count > 1 && starred.pointer != "/*" && !holder.ends_with("layers");
        if (are_levels || are_alike_records) && count == members.len() {
            return Ok(Some(starred));
        }
    }
    Ok(finds.into_iter().rev().max_by_key(|find| find.score))
}

fn as_grid(node: &Node, allowance: &Allowance) -> Result<Option<Find>, Fault> {
    let Ok(mut rows) = node.rows(None, allowance) else {
        return Ok(None);
    };
    let members = node.members(allowance)?;
    let strings = members
        .iter()
        .map(|(_, row)| row.text())
        .filter(|row| row.starts_with('"'));
    let lines: Vec<_> = strings.map(scalar).collect();
    let lines: Vec<&str> = lines.iter().map(|line| &**line).collect();
    rows.separator = separator_of(&lines);
    let Ok(widths) = rows.widths(true, allowance) else {
        return Ok(None);
    };
    let width = widths.iter().copied().max().unwrap_or(0);
    let cells: u64 = widths.iter().sum();
    // A list of sentences is ragged, and a list of levels has whole rows for its cells.
    let is_even = 10 * cells >= 6 * width * widths.len() as u64;
    let is_prose = lines.iter().any(|line| super::text_layout::is_prose(line));
    let mut holds_rows = false;
    if let Some(first) = rows.rows.first() {
        rows.for_each_cell(first, |value, _| {
            holds_rows |= value.chars().count() >= MIN_WIDTH as usize
                && value
                    .contains(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter));
            Ok(())
        })?;
    }
    let is_grid = widths.len() > 1 && width >= MIN_WIDTH && is_even && !is_prose && !holds_rows;
    Ok(is_grid.then(|| Find {
        pointer: String::new(),
        separator: rows.separator,
        score: cells,
    }))
}
