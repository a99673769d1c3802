//! Looks up names and variables.

use super::index::Sort;
use super::lowerer::Lowerer;
use super::program::{KindNames, KindRef, Num, Slot};
use super::scope::{Declaration, Holds, Symbol, Variable};
use crate::lang::diagnostic::{Diagnostic, Span, clip, listed, nearest};
use crate::lang::syntax::ast::{KindName, Name};
use crate::lang::syntax::words::{is_reserved, name_key, variable_key, with_name_key};

/// What it costs, for each name in scope, to list the kinds.
const KIND_LIST_WORK: u64 = 300;

/// What a name has to be where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Only(Sort),
    Region,
}

impl Wanted {
    pub fn accepts(self, sort: Sort) -> bool {
        match self {
            Self::Only(wanted) => sort == wanted,
            Self::Region => matches!(sort, Sort::Kind | Sort::Zone | Sort::Parameter),
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::Only(sort) => sort.word(),
            Self::Region => "region",
        }
    }
}

impl Lowerer<'_> {
    pub fn find(&self, name: &str) -> Result<Symbol, &[Declaration]> {
        with_name_key(name, |key| {
            if let Some(open) = &self.defining
                && let Some(index) = open.regions.iter().position(|(own, _)| own == key)
            {
                return Ok(Symbol::Parameter(index as u32));
            }
            match self.file.pack {
                None => self.scope.resolve(key),
                pack => self.scope.declared_by(key, pack).ok_or(&[][..]),
            }
        })
    }

    pub fn symbol(&mut self, name: Name, wanted: Wanted) -> Option<Symbol> {
        let shown = || clip(name.node);
        let error = match self.find(name.node) {
            Ok(symbol) if wanted.accepts(self.sort(symbol)) => {
                self.mention_symbol(name.span, symbol);
                return Some(symbol);
            }
            Ok(symbol) => self.wrong_sort(name, symbol, wanted),
            Err([]) => {
                let key = name_key(name.node);
                if self.scope.excused.contains(&key) && !is_reserved(&key) {
                    return None;
                }
                self.scope.unknown.entry(key).or_insert(name.span);
                self.unknown_name(name, wanted)
            }
            Err(declarations) => {
                let shown = shown();
                let packs: Vec<&str> = declarations
                    .iter()
                    .filter_map(|declaration| Some(declaration.pack?.name))
                    .collect();
                Diagnostic::error(format!(
                    "`{shown}` is declared by two packs, {}",
                    listed(&packs, "and")
                ))
                .label(name.span, "which one is meant?")
                .help(format!(
                    "use only one of them (`world` uses torches and `lawn` uses lawn; `grid` uses \
                     none), or declare your own `{shown}`"
                ))
            }
        };
        self.refuse(error)
    }

    fn wrong_sort(&self, name: Name, symbol: Symbol, wanted: Wanted) -> Diagnostic {
        let sort = self.sort(symbol);
        let shown = clip(name.node);
        let [is, is_not] = [sort.word(), wanted.word()];
        let error = Diagnostic::error(format!("`{shown}` is a {is}, not a {is_not}"))
            .label(name.span, format!("a {is_not} is needed here"))
            .label(
                self.name_and_span(symbol).1,
                format!("declared as a {is} here"),
            );
        let form = if let Symbol::Defined(id) = symbol {
            self.definition(id).call_form()
        } else {
            shown.into_owned()
        };
        let help = match sort {
            Sort::Kind | Sort::Zone | Sort::Variable => return error,
            Sort::Parameter => {
                "a region parameter is only cells: it cannot be marked, or stand for anything else"
                    .into()
            }
            Sort::Shape => format!(
                "a shape stands after `reaches`, `reaching`, `moving` or `around`, as in \
                 `reaches {form}`"
            ),
            Sort::Field => format!(
                "a field gives each cell a number; for a region, write `cells where {form} > 0`"
            ),
            Sort::Way => format!("a way stands in a walk, as in `reachable from REGION by {form}`"),
            Sort::Rule => format!("a rule is run by a statement of its own, `{form}`"),
        };
        error.help(help)
    }

    pub fn kind(&mut self, name: KindName) -> Option<KindRef> {
        match name {
            KindName::Named(name) => match self.symbol(name, Wanted::Only(Sort::Kind))? {
                Symbol::Kind(id) if self.file.pack.is_some() => Some(KindRef::OfPack(id)),
                Symbol::Kind(id) => Some(KindRef::Fixed(id)),
                Symbol::Zone(_) | Symbol::Field(_) | Symbol::Defined(_) | Symbol::Parameter(_) => {
                    None
                }
            },
            KindName::Variable(name) => {
                let slot = self.variable_holding(name, Holds::Kind)?;
                Some(KindRef::Slot(self.captured(Num::Slot(slot), name.span)))
            }
        }
    }

    pub fn kind_names(&mut self, span: Span) -> KindNames {
        let (names, looked_at) = self.scope.kind_names();
        self.charge(KIND_LIST_WORK * looked_at as u64, span);
        names
    }

    pub fn variable(&mut self, name: Name) -> Option<Variable> {
        let key = variable_key(name.node);
        if let Some(&variable) = self.scope.variables.get(&key).last() {
            self.mention_variable(name.span, variable.span);
            return Some(variable);
        }
        let shown = clip(name.node);
        let error = Diagnostic::error(format!("unknown variable `${shown}`"))
            .label(name.span, "not set above");
        let keys = self.scope.variables.keys();
        let is_affordable = self.can_afford_suggestions(keys.len());
        let error = match (
            self.scope.ended.get(&*key),
            nearest(&key, keys.take_while(|_| is_affordable)),
        ) {
            (Some(&made), _) => error
                .label(made, "this one ended with its block")
                .help(format!(
                    "to keep it, put `let ${shown} = 0` above that block"
                )),
            _ if let Ok(parameter @ Symbol::Parameter(_)) = self.find(name.node) => error
                .label(
                    self.name_and_span(parameter).1,
                    "without a `$`, this is a region",
                )
                .help(format!(
                    "write the parameter as `${shown}` to make it a number"
                )),
            (_, Some(near)) => error.did_you_mean(&format!("${near}")),
            _ => error.help(format!(
                "set it first, with `let ${shown} = …` or `read ${shown}`"
            )),
        };
        self.refuse(error)
    }

    pub fn variable_holding(&mut self, name: Name, holds: Holds) -> Option<Slot> {
        let variable = self.variable(name)?;
        let (is, is_not, help) = match variable.holds {
            Holds::Number if holds == Holds::Kind => (
                "a number",
                "a kind",
                "a cell has two or three numbers, as in `$r,$c`; `read $name as kind` reads a kind",
            ),
            Holds::Kind if holds == Holds::Number => (
                "a kind",
                "a number",
                "it can stand wherever a kind's name can, and in strings",
            ),
            Holds::Number | Holds::Kind | Holds::Unknown => return Some(variable.slot),
        };
        self.refuse(
            Diagnostic::error(format!("`${}` holds {is}, not {is_not}", clip(name.node)))
                .label(name.span, format!("{is_not} is needed here"))
                .label(variable.span, format!("it was given {is} here"))
                .help(help),
        )
    }

    pub fn new_slot(&mut self) -> Slot {
        self.out.program.slots += 1;
        self.out.program.slots - 1
    }

    pub fn new_variable(&mut self, name: Name, holds: Holds) -> Slot {
        let slot = self.new_slot();
        self.scope.variables.push(
            &variable_key(name.node),
            Variable {
                slot,
                holds,
                span: name.span,
            },
        );
        self.mention_variable(name.span, name.span);
        slot
    }

    /// The slot that `let` or `read` sets. An unknown variable is created.
    pub fn assign(&mut self, name: Name, holds: Holds) -> Option<Slot> {
        if self
            .scope
            .variables
            .get(&variable_key(name.node))
            .is_empty()
        {
            return Some(self.new_variable(name, holds));
        }
        self.variable_holding(name, holds)
            .inspect(|&slot| self.note_change(slot))
    }
}
