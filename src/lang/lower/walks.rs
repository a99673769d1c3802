//! Lowers walks, and the parts of a region.

use super::bounds::STEPS;
use super::lowerer::Lowerer;
use super::program::{Door, Parts, Region, SetOperator, Spanned, Steps, Value, Walk};
use crate::lang::diagnostic::{Diagnostic, Span};
use crate::lang::syntax::ast::{self, RegionForm, WalkPhrase, Way};

/// Splits a union into its regions, so that a report can name the one that was in the way.
fn alternatives<'r, 'a>(region: &'r ast::Region<'a>) -> Vec<&'r ast::Region<'a>> {
    if let RegionForm::Parenthesised(inner) = &region.node {
        alternatives(inner)
    } else if let RegionForm::Chain(first, rest) = &region.node
        && rest
            .iter()
            .all(|(operator, _)| *operator == SetOperator::Or)
    {
        std::iter::once(&**first)
            .chain(rest.iter().map(|(_, part)| part))
            .collect()
    } else {
        vec![region]
    }
}

impl Lowerer<'_> {
    pub fn walk_region(&mut self, phrase: WalkPhrase, walk: &ast::Walk) -> Option<Region> {
        Some(match phrase {
            WalkPhrase::Reachable => Region::Reachable(Box::new(self.walk(walk, true)?)),
            WalkPhrase::Within => {
                let steps = self.bounded(walk.number.as_ref()?, &STEPS);
                let walk = self.walk(walk, false);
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
                let lowered = self.walk(walk, false);
                let to = self.spanned_region(walk.to.as_ref()?);
                Region::Route(Box::new(lowered?), Box::new(to?))
            }
            WalkPhrase::LargestPart => Region::LargestPart(self.parts(walk)?),
            WalkPhrase::FirstCellsOfParts => Region::FirstCellsOfParts(self.parts(walk)?),
        })
    }

    pub fn steps(&mut self, walk: &ast::Walk) -> Option<Value> {
        let lowered = self.walk(walk, false);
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
        for way in phrase
            .ways
            .iter()
            .filter(|way| !matches!(way.node, Way::Moving(_)))
        {
            self.report(
                Diagnostic::error("the parts of a region take only `moving`")
                    .label(way.span, "this is for a walk")
                    .help("narrow the region itself, as in `parts of (open except water)`"),
            );
        }
        let Walk { from, moving, .. } = self.walk(phrase, true)?;
        Some(Box::new(Parts {
            of: from.node,
            moving,
        }))
    }

    fn walk(&mut self, walk: &ast::Walk, may_open_doors: bool) -> Option<Walk> {
        let errors = self.out.errors.len();
        self.refuse_repeated_options(
            walk.ways
                .iter()
                .filter(|way| !matches!(way.node, Way::Opening { .. })),
        );
        let from = self.spanned_region(&walk.from);
        let mut through = None;
        let mut avoiding = Vec::new();
        let mut moving = None;
        let mut doors = Vec::new();
        for way in &walk.ways {
            match &way.node {
                Way::Through(region) => through = self.spanned_region(region),
                Way::Avoiding(region) => avoiding = self.avoided(region).unwrap_or_default(),
                Way::Moving(shape) => {
                    moving = self.refuse_flooding(shape).and_then(|()| self.shape(shape))
                }
                Way::Opening {
                    door,
                    key,
                    needs_every_key,
                } if may_open_doors => {
                    let both = self.spanned_region(door).zip(self.spanned_region(key));
                    doors.extend(both.map(|(cells, key)| Door {
                        cells,
                        key,
                        needs_every_key: *needs_every_key,
                    }));
                }
                Way::Opening { .. } => self.report(misplaced_door(way.span)),
            }
        }
        let walk = Walk {
            span: walk.span,
            from: from?,
            through,
            avoiding,
            moving,
            doors,
        };
        (self.out.errors.len() == errors).then_some(walk)
    }

    fn avoided(&mut self, region: &ast::Region) -> Option<Vec<Spanned<Region>>> {
        let parts = alternatives(region);
        for pair in parts.windows(2) {
            self.refuse_misleading_pair(pair[0], SetOperator::Or, pair[1]);
        }
        self.each(parts, Self::spanned_region)
    }

    fn refuse_flooding(&mut self, shape: &ast::Shape) -> Option<()> {
        let Some(word) = shape.node.flooding_word() else {
            return Some(());
        };
        self.refuse(
            Diagnostic::error(format!("`{word}` cannot be a walk's move"))
                .label(shape.span, "this is a walk already")
                .help("for the cells a few steps away, write `within 3 steps of REGION`"),
        )
    }
}

fn misplaced_door(way: Span) -> Diagnostic {
    Diagnostic::error("`opening` is only for `reachable from`")
        .label(
            way,
            "steps are not counted through doors, since fetching a key takes steps too",
        )
        .help("to go wherever the keys allow, write `through (reachable from … opening … with …)`")
}
