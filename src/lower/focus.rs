//! A region from the command line, which may name whatever is declared where a scenario or the file ends.

use super::lowerer::Lowerer;
use super::program::{Focus, Region, Spanned};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::syntax::{self, ast::Statement};

const FLAG: &str = "--in";
/// The grammar knows only whole statements, so this keyword, which is as long, is read in place of the flag.
const KEYWORD: &str = "list";

pub fn focus_source(region: &str) -> Source {
    Source::new("<--in>", format!("{FLAG} {region}"))
}

impl Lowerer<'_> {
    /// Which scenario is meant is known only when they run, so errors are kept aside until then.
    pub fn lower_focus(&mut self, scenario: Option<Span>) {
        if self.focus.is_some() && self.out.errors.is_empty() {
            let region = self.focus_region();
            let errors = std::mem::take(&mut self.out.errors);
            self.out.program.focuses.insert(scenario, Focus { region: region.filter(|_| errors.is_empty()), errors });
        }
    }

    fn focus_region(&mut self) -> Option<Spanned<Region>> {
        let source = self.focus.clone()?;
        let text = source.text.replacen(FLAG, KEYWORD, 1);
        let (id, mut items) = (self.out.sources.add(source.clone()), Vec::new());
        for chunk in syntax::chunks(&text) {
            let parsed = syntax::parse_chunk(&text, id, &chunk);
            parsed.errors.into_iter().for_each(|error| self.report(error));
            items.extend(parsed.items);
        }
        match &items[..] {
            [Spanned { node: Statement::List(region), .. }] => self.spanned_region(region),
            [_, second, ..] => {
                self.refuse(Diagnostic::error("`--in` takes one region").label(second.span, "this is more"))
            }
            _ => None,
        }
    }
}
