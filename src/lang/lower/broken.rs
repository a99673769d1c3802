//! Keeps one syntax error from causing others.

use super::lowerer::Lowerer;
use super::open_block::{Inside, KindInProgress};
use super::scope::Holds;
use crate::lang::diagnostic::{Span, nearest};
use crate::lang::syntax::ast::{self, Name, Spanned};
use crate::lang::syntax::words::{STATEMENTS, is_reserved, name_key};

impl Lowerer<'_> {
    /// Declares the names that a statement with a syntax error seems to declare, so that their uses
    /// are not reported too.
    pub fn salvage(&mut self, broken: &ast::Broken, span: Span) {
        self.mention_known_names(broken);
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
}
