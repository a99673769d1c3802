//! Guesses which lines of a text are rows, what parts their cells, and whether they are one level.

use std::collections::{BTreeMap, BTreeSet};

use crate::formats::starter::is_writable;
use crate::lang::diagnostic::lines;
use crate::lang::import::GridLayout;

const COMMENT_MARKS: [&str; 4] = [";", "//", "--", "'"];
const MAX_FIELD_LENGTH: usize = 16;
/// How many lines a header or a trailer can have.
const MAX_MARGIN: usize = 6;

/// `None` if the text does not look like levels at all.
pub fn guess(text: &str) -> Option<GridLayout> {
    let all: Vec<&str> = lines(text).map(|(_, line)| line).collect();
    let filled: Vec<&str> = all
        .iter()
        .copied()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let unmarked: Vec<&str> = filled
        .iter()
        .copied()
        .filter(|line| !is_comment(line))
        .collect();
    let separator = separator_of(&unmarked);
    let is_row = |line: &str| match &separator {
        Some(separator) => {
            !is_comment(line) && !is_setting(line) && width(line, Some(separator)) > 1
        }
        None => !is_comment(line) && !is_prose(line),
    };
    let (rows, titles): (Vec<&str>, Vec<&str>) = filled.iter().partition(|line| is_row(line));
    if rows.len() < 2 || 2 * titles.len() > 3 * rows.len() {
        return None;
    }
    let heads = titles.iter().map(|title| head_of(title));
    let heads: BTreeSet<&str> = heads.filter(|head| is_writable(head)).collect();
    let skipped: Vec<String> = heads
        .into_iter()
        .take(100)
        .filter(|head| !rows.iter().any(|row| row.starts_with(head)))
        .map(String::from)
        .collect();
    let is_skipped = |line: &str| skipped.iter().any(|head| line.starts_with(head));
    let parts = |line: &&str| line.trim().is_empty() || is_skipped(line);
    let blocks: Vec<&[&str]> = all.split(parts).filter(|block| !block.is_empty()).collect();
    let is_collection = blocks.len() > 1 && blocks.iter().all(|block| is_whole_level(block));
    let mut range = None;
    if !is_collection {
        range = without_margins(
            &all,
            separator.as_deref(),
            &|line| is_skipped(line) || is_row(line) || line.trim().is_empty(),
            &is_skipped,
        );
    }
    has_few_values(&rows, separator.as_deref()).then_some(GridLayout {
        is_collection,
        pointer: None,
        separator,
        lines: range,
        skipped,
    })
}

fn is_comment(line: &str) -> bool {
    let is_marked = COMMENT_MARKS.iter().any(|mark| line.starts_with(mark));
    let is_numbered = line.contains(char::is_numeric) && line.contains(' ');
    (is_marked && (is_numbered || is_prose(line)))
        || line == ";"
        || (line.starts_with("# ") && is_prose(line))
}

/// Such as `Author: Kim` or `width=12`.
fn is_setting(line: &str) -> bool {
    let name = line.split([':', '=']).next().unwrap_or_default();
    name.len() < line.len() && is_word(name.trim_start_matches(['#', ' ']).trim_end())
}

/// A row such as `wwPww` has letters too, but repeats them.
fn is_word(word: &str) -> bool {
    let letters: Vec<char> = word.chars().collect();
    let distinct: BTreeSet<&char> = letters.iter().collect();
    letters.len() >= 3
        && letters
            .iter()
            .all(|letter| letter.is_alphabetic() || *letter == '_')
        && letters[1..].iter().all(|letter| !letter.is_uppercase())
        && word.contains(['a', 'e', 'i', 'o', 'u', 'y'])
        && 3 * distinct.len() >= 2 * letters.len()
        && distinct.len() >= 3
}

pub fn is_prose(line: &str) -> bool {
    let line = line.trim_start_matches([';', '/', '\'', '"', '[']).trim();
    let tokens = line.split([' ', ',', '(', ')', ']', '\'', '"']);
    let words = tokens
        .map(|token| token.trim_end_matches(['.', '!', '?']))
        .filter(|token| is_word(token));
    let in_words: usize = words.map(str::len).sum();
    let visible = line.split(' ').map(str::len).sum::<usize>();
    is_setting(line) || (in_words > 0 && 5 * in_words >= 2 * visible)
}

/// What a line that is no row can be skipped by.
fn head_of(title: &str) -> &str {
    if let Some(mark) = COMMENT_MARKS.iter().find(|mark| title.starts_with(**mark)) {
        return mark;
    }
    let start = title.find(char::is_alphabetic).unwrap_or(title.len());
    let length = title[start..].find(|letter: char| !letter.is_alphabetic());
    &title[..length.map_or(title.len(), |length| start + length)]
}

fn fields<'a>(line: &'a str, separator: Option<&str>) -> Vec<&'a str> {
    match separator {
        None => line.trim_end().split_inclusive(|_| true).collect(),
        Some(" ") => line.split_whitespace().collect(),
        Some(separator) => {
            let line = line.trim_end();
            line.strip_suffix(separator)
                .unwrap_or(line)
                .split(separator)
                .map(str::trim)
                .collect()
        }
    }
}

fn width(line: &str, separator: Option<&str>) -> usize {
    fields(line, separator).len()
}

/// The commonest of some numbers, and how often it occurs.
fn mode(numbers: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    for number in numbers {
        *counts.entry(number).or_default() += 1;
    }
    counts
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .unwrap_or_default()
}

/// What parts most of the lines into one number of short fields.
pub fn separator_of(lines: &[&str]) -> Option<String> {
    let is_token = |field: &&str| {
        let is_plain = field
            .chars()
            .all(|letter| letter.is_alphanumeric() || "-_.:".contains(letter));
        field.chars().count() <= 1 || (is_plain && field.len() <= MAX_FIELD_LENGTH)
    };
    let fits = |separator: &&str| {
        let split = lines.iter().map(|line| fields(line, Some(separator)));
        let (width, count) = mode(
            split
                .filter(|row| row.iter().all(is_token))
                .map(|row| row.len()),
        );
        width >= 3 && 3 * count >= 2 * lines.len()
    };
    [",", ";", " ", "|"]
        .into_iter()
        .find(fits)
        .map(String::from)
}

/// Whether some lines between blank ones are a level, and not a band of one with empty sky above.
fn is_whole_level(block: &[&str]) -> bool {
    let is_rim = |row: &&str| {
        row.chars()
            .filter(|letter| *letter != ' ')
            .collect::<BTreeSet<_>>()
            .len()
            <= 2
    };
    let is_even = block.iter().all(|row| row.len() == block[0].len());
    let has_rims = block.first().is_some_and(is_rim) && block.last().is_some_and(is_rim);
    let has_sky = block.iter().any(|row| row.starts_with(' '));
    block.len() >= 2 && ((has_rims && block.len() >= 3) || (is_even && !has_sky))
}

/// The range for `lines` that leaves out a header and a trailer, if the text has any.
fn without_margins(
    all: &[&str],
    separator: Option<&str>,
    may_stay: &dyn Fn(&str) -> bool,
    is_skipped: &dyn Fn(&str) -> bool,
) -> Option<[i64; 2]> {
    let kept = || all.iter().filter(|line| !is_skipped(line));
    let (usual, count) = mode(kept().map(|line| width(line, separator)));
    let is_numbers = |line: &str| {
        line.contains(char::is_numeric)
            && line.chars().all(|c| c.is_numeric() || " ,.x-".contains(c))
    };
    let is_odd = |line: &str| {
        let is_stray = width(line, separator) != usual && 2 * count > kept().count();
        let is_numeric_grid = 2 * kept().filter(|line| is_numbers(line)).count() > kept().count();
        let is_figures = is_numbers(line) && (is_stray || !is_numeric_grid) && !line.contains("..");
        !is_skipped(line) && (!may_stay(line) || is_figures || (is_stray && separator.is_some()))
    };
    let margin = |lines: &mut dyn Iterator<Item = &&str>| {
        let near = lines.take(MAX_MARGIN.min(all.len() / 2));
        let outside =
            near.take_while(|line| is_odd(line) || is_skipped(line) || line.trim().is_empty());
        let odd = (1..).zip(outside).filter(|(_, line)| is_odd(line));
        odd.last().map_or(0, |(count, _)| count)
    };
    let header: i64 = margin(&mut all.iter());
    let trailer: i64 = margin(&mut all.iter().rev());
    (header + trailer > 0).then_some([1 + header, -1 - trailer])
}

/// A level repeats its values, which a table of data or a page of text does far less.
fn has_few_values(rows: &[&str], separator: Option<&str>) -> bool {
    let mut counts = BTreeMap::<&str, usize>::new();
    for value in rows.iter().flat_map(|row| fields(row, separator)) {
        *counts.entry(value).or_default() += 1;
    }
    let mut counts: Vec<usize> = counts.into_values().collect();
    counts.sort_unstable();
    let cells: usize = counts.iter().sum();
    let commonest: usize = counts.iter().rev().take(3).sum();
    let is_sheet = rows[0].to_lowercase().contains("kind");
    let is_text = separator.is_none() && 100 * commonest < 55 * cells;
    !is_sheet && !is_text && counts.len() <= 4 + cells / 3
}
