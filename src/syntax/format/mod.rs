//! The formatter: one style, which keeps every comment, the rows of every block, the line ends and the meaning.

mod layout;
mod spelling;

use super::ast::{Expectation, Statement};
use super::{Chunk, MAX_NESTING, MOST_ERRORS, chunks, nesting, outline, parse_chunk};
use crate::diagnostic::{Diagnostic, SourceId, Span};
use layout::Layout;

const INDENT: &str = "  ";

/// The text in the one style, or else its syntax errors. Their spans lie in `source`.
pub fn format(text: &str, source: SourceId) -> Result<String, Vec<Diagnostic>> {
    let chunks: Vec<Chunk> = chunks(text).collect();
    let may_depend_on_lines = survey(text, source, &chunks)?;
    let mut layout = Layout::new(text);
    chunks.iter().flat_map(|chunk| outline(text, chunk)).for_each(|entry| layout.add(&entry));
    if !may_depend_on_lines {
        layout.rearrange();
    }
    Ok(layout.finish())
}

/// Finds the syntax errors. Otherwise tells whether an `expect output` may hold the line numbers that `why` prints.
fn survey(text: &str, source: SourceId, chunks: &[Chunk]) -> Result<bool, Vec<Diagnostic>> {
    let (mut errors, mut open) = (Vec::new(), Vec::<Span>::new());
    let (mut asks_why, mut expects_output) = (false, false);
    for chunk in chunks {
        errors.extend(chunk.too_long(source));
        if chunk.too_long(source).is_some() || errors.len() >= MOST_ERRORS {
            return Err(errors);
        }
        let mut parsed = parse_chunk(text, source, chunk);
        errors.append(&mut parsed.errors);
        for item in parsed.items {
            let opens = match item.node {
                Statement::Opener(_) => true,
                Statement::Broken(ref broken) => broken.opens_block,
                _ => false,
            };
            match item.node {
                _ if opens && open.len() == MAX_NESTING => {
                    errors.push(nesting::too_deep(item.span));
                    return Err(errors);
                }
                _ if opens => open.push(item.span),
                Statement::Close if open.pop().is_none() => errors.push(nesting::closes_nothing(item.span)),
                Statement::Why(_) => asks_why = true,
                Statement::Expect(expectation) => expects_output |= matches!(*expectation, Expectation::Output(_)),
                _ => {}
            }
        }
    }
    errors.extend(open.into_iter().map(nesting::never_closed));
    errors.sort_by_key(Diagnostic::span);
    if errors.is_empty() { Ok(asks_why && expects_output) } else { Err(errors) }
}
