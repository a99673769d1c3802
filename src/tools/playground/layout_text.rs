//! Writes the layouts that searches have printed into the scene, in place of those searches.

use std::collections::BTreeMap;

use crate::lang::diagnostic::{SourceId, Span};
use crate::lang::eval::Answer;

/// A longer layout would make the editor slow.
const MAX_LINES: usize = 20_000;

/// The lines that each `cover` and `pack` has printed.
#[derive(Default)]
pub struct PrintedLayouts {
    by_statement: BTreeMap<Span, Vec<String>>,
    lines: usize,
}

impl PrintedLayouts {
    pub fn note(&mut self, answer: &Answer) {
        if !matches!(answer.statement, "cover" | "pack") {
            return;
        }
        self.lines += 1;
        if self.lines <= MAX_LINES {
            let lines = self.by_statement.entry(answer.span).or_default();
            lines.push(answer.text.into());
        }
    }

    /// Returns `None` unless each of the run's `searches` has a statement of its own in `text`.
    pub fn written_into(&self, text: &str, searches: usize) -> Option<String> {
        let is_own = |span: &Span| span.source == SourceId::default();
        let is_writable = searches > 0
            && searches == self.by_statement.len()
            && self.lines <= MAX_LINES
            && self.by_statement.keys().all(is_own);
        if !is_writable {
            return None;
        }
        let mut written = String::new();
        let mut copied = 0;
        for (span, lines) in &self.by_statement {
            let statement = text.get(span.range())?.trim_end();
            written += text.get(copied..span.range().start)?;
            copied = span.range().start + statement.len();
            let line = written.rsplit('\n').next().unwrap_or_default();
            let indent = &line[..line.len() - line.trim_start().len()];
            let line_break = format!("\n{indent}");
            // The search stays as a comment, so that it can be made again.
            let comments = statement.lines().map(|line| format!("# {line}"));
            let all: Vec<String> = comments.chain(lines.iter().cloned()).collect();
            written += &all.join(&line_break);
            // A layout ends in a comment, which would take the rest of the line with it.
            let rest = text[copied..].trim_start_matches([' ', '\t', ';']);
            copied = text.len() - rest.len();
            if !rest.is_empty() && !rest.starts_with('\n') {
                written += &line_break;
            }
        }
        Some(written + &text[copied..])
    }
}
