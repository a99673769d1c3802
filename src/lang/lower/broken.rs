//! Keeps one syntax error from causing others.

use super::formulas::not_a_number;
use super::index::Sort;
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
        self.advise_on_fields(broken, span);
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
                self.excuse(after("field").as_slice());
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

    /// If a statement goes wrong at a field's name, or at an operator straight after it, its error
    /// says how to get a number or a region from a field.
    fn advise_on_fields(&mut self, broken: &ast::Broken, span: Span) {
        let is_here =
            |at: &Span| at.source == span.source && (span.start..=span.end).contains(&at.start);
        let errors = self.out.errors.iter().map(Diagnostic::span);
        let Some((index, stop)) = errors
            .enumerate()
            .find_map(|(index, at)| Some((index, at.filter(is_here)?)))
        else {
            return;
        };
        let Some(position) = broken
            .words
            .iter()
            .rposition(|it| it.span.start <= stop.start)
        else {
            return;
        };
        let word = broken.words[position];
        let is_field = self
            .find(word.node)
            .is_ok_and(|it| self.sort(it) == Sort::Field);
        if !is_field || position == 0 {
            return;
        }
        let text = &self.out.sources.get(span.source).text;
        let previous = broken.words[position - 1].node.to_ascii_lowercase();
        let follows_operator = ["and", "or", "except", "not"].contains(&&*previous);
        let is_in_formula = broken.words[..position].iter().any(|earlier| {
            let starts = [
                "field", "set", "read", "show", "where", "of", "costing", "rising",
            ];
            starts
                .iter()
                .any(|start| start.eq_ignore_ascii_case(earlier.node))
        });
        let message = &self.out.errors[index].message;
        let is_culprit = if stop.start == word.span.start {
            message.starts_with("expected") && self.out.errors[index].fix.is_none()
        } else {
            let rest = text[word.span.range().end..].trim_start();
            let is_next = text.len() - rest.len() == stop.start as usize;
            // The parser has better advice for `cells where a > 1 and a < 5`.
            let is_second_comparison = broken.words[..position]
                .iter()
                .any(|earlier| earlier.node.eq_ignore_ascii_case("where"));
            is_next
                && !is_second_comparison
                && message.contains("expected")
                && rest.starts_with(['+', '-', '*', '/', '%', '<', '>', '=', '!'])
        };
        if is_culprit && (follows_operator || !is_in_formula) {
            self.out.errors[index] = not_a_number(word.node, word.span);
        }
    }

    /// If a statement names a definition and does not call it, its error says how that is done.
    fn advise_on_calls(&mut self, broken: &ast::Broken, span: Span) {
        let advice = |(index, word): (usize, &Name)| {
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
            let form = definition.call_form();
            let follows_by = index > 0 && broken.words[index - 1].node.eq_ignore_ascii_case("by");
            if is_defined_here {
                None
            } else if matches!(definition.body, Body::Ways(..)) && !follows_by {
                Some(format!("a walk takes a way after `by`, as in `by {form}`"))
            } else if needs_parentheses && !self.is_before_parenthesis(*word) {
                Some(format!(
                    "a call is written `{form}`, with no space before the parentheses"
                ))
            } else {
                None
            }
        };
        let Some(help) = broken.words.iter().enumerate().find_map(advice) else {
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
            let mut advised = Diagnostic::error(error.message.clone()).help(help);
            for label in &error.labels {
                advised = advised.label(label.span, &label.text);
            }
            *error = advised;
        }
    }
}
