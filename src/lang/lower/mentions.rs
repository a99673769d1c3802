//! Fills the `Index` while a scene is lowered for an editor.

use super::index::{Sort, Target};
use super::{lowerer::Lowerer, open_block::Inside, scope::Symbol};
use crate::lang::diagnostic::{SourceId, Span};
use crate::lang::syntax::{ast::Broken, words::variable_key};

impl Lowerer<'_> {
    /// Records what the name at `span` stands for, if it is in the scene's own text.
    #[inline]
    pub fn mention(&mut self, span: Span, target: impl FnOnce(&Self) -> Target) {
        if self.index.is_some() && self.file.depth == 0 {
            let target = target(self);
            self.index
                .get_or_insert_default()
                .mentions
                .push((span, target));
        }
    }

    fn sort_and_span(&self, symbol: Symbol) -> (Sort, Span) {
        (self.sort(symbol), self.name_and_span(symbol).1)
    }

    #[inline]
    pub fn mention_symbol(&mut self, span: Span, symbol: Symbol) {
        self.mention(span, |this| {
            let (sort, declared) = this.sort_and_span(symbol);
            Target::Declared(sort, declared)
        });
    }

    #[inline]
    pub fn mention_declared(&mut self, span: Span, sort: Sort, declared: Span) {
        self.mention(span, |_| Target::Declared(sort, declared));
    }

    #[inline]
    pub fn mention_variable(&mut self, span: Span, declared: Span) {
        self.mention_declared(span, Sort::Variable, declared);
    }

    /// Records the known names of a statement that does not parse, since it may be half typed.
    pub fn mention_known_names(&mut self, broken: &Broken) {
        for word in broken.words.iter().skip(1) {
            if let Ok(symbol) = self.find(word.node) {
                self.mention_symbol(word.span, symbol);
            }
        }
        for name in &broken.variables {
            if let Some(&variable) = self.scope.variables.get(&variable_key(name.node)).last() {
                self.mention_variable(name.span, variable.span);
            }
        }
    }

    /// Called when a text's last item has been lowered.
    pub fn index_text(&mut self, id: SourceId) {
        let Some(mut index) = self.index.take() else {
            return;
        };
        if self.file.depth > 0 {
            index
                .entered
                .extend(index.mentions.last().map(|(span, _)| (id, *span)));
        } else {
            let scope = &self.scope;
            let symbols = scope
                .names()
                .keys()
                .filter_map(|key| scope.resolve(key).ok());
            let variables = scope
                .variables
                .keys()
                .filter_map(|key| scope.variables.get(key).last());
            index
                .visible
                .extend(symbols.map(|symbol| self.sort_and_span(symbol)));
            index
                .visible
                .extend(variables.map(|variable| (Sort::Variable, variable.span)));
            let parameters = self.defining.iter().flat_map(|open| &open.regions);
            index
                .visible
                .extend(parameters.map(|(_, span)| (Sort::Parameter, *span)));
            index.ends_within_kind = self
                .blocks
                .last()
                .is_some_and(|block| matches!(block.inside, Inside::Kind(_)));
        }
        self.index = Some(index);
    }
}
