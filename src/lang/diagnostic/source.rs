//! Texts that diagnostics point into, and byte spans within them.

use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NOWHERE: Self = Self {
        source: SourceId(0),
        start: 0,
        end: 0,
    };

    /// Offsets fit 32 bits because no text is larger than 1 GiB before decoding.
    pub fn new(source: SourceId, range: std::ops::Range<usize>) -> Self {
        Self {
            source,
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self {
            end: last.end,
            ..self
        }
    }

    /// The span of these bytes, which are counted from this span's start.
    pub fn part(self, bytes: std::ops::Range<usize>) -> Self {
        let start = self.start as usize;
        Self::new(self.source, start + bytes.start..start + bytes.end)
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// Each line of `text` without its line end (LF, CRLF or CR), with the offset where it starts.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at;
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let line_end = 1 + usize::from(rest[length..].starts_with("\r\n"));
        at += length + line_end;
        Some((start, &rest[..length]))
    })
}

/// The index counts characters up to every multiple of this many bytes, so that a column on a long
/// line is found quickly.
const STRIDE: usize = 256;

#[derive(Debug)]
struct LineIndex {
    line_starts: Vec<u32>,
    characters_before_stride: Vec<u32>,
}

#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    index: OnceLock<LineIndex>,
}

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            index: OnceLock::new(),
        }
    }

    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| {
            let mut line_starts: Vec<u32> =
                lines(&self.text).map(|(start, _)| start as u32).collect();
            if self.text.is_empty() || self.text.ends_with(['\n', '\r']) {
                line_starts.push(self.text.len() as u32);
            }
            let sums = self.text.as_bytes().chunks(STRIDE).scan(0, |sum, chunk| {
                *sum += characters(chunk) as u32;
                Some(*sum)
            });
            LineIndex {
                line_starts,
                characters_before_stride: std::iter::once(0).chain(sums).collect(),
            }
        })
    }

    fn characters_before(&self, offset: usize) -> usize {
        let stride = offset / STRIDE;
        self.index().characters_before_stride[stride] as usize
            + characters(&self.text.as_bytes()[stride * STRIDE..offset])
    }

    pub fn place(&self, offset: usize) -> Place {
        let offset = offset.min(self.text.len());
        let starts = &self.index().line_starts;
        let line = starts.partition_point(|&start| start as usize <= offset);
        Place {
            line,
            column: self.characters_before(offset)
                - self.characters_before(starts[line - 1] as usize)
                + 1,
        }
    }

    /// The bytes of a line, counted from 1, without its line end. A line past the last is empty.
    pub fn line_range(&self, line: usize) -> std::ops::Range<usize> {
        let offset = |line: usize| {
            self.index()
                .line_starts
                .get(line)
                .map_or(self.text.len(), |&at| at as usize)
        };
        let start = offset(line.saturating_sub(1));
        let text = self.text[start..offset(line)].trim_end_matches(['\n', '\r']);
        start..start + text.len()
    }
}

/// Every text of one run. Cloning shares the texts.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(&mut self, source: impl Into<Arc<Source>>) -> SourceId {
        let source = source.into();
        // The input is added again whenever something points into it.
        if !self.0.last().is_some_and(|last| Arc::ptr_eq(last, &source)) {
            self.0.push(source);
        }
        SourceId(self.0.len() as u32 - 1)
    }

    pub fn get(&self, id: SourceId) -> &Arc<Source> {
        &self.0[id.0 as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.source)
            .text
            .get(span.range())
            .unwrap_or_default()
    }

    pub fn place(&self, span: Span) -> Place {
        self.get(span.source).place(span.start as usize)
    }
}
