//! The regions of `--in` and `--mark` and the formula of `--field`, which may name whatever is
//! declared where a scenario or the file ends.

use std::sync::Arc;

use super::lowerer::Lowerer;
use super::program::{Focus, Formula, Region, Spanned};
use crate::lang::diagnostic::{Diagnostic, Source, Span};
use crate::lang::syntax::{self, ast::Statement};

/// The flags of `scene draw` that take a region or a formula.
#[derive(Clone, Copy, Default)]
pub struct RegionFlags<'a> {
    pub within: Option<&'a str>,
    pub marks: &'a [String],
    pub field: Option<&'a str>,
}

impl RegionFlags<'_> {
    /// A source text for each flag, such as `--in row 3`, for diagnostics to point into.
    pub(super) fn sources(self) -> Vec<Arc<Source>> {
        let marks = self.marks.iter().map(|mark| ("--mark", mark.as_str()));
        let flags = self
            .within
            .map(|region| ("--in", region))
            .into_iter()
            .chain(marks)
            .chain(self.field.map(|formula| ("--field", formula)));
        flags
            .map(|(flag, region)| {
                // The words that are read in place of `--field` need one more column.
                let gap = if flag == "--field" { "  " } else { " " };
                Source::new(format!("<{flag}>"), format!("{flag}{gap}{region}")).into()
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
            match &*source.name {
                "<--in>" => focus.region = self.flag_region(&source),
                "<--field>" => focus.field = self.flag_formula(&source),
                _ => focus.marks.extend(self.flag_region(&source)),
            }
        }
        for (zone, was_mentioned) in self.out.program.zones.iter_mut().zip(were_mentioned) {
            zone.is_mentioned = was_mentioned;
        }
        focus.errors = std::mem::take(&mut self.out.errors);
        self.out.program.focuses.insert(scenario, focus);
    }

    fn flag_region(&mut self, source: &Arc<Source>) -> Option<Spanned<Region>> {
        self.flag(source, "list", "region", |this, statement| {
            let Statement::List(region) = statement else {
                return None;
            };
            this.spanned_region(region)
        })
    }

    fn flag_formula(&mut self, source: &Arc<Source>) -> Option<Formula> {
        self.flag(source, "set f to", "formula", |this, statement| {
            let Statement::Set(set) = statement else {
                return None;
            };
            this.formula(&set.formula)
        })
    }

    /// The grammar knows only whole statements, so `start` is read in place of the flag. It is no
    /// longer than the flag and its gap, and so every span stays true.
    fn flag<T>(
        &mut self,
        source: &Arc<Source>,
        start: &str,
        what: &str,
        lower: impl FnOnce(&mut Self, &Statement) -> Option<T>,
    ) -> Option<T> {
        let (flag, value) = source.text.split_once(' ')?;
        let width = source.text.len() - value.len();
        let text = format!("{start:width$}{value}");
        let id = self.out.sources.add(source.clone());
        let mut items = Vec::new();
        for chunk in syntax::chunks(&text) {
            let parsed = syntax::parse_chunk(&text, id, &chunk);
            for error in parsed.errors {
                // The user has not written that statement, so its form is no help.
                let is_form = error
                    .help
                    .as_ref()
                    .is_some_and(|help| help.contains("`set FIELD"));
                self.report(if is_form { error.without_help() } else { error });
            }
            items.extend(parsed.items);
        }
        match &items[..] {
            [] => None,
            [only] => lower(self, &only.node),
            [_, second, ..] => self.refuse(
                Diagnostic::error(format!("`{flag}` takes one {what}"))
                    .label(second.span, "this is more"),
            ),
        }
    }
}
