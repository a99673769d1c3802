//! Refuses a legend that stands below the last `import`, where it can match nothing.

use super::lowerer::{LateLegends, Lowerer};
use super::program::{Legend, Matcher, Meaning, TextPart};
use super::scope::Used;
use crate::lang::diagnostic::{Diagnostic, Span};

impl Lowerer<'_> {
    pub fn note_import(&mut self, span: Span) {
        // An `import` in a rule runs wherever the rule is called.
        let is_in_rule = self.defining.is_some() || self.late.is_import_in_rule;
        self.late = LateLegends {
            last_import: Some(span),
            is_import_in_rule: is_in_rule,
            legends: Vec::new(),
        };
    }

    pub fn note_legend(&mut self, legend: &Legend, span: Span) {
        let is_only_for_imports = match &legend.matcher {
            Matcher::Name(name) => is_long(name) && !self.names_kind_for_export(legend),
            Matcher::Property { .. }
            | Matcher::Tiles { .. }
            | Matcher::Collision
            | Matcher::TargetOf(_) => true,
        };
        if is_only_for_imports && self.late.last_import.is_some() && self.file.pack.is_none() {
            self.late.legends.push(span);
        }
    }

    /// A writer calls a kind by the name that a legend gives it.
    fn names_kind_for_export(&self, legend: &Legend) -> bool {
        let is_of_format = |name| {
            self.host
                .importer
                .pack(name)
                .is_some_and(|pack| !pack.filled_kinds.is_empty())
        };
        let has_format = |used: &Used| matches!(used, Used::Pack(name) if is_of_format(name));
        let is_piece = legend
            .meanings
            .iter()
            .any(|meaning| matches!(**meaning, Meaning::Piece(_)));
        is_piece && self.scope.used.iter().any(has_format)
    }

    pub fn refuse_late_legends(&mut self) {
        let late = std::mem::take(&mut self.late);
        // After another error, an `import` may just have been missed.
        if late.is_import_in_rule || !self.out.errors.is_empty() {
            return;
        }
        let Some(import) = late.last_import else {
            return;
        };
        for legend in late.legends {
            self.report(
                Diagnostic::error(
                    "this legend stands below the last `import`, and matches nothing",
                )
                .label(legend, "nothing gets this meaning")
                .label(import, "the file has been read here")
                .help("move the legend above the `import`"),
            );
        }
    }
}

/// Whether a name is too long to be the character of a drawn map.
fn is_long(name: &[TextPart]) -> bool {
    let length = |part: &TextPart| {
        let TextPart::Plain(text) = part else {
            return 0;
        };
        text.chars().count()
    };
    name.iter().map(length).sum::<usize>() > 1
}
