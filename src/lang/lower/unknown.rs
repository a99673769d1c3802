//! Says what may have been meant by a name that nothing declares.

use rustc_hash::FxHashSet;

use super::index::Sort;
use super::lowerer::Lowerer;
use super::names::Wanted;
use super::scope::Symbol;
use crate::lang::diagnostic::{Diagnostic, SourceId, clip, listed, nearest};
use crate::lang::import::{Importer, Pack};
use crate::lang::syntax::ast::{Body, Name, Opener, Statement};
use crate::lang::syntax::words::{PHRASES, REGIONS, SHAPES, STATEMENTS, is_reserved, name_key};
use crate::lang::syntax::{Guess, advice_on_name, chunks, parse_chunk};

/// How many pairs of a wrong name and a candidate may be compared, for all errors together.
const MAX_COMPARISONS: usize = 2_000_000;
/// How many kinds a message lists.
const MAX_LISTED_KINDS: usize = 12;

/// The names of the packs that declare a name with this `name_key`, as a sort that is wanted.
pub fn packs_declaring(key: &str, wanted: Wanted, importer: &dyn Importer) -> Vec<&'static str> {
    let mut packs = importer.packs();
    packs.retain(|pack| declares(pack, key, wanted));
    packs.into_iter().map(|pack| pack.name).collect()
}

fn declares(pack: &Pack, key: &str, wanted: Wanted) -> bool {
    if !pack.text.to_lowercase().contains(key) {
        return false;
    }
    chunks(pack.text)
        .flat_map(|chunk| parse_chunk(pack.text, SourceId::default(), &chunk).items)
        .filter_map(|item| declared_name(&item.node))
        .any(|(name, sort)| wanted.accepts(sort) && name_key(name.node) == key)
}

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "most statements declare nothing"
)]
fn declared_name<'a>(statement: &Statement<'a>) -> Option<(Name<'a>, Sort)> {
    match statement {
        Statement::Kind(name, _) => Some((*name, Sort::Kind)),
        Statement::StoredField(name) => Some((*name, Sort::Field)),
        Statement::MarkedZone(name) => Some((*name, Sort::Zone)),
        Statement::Define(definition) => {
            let sort = match definition.body {
                Body::Zone(_) => Sort::Zone,
                Body::Shape(_) => Sort::Shape,
                Body::Field(_) => Sort::Field,
                Body::Ways(_) => Sort::Way,
            };
            Some((definition.signature.name, sort))
        }
        Statement::Opener(opener) => match &**opener {
            Opener::Rule(signature) => Some((signature.name, Sort::Rule)),
            Opener::Kind(name) => Some((*name, Sort::Kind)),
            _ => None,
        },
        _ => None,
    }
}

/// Lists the names of some kinds, and cuts a long list short.
pub fn kinds_here(mut names: Vec<&str>) -> String {
    if names.len() > MAX_LISTED_KINDS {
        names.splice(MAX_LISTED_KINDS - 1.., ["others"]);
    }
    let names: Vec<_> = names.into_iter().map(clip).collect();
    match &names[..] {
        [only] => format!("the one kind here is {only}"),
        _ => format!("the kinds here are {}", listed(&names, "and")),
    }
}

/// How a name of the wanted sort is declared.
fn declaration(wanted: Wanted, name: &str) -> String {
    match wanted {
        Wanted::Region => format!("`kind {name}` or `zone {name} = …`"),
        Wanted::Only(Sort::Rule) => format!("`rule {name} {{ … }}`"),
        Wanted::Only(sort @ (Sort::Shape | Sort::Way)) => format!("`{} {name} = …`", sort.word()),
        Wanted::Only(sort) => format!("`{} {name}`", sort.word()),
    }
}

fn advice_on_reserved(word: &str, what: &str) -> String {
    match word {
        "wall" | "open" => format!(
            "`{word}` is no {what}: walls are built with `wall REGION`, and taken away with \
             `open REGION`"
        ),
        "empty" => format!("`empty` is no {what}: a legend for plain floor is `open`"),
        _ => format!("`{word}` is a word of the language, not a {what}"),
    }
}

impl Lowerer<'_> {
    pub fn can_afford_suggestions(&self, candidates: usize) -> bool {
        candidates * self.out.errors.len() < MAX_COMPARISONS
    }

    pub fn unknown_name(&self, name: Name, wanted: Wanted) -> Diagnostic {
        let shown = clip(name.node);
        let key = name_key(name.node);
        if let Some(open) = &self.defining
            && name_key(&open.name) == key
        {
            return Diagnostic::error(format!("`{shown}` is used in its own definition"))
                .label(name.span, "not declared above")
                .label(open.span, "it is known only below this definition")
                .help(
                    "nothing can call itself; to do something again and again, write `repeat \
                     NUMBER` or `repeat until stable`",
                );
        }
        let what = match wanted {
            Wanted::Region => "name",
            Wanted::Only(sort) => sort.word(),
        };
        let error = Diagnostic::error(format!("unknown {what} `{shown}`"))
            .label(name.span, "not declared above");
        if is_reserved(&key) {
            return error.help(advice_on_reserved(&key, what));
        }
        let declared = self.declared_names(wanted);
        let guessed = match wanted {
            Wanted::Region => advice_on_name(Guess::Region, name.node),
            Wanted::Only(Sort::Shape) => advice_on_name(Guess::Shape, name.node),
            Wanted::Only(Sort::Field) => advice_on_name(Guess::Field, name.node),
            Wanted::Only(_) => None,
        };
        if let Some(advice) = self.advice_on_packs(&key, wanted) {
            let parts: Vec<String> = guessed.into_iter().chain([advice]).collect();
            return error.help(parts.join("; or "));
        }
        let declaration = declaration(wanted, &shown);
        if wanted == Wanted::Region
            && let Some((_, form)) = PHRASES.iter().find(|(word, _)| *word == key)
        {
            return error.help(format!(
                "the phrase is `{form}`; or declare the name first, with {declaration}"
            ));
        }
        let candidates = declared.iter().copied().chain(words_for(wanted));
        if let Some(near) = nearest(name.node, candidates) {
            return error.did_you_mean(near);
        }
        if !self.scope.variables.get(name.node).is_empty() {
            return error.did_you_mean(&format!("${shown}"));
        }
        if let Some(advice) = guessed {
            return error.help(advice);
        }
        let declaration = if self.is_in_legend && wanted == Wanted::Only(Sort::Kind) {
            format!("{declaration}; a legend can also say `zone {shown}`, `wall` or `open`")
        } else {
            declaration
        };
        let known = match wanted {
            Wanted::Only(Sort::Shape) => format!("the shapes are {}", listed(SHAPES, "and")),
            Wanted::Only(Sort::Kind) if !declared.is_empty() => kinds_here(declared),
            Wanted::Only(_) | Wanted::Region => {
                return error.help(format!("declare it first, with {declaration}"));
            }
        };
        error.help(format!("{known}; or declare it first, with {declaration}"))
    }

    fn advice_on_packs(&self, key: &str, wanted: Wanted) -> Option<String> {
        let packs = packs_declaring(key, wanted, self.host.importer);
        let uses: Vec<String> = packs.iter().map(|pack| format!("`use {pack}`")).collect();
        let uses = listed(&uses, "or");
        (!packs.is_empty()).then(|| format!("put {uses} above, for the pack that declares it"))
    }

    /// The names in scope that could stand where one is wanted, in the order declared.
    fn declared_names(&self, wanted: Wanted) -> Vec<&str> {
        let keys = self.scope.names().keys();
        if !self.can_afford_suggestions(keys.len()) {
            return Vec::new();
        }
        let parameters = self.defining.as_ref().map_or(0, |open| open.regions.len());
        let mut seen = FxHashSet::default();
        keys.filter(|&key| seen.insert(key))
            .filter_map(|key| self.scope.resolve(key).ok())
            .chain((0..parameters as u32).map(Symbol::Parameter))
            .filter(|&symbol| wanted.accepts(self.sort(symbol)))
            .map(|symbol| self.name_and_span(symbol).0)
            .collect()
    }
}

/// The language's own words that could stand alone where a name is wanted.
fn words_for<'a>(wanted: Wanted) -> impl Iterator<Item = &'a str> {
    let words = match wanted {
        Wanted::Region => REGIONS,
        Wanted::Only(Sort::Shape) => SHAPES,
        Wanted::Only(Sort::Field) => &["row", "column", "layer", "level", "counts"],
        Wanted::Only(Sort::Rule) => STATEMENTS,
        Wanted::Only(_) => &[],
    };
    let stands_alone = |word: &&str| PHRASES.iter().all(|(first, _)| first != word);
    words.iter().copied().filter(stands_alone)
}
