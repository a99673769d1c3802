//! Lowers walks, and the parts of a region.

use super::bounds::STEPS;
use super::index::Sort;
use super::lowerer::Lowerer;
use super::program::{
    Body, Door, Parts, Region, SetOperator, Spanned, Steps, Value, Walk, Way, WaySort,
};
use crate::lang::diagnostic::{Diagnostic, Span, clip};
use crate::lang::syntax::ast::{self, RegionForm, WalkPhrase};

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
        let Walk { from, ways, .. } = self.walk(phrase, true)?;
        let sorts = self.distinct_sorts(&ways);
        if let Some(way) = sorts.iter().find(|way| way.node != WaySort::Moving) {
            return self.refuse(
                Diagnostic::error("the parts of a region take only `moving`")
                    .label(way.span, "this is for a walk")
                    .help("narrow the region itself, as in `parts of (open except water)`"),
            );
        }
        Some(Box::new(Parts { of: from, ways }))
    }

    fn walk(&mut self, walk: &ast::Walk, may_open_doors: bool) -> Option<Walk> {
        let from = self.spanned_region(&walk.from);
        let ways = self.ways(&walk.ways)?;
        let sorts = self.distinct_sorts(&ways);
        if !may_open_doors && let Some(door) = sorts.iter().find(|way| way.node == WaySort::Opening)
        {
            return self.refuse(misplaced_door(door.span));
        }
        Some(Walk {
            span: walk.span,
            from: from?,
            ways,
        })
    }

    /// Lowers the ways of a walk, or of a definition.
    pub fn ways(&mut self, ways: &[Spanned<ast::Way>]) -> Option<Vec<Spanned<Way>>> {
        let ways = self.each(ways, |this, way| {
            Some(Spanned {
                span: way.span,
                node: this.way(&way.node)?,
            })
        })?;
        let sorts = self.sorts(&ways);
        for once in [WaySort::Through, WaySort::Moving] {
            let mut given = sorts.iter().filter(|way| way.node == once);
            if let (Some(first), Some(again)) = (given.next(), given.next()) {
                let message = format!(
                    "`{}` repeats an option",
                    clip(self.out.sources.text(again.span))
                );
                return self.refuse(Diagnostic::error(message).label(again.span, "again here").label(first.span, "first here").help("a walk has only one `through` and one `moving`, counting those that `by` brings"));
            }
        }
        Some(ways)
    }

    fn way(&mut self, way: &ast::Way) -> Option<Way> {
        Some(match way {
            ast::Way::Through(region) => Way::Through(self.spanned_region(region)?),
            ast::Way::Avoiding(region) => Way::Avoiding(self.avoided(region)?),
            ast::Way::Moving(shape) => {
                self.refuse_flooding(shape)?;
                Way::Moving(self.shape(shape)?)
            }
            ast::Way::Opening {
                door,
                key,
                needs_every_key,
            } => {
                let cells = self.spanned_region(door);
                let key = self.spanned_region(key);
                Way::Opening(Door {
                    cells: cells?,
                    key: key?,
                    needs_every_key: *needs_every_key,
                })
            }
            ast::Way::By(call) => Way::By(self.call(call, Sort::Way)?),
        })
    }

    /// The sort of each way. A `by` has each sort that its definition holds.
    fn sorts(&self, ways: &[Spanned<Way>]) -> Vec<Spanned<WaySort>> {
        let mut sorts = Vec::new();
        for Spanned { span, node: way } in ways {
            let own: &[WaySort] = match way {
                Way::Through(_) => &[WaySort::Through],
                Way::Avoiding(_) => &[WaySort::Avoiding],
                Way::Moving(_) => &[WaySort::Moving],
                Way::Opening(_) => &[WaySort::Opening],
                Way::By(call) if let Body::Ways(_, inner) = self.called_body(*call) => inner,
                Way::By(_) => &[],
            };
            sorts.extend(own.iter().map(|&node| Spanned { span: *span, node }));
        }
        sorts
    }

    /// The first way of each sort.
    pub fn distinct_sorts(&self, ways: &[Spanned<Way>]) -> Vec<Spanned<WaySort>> {
        let mut distinct: Vec<Spanned<WaySort>> = Vec::new();
        for way in self.sorts(ways) {
            if distinct.iter().all(|earlier| earlier.node != way.node) {
                distinct.push(way);
            }
        }
        distinct
    }

    fn avoided(&mut self, region: &ast::Region) -> Option<Vec<Spanned<Region>>> {
        let parts = alternatives(region);
        for pair in parts.windows(2) {
            self.refuse_misleading_pair(pair[0], SetOperator::Or, pair[1]);
        }
        self.each(parts, Self::spanned_region)
    }

    fn refuse_flooding(&mut self, shape: &ast::Shape) -> Option<()> {
        let Some(word) = self.flooding_word(shape) else {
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
