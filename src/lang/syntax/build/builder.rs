//! The builder's state, and all that the files of the topics need.

use std::ops::Range;

use crate::lang::diagnostic::SourceId;
pub use crate::lang::diagnostic::{Diagnostic, Span};
pub use crate::lang::syntax::ast::*;
pub use crate::lang::syntax::grammar::Rule;
pub use crate::lang::syntax::tree::{Pair, Pairs};

/// The children of a pair, taken in order.
pub struct Children<'a>(pub Pairs<'a>);

impl<'a> Children<'a> {
    pub fn of(pair: Pair<'a>) -> Self {
        Self(pair.into_inner())
    }

    pub fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }

    /// The child after a keyword or a punctuation mark.
    pub fn after_word(&mut self) -> Option<Pair<'a>> {
        self.0.nth(1)
    }

    /// The next child, if it is of this rule.
    pub fn take(&mut self, rule: Rule) -> Option<Pair<'a>> {
        if self.0.peek()?.as_rule() == rule {
            self.0.next()
        } else {
            None
        }
    }
}

#[derive(Debug, Default)]
pub struct Parsed<'a> {
    pub items: Vec<Item<'a>>,
    pub errors: Vec<Diagnostic>,
    /// How many bytes were costly to read. The rows of blocks are not, nor are plain `place` lines
    /// of a known form.
    pub statement_bytes: usize,
}

pub struct Builder<'a> {
    pub parsed: Parsed<'a>,
    source: SourceId,
    offset: usize,
    /// The depth of the expressions round the value in parentheses that is being built.
    pub outer_depth: usize,
    /// The greatest depth so far within that value.
    pub deepest: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: SourceId, offset: usize) -> Self {
        Self {
            parsed: Parsed::default(),
            source,
            offset,
            outer_depth: 0,
            deepest: 0,
        }
    }

    pub fn span(&self, pair: &Pair) -> Span {
        Span::new(
            self.source,
            self.offset + pair.range().start..self.offset + pair.range().end,
        )
    }

    /// The bytes of a span in the text that is being built, which may be only a part of its source.
    pub fn range_of(&self, span: Span) -> Range<usize> {
        span.range().start - self.offset..span.range().end - self.offset
    }

    pub fn spanned<T>(&self, pair: &Pair, node: T) -> Spanned<T> {
        Spanned {
            span: self.span(pair),
            node,
        }
    }

    pub fn refuse<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.parsed.errors.push(error);
        None
    }

    /// `Some(None)` if the part is absent, `None` if it is there and wrong.
    pub fn optional<T>(
        &mut self,
        pair: Option<Pair<'a>>,
        build: impl FnOnce(&mut Self, Pair<'a>) -> Option<T>,
    ) -> Option<Option<T>> {
        pair.map_or(Some(None), |pair| build(self, pair).map(Some))
    }
}

/// Looks up a pair's text, in any letter case, in a table of spellings.
pub fn meaning_of<T: Copy>(pair: &Pair, spellings: &[(&str, T)]) -> Option<T> {
    spellings
        .iter()
        .find(|(spelling, _)| spelling.eq_ignore_ascii_case(pair.as_str()))
        .map(|&(_, meaning)| meaning)
}
