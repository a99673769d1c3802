//! Looks up names and variables, and says what may have been meant when there is none.

use super::calls::call_form;
use super::index::Sort;
use super::lowerer::Lowerer;
use super::program::{KindNames, KindRef, Num, Slot};
use super::scope::{Declaration, Holds, Symbol, Variable};
use crate::lang::diagnostic::{Diagnostic, SourceId, Span, clip, listed, nearest};
use crate::lang::import::{Importer, Pack};
use crate::lang::syntax::ast::{KindName, Name, Opener, Statement};
use crate::lang::syntax::words::{
    PHRASES, REGIONS, SHAPES, STATEMENTS, is_reserved, name_key, variable_key, with_name_key,
};
use crate::lang::syntax::{chunks, parse_chunk};

/// How many pairs of a wrong name and a candidate may be compared, for all errors together.
const MAX_COMPARISONS: usize = 2_000_000;

/// What it costs, for each name in scope, to list the kinds.
const KIND_LIST_WORK: u64 = 300;

/// What a name has to be where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Only(Sort),
    Region,
}

impl Wanted {
    fn accepts(self, sort: Sort) -> bool {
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

/// The names of the packs that declare a name with this `name_key`.
pub fn packs_declaring(key: &str, importer: &dyn Importer) -> Vec<&'static str> {
    importer
        .packs()
        .into_iter()
        .filter(|pack| declares(pack, key))
        .map(|pack| pack.name)
        .collect()
}

fn declares(pack: &Pack, key: &str) -> bool {
    let items = chunks(pack.text)
        .flat_map(|chunk| parse_chunk(pack.text, SourceId::default(), &chunk).items);
    pack.text.to_lowercase().contains(key)
        && items
            .filter_map(|item| declared_name(&item.node))
            .any(|name| name_key(name.node) == key)
}

fn declared_name<'a>(statement: &Statement<'a>) -> Option<Name<'a>> {
    if let Statement::Kind(name, _) | Statement::MarkedZone(name) = statement {
        Some(*name)
    } else if let Statement::Define(definition) = statement {
        Some(definition.signature.name)
    } else if let Statement::Opener(opener) = statement
        && let Opener::Rule(signature) = &**opener
    {
        Some(signature.name)
    } else if let Statement::Opener(opener) = statement
        && let Opener::Kind(name) = **opener
    {
        Some(name)
    } else {
        None
    }
}

impl Lowerer<'_> {
    fn can_afford_suggestions(&self, candidates: usize) -> bool {
        candidates * self.out.errors.len() < MAX_COMPARISONS
    }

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
            call_form(self.definition(id))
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
                "a shape stands after `reaches`, `reaching`, `moving` or `around`, as in `reaches {form}`"
            ),
            Sort::Field => format!(
                "a field gives each cell a number; for a region, write `cells where {form} > 0`"
            ),
            Sort::Way => format!("a way stands in a walk, as in `reachable from REGION by {form}`"),
            Sort::Rule => format!("a rule is run by a statement of its own, `{form}`"),
        };
        error.help(help)
    }

    fn unknown_name(&self, name: Name, wanted: Wanted) -> Diagnostic {
        let shown = clip(name.node);
        if let Some(open) = &self.defining
            && name_key(&open.name) == name_key(name.node)
        {
            return Diagnostic::error(format!("`{shown}` is used in its own definition")).label(name.span, "not declared above").label(open.span, "it is known only below this definition").help("nothing can call itself; to do something again and again, write `repeat NUMBER` or `repeat until stable`");
        }
        let (what, declaration) = match wanted {
            Wanted::Region => ("name", format!("`kind {shown}` or `zone {shown} = …`")),
            Wanted::Only(Sort::Rule) => ("rule", format!("`rule {shown} {{ … }}`")),
            Wanted::Only(sort @ (Sort::Shape | Sort::Way)) => {
                (sort.word(), format!("`{} {shown} = …`", sort.word()))
            }
            Wanted::Only(sort) => (sort.word(), format!("`{} {shown}`", sort.word())),
        };
        let error = Diagnostic::error(format!("unknown {what} `{shown}`"))
            .label(name.span, "not declared above");
        let keys = self.scope.names().keys();
        let is_affordable = self.can_afford_suggestions(keys.len());
        let fits = |symbol: &Symbol| wanted.accepts(self.sort(*symbol));
        let parameters = self
            .defining
            .iter()
            .flat_map(|open| 0..open.regions.len() as u32)
            .map(Symbol::Parameter);
        let symbols = keys
            .take_while(|_| is_affordable)
            .filter_map(|key| self.scope.resolve(key).ok())
            .chain(parameters)
            .filter(fits);
        let stands_alone = |word: &&str| PHRASES.iter().all(|(first, _)| first != word);
        let words = match wanted {
            Wanted::Region => REGIONS,
            Wanted::Only(Sort::Shape) => SHAPES,
            Wanted::Only(Sort::Rule) => STATEMENTS,
            Wanted::Only(_) => &[],
        };
        let words = words.iter().copied().filter(stands_alone);
        let near = nearest(
            name.node,
            symbols
                .map(|symbol| self.name_and_span(symbol).0)
                .chain(words),
        );
        let key = name_key(name.node);
        let packs: Vec<_> = packs_declaring(&key, self.host.importer)
            .iter()
            .map(|pack| format!("`use {pack}`"))
            .collect();
        match (packs, near) {
            _ if is_reserved(&key) => error.help(match key.as_str() {
                "wall" | "open" => format!(
                    "`{key}` is no {what}: walls are built with `wall REGION`, and taken away \
                     with `open REGION`"
                ),
                "empty" => format!("`empty` is no {what}: a legend for plain floor is `open`"),
                _ => format!("`{key}` is a word of the language, not a {what}"),
            }),
            (packs, _) if !packs.is_empty() => error.help(format!(
                "a pack declares it: put {} above",
                listed(&packs, "or")
            )),
            _ if let Some((_, form)) = PHRASES
                .iter()
                .find(|(word, _)| *word == key && wanted == Wanted::Region) =>
            {
                error.help(format!(
                    "the phrase is `{form}`; or declare the name first, with {declaration}"
                ))
            }
            (_, Some(near)) => error.did_you_mean(near),
            _ if !self.scope.variables.get(name.node).is_empty() => {
                error.did_you_mean(&format!("${shown}"))
            }
            _ if wanted == Wanted::Only(Sort::Shape) => error.help(format!(
                "the shapes are {}; or declare it first, with {declaration}",
                listed(SHAPES, "and")
            )),
            _ => error.help(format!("declare it first, with {declaration}")),
        }
    }

    pub fn kind(&mut self, name: KindName) -> Option<KindRef> {
        match name {
            KindName::Named(name) => match self.symbol(name, Wanted::Only(Sort::Kind))? {
                Symbol::Kind(id) if self.file.pack.is_some() => Some(KindRef::OfPack(id)),
                Symbol::Kind(id) => Some(KindRef::Fixed(id)),
                Symbol::Zone(_) | Symbol::Defined(_) | Symbol::Parameter(_) => None,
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
