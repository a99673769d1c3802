//! Lowers the ways of a walk, and refuses those that cannot stand together.

use super::bounds::{JUMP_HEIGHT, JUMP_WIDTH};
use super::index::Sort;
use super::lowerer::Lowerer;
use super::program::{Body, Door, Region, SetOperator, Spanned, Way, WaySort};
use crate::lang::diagnostic::{Diagnostic, clip};
use crate::lang::syntax::ast::{self, RegionForm};

/// The sorts of which a walk has at most one.
const SINGLE: [WaySort; 4] = [
    WaySort::Through,
    WaySort::Moving,
    WaySort::Costing,
    WaySort::Jumping,
];

const JUMP_HELP: &str =
    "a jump brings its own steps; for a side view without a jump, use `moving … from` alone";
const DOOR_HELP: &str = "a door that opens could change where the walker ends up, so check the \
                         level once with the door's cells avoided and once without";

/// The pairs of sorts that cannot stand in one walk, each with what to do instead.
const CLASHES: [(WaySort, WaySort, &str); 6] = [
    (WaySort::Jumping, WaySort::Moving, JUMP_HELP),
    (WaySort::Jumping, WaySort::MovingFrom, JUMP_HELP),
    (
        WaySort::Jumping,
        WaySort::Rising,
        "in a side view the height is the row, and `jumping` limits that",
    ),
    (
        WaySort::Jumping,
        WaySort::Sliding,
        "sliding is for a view from above, and jumping for one from the side",
    ),
    (WaySort::Sliding, WaySort::Opening, DOOR_HELP),
    (WaySort::TakingPortals, WaySort::Opening, DOOR_HELP),
];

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
    /// Lowers the ways of a walk, or of a definition.
    pub fn ways(&mut self, ways: &[Spanned<ast::Way>]) -> Option<Vec<Spanned<Way>>> {
        let ways = self.each(ways, |this, way| {
            Some(Spanned {
                span: way.span,
                node: this.way(&way.node)?,
            })
        })?;
        let sorts = self.sorts(&ways);
        match self.repeated_way(&sorts).or_else(|| clash(&sorts)) {
            Some(error) => self.refuse(error),
            None => Some(ways),
        }
    }

    fn repeated_way(&self, sorts: &[Spanned<WaySort>]) -> Option<Diagnostic> {
        SINGLE.into_iter().find_map(|sort| {
            let mut given = sorts.iter().filter(|way| way.node == sort);
            let first = given.next()?;
            let again = given.next()?;
            let text = clip(self.out.sources.text(again.span));
            let proviso = if sort == WaySort::Moving {
                " without `from`"
            } else {
                ""
            };
            Some(
                Diagnostic::error(format!("`{text}` repeats an option"))
                    .label(again.span, "again here")
                    .label(first.span, "first here")
                    .help(format!(
                        "a walk has only one `{}`{proviso}, counting those that `by` brings",
                        sort.words()
                    )),
            )
        })
    }

    fn way(&mut self, way: &ast::Way) -> Option<Way> {
        Some(match way {
            ast::Way::Through(region) => Way::Through(self.spanned_region(region)?),
            ast::Way::Avoiding(region) => Way::Avoiding(self.avoided(region)?),
            ast::Way::Moving(shape, from) => {
                self.refuse_flooding(shape)?;
                let shape = self.shape(shape);
                match from {
                    Some(from) => {
                        let from = self.region(from);
                        Way::MovingFrom(shape?, from?)
                    }
                    None => Way::Moving(shape?),
                }
            }
            ast::Way::Rising {
                compare,
                limit,
                height,
            } => {
                let limit = self.number(limit);
                let height = self.formula(height);
                Way::Rising {
                    compare: *compare,
                    limit: limit?,
                    height: height?,
                }
            }
            ast::Way::Costing(cost) => Way::Costing(self.formula(cost)?),
            ast::Way::Sliding(region) => Way::Sliding(self.region(region)?),
            ast::Way::Jumping { high, across } => {
                let high = self.bounded(high, &JUMP_HEIGHT);
                let across = self.bounded(across, &JUMP_WIDTH);
                Way::Jumping {
                    high: high?,
                    across: across?,
                }
            }
            ast::Way::Climbing(region) => Way::Climbing(self.region(region)?),
            ast::Way::Standing(region) => Way::Standing(self.region(region)?),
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
            ast::Way::TakingPortals => Way::TakingPortals,
            ast::Way::WithoutPortals => Way::WithoutPortals,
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
                Way::MovingFrom(..) => &[WaySort::MovingFrom],
                Way::Rising { .. } => &[WaySort::Rising],
                Way::Costing(_) => &[WaySort::Costing],
                Way::Sliding(_) => &[WaySort::Sliding],
                Way::Jumping { .. } => &[WaySort::Jumping],
                Way::Climbing(_) => &[WaySort::Climbing],
                Way::Standing(_) => &[WaySort::Standing],
                Way::Opening(_) => &[WaySort::Opening],
                Way::TakingPortals => &[WaySort::TakingPortals],
                Way::WithoutPortals => &[WaySort::WithoutPortals],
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

/// The error for two ways that cannot stand in one walk.
fn clash(sorts: &[Spanned<WaySort>]) -> Option<Diagnostic> {
    let find = |sort| sorts.iter().find(|way| way.node == sort);
    CLASHES.into_iter().find_map(|(first, second, help)| {
        let spans = [find(first)?.span, find(second)?.span];
        let [first, second] = [first, second].map(WaySort::words);
        Some(
            Diagnostic::error(format!("`{second}` cannot stand with `{first}`"))
                .label(spans[1], format!("`{second}` is here"))
                .label(spans[0], format!("`{first}` is here"))
                .help(help),
        )
    })
}
