//! Lowers the statements that declare something: kinds and zones.

use super::bounds::{COST, SIZE};
use super::index::Sort;
use super::lowerer::Lowerer;
use super::names::Wanted;
use super::open_block::{Inside, KindInProgress};
use super::program::{Heading, KindId, Region, Stance, Zone, ZoneId};
use super::scope::Symbol;
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::syntax::ast::{self, KindName, Name, Trait};

pub const EAST: u8 = 2;

impl Lowerer<'_> {
    fn add_trait(&mut self, open: &mut KindInProgress, given: &Trait, span: Span) {
        let kind = &mut open.kind;
        let word = self.declaring(|this| match given {
            Trait::Reaches(shape) => {
                kind.shape = this.shape(shape);
                "reaches"
            }
            Trait::Cost(cost) => {
                kind.cost = this.bounded(cost, &COST).unwrap_or(kind.cost);
                "cost"
            }
            Trait::Size(columns, rows) => {
                let columns = this.bounded(columns, &SIZE);
                let rows = rows
                    .as_ref()
                    .map_or(columns, |rows| this.bounded(rows, &SIZE));
                kind.size = rows.zip(columns).map_or(kind.size, Into::into);
                "size"
            }
            Trait::Links(length) => {
                kind.links = this.links(length);
                "links"
            }
            Trait::Solid => {
                kind.solid = true;
                "solid"
            }
            Trait::Mounted => {
                kind.mounted = true;
                "mounted"
            }
            Trait::Stacks => {
                kind.stacks = true;
                "stacks"
            }
        });
        if let Some(first) = open.given.insert(word, span) {
            let help = if word == "reaches" {
                "join the shapes with `or`"
            } else {
                "keep one"
            };
            let error = Diagnostic::error("this kind has the same trait twice");
            self.report(
                error
                    .label(span, "again here")
                    .label(first, "first here")
                    .help(help),
            );
        }
    }

    /// A trait that is a statement of its own, as it is between a kind's braces.
    pub fn kind_trait(&mut self, given: &Trait, span: Span) {
        let mut block = self.blocks.pop();
        match block.as_mut().map(|block| &mut block.inside) {
            Some(Inside::Kind(kind)) => self.add_trait(kind, given, span),
            Some(Inside::Broken(_)) => {}
            Some(
                Inside::Scenario(..)
                | Inside::Rule(_)
                | Inside::Loop(_)
                | Inside::If(..)
                | Inside::Line(_),
            )
            | None => self.report(
                Diagnostic::error("this trait belongs to no kind")
                    .label(span, "outside a kind's braces")
                    .help("several traits need braces: `kind Guard { reaches sight; solid }`"),
            ),
        }
        self.blocks.extend(block);
    }

    pub fn one_line_kind(&mut self, name: Name, given: Option<&ast::Spanned<Trait>>) {
        let mut kind = KindInProgress::new(name);
        if let Some(given) = given {
            self.add_trait(&mut kind, &given.node, given.span);
        }
        self.declare_kind(kind);
    }

    /// The statement `zone NAME`.
    pub fn marked_zone_declaration(&mut self, name: Name) {
        // Declaring an empty marked zone again would only cut it off from its legends, or
        // from `import`.
        if !self.is_unmarked_zone(name) {
            self.declare_zone(name, None);
        }
    }

    pub fn declare_kind(&mut self, open: KindInProgress) {
        self.out.program.kinds.push(open.kind);
        self.declare(Symbol::Kind(self.out.program.kinds.len() as KindId - 1));
    }

    pub fn declare_zone(&mut self, name: Name, region: Option<Region>) -> ZoneId {
        // A zone that only names another zone still adds a level of recursion.
        let depth = region.as_ref().map_or(0, |region| {
            self.deepest + usize::from(matches!(region, Region::Zone(..)))
        });
        self.out.program.zones.push(Zone {
            name: name.node.into(),
            span: name.span,
            region,
            depth,
            is_mentioned: self.file.pack.is_none(),
            last_mark: None,
            is_marked_repeatedly: false,
        });
        let id = self.out.program.zones.len() as ZoneId - 1;
        self.declare(Symbol::Zone(id));
        id
    }

    /// Whether this is a marked zone that cannot have any cell yet.
    pub fn is_unmarked_zone(&self, name: Name) -> bool {
        let is_unmarked = |id: ZoneId| {
            id >= self.first_unmarked && self.out.program.zones[id as usize].region.is_none()
        };
        matches!(self.find(name.node), Ok(Symbol::Zone(id)) if is_unmarked(id))
    }

    pub fn marked_zone(&mut self, name: Name) -> Option<ZoneId> {
        let symbol = self.symbol(name, Wanted::Only(Sort::Zone))?;
        if let Symbol::Zone(id) = symbol
            && self.out.program.zones[id as usize].region.is_none()
        {
            return Some(id);
        }
        let shown = clip(name.node);
        self.refuse(
            Diagnostic::error(format!("`{shown}` is not a marked zone"))
                .label(name.span, "its cells cannot be marked or unmarked")
                .label(
                    self.name_and_span(symbol).1,
                    "its cells follow from this region",
                )
                .help(format!(
                    "declare it as `zone {shown}` with no `=`, or extend it with `zone {shown} = \
                     {shown} or …`"
                )),
        )
    }

    pub fn stance(&mut self, kind: KindName, stance: Option<&ast::Stance>) -> Option<Stance> {
        let kind = self.kind(kind);
        let facing = stance
            .and_then(|stance| stance.facing.as_ref())
            .map_or(Some(Heading::Compass(EAST)), |it| self.heading(it));
        let reaching = self.optional(
            stance.and_then(|stance| stance.reaching.as_ref()),
            Self::shape,
        );
        Some(Stance {
            kind: kind?,
            facing: facing?,
            reaching: reaching?,
        })
    }
}
