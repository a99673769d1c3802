//! Cuts a text into chunks of whole lines. pest is quicker on short inputs, and chunks can be
//! parsed on several threads.

use std::ops::{Range, RangeInclusive};

use pest::Parser;

use super::grammar::{Grammar, Rule};
use super::limits::MAX_NESTING;
use crate::lang::diagnostic::{Diagnostic, SourceId, Span, lines};

/// The size of a chunk. A short text has small chunks, so that every thread gets some. A long text
/// has large ones, since each chunk parses every form of line anew.
const CHUNK_BYTES: RangeInclusive<usize> = 8 << 10..=64 << 10;
/// How many chunks a text is cut into, as far as `CHUNK_BYTES` allows.
const WANTED_CHUNKS: usize = 64;
/// Parsing or even skimming a longer line would take too much memory. When the limits are lifted,
/// such a line is parsed unskimmed, and pest's own guard protects the stack.
const MAX_LINE_BYTES: usize = 8 << 20;
const QUOTES: &str = "\"\"\"";
const SPACES: [char; 4] = [' ', '\t', '\u{A0}', '\u{3000}'];
const LEFT_PARENTHESES: [char; 2] = ['(', '（'];

#[derive(Debug)]
pub struct Chunk {
    pub range: Range<usize>,
    /// How many of its bytes are rows of `"""` blocks, which cost little to parse.
    pub block_bytes: usize,
    /// A parenthesis past the nesting limit. The chunk is then a single line, which is only
    /// skimmed, since parsing it could fill the stack.
    pub too_deep: Option<Range<usize>>,
}

impl Chunk {
    pub(super) fn rule(&self) -> Rule {
        if self.too_deep.is_some() {
            Rule::skimmed
        } else {
            Rule::items
        }
    }

    /// The error for a line that passes the memory limit, if the chunk has one.
    pub fn too_long(&self, source: SourceId) -> Option<Diagnostic> {
        (self.range.len() - self.block_bytes > MAX_LINE_BYTES).then(|| {
            let end = Span::new(source, self.range.end..self.range.end);
            Diagnostic::error("a line is too long to be read within the memory limit")
                .label(end, "it ends here, after more than 8 MiB")
                .help("put its statements on lines of their own")
        })
    }
}

/// Cuts `text` into chunks of whole lines, and never inside a `"""` block.
pub fn chunks(text: &str) -> impl Iterator<Item = Chunk> {
    let size = (text.len() / WANTED_CHUNKS).clamp(*CHUNK_BYTES.start(), *CHUNK_BYTES.end());
    let mut start = 0;
    std::iter::from_fn(move || {
        let chunk = (start < text.len()).then(|| chunk_at(text, start, size))?;
        start = chunk.range.end;
        Some(chunk)
    })
}

/// The chunk that begins at `start`. It has about `size` bytes, or ends before a line that nests
/// too deeply, or is that line.
fn chunk_at(text: &str, start: usize, size: usize) -> Chunk {
    let mut chunk = Chunk {
        range: start..text.len(),
        block_bytes: 0,
        too_deep: None,
    };
    if let Some(length) = plain_lines(&text.as_bytes()[start..], size) {
        chunk.range.end = start + length;
        return chunk;
    }
    let mut lines = lines(&text[start..]).map(|(offset, line)| (start + offset, line));
    while let Some(line) = logical_line(text, &mut lines) {
        if line.too_deep.is_some() {
            if line.range.start == start {
                return line;
            }
            chunk.range.end = line.range.start;
            break;
        }
        chunk.block_bytes += line.block_bytes;
        if line.range.end - start >= size {
            chunk.range.end = line.range.end;
            break;
        }
    }
    chunk
}

/// The length of the first lines that make up `size` bytes, if they hold no quote or parenthesis.
fn plain_lines(text: &[u8], size: usize) -> Option<usize> {
    let length = size + memchr::memchr2(b'\n', b'\r', text.get(size..)?)?;
    memchr::memchr3(b'"', b'(', "（".as_bytes()[0], &text[..length])
        .is_none()
        .then_some(length)
}

/// Takes the next line, together with any `"""` blocks that it opens and what follows them.
fn logical_line<'a>(
    text: &str,
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Option<Chunk> {
    let (start, mut part) = lines.next()?;
    let mut end = start + part.len();
    let mut block_bytes = 0;
    // Most lines are too short to nest too deeply, and need not be searched.
    if part.len() <= MAX_NESTING && !opens_block(part) {
        return Some(Chunk {
            range: start..end,
            block_bytes,
            too_deep: None,
        });
    }
    let mut parentheses = count_parentheses(part);
    while opens_block(part) {
        let closing = lines.find_map(|(start, line)| {
            let rest = line.trim_start_matches(SPACES).strip_prefix(QUOTES)?;
            Some((start + line.len() - rest.len(), rest))
        });
        let (block_end, rest) = closing.unwrap_or((text.len(), ""));
        block_bytes += block_end - end;
        part = rest;
        end = block_end + rest.len();
        parentheses += count_parentheses(rest);
    }
    let too_deep = if parentheses > MAX_NESTING && end - start - block_bytes <= MAX_LINE_BYTES {
        first_too_deep(&text[start..end]).map(|bytes| start + bytes.start..start + bytes.end)
    } else {
        None
    };
    Some(Chunk {
        range: start..end,
        block_bytes,
        too_deep,
    })
}

fn count_parentheses(line: &str) -> usize {
    line.matches(LEFT_PARENTHESES).count()
}

/// The strings, blocks, names and parentheses of a text, with the statements round them.
fn skim(text: &str) -> impl Iterator<Item = pest::iterators::Pair<'_, Rule>> {
    let pairs = Grammar::parse(Rule::skimmed, text);
    pairs.into_iter().flat_map(|pairs| pairs.flatten())
}

fn opens_block(line: &str) -> bool {
    line.len() <= MAX_LINE_BYTES
        && line.trim_end_matches(SPACES).ends_with(QUOTES)
        && skim(line).any(|pair| pair.as_rule() == Rule::unclosed_block)
}

/// The bytes of the first parenthesis that passes the nesting limit.
fn first_too_deep(line: &str) -> Option<Range<usize>> {
    let mut depth: usize = 0;
    let parenthesis = skim(line).find(|pair| {
        let rule = pair.as_rule();
        if rule == Rule::lparen {
            depth += 1;
        } else if rule == Rule::rparen {
            depth = depth.saturating_sub(1);
        } else if rule == Rule::broken {
            depth = 0;
        }
        depth > MAX_NESTING
    })?;
    Some(parenthesis.as_span().start()..parenthesis.as_span().end())
}
