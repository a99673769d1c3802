//! Adds a name to the one set of names that kinds and all sorts of definition share.

use super::index::Sort;
use super::lowerer::Lowerer;
use super::program::{Action, Body};
use super::scope::{Declaration, Symbol};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::syntax::words::{SHAPES, STATEMENTS, TRAITS, is_reserved, name_key};

pub fn reserved_name(name: &str, span: Span) -> Diagnostic {
    let shown = clip(name);
    Diagnostic::error(format!(
        "`{shown}` is a word of the language, so it cannot be a name"
    ))
    .label(span, "reserved")
    .help(format!("pick another name, such as `my-{shown}`"))
}

/// What a word means already in the places where a name of this sort would stand.
fn other_meaning(key: &str, symbol: Symbol, sort: Sort) -> Option<&'static str> {
    let is_plain = matches!(symbol, Symbol::Kind(_) | Symbol::Zone(_));
    let begins_statement = STATEMENTS.contains(&key) || TRAITS.contains(&key) || key == "else";
    if !is_plain && ["min", "max", "abs", "its"].contains(&key) {
        Some("begins a number")
    } else if sort == Sort::Shape && SHAPES.contains(&key) {
        Some("begins a shape")
    } else if sort == Sort::Rule && begins_statement {
        Some("begins a statement")
    } else if sort == Sort::Field && ["counts", "levels", "in", "map", "grid"].contains(&key) {
        Some("has a meaning after `show` or `read`")
    } else {
        None
    }
}

impl Lowerer<'_> {
    pub fn sort(&self, symbol: Symbol) -> Sort {
        match symbol {
            Symbol::Kind(_) => Sort::Kind,
            Symbol::Zone(_) => Sort::Zone,
            Symbol::Field(_) => Sort::Field,
            Symbol::Parameter(_) => Sort::Parameter,
            Symbol::Defined(id) => match self.definition(id).body {
                Body::Zone(_) => Sort::Zone,
                Body::Shape(..) => Sort::Shape,
                Body::Field(_) => Sort::Field,
                Body::Ways(..) => Sort::Way,
                Body::Rule(_) => Sort::Rule,
            },
        }
    }

    /// A symbol's name as it was declared, and the place of that.
    pub fn name_and_span(&self, symbol: Symbol) -> (&str, Span) {
        let program = &self.out.program;
        match symbol {
            Symbol::Kind(id) => {
                let kind = &program.kinds[id as usize];
                (&kind.name, kind.span)
            }
            Symbol::Zone(id) => {
                let zone = &program.zones[id as usize];
                (&zone.name, zone.span)
            }
            Symbol::Field(id) => {
                let field = &program.fields[id as usize];
                (&field.name, field.span)
            }
            Symbol::Defined(id) => {
                let definition = self.definition(id);
                (&definition.name, definition.span)
            }
            Symbol::Parameter(index) => {
                let open = self.defining.as_ref();
                let span = open.map_or(Span::NOWHERE, |open| open.regions[index as usize].1);
                (self.out.sources.text(span), span)
            }
        }
    }

    pub fn declare(&mut self, symbol: Symbol) {
        let (name, span) = self.name_and_span(symbol);
        let key = name_key(name);
        if let Some(error) = self.name_error(symbol, &key) {
            self.scope.excused.insert(key);
            return self.report(error);
        }
        self.replace_kinds_of_packs(symbol, &key, span);
        self.explain_earlier_use(&key, span);
        self.mention_symbol(span, symbol);
        let pack = self.file.pack;
        self.scope.declare(&key, Declaration { symbol, pack });
    }

    /// Why a symbol cannot have its name, if it cannot.
    fn name_error(&self, symbol: Symbol, key: &str) -> Option<Diagnostic> {
        let (name, span) = self.name_and_span(symbol);
        let sort = self.sort(symbol);
        let shown = clip(name);
        if is_reserved(key) {
            return Some(reserved_name(name, span));
        }
        if let Some(meaning) = other_meaning(key, symbol, sort) {
            let message = format!(
                "`{shown}` {meaning}, so this {} cannot have that name",
                sort.word()
            );
            let help = format!("pick another name, such as `my-{shown}`");
            return Some(
                Diagnostic::error(message)
                    .label(span, "taken by the language")
                    .help(help),
            );
        }
        let earlier = self.scope.declared_by(key, self.file.pack)?;
        if sort != Sort::Kind && sort == self.sort(earlier) {
            return None;
        }
        let first = format!("first here, as a {}", self.sort(earlier).word());
        let help = "kinds and definitions share their names, and letter case does not tell names \
                    apart";
        Some(
            Diagnostic::error(format!("`{shown}` is declared twice"))
                .label(span, "again here")
                .label(self.name_and_span(earlier).1, first)
                .help(help),
        )
    }

    /// A file's own kind takes the place of a pack's kind of that name, whichever comes first.
    fn replace_kinds_of_packs(&mut self, symbol: Symbol, key: &str, span: Span) {
        let Symbol::Kind(new) = symbol else {
            return;
        };
        for other in self.scope.names().get(key).to_vec() {
            match (other.symbol, other.pack, self.file.pack) {
                (Symbol::Kind(packs), Some(_), None) => {
                    self.emit(span, Action::Replace(packs, new))
                }
                (Symbol::Kind(own), None, Some(_)) => self.emit(span, Action::Replace(new, own)),
                _ => {}
            }
        }
    }

    /// Points the error for an unknown name to the declaration that has come too late for it.
    fn explain_earlier_use(&mut self, key: &str, declared: Span) {
        let Some(used) = self.scope.unknown.remove(key) else {
            return;
        };
        let is_above = used.source == declared.source && used.end <= declared.start;
        if is_above
            && let Some(error) = self
                .out
                .errors
                .iter_mut()
                .find(|error| error.span() == Some(used))
        {
            *error = Diagnostic::error(error.message.clone())
                .label(used, "not declared above")
                .label(declared, "it is declared only here")
                .help("a name is known only below its declaration, so move that up");
        }
    }
}
