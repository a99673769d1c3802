//! The regions of `--in` and `--mark`, which may name whatever is declared where a scenario or the
//! file ends.

use std::sync::Arc;

use super::lowerer::Lowerer;
use super::program::{Focus, Region, Spanned};
use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::syntax::{self, ast::Statement};

/// The flags of `scene draw` that take a region.
#[derive(Clone, Copy, Default)]
pub struct RegionFlags<'a> {
    pub within: Option<&'a str>,
    pub marks: &'a [String],
}

impl RegionFlags<'_> {
    /// A source text for each flag, such as `--in row 3`, for diagnostics to point into.
    pub(super) fn sources(self) -> Vec<Arc<Source>> {
        let marks = self.marks.iter().map(|mark| ("--mark", mark.as_str()));
        let flags = self
            .within
            .map(|region| ("--in", region))
            .into_iter()
            .chain(marks);
        flags
            .map(|(flag, region)| {
                Source::new(format!("<{flag}>"), format!("{flag} {region}")).into()
            })
            .collect()
    }
}

impl Lowerer<'_> {
    /// Lowers the flags' regions for the end of a scenario, or of the file. Their errors are
    /// stored, and reported only if that board is the one that is drawn.
    pub fn lower_focus(&mut self, scenario: Option<Span>) {
        if self.focus.is_empty() || !self.out.errors.is_empty() {
            return;
        }
        let mut focus = Focus::default();
        // A zone that only a flag names is not to be drawn whole.
        let were_mentioned: Vec<bool> = self
            .out
            .program
            .zones
            .iter()
            .map(|zone| zone.is_mentioned)
            .collect();
        for source in self.focus.clone() {
            match self.flag_region(&source) {
                region if source.name == "<--in>" => focus.region = region,
                region => focus.marks.extend(region),
            }
        }
        for (zone, was_mentioned) in self.out.program.zones.iter_mut().zip(were_mentioned) {
            zone.is_mentioned = was_mentioned;
        }
        focus.errors = std::mem::take(&mut self.out.errors);
        self.out.program.focuses.insert(scenario, focus);
    }

    fn flag_region(&mut self, source: &Arc<Source>) -> Option<Spanned<Region>> {
        // The grammar knows only whole statements, so a keyword of the same length is read in place
        // of the flag.
        let (flag, region) = source.text.split_once(' ')?;
        let text = format!("{:1$} {region}", "list", flag.len());
        let id = self.out.sources.add(source.clone());
        let mut items = Vec::new();
        for chunk in syntax::chunks(&text) {
            let parsed = syntax::parse_chunk(&text, id, &chunk);
            for error in parsed.errors {
                self.report(error);
            }
            items.extend(parsed.items);
        }
        match &items[..] {
            [
                Spanned {
                    node: Statement::List(region),
                    ..
                },
            ] => self.spanned_region(region),
            [_, second, ..] => self.refuse(
                Diagnostic::error(format!("`{flag}` takes one region"))
                    .label(second.span, "this is more"),
            ),
            _ => None,
        }
    }
}
