//! Lowers `as grid` and its options. The levels of a file are listed before anything runs, so only
//! `level` can hold a variable.

use super::lowerer::Lowerer;
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::import::GridLayout;
use crate::lang::syntax::ast::{self, Arithmetic, ImportOption, TextPart};

const LISTED_EARLY: &str = "files and their levels are found before anything runs";

impl ast::Import<'_> {
    /// What follows `level`, among the options of a grid or by itself.
    pub(super) fn level_choice(&self) -> Option<&ast::LevelChoice<'_>> {
        let mut options = self.grid.iter().flat_map(|grid| &grid.options);
        let among_options = options.find_map(|option| {
            let ImportOption::Level(level) = &option.node else {
                return None;
            };
            Some(level)
        });
        among_options.or(self.level.as_ref())
    }
}

impl Lowerer<'_> {
    pub fn grid_layout(&mut self, form: &ast::GridForm) -> Option<GridLayout> {
        self.refuse_repeated_options(&form.options);
        let mut layout = GridLayout {
            is_collection: form.is_collection,
            ..GridLayout::default()
        };
        for option in &form.options {
            match &option.node {
                ImportOption::At(text) => layout.pointer = Some(self.json_pointer(text)?),
                ImportOption::PartedBy(text) => layout.separator = Some(self.line_part(text)?),
                ImportOption::Lines(first, last) => {
                    layout.lines = Some(self.line_range(first, last)?);
                }
                ImportOption::Skipping(texts) => {
                    layout.skipped = self.each(texts, Self::line_part)?;
                }
                ImportOption::Level(_) => {}
            }
        }
        Some(layout)
    }

    pub fn fixed_text(&mut self, text: &ast::Text) -> Option<String> {
        let parts = self.each(&text.node, |this, part| match part {
            TextPart::Plain(text) => Some(*text),
            TextPart::Variable(variable) => this.refuse(
                Diagnostic::error("this string cannot hold a variable")
                    .label(variable.span, LISTED_EARLY)
                    .help("write `\\$` for a dollar sign"),
            ),
        });
        Some(parts?.concat())
    }

    fn line_part(&mut self, text: &ast::Text) -> Option<String> {
        let part = self.fixed_text(text)?;
        if part.is_empty() || part.contains(['\n', '\r']) {
            let error = Diagnostic::error("this string needs a character, and no line break");
            return self.refuse(error.label(text.span, "it is looked for within a line"));
        }
        Some(part)
    }

    fn json_pointer(&mut self, text: &ast::Text) -> Option<String> {
        let pointer = self.fixed_text(text)?;
        let flaw = if !pointer.is_empty() && !pointer.starts_with('/') {
            "it must begin with `/`"
        } else if pointer.split('/').filter(|&step| step == "*").count() > 1 {
            "only one step can be `*`"
        } else if pointer
            .split('~')
            .skip(1)
            .any(|rest| !rest.starts_with(['0', '1']))
        {
            "within a key, `~` is written `~0`, and `/` is written `~1`"
        } else {
            return Some(pointer);
        };
        self.refuse(
            Diagnostic::error("`at` needs a JSON Pointer")
                .label(text.span, flaw)
                .help(
                    "for example: `at \"/map/tiles\"`, or `at \"/levels/*/rows\"` for many levels",
                ),
        )
    }

    fn line_range(&mut self, first: &ast::Number, last: &ast::Number) -> Option<[i64; 2]> {
        let span = first.span.to(last.span);
        let (&Arithmetic::Literal(first), &Arithmetic::Literal(last)) = (&first.node, &last.node)
        else {
            let error = Diagnostic::error("`lines` needs plain numbers");
            return self.refuse(error.label(span, LISTED_EARLY));
        };
        if first < 1 || (0..first).contains(&last) {
            return self.refuse(no_lines(span));
        }
        Some([first, last])
    }
}

fn no_lines(span: Span) -> Diagnostic {
    Diagnostic::error("these are no lines of a file")
        .label(
            span,
            "lines count from 1, and the last cannot come before the first",
        )
        .help("for the third line to the last, write `lines 3..-1`")
}
