//! What the text says about a declared name: its parameters, its statement and its comment.

use std::ops::Range;

use crate::lang::diagnostic::{Source, Span};
use crate::lang::lower::index::Sort;
use crate::lang::syntax::{Role, chunks, outline};

/// How many lines of a comment are shown.
const MAX_COMMENT_LINES: usize = 20;

/// A name with the parameters that follow it, such as `near(place, $n)`, if it has any.
pub fn signature(source: &Source, name: Span) -> Option<&str> {
    let after = &source.text[name.range().end..];
    if !after.starts_with(['(', '（']) {
        return None;
    }
    let (at, parenthesis) = after.match_indices([')', '）']).next()?;
    Some(&source.text[name.range().start..name.range().end + at + parenthesis.len()])
}

/// The lines of comment directly above a declaration that stands first on its line.
pub fn comment_above(source: &Source, name: Span) -> Vec<&str> {
    let line = source.place(name.range().start).line;
    let before = &source.text[source.line_range(line).start..name.range().start];
    if before.split_whitespace().nth(1).is_some() {
        return Vec::new();
    }
    let mut comment: Vec<&str> = (1..line)
        .rev()
        .map(|line| source.text[source.line_range(line)].trim())
        .take_while(|text| text.starts_with('#'))
        .take(MAX_COMMENT_LINES)
        .collect();
    comment.reverse();
    comment
}

/// The statement that holds a name. For a kind or a rule, that takes in its block.
pub fn extent(text: &str, name: Span, sort: Sort) -> Option<Range<usize>> {
    let offset = name.range().start;
    let chunks = chunks(text).skip_while(|chunk| chunk.range.end <= offset);
    let mut entries = chunks.flat_map(|chunk| outline(text, &chunk));
    let first = entries.find(|entry| offset < entry.range.end)?;
    let has_block = matches!(sort, Sort::Kind | Sort::Rule) && first.role == Role::Opener;
    let mut open_blocks = usize::from(has_block);
    let mut end = first.range.end;
    while open_blocks > 0 {
        let Some(entry) = entries.next() else {
            return Some(first.range);
        };
        open_blocks += usize::from(entry.role == Role::Opener);
        open_blocks -= usize::from(entry.role == Role::Close);
        end = entry.range.end;
    }
    Some(first.range.start..end)
}
