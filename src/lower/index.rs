//! What an editor needs to know about the names of a scene. It is recorded only for `lower_with_index`.

use std::path::PathBuf;

use super::Lowerer;
use super::blocks::Inside;
use super::scope::Symbol;
use crate::diagnostic::{SourceId, Span};
use crate::load::Pack;
use crate::syntax::ast::Broken;
use crate::syntax::words::variable_key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Kind,
    Zone,
    Variable,
}

#[derive(Debug)]
pub enum Target {
    /// With the span of its name where it is declared.
    Declared(Sort, Span),
    File(PathBuf),
    Pack(&'static Pack),
}

#[derive(Debug, Default)]
pub struct Index {
    /// Each name in the scene's own text, with what it stands for.
    pub mentions: Vec<(Span, Target)>,
    /// Each pack and file that was used, with the place in the scene's own text that led to it.
    pub entered: Vec<(SourceId, Span)>,
    /// What could be named at the end of the text, if its open blocks went on. A name may come more than once.
    pub visible: Vec<(Sort, Span)>,
    pub ends_within_kind: bool,
}

impl Lowerer<'_> {
    #[inline]
    pub(super) fn mention(&mut self, span: Span, target: impl FnOnce(&Self) -> Target) {
        if self.index.is_some() && self.file.depth == 0 {
            let target = target(self);
            self.index.get_or_insert_default().mentions.push((span, target));
        }
    }

    fn sort_and_span(&self, symbol: Symbol) -> (Sort, Span) {
        (if matches!(symbol, Symbol::Kind(_)) { Sort::Kind } else { Sort::Zone }, self.name_and_span(symbol).1)
    }

    #[inline]
    pub(super) fn mention_symbol(&mut self, span: Span, symbol: Symbol) {
        self.mention(span, |this| {
            let (sort, declared) = this.sort_and_span(symbol);
            Target::Declared(sort, declared)
        });
    }

    #[inline]
    pub(super) fn mention_variable(&mut self, span: Span, declared: Span) {
        self.mention(span, |_| Target::Declared(Sort::Variable, declared));
    }

    /// A statement that is half typed still has names worth asking about.
    pub(super) fn mention_known_names(&mut self, broken: &Broken) {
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
    pub(super) fn index_text(&mut self, id: SourceId) {
        let Some(mut index) = self.index.take() else { return };
        if self.file.depth > 0 {
            index.entered.extend(index.mentions.last().map(|(span, _)| (id, *span)));
        } else {
            let scope = &self.scope;
            let symbols = scope.names().keys().filter_map(|key| scope.resolve(key).ok());
            let variables = scope.variables.keys().filter_map(|key| scope.variables.get(key).last());
            index.visible.extend(symbols.map(|symbol| self.sort_and_span(symbol)));
            index.visible.extend(variables.map(|variable| (Sort::Variable, variable.span)));
            index.ends_within_kind = self.blocks.last().is_some_and(|block| matches!(block.inside, Inside::Kind(_)));
        }
        self.index = Some(index);
    }
}
