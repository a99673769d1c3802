//! Cuts a text into runs of whole lines. pest is quicker on short inputs, and runs can be parsed side by side.

use std::ops::{Range, RangeInclusive};

use pest::Parser;

use super::grammar::{Grammar, Rule};
use super::limits::MAX_NESTING;
use crate::lang::diagnostic::{Diagnostic, SourceId, Span, lines};

/// A short text has short runs, to give each thread some. In a long one, each form of line is parsed once in every run.
const CHUNK_BYTES: RangeInclusive<usize> = 8 << 10..=64 << 10;
/// Parsing a longer line, or even skimming it, would take too much memory. Where the limits are lifted, pest's own guard
/// keeps such a line from filling the stack.
const LONGEST_LINE: usize = 8 << 20;
const QUOTES: &str = "\"\"\"";
const SPACES: [char; 4] = [' ', '\t', '\u{A0}', '\u{3000}'];

#[derive(Debug)]
pub struct Chunk {
    pub range: Range<usize>,
    /// How much of it is the rows of blocks, which cost little to parse.
    pub block_bytes: usize,
    /// A parenthesis past the nesting limit. Such a line is only skimmed, since parsing it could fill the stack.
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

    /// The error for a line that passes the memory limit, if it has one.
    pub fn too_long(&self, source: SourceId) -> Option<Diagnostic> {
        (self.range.len() - self.block_bytes > LONGEST_LINE).then(|| {
            Diagnostic::error("a line is too long to be read within the memory limit")
                .label(
                    Span::new(source, self.range.end..self.range.end),
                    "it ends here, after more than 8 MiB",
                )
                .help("put its statements on lines of their own")
        })
    }
}

#[derive(Default)]
struct Skim {
    opens_block: bool,
    too_deep: Option<Range<usize>>,
}

/// Asks the grammar about a line, but only if the line could open a block or nest too deeply.
#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "only a few of pest's rules matter here"
)]
fn skim(start: usize, line: &str) -> Skim {
    let mut skim = Skim::default();
    let many_parentheses =
        line.len() > MAX_NESTING && line.matches(['(', '（']).nth(MAX_NESTING).is_some();
    if line.len() > LONGEST_LINE
        || !many_parentheses && !line.trim_end_matches(SPACES).ends_with(QUOTES)
    {
        return skim;
    }
    let mut depth: usize = 0;
    for pair in Grammar::parse(Rule::skimmed, line)
        .into_iter()
        .flat_map(|pairs| pairs.flatten())
    {
        match pair.as_rule() {
            Rule::broken => depth = 0,
            Rule::unclosed_block => skim.opens_block = true,
            Rule::rparen => depth = depth.saturating_sub(1),
            Rule::lparen => {
                depth += 1;
                if depth > MAX_NESTING && skim.too_deep.is_none() {
                    let span = pair.as_span();
                    skim.too_deep = Some(start + span.start()..start + span.end());
                }
            }
            _ => {}
        }
    }
    skim
}

/// The length of the first lines that make up `size` bytes, if they have no quote or parenthesis that needs a look.
fn plain_lines(text: &[u8], size: usize) -> Option<usize> {
    let length = size + memchr::memchr2(b'\n', b'\r', text.get(size..)?)?;
    memchr::memchr3(b'"', b'(', "（".as_bytes()[0], &text[..length])
        .is_none()
        .then_some(length)
}

/// Cuts `text` into runs of whole lines, and never inside a `"""` block.
pub fn chunks(text: &str) -> impl Iterator<Item = Chunk> {
    let size = (text.len() / 64).clamp(*CHUNK_BYTES.start(), *CHUNK_BYTES.end());
    let mut chunk_start = 0;
    let mut held: Option<Chunk> = None;
    std::iter::from_fn(move || {
        if held.is_some() || chunk_start == text.len() {
            return held.take();
        }
        if let Some(length) = plain_lines(&text.as_bytes()[chunk_start..], size) {
            chunk_start += length;
            return Some(Chunk {
                range: chunk_start - length..chunk_start,
                block_bytes: 0,
                too_deep: None,
            });
        }
        let (mut block_bytes, offset) = (0, chunk_start);
        let mut lines = lines(&text[offset..]).map(|(start, line)| (offset + start, line));
        while let Some((statement_start, line)) = lines.next() {
            let (mut skimmed, mut end) =
                (skim(statement_start, line), statement_start + line.len());
            let mut too_deep = skimmed.too_deep;
            // A statement goes on after its block, and parentheses opened before the block are still open.
            let mut parentheses = if skimmed.opens_block {
                line.matches(['(', '（']).count()
            } else {
                0
            };
            while skimmed.opens_block {
                let closing = lines.find_map(|(start, line)| {
                    let rest = line.trim_start_matches(SPACES).strip_prefix(QUOTES)?;
                    Some((start + line.len() - rest.len(), rest))
                });
                let (start, rest) = closing.unwrap_or((text.len(), ""));
                block_bytes += start - end;
                (skimmed, end) = (skim(start, rest), start + rest.len());
                parentheses += rest.matches(['(', '（']).count();
                too_deep = too_deep.or(skimmed.too_deep);
            }
            if too_deep.is_none() && parentheses > MAX_NESTING {
                too_deep = skim(statement_start, &text[statement_start..end]).too_deep;
            }
            if too_deep.is_some() {
                held = Some(Chunk {
                    range: statement_start..end,
                    block_bytes: 0,
                    too_deep,
                });
                let range = std::mem::replace(&mut chunk_start, end)..statement_start;
                return Some(Chunk {
                    range,
                    block_bytes: 0,
                    too_deep: None,
                });
            }
            if end - chunk_start >= size {
                let range = std::mem::replace(&mut chunk_start, end)..end;
                return Some(Chunk {
                    range,
                    block_bytes,
                    too_deep: None,
                });
            }
        }
        Some(Chunk {
            range: std::mem::replace(&mut chunk_start, text.len())..text.len(),
            block_bytes,
            too_deep: None,
        })
    })
}
