//! Keeps one syntax error from causing others.

use super::calls::call_form;
use super::lowerer::Lowerer;
use super::open_block::{Inside, KindInProgress};
use super::program::Body;
use super::scope::{Holds, Symbol};
use crate::lang::diagnostic::{Diagnostic, Span, nearest};
use crate::lang::syntax::ast::{self, Name, Spanned};
use crate::lang::syntax::words::{STATEMENTS, is_reserved, name_key};

impl Lowerer<'_> {
    /// Declares the names that a statement with a syntax error seems to declare, so that their uses
    /// are not reported too.
    pub fn salvage(&mut self, broken: &ast::Broken, span: Span) {
        self.mention_known_names(broken);
        self.advise_on_calls(broken, span);
        let first = broken.words.first().map_or("", |word| word.node);
        let keyword = nearest(first, STATEMENTS.iter().copied()).unwrap_or_default();
        let after = |keyword: &str| {
            broken
                .words
                .windows(2)
                .find(|pair| pair[0].node.eq_ignore_ascii_case(keyword))
                .map(|pair| pair[1])
        };
        let is_new = |this: &Self, name: &Name| {
            this.scope.declared_by(&name_key(name.node), None).is_none() && !is_reserved(name.node)
        };
        match (keyword, broken.words.get(1).copied()) {
            ("lawn", _) => self.before_loops(|this| this.use_pack(Spanned { span, node: "lawn" })),
            ("world", _) => self.before_loops(|this| {
                this.use_pack(Spanned {
                    span,
                    node: "torches",
                })
            }),
            ("use", Some(name)) if self.host.importer.pack(name.node).is_some() => {
                self.use_pack(name)
            }
            ("kind", Some(name)) if is_new(self, &name) => {
                self.declare_kind(KindInProgress::new(name))
            }
            ("rule", Some(_)) => self.excuse(&broken.words[1..]),
            ("shape" | "way" | "field", Some(name)) => self.excuse(&[name]),
            ("zone", Some(name)) if self.is_before_parenthesis(name) => self.excuse(&[name]),
            ("zone", Some(name)) if is_new(self, &name) => _ = self.declare_zone(name, None),
            ("legend", _) => {
                if let Some(name) = after("zone").filter(|name| is_new(self, name)) {
                    self.declare_zone(name, None);
                }
            }
            _ => {}
        }
        if broken.opens_block {
            self.open_block(span, Inside::Broken(Vec::new()));
        }
        for variable in &broken.variables {
            if self.scope.variables.get(variable.node).is_empty() {
                self.new_variable(*variable, Holds::Unknown);
            }
        }
    }

    fn excuse(&mut self, names: &[Name]) {
        self.scope
            .excused
            .extend(names.iter().map(|name| name_key(name.node)));
    }

    fn is_before_parenthesis(&self, name: Name) -> bool {
        let text = &self.out.sources.get(name.span.source).text;
        text[name.span.range().end..].starts_with(['(', '（'])
    }

    /// If a statement names a definition and does not call it, its error says how that is done.
    fn advise_on_calls(&mut self, broken: &ast::Broken, span: Span) {
        let uncalled = |(index, word): (usize, &Name)| {
            let Ok(Symbol::Defined(id)) = self.find(word.node) else {
                return None;
            };
            let definition = self.definition(id);
            let is_rule = matches!(definition.body, Body::Rule(_));
            let needs_parentheses = if index == 0 {
                is_rule
            } else {
                !is_rule && !definition.parameters.is_empty()
            };
            let is_defined_here = index == 1
                && broken.words[0]
                    .node
                    .eq_ignore_ascii_case(self.sort(Symbol::Defined(id)).word());
            (needs_parentheses && !is_defined_here && !self.is_before_parenthesis(*word))
                .then(|| call_form(definition))
        };
        let Some(form) = broken.words.iter().enumerate().find_map(uncalled) else {
            return;
        };
        let is_here =
            |at: Span| at.source == span.source && (span.start..=span.end).contains(&at.start);
        if let Some(error) = self
            .out
            .errors
            .iter_mut()
            .find(|error| error.span().is_some_and(is_here))
        {
            let help = format!("a call is written `{form}`, with no space before the parentheses");
            let mut advised = Diagnostic::error(error.message.clone()).help(help);
            for label in &error.labels {
                advised = advised.label(label.span, &label.text);
            }
            *error = advised;
        }
    }
}
