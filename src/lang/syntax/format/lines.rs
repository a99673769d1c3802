//! Puts statements on lines: indents, blank lines, and which `;` and one-line blocks stay.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::spelling::{INDENT, spell};
use crate::lang::syntax::grammar::Rule;
use crate::lang::syntax::outline::{OutlineItem, Role};

/// Statements share a line only within this many columns.
const WIDTH: usize = 120;

/// A statement, a brace or a comment, as it is to be written.
struct Segment<'a> {
    role: Role,
    text: String,
    depth: usize,
    /// How many line ends stand before the segment.
    breaks: usize,
    /// The characters of those line ends.
    line_end: &'a str,
    /// The index of an opener's `}`. Any other segment has its own index here.
    last: usize,
    /// Whether this is `} else … {`, which is one segment within the block of its `if`.
    is_else: bool,
}

impl Segment<'_> {
    fn opens(&self) -> bool {
        self.role == Role::Opener || self.is_else
    }
}

pub struct Lines<'a> {
    text: &'a str,
    /// How much of the text has been added.
    at: usize,
    /// The latest line end in the text.
    line_end: &'a str,
    segments: Vec<Segment<'a>>,
    /// The index of the opener of each open block.
    open: Vec<usize>,
    /// The opener of the block that was closed last.
    closed: usize,
}

fn first_line_end(text: &str) -> Option<&str> {
    let rest = &text[text.find(['\n', '\r'])?..];
    Some(&rest[..if rest.starts_with("\r\n") { 2 } else { 1 }])
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            line_end: first_line_end(text).unwrap_or("\n"),
            segments: Vec::new(),
            open: Vec::new(),
            closed: 0,
        }
    }

    /// Adds an item on the line where it was written.
    pub fn add(&mut self, item: &OutlineItem) {
        let gap = &self.text[std::mem::replace(&mut self.at, item.range.end)..item.range.start];
        self.line_end = first_line_end(gap).unwrap_or(self.line_end);
        let index = self.segments.len();
        let starts_with_else = item
            .tokens
            .first()
            .is_some_and(|first| first.within == Rule::else_);
        if starts_with_else && let Some(close) = self.segments.last_mut() {
            close
                .text
                .extend([" ", &spell(self.text, &item.tokens, self.open.len())]);
            close.is_else = true;
            return self.open.push(self.closed);
        }
        if item.role == Role::Close
            && let Some(opener) = self.open.pop()
        {
            self.closed = opener;
            self.segments[opener].last = index;
        }
        self.segments.push(Segment {
            role: item.role,
            text: spell(self.text, &item.tokens, self.open.len()),
            depth: self.open.len(),
            breaks: gap.matches(['\n', '\r']).count() - gap.matches("\r\n").count(),
            line_end: self.line_end,
            last: index,
            is_else: false,
        });
        if item.role == Role::Opener {
            self.open.push(index);
        }
    }

    /// Drops needless blank lines, and breaks the lines that hold too much.
    pub fn rearrange(&mut self) {
        self.drop_blank_lines();
        for opener in 0..self.segments.len() {
            self.spread_block(opener);
        }
        let mut start = 0;
        for end in 1..=self.segments.len() {
            let next = self.segments.get(end);
            if next.is_none_or(|next| next.breaks > 0 || next.role == Role::Comment) {
                self.fit(start..end);
                start = end;
            }
        }
    }

    fn drop_blank_lines(&mut self) {
        let mut follows_opener = true;
        for (index, segment) in self.segments.iter_mut().enumerate() {
            let most = if follows_opener || segment.role == Role::Close {
                usize::from(index > 0)
            } else {
                2
            };
            segment.breaks = segment.breaks.min(most);
            let is_trailing_comment =
                segment.role == Role::Comment && segment.breaks == 0 && index > 0;
            follows_opener = segment.opens() || follows_opener && is_trailing_comment;
        }
    }

    /// Gives the braces of a block lines of their own, if the block has a line break anywhere.
    fn spread_block(&mut self, opener: usize) {
        let close = self.segments[opener].last;
        let inside = &self.segments[opener + 1..=close];
        if inside.iter().all(|segment| segment.breaks == 0) {
            return;
        }
        let depth = self.segments[opener].depth;
        for index in opener..=close {
            let segment = &self.segments[index];
            if index == opener || index == close || segment.is_else && segment.depth == depth {
                self.break_before(index);
                self.break_before(index + 1);
            }
        }
    }

    /// Starts a new line at a segment. A comment stays on the line of what it follows.
    fn break_before(&mut self, index: usize) {
        if index > 0
            && let Some(segment) = self.segments.get_mut(index)
            && segment.role != Role::Comment
        {
            segment.breaks = segment.breaks.max(1);
        }
    }

    /// Breaks a line that is too wide or holds a `"""` block. The breaks go between its statements,
    /// or else within its braces.
    fn fit(&mut self, line: Range<usize>) {
        if line.len() < 2 {
            return;
        }
        let first = &self.segments[line.start];
        let segments = &self.segments[line.clone()];
        let rest: usize = segments
            .windows(2)
            .map(|pair| joint(&pair[0], &pair[1]).len() + pair[1].text.width())
            .sum();
        let is_narrow = INDENT.len() * first.depth + first.text.width() + rest <= WIDTH;
        if is_narrow
            && !segments
                .iter()
                .any(|segment| segment.text.contains(['\n', '\r']))
        {
            return;
        }
        let mut index = line.start + usize::from(first.last + 1 == line.end);
        while index < line.end {
            let next = self.segments[index].last + 1;
            self.break_before(index);
            self.fit(index..next);
            index = next;
        }
    }

    pub fn finish(self) -> String {
        let mut out = String::with_capacity(self.text.len());
        let mut previous = None;
        for segment in &self.segments {
            match previous.replace(segment) {
                Some(previous) if segment.breaks == 0 => out.push_str(joint(previous, segment)),
                _ => {
                    out.extend(std::iter::repeat_n(segment.line_end, segment.breaks));
                    out.extend(std::iter::repeat_n(INDENT, segment.depth));
                }
            }
            out.push_str(&segment.text);
        }
        if previous.is_some() {
            out.push_str(first_line_end(&self.text[self.at..]).unwrap_or(self.line_end));
        }
        out
    }
}

/// What stands between two segments of one line.
fn joint(left: &Segment, right: &Segment) -> &'static str {
    match (left.opens(), right.role) {
        (true, Role::Close) => "",
        (true, _) | (_, Role::Close | Role::Comment) => " ",
        _ => "; ",
    }
}
