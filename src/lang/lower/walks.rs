//! Lowers walks, portals, and the parts of a region.

use super::bounds::STEPS;
use super::lowerer::Lowerer;
use super::program::{Action, Parts, Portal, Region, Spanned, Steps, Value, Walk, WaySort};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::syntax::ast::{self, WalkPhrase};

impl Lowerer<'_> {
    pub fn walk_region(&mut self, phrase: WalkPhrase, walk: &ast::Walk) -> Option<Region> {
        Some(match phrase {
            WalkPhrase::Reachable => Region::Reachable(Box::new(self.walk_with_doors(walk)?)),
            WalkPhrase::Within => {
                let steps = self.bounded(walk.number.as_ref()?, &STEPS);
                let walk = self.walk(walk);
                Region::Within(Box::new(walk?), steps?)
            }
            WalkPhrase::Route => {
                if let Some(every) = walk.every {
                    self.report(
                        Diagnostic::error(
                            "a route leads to the nearest cell of its goal, not to every one",
                        )
                        .label(every, "only `steps from` and `opening` take this")
                        .help("a zone of that name is written `(every)`"),
                    );
                }
                let lowered = self.walk(walk);
                let to = self.spanned_region(walk.to.as_ref()?);
                Region::Route(Box::new(lowered?), Box::new(to?))
            }
            WalkPhrase::LeadingInto => Region::LeadingInto(Box::new(self.walk(walk)?)),
            WalkPhrase::LargestPart => Region::LargestPart(self.parts(walk)?),
            WalkPhrase::FirstCellsOfParts => Region::FirstCellsOfParts(self.parts(walk)?),
        })
    }

    pub fn steps(&mut self, walk: &ast::Walk) -> Option<Value> {
        let lowered = self.walk(walk);
        let to = self.spanned_region(walk.to.as_ref()?);
        let otherwise = self.optional(walk.number.as_ref(), Self::number)?;
        Some(Value::Steps(Box::new(Steps {
            walk: lowered?,
            to: to?,
            to_every: walk.every.is_some(),
            otherwise,
        })))
    }

    pub fn parts(&mut self, phrase: &ast::Walk) -> Option<Box<Parts>> {
        let of = self.spanned_region(&phrase.from);
        let ways = self.ways(&phrase.ways)?;
        let joins_cells = |sort| {
            matches!(
                sort,
                WaySort::Moving | WaySort::MovingFrom | WaySort::Rising
            )
        };
        let sorts = self.distinct_sorts(&ways);
        if let Some(way) = sorts.iter().find(|way| !joins_cells(way.node)) {
            return self.refuse(
                Diagnostic::error("the parts of a region take only `moving` and `rising`")
                    .label(way.span, format!("`{}` is for a walk", way.node.words()))
                    .help("narrow the region itself, as in `parts of (open except water)`"),
            );
        }
        Some(Box::new(Parts { of: of?, ways }))
    }

    pub fn portal(&mut self, from: &ast::Region, to: &ast::Cell) -> Option<Action> {
        let from = self.region(from);
        let to = self.cell(to);
        Some(Action::Portal(Box::new(Portal {
            from: from?,
            to: to?,
        })))
    }

    /// Lowers a walk that may not open doors.
    pub fn walk(&mut self, walk: &ast::Walk) -> Option<Walk> {
        let walk = self.walk_with_doors(walk)?;
        let sorts = self.distinct_sorts(&walk.ways);
        match sorts.iter().find(|way| way.node == WaySort::Opening) {
            Some(door) => self.refuse(misplaced_door(door.span)),
            None => Some(walk),
        }
    }

    fn walk_with_doors(&mut self, walk: &ast::Walk) -> Option<Walk> {
        let from = self.spanned_region(&walk.from);
        let ways = self.ways(&walk.ways)?;
        if let Some(error) = missing_jump(&self.distinct_sorts(&ways)) {
            return self.refuse(error);
        }
        Some(Walk {
            span: walk.span,
            from: from?,
            ways,
            is_in_pack: self.file.pack.is_some(),
        })
    }
}

/// The error for a way that needs gravity, in a walk that has none.
fn missing_jump(sorts: &[Spanned<WaySort>]) -> Option<Diagnostic> {
    if sorts.iter().any(|way| way.node == WaySort::Jumping) {
        return None;
    }
    let needs_jump = |way: &&Spanned<_>| matches!(way.node, WaySort::Climbing | WaySort::Standing);
    let way = sorts.iter().find(needs_jump)?;
    Some(
        Diagnostic::error(format!(
            "`{}` is only for a walk with `jumping`",
            way.node.words()
        ))
        .label(way.span, "without gravity, this would change nothing")
        .help("add the player's jump, as in `jumping 4 high 5 across`"),
    )
}

fn misplaced_door(way: Span) -> Diagnostic {
    Diagnostic::error("`opening` is only for `reachable from`")
        .label(
            way,
            "steps are not counted through doors, since fetching a key takes steps too",
        )
        .help("to go wherever the keys allow, write `through (reachable from … opening … with …)`")
}
