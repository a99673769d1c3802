//! Which names and variables can be seen, and how a block's end takes its own away.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{DefinitionId, FieldId, KindId, KindNames, Slot, ZoneId};
use crate::lang::diagnostic::Span;
use crate::lang::import::Pack;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Kind(KindId),
    Zone(ZoneId),
    /// A stored field.
    Field(FieldId),
    Defined(DefinitionId),
    /// The nth region parameter of the definition that is being lowered.
    Parameter(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub symbol: Symbol,
    /// The pack that declares the name, or `None` if the scene does.
    pub pack: Option<&'static Pack>,
}

/// The type of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Number,
    Kind,
    /// The variable comes from a statement with an error, so any use of it is accepted.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub slot: Slot,
    pub holds: Holds,
    pub span: Span,
}

/// A pack or file that a `use` has taken in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Used {
    Pack(&'static str),
    File(PathBuf),
}

/// A map in which later entries hide earlier ones until they are taken away.
#[derive(Debug)]
pub struct Shadowing<T> {
    entries: FxHashMap<String, Vec<T>>,
    order: Vec<String>,
}

impl<T> Default for Shadowing<T> {
    fn default() -> Self {
        Self {
            entries: FxHashMap::default(),
            order: Vec::new(),
        }
    }
}

impl<T> Shadowing<T> {
    /// The entries for a key, the earliest first.
    pub fn get(&self, key: &str) -> &[T] {
        self.entries.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn push(&mut self, key: &str, entry: T) {
        self.entries.entry(key.to_owned()).or_default().push(entry);
        self.order.push(key.to_owned());
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.order.iter().map(String::as_str)
    }

    fn truncate(&mut self, length: usize, mut dropped: impl FnMut(String, T)) {
        for key in self.order.drain(length..).rev() {
            if let Some(entry) = self.entries.get_mut(&key).and_then(Vec::pop) {
                dropped(key, entry);
            }
        }
    }
}

/// How much had been declared where a block began.
#[derive(Clone, Copy, Debug)]
pub struct ScopeStart {
    names: usize,
    variables: usize,
    used: usize,
}

#[derive(Debug, Default)]
pub struct Scope {
    names: Shadowing<Declaration>,
    pub variables: Shadowing<Variable>,
    /// Variables whose block has ended, to say so when one is named.
    pub ended: FxHashMap<String, Span>,
    pub used: Vec<Used>,
    /// The names that statements with a syntax error seem to define. Their uses are not reported.
    pub excused: FxHashSet<String>,
    /// Where each unknown name was first used, to say so if it is declared further down.
    pub unknown: FxHashMap<String, Span>,
    kind_names: Option<KindNames>,
}

impl Scope {
    pub fn start(&self) -> ScopeStart {
        ScopeStart {
            names: self.names.order.len(),
            variables: self.variables.order.len(),
            used: self.used.len(),
        }
    }

    pub fn end_variables(&mut self, start: ScopeStart) {
        self.variables.truncate(start.variables, |key, variable| {
            self.ended.insert(key, variable.span);
        });
    }

    pub fn end_names(&mut self, start: ScopeStart) {
        self.names
            .truncate(start.names, |_, _| self.kind_names = None);
        self.used.truncate(start.used);
    }

    pub fn names(&self) -> &Shadowing<Declaration> {
        &self.names
    }

    pub fn declare(&mut self, key: &str, declaration: Declaration) {
        self.names.push(key, declaration);
        self.kind_names = None;
    }

    /// The latest declaration of a name by a pack, or by the file itself.
    pub fn declared_by(&self, key: &str, pack: Option<&'static Pack>) -> Option<Symbol> {
        let name = |pack: Option<&Pack>| pack.map(|pack| pack.name);
        self.names
            .get(key)
            .iter()
            .rev()
            .find(|declaration| name(declaration.pack) == name(pack))
            .map(|found| found.symbol)
    }

    /// What a name means in the scene. The scene's own declaration wins; without one, exactly one
    /// pack must declare it. The error holds the packs' declarations.
    pub fn resolve(&self, key: &str) -> Result<Symbol, &[Declaration]> {
        let declarations = self.names.get(key);
        let own = declarations
            .iter()
            .rev()
            .find(|declaration| declaration.pack.is_none());
        match (own.map(|own| own.symbol), declarations) {
            (Some(symbol), _) | (_, &[Declaration { symbol, .. }]) => Ok(symbol),
            (_, others) => Err(others),
        }
    }

    /// The kinds in scope, and the number of names that were looked at to find them.
    pub fn kind_names(&mut self) -> (KindNames, usize) {
        if let Some(known) = &self.kind_names {
            return (known.clone(), 0);
        }
        let kind = |key: &str| {
            if let Ok(Symbol::Kind(id)) = self.resolve(key) {
                Some((key.to_owned(), id))
            } else {
                None
            }
        };
        let names: KindNames = Arc::new(self.names.keys().filter_map(kind).collect());
        (
            self.kind_names.insert(names).clone(),
            self.names.keys().len(),
        )
    }
}
