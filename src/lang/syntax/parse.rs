//! Parses one run of lines. Parsing always gives items and a list of errors.

use super::build::{Builder, Parsed};
use super::chunks::Chunk;
use super::limits::MAX_NESTING;
use super::skeletons::parse_lines;
use super::tree::{Pairs, parse_whole};
use crate::lang::diagnostic::{Diagnostic, SourceId, Span};

/// Parses one of the runs of lines that `chunks` cut `text` into. Spans count from the start of `text`.
pub fn parse_chunk<'a>(text: &'a str, source: SourceId, chunk: &Chunk) -> Parsed<'a> {
    let mut builder = Builder::new(source, chunk.range.start);
    if let Some(at) = &chunk.too_deep {
        builder.parsed.errors.push(
            Diagnostic::error(format!(
                "parentheses pass the nesting limit of {MAX_NESTING}"
            ))
            .label(Span::new(source, at.clone()), "this one is too deep")
            .help("name the inner parts with `let` or `zone`"),
        );
    }
    let text = &text[chunk.range.clone()];
    let by_lines =
        chunk.too_deep.is_none() && memchr::memmem::find(text.as_bytes(), b"\"\"\"").is_none();
    match if by_lines {
        parse_lines(text)
    } else {
        parse_whole(chunk.rule(), text).map(|nodes| (nodes, 0))
    } {
        Some((nodes, parsed_bytes)) => {
            Pairs::new(text, nodes).for_each(|pair| builder.item(pair, chunk.too_deep.is_none()));
            builder.parsed.statement_bytes = builder.parsed.statement_bytes.max(parsed_bytes);
        }
        // Recovery takes any text, so only pest's own guard against a full stack can end up here.
        None => builder.parsed.errors.push(
            Diagnostic::error("this text nests too deeply to be read")
                .label(Span::new(source, chunk.range.clone()), ""),
        ),
    }
    builder.parsed.statement_bytes = builder
        .parsed
        .statement_bytes
        .saturating_sub(chunk.block_bytes);
    builder.parsed
}
