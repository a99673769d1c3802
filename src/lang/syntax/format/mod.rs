//! The formatter. It has one style, and keeps every comment, the rows of every block, the line
//! ends and the meaning.

mod lines;
mod spelling;

use super::ast::{Expectation, Statement};
use super::chunks::{Chunk, chunks};
use super::limits::{self, MAX_ERRORS, MAX_NESTING};
use super::{outline::outline, parse::parse_chunk};
use crate::lang::diagnostic::{Diagnostic, SourceId, Span};
use lines::Lines;

/// The text in the one style, or else its syntax errors. Their spans lie in `source`.
pub fn format(text: &str, source: SourceId) -> Result<String, Vec<Diagnostic>> {
    let chunks: Vec<Chunk> = chunks(text).collect();
    let may_depend_on_lines = check_syntax(text, source, &chunks)?;
    let mut lines = Lines::new(text);
    for item in chunks.iter().flat_map(|chunk| outline(text, chunk)) {
        lines.add(&item);
    }
    if !may_depend_on_lines {
        lines.rearrange();
    }
    Ok(lines.finish())
}

/// Returns the syntax errors, or else whether an `expect output` may hold the line numbers that
/// `why` prints.
fn check_syntax(text: &str, source: SourceId, chunks: &[Chunk]) -> Result<bool, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let mut open: Vec<Span> = Vec::new();
    let mut asks_why = false;
    let mut expects_output = false;
    for chunk in chunks {
        errors.extend(chunk.too_long(source));
        if chunk.too_long(source).is_some() || errors.len() >= MAX_ERRORS {
            return Err(errors);
        }
        let mut parsed = parse_chunk(text, source, chunk);
        errors.append(&mut parsed.errors);
        for item in parsed.items {
            asks_why |= matches!(item.node, Statement::Why(_));
            if let Statement::Expect(expectation) = &item.node {
                expects_output |= matches!(**expectation, Expectation::Output(_));
            }
            if item.node.opens_block() && open.len() == MAX_NESTING {
                errors.push(limits::too_deep(item.span));
                return Err(errors);
            } else if item.node.opens_block() {
                open.push(item.span);
            } else if matches!(item.node, Statement::Close) && open.pop().is_none() {
                errors.push(limits::closes_nothing(item.span));
            }
        }
    }
    errors.extend(open.into_iter().map(limits::never_closed));
    errors.sort_by_key(Diagnostic::span);
    if errors.is_empty() {
        Ok(asks_why && expects_output)
    } else {
        Err(errors)
    }
}
