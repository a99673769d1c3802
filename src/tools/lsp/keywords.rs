//! Describes a keyword by the rows of the manual that fit its statement best, each with an example.

use std::ops::Range;
use std::sync::LazyLock;

use super::manual::{self, Form, FormKeyword, Position, Row};
use crate::lang::syntax::{Class, OutlineItem, Role, chunks, is_keyword, outline};

/// A comment in it names the table of the manual that the statements below it illustrate.
const EXAMPLES: &str = include_str!("examples.scene");

/// How many rows describe one keyword at most.
const MAX_ROWS: usize = 8;

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(manual::rows);
static ROW_EXAMPLES: LazyLock<Vec<Vec<Example>>> = LazyLock::new(examples_of_rows);

/// A statement in which a keyword has the meaning of a row.
struct Example {
    keyword: String,
    statement: &'static str,
}

/// A keyword among the others of its statement, all in lower case.
#[derive(Clone, Copy)]
pub struct Usage<'a> {
    pub before: &'a [String],
    pub keyword: &'a str,
    /// `None` while the statement is still being typed.
    pub after: Option<&'a [String]>,
}

pub struct Description {
    /// The form that fits best.
    pub form: &'static str,
    pub markdown: String,
}

impl<'a> Usage<'a> {
    fn in_statement(keywords: &'a [String], index: usize) -> Self {
        Self {
            before: &keywords[..index],
            keyword: &keywords[index],
            after: Some(&keywords[index + 1..]),
        }
    }

    /// How well a form fits, or `None` if the keyword cannot be a part of it here.
    fn fit(&self, form: &Form, position: Position) -> Option<i32> {
        let opening = self.before.first().map(String::as_str);
        let fit_at = |index: usize| {
            let (is_possible, bonus) = match position {
                Position::Statement if index == 0 => (opening.is_none(), 1),
                Position::Statement => {
                    let first = form.keywords[0].word;
                    // An `else` begins a statement of its own, which goes on from an `if`.
                    let goes_on = first == "if" && opening.unwrap_or(self.keyword) == "else";
                    (opening == Some(first) || goes_on, 1)
                }
                Position::Within(owners) => (opening.is_some_and(|word| owners.contains(&word)), 1),
                Position::Anywhere if opening.is_none() => (true, -4),
                Position::Anywhere => (true, 0),
            };
            let before = agreement(
                form.keywords[..index].iter().rev(),
                self.before.iter().rev(),
            );
            let after = agreement(
                form.keywords[index + 1..].iter(),
                self.after.unwrap_or(&[]).iter(),
            );
            is_possible.then_some(bonus + before + self.after.map_or(0, |_| after))
        };
        (0..form.keywords.len())
            .filter(|&index| form.keywords[index].word == self.keyword)
            .filter_map(fit_at)
            .max()
    }

    /// The rows that fit best, by their index, each with its best form.
    fn best_rows(&self) -> Vec<(usize, &'static Form)> {
        let mut best = Vec::new();
        let mut best_fit = i32::MIN;
        for (index, row) in ROWS.iter().enumerate() {
            for form in &row.forms {
                let Some(fit) = self.fit(form, row.position) else {
                    continue;
                };
                if fit > best_fit {
                    best.clear();
                    best_fit = fit;
                }
                if fit == best_fit {
                    best.push((index, form));
                }
            }
        }
        best.dedup_by_key(|(index, _)| *index);
        best
    }

    pub fn describe(&self) -> Option<Description> {
        let mut rows = self.best_rows();
        if rows.is_empty() {
            // The manual has only the plural of `1 step`, `1 second` and `1 degree`.
            let keyword = &format!("{}s", self.keyword);
            rows = Usage { keyword, ..*self }.best_rows();
        }
        let parts: Vec<String> = (rows.iter().take(MAX_ROWS))
            .map(|&(index, _)| self.markdown(&ROWS[index], &ROW_EXAMPLES[index]))
            .collect();
        Some(Description {
            form: rows.first()?.1.text,
            markdown: parts.join("\n\n"),
        })
    }

    fn markdown(&self, row: &Row, examples: &[Example]) -> String {
        let forms: Vec<String> = row
            .forms
            .iter()
            .map(|form| format!("`{}`", form.text))
            .collect();
        let mut markdown = format!("{}\n\n{}.", forms.join(", "), row.meaning);
        let own = examples
            .iter()
            .find(|example| example.keyword == self.keyword);
        if let Some(example) = own.or(examples.first()) {
            markdown.extend(["\n\n```scene\n", example.statement, "\n```"]);
        }
        markdown
    }
}

/// Rewards each keyword of a form that is written, in order, and penalises each that is missing.
fn agreement<'a>(
    wanted: impl Iterator<Item = &'a FormKeyword>,
    mut written: impl Iterator<Item = &'a String> + Clone,
) -> i32 {
    let mut score = 0;
    for keyword in wanted {
        let mut rest = written.clone();
        if rest.any(|word| word == keyword.word) {
            written = rest;
            score += 2;
        } else if !keyword.is_optional {
            score -= 3;
        }
    }
    score
}

/// The keywords of a statement, and where they stand.
fn keywords_of(text: &str, entry: &OutlineItem) -> (Vec<String>, Vec<Range<usize>>) {
    // A statement that does not parse has only names.
    let is_broken = entry
        .tokens
        .iter()
        .all(|token| token.class != Class::Keyword);
    let mut keywords = (Vec::new(), Vec::new());
    for token in &entry.tokens {
        let written = &text[token.range.clone()];
        if matches!(token.class, Class::Keyword | Class::Direction)
            || is_broken && is_keyword(written)
        {
            keywords.extend([(written.to_ascii_lowercase(), token.range.clone())]);
        }
    }
    keywords
}

/// The statement that holds an offset, or ends there.
fn entry_at(text: &str, offset: usize) -> Option<OutlineItem> {
    let chunk = chunks(text)
        .take_while(|chunk| chunk.range.start <= offset)
        .filter(|chunk| !chunk.range.is_empty())
        .last()?;
    outline(text, &chunk)
        .into_iter()
        .rfind(|entry| entry.range.start <= offset && offset <= entry.range.end)
}

/// The keywords of the statement with which a text ends.
pub fn last_keywords(text: &str) -> Vec<String> {
    entry_at(text, text.trim_end().len()).map_or_else(Vec::new, |entry| keywords_of(text, &entry).0)
}

/// The keyword under the cursor. A cursor just past a keyword is still on it.
pub fn at_cursor(text: &str, cursor: usize) -> Option<(Range<usize>, Description)> {
    let (keywords, ranges) = keywords_of(text, &entry_at(text, cursor)?);
    let index = ranges
        .iter()
        .rposition(|range| range.start <= cursor && cursor <= range.end)?;
    let description = Usage::in_statement(&keywords, index).describe()?;
    Some((ranges[index].clone(), description))
}

/// The examples of each row, in the order of `ROWS`.
fn examples_of_rows() -> Vec<Vec<Example>> {
    let mut examples: Vec<Vec<Example>> = ROWS.iter().map(|_| Vec::new()).collect();
    let mut table = "";
    for entry in chunks(EXAMPLES).flat_map(|chunk| outline(EXAMPLES, &chunk)) {
        if entry.role == Role::Comment {
            table = EXAMPLES[entry.range].trim_start_matches("# ");
            continue;
        }
        // An example is a whole line. Of what stands in a block there, only traits are examples.
        let start = EXAMPLES[..entry.range.start]
            .rfind('\n')
            .map_or(0, |end| end + 1);
        let rest_of_line = EXAMPLES[entry.range.end..]
            .lines()
            .next()
            .unwrap_or_default();
        let statement = &EXAMPLES[start..entry.range.end + rest_of_line.len()];
        let keywords = keywords_of(EXAMPLES, &entry).0;
        if start < entry.range.start && table != "TRAIT" {
            continue;
        }
        for (index, keyword) in keywords.iter().enumerate() {
            // Of the rows that fit equally well, each takes one example, in their order.
            let lacks_example = |row: &usize| {
                ROWS[*row].table == table
                    && examples[*row]
                        .iter()
                        .all(|example| example.keyword != *keyword)
            };
            let rows = Usage::in_statement(&keywords, index).best_rows();
            if let Some(row) = rows.into_iter().map(|(row, _)| row).find(lacks_example) {
                let keyword = keyword.clone();
                examples[row].push(Example { keyword, statement });
            }
        }
    }
    examples
}
