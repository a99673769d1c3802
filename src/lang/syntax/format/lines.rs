//! Puts statements on lines: indents, blank lines, and which `;` and one-line blocks stay.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::spelling::{INDENT, spell};
use crate::lang::syntax::grammar::Rule;
use crate::lang::syntax::outline::{Entry, Role};

/// Statements share a line only within this many columns.
const WIDTH: usize = 120;

struct Part<'a> {
    role: Role,
    text: String,
    depth: usize,
    /// How many line ends stand before it, and of which sort.
    breaks: usize,
    line_end: &'a str,
    /// For an opener, the index of its `}`; for any other part, its own.
    last: usize,
    /// Whether it is `} else … {`. That is one part, and lies within the block of its `if`.
    is_else: bool,
}

impl Part<'_> {
    fn opens(&self) -> bool {
        self.role == Role::Opener || self.is_else
    }
}

pub struct Lines<'a> {
    text: &'a str,
    /// How much of the text has been added.
    at: usize,
    /// The latest one seen.
    line_end: &'a str,
    parts: Vec<Part<'a>>,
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
            parts: Vec::new(),
            open: Vec::new(),
            closed: 0,
        }
    }

    /// Adds an entry on the line where it was written.
    pub fn add(&mut self, entry: &Entry) {
        let gap = &self.text[std::mem::replace(&mut self.at, entry.range.end)..entry.range.start];
        self.line_end = first_line_end(gap).unwrap_or(self.line_end);
        let index = self.parts.len();
        let starts_with_else = entry
            .tokens
            .first()
            .is_some_and(|first| first.within == Rule::else_);
        if let Some(close) = self.parts.last_mut().filter(|_| starts_with_else) {
            close
                .text
                .extend([" ", &spell(self.text, &entry.tokens, self.open.len())]);
            close.is_else = true;
            return self.open.push(self.closed);
        }
        if let Some(opener) = self.open.pop_if(|_| entry.role == Role::Close) {
            self.closed = opener;
            self.parts[opener].last = index;
        }
        self.parts.push(Part {
            role: entry.role,
            text: spell(self.text, &entry.tokens, self.open.len()),
            depth: self.open.len(),
            breaks: gap.matches(['\n', '\r']).count() - gap.matches("\r\n").count(),
            line_end: self.line_end,
            last: index,
            is_else: false,
        });
        if entry.role == Role::Opener {
            self.open.push(index);
        }
    }

    /// Drops needless blank lines, and breaks the lines that hold too much.
    pub fn rearrange(&mut self) {
        let mut follows_opener = true;
        for (index, part) in self.parts.iter_mut().enumerate() {
            let most = if follows_opener || part.role == Role::Close {
                usize::from(index > 0)
            } else {
                2
            };
            part.breaks = part.breaks.min(most);
            let is_trailing_comment = part.role == Role::Comment && part.breaks == 0 && index > 0;
            follows_opener = part.opens() || follows_opener && is_trailing_comment;
        }
        for opener in 0..self.parts.len() {
            let close = self.parts[opener].last;
            if self.parts[opener + 1..=close]
                .iter()
                .any(|part| part.breaks > 0)
            {
                [opener, opener + 1, close, close + 1]
                    .into_iter()
                    .for_each(|index| self.break_before(index));
                for index in opener + 1..close {
                    if self.parts[index].is_else
                        && self.parts[index].depth == self.parts[opener].depth
                    {
                        [index, index + 1]
                            .into_iter()
                            .for_each(|index| self.break_before(index));
                    }
                }
            }
        }
        let mut start = 0;
        for end in 1..=self.parts.len() {
            if self
                .parts
                .get(end)
                .is_none_or(|part| part.breaks > 0 || part.role == Role::Comment)
            {
                self.fit(std::mem::replace(&mut start, end)..end);
            }
        }
    }

    /// A comment stays on the line of what it follows.
    fn break_before(&mut self, index: usize) {
        if let Some(part) = self
            .parts
            .get_mut(index)
            .filter(|part| index > 0 && part.role != Role::Comment)
        {
            part.breaks = part.breaks.max(1);
        }
    }

    /// Breaks a line that is too wide or holds a `"""` block: between its statements, or else within its braces.
    fn fit(&mut self, line: Range<usize>) {
        if line.len() < 2 {
            return;
        }
        let (first, parts) = (&self.parts[line.start], &self.parts[line.clone()]);
        let rest: usize = parts
            .windows(2)
            .map(|pair| joint(&pair[0], &pair[1]).len() + pair[1].text.width())
            .sum();
        let is_narrow = INDENT.len() * first.depth + first.text.width() + rest <= WIDTH;
        if is_narrow && !parts.iter().any(|part| part.text.contains(['\n', '\r'])) {
            return;
        }
        let mut index = line.start + usize::from(first.last + 1 == line.end);
        while index < line.end {
            let next = self.parts[index].last + 1;
            self.break_before(index);
            self.fit(index..next);
            index = next;
        }
    }

    pub fn finish(self) -> String {
        let mut out = String::with_capacity(self.text.len());
        let mut previous = None;
        for part in &self.parts {
            match previous.replace(part) {
                Some(previous) if part.breaks == 0 => out.push_str(joint(previous, part)),
                _ => {
                    out.extend(std::iter::repeat_n(part.line_end, part.breaks));
                    out.extend(std::iter::repeat_n(INDENT, part.depth));
                }
            }
            out.push_str(&part.text);
        }
        out.extend(
            previous.map(|_| first_line_end(&self.text[self.at..]).unwrap_or(self.line_end)),
        );
        out
    }
}

/// What stands between two parts of one line.
fn joint(left: &Part, right: &Part) -> &'static str {
    match (left.opens(), right.role) {
        (true, Role::Close) => "",
        (true, _) | (_, Role::Close | Role::Comment) => " ",
        _ => "; ",
    }
}
