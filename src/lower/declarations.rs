//! Lowers the statements that declare something: kinds, zones and legends.

use super::Lowerer;
use super::bounds::COST;
use super::names::Wanted;
use super::program::{Action, Direction, Kind, KindId, Legend, Meaning, Num, Region, Stance, Zone, ZoneId};
use super::scope::{Declaration, Symbol};
use crate::diagnostic::{Diagnostic, Span, clip, listed};
use crate::syntax::ast::{self, KindName, Name, Trait};
use crate::syntax::words::{COMPASS, is_reserved, name_key};

const EAST: u8 = 2;

pub struct KindInProgress {
    kind: Kind,
    /// Where each trait was given.
    given: [Option<Span>; 4],
}

impl KindInProgress {
    pub fn new(name: Name) -> Self {
        let kind = Kind {
            name: name.node.into(),
            span: name.span,
            shape: None,
            solid: false,
            stacks: false,
            cost: Num::Small(1),
        };
        Self { kind, given: [None; 4] }
    }
}

impl Lowerer<'_> {
    pub(super) fn add_trait(&mut self, open: &mut KindInProgress, given: &Trait, span: Span) {
        let kind = &mut open.kind;
        let (at, help) = self.declaring(|this| match given {
            Trait::Reaches(shape) => {
                kind.shape = this.shape(shape);
                (0, "join the shapes with `or`")
            }
            Trait::Cost(cost) => {
                kind.cost = this.bounded(cost, &COST).unwrap_or(kind.cost);
                (1, "keep one")
            }
            Trait::Solid => {
                kind.solid = true;
                (2, "keep one")
            }
            Trait::Stacks => {
                kind.stacks = true;
                (3, "keep one")
            }
        });
        if let Some(first) = open.given[at].replace(span) {
            self.report(
                Diagnostic::error("this kind has the same trait twice")
                    .label(span, "again here")
                    .label(first, "first here")
                    .help(help),
            );
        }
    }

    fn declare(&mut self, symbol: Symbol) {
        let (name, span) = self.name_and_span(symbol);
        let (key, shown) = (name_key(name), clip(name).into_owned());
        if is_reserved(&key) {
            return self.report(
                Diagnostic::error(format!("`{shown}` is a word of the language, so it cannot be a name"))
                    .label(span, "reserved")
                    .help(format!("pick another name, such as `my-{shown}`")),
            );
        }
        match (self.scope.declared_by(&key, self.file.pack), symbol) {
            (None, _) | (Some(Symbol::Zone(_)), Symbol::Zone(_)) => {}
            (Some(earlier), _) => {
                return self.report(
                    Diagnostic::error(format!("`{shown}` is declared twice"))
                        .label(span, "again here")
                        .label(self.name_and_span(earlier).1, "first here")
                        .help("kinds and zones share their names, and letter case does not tell names apart"),
                );
            }
        }
        for other in self.scope.names().get(&key).to_vec() {
            match (symbol, other.symbol, self.file.pack.is_some(), other.pack.is_some()) {
                (Symbol::Kind(own), Symbol::Kind(packs), false, true)
                | (Symbol::Kind(packs), Symbol::Kind(own), true, false) => {
                    self.emit(span, Action::Replace(packs, own));
                }
                _ => {}
            }
        }
        self.mention_symbol(span, symbol);
        self.scope.declare(&key, Declaration { symbol, pack: self.file.pack });
    }

    pub(super) fn declare_kind(&mut self, open: KindInProgress) {
        self.out.program.kinds.push(open.kind);
        self.declare(Symbol::Kind(self.out.program.kinds.len() as KindId - 1));
    }

    pub(super) fn declare_zone(&mut self, name: Name, region: Option<Region>) -> ZoneId {
        // A zone that only names another is still a step for whoever follows it.
        let depth =
            region.as_ref().map_or(0, |region| self.depth(region) + usize::from(matches!(region, Region::Zone(..))));
        self.out.program.zones.push(Zone { name: name.node.into(), span: name.span, region, depth });
        let id = self.out.program.zones.len() as ZoneId - 1;
        self.declare(Symbol::Zone(id));
        id
    }

    /// Whether this is a marked zone that cannot have any cell yet.
    pub(super) fn is_unmarked_zone(&self, name: Name) -> bool {
        let is_unmarked =
            |id: ZoneId| id >= self.first_unmarked && self.out.program.zones[id as usize].region.is_none();
        matches!(self.find(name.node), Ok(Symbol::Zone(id)) if is_unmarked(id))
    }

    pub(super) fn marked_zone(&mut self, name: Name) -> Option<ZoneId> {
        let Symbol::Zone(id) = self.symbol(name, Wanted::Zone)? else { return None };
        let zone = &self.out.program.zones[id as usize];
        if zone.region.is_none() {
            return Some(id);
        }
        let shown = clip(name.node);
        self.refuse(
            Diagnostic::error(format!("`{shown}` is not a marked zone"))
                .label(name.span, "cells cannot be added to it")
                .label(zone.span, "its cells follow from this region")
                .help(format!(
                    "declare it as `zone {shown}` with no `=`, or extend it with `zone {shown} = {shown} or …`"
                )),
        )
    }

    pub(super) fn stance(&mut self, kind: KindName, stance: Option<&ast::Stance>) -> Option<Stance> {
        let kind = self.kind(kind);
        let facing = match stance.and_then(|stance| stance.facing) {
            None => Some(EAST),
            Some(ast::Spanned { node: Direction::Compass(eighths), .. }) => Some(eighths),
            Some(other) => self.refuse(
                Diagnostic::error("a piece faces one of the eight compass directions")
                    .label(other.span, "not one of them")
                    .help(format!("they are {}", listed(&COMPASS, "and"))),
            ),
        };
        let reaching = self.optional(stance.and_then(|stance| stance.reaching.as_ref()), Self::shape);
        Some(Stance { kind: kind?, facing: facing?, reaching: reaching? })
    }

    pub(super) fn legend(&mut self, text: &ast::Text, meaning: &ast::Meaning) -> Option<Action> {
        if text.node.is_empty() {
            self.report(Diagnostic::error("a legend needs a character").label(text.span, "this is empty"));
        }
        let text = self.text(text);
        let meaning = match meaning {
            ast::Meaning::Wall => Meaning::Wall,
            ast::Meaning::Open => Meaning::Open,
            ast::Meaning::Zone(name) => Meaning::Zone(self.legend_zone(*name)?),
            ast::Meaning::Piece(kind, stance) => Meaning::Piece(self.stance(*kind, stance.as_deref())?),
        };
        Some(Action::Legend(Box::new(Legend { text: text?, meaning })))
    }

    /// The name is new unless the file has declared it, or a pack has as a marked zone.
    fn legend_zone(&mut self, name: Name) -> Option<ZoneId> {
        let is_own = self.scope.declared_by(&name_key(name.node), self.file.pack).is_some();
        let is_marked = matches!(self.find(name.node), Ok(Symbol::Zone(id)) if self.out.program.zones[id as usize].region.is_none());
        if is_own || is_marked { self.marked_zone(name) } else { Some(self.declare_zone(name, None)) }
    }
}
