//! Parses one chunk of a text. Parsing always gives items and a list of errors.

use super::build::{Builder, Parsed};
use super::chunks::Chunk;
use super::limits::MAX_NESTING;
use super::skeletons::parse_lines;
use super::tree::{Pairs, parse_whole};
use crate::lang::diagnostic::{Diagnostic, SourceId, Span};

/// Parses one of the `chunks` of `text`. Spans count from the start of `text`.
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
    let is_parsed = chunk.too_deep.is_none();
    let has_block = memchr::memmem::find(text.as_bytes(), b"\"\"\"").is_some();
    let matched = if is_parsed && !has_block {
        parse_lines(text)
    } else {
        parse_whole(chunk.rule(), text).map(|nodes| (nodes, 0))
    };
    // Recovery takes any text, so only a guard against a full stack can refuse one.
    let Some((nodes, parsed_bytes)) = matched else {
        let error = Diagnostic::error("this text nests too deeply to be read");
        let whole = Span::new(source, chunk.range.clone());
        builder.parsed.errors.push(error.label(whole, ""));
        return builder.parsed;
    };
    for pair in Pairs::new(text, nodes) {
        builder.item(pair, is_parsed);
    }
    let mut parsed = builder.parsed;
    let bytes = parsed.statement_bytes.max(parsed_bytes);
    parsed.statement_bytes = bytes.saturating_sub(chunk.block_bytes);
    parsed
}
